"""The inner loops of the stroke readers. A fault is a ValueError that gives cause and remedy."""

from cpython.float cimport PyFloat_AS_DOUBLE
from libc.math cimport NAN, fabs, isnan


cdef inline double json_number(object value) except? -1:
    if type(value) is float:
        return PyFloat_AS_DOUBLE(value)
    if type(value) is int:
        return value
    raise ValueError(f"a point holds {value!r:.40}, which is not a number. Write plain numbers.")


def flatten(list strokes, double[:, ::1] out):
    """Copy lists of [x, y] or [x, y, t] lists to the rows of `out`, which has room for all."""
    cdef Py_ssize_t at = 0
    cdef list stroke, point
    for stroke in strokes:
        for item in stroke:
            if type(item) is not list or not 2 <= len(<list> item) <= 3:
                raise ValueError(f"{item!r:.40} is not a point. Write [x, y] or [x, y, t].")
            point = <list> item
            out[at, 0], out[at, 1] = json_number(point[0]), json_number(point[1])
            out[at, 2] = json_number(point[2]) if len(point) == 3 else NAN
            at += 1


def check_points(const double[:, ::1] points, double largest):
    """Check one sample: finite numbers up to `largest`, and times for all points or for none."""
    cdef Py_ssize_t p, k
    cdef bint timed = not isnan(points[0, 2])
    for p in range(points.shape[0]):
        if timed == isnan(points[p, 2]):
            raise ValueError("only some points have a time. Give one for all, or for none.")
        for k in range(2 + timed):
            if not fabs(points[p, k]) <= largest:
                raise ValueError(
                    f"point {p + 1} holds {points[p, k]}. Use finite numbers up to {largest:g}."
                )
