"""The inner loops of the text readers. A fault is a ValueError that gives cause and remedy."""

import numpy as np

from cpython.float cimport PyFloat_AS_DOUBLE
from libc.math cimport NAN, fabs, isnan
from libc.stdint cimport int64_t

include "cells.pxi"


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


def numbers(list cells, bint decimal_comma):
    """The number in each string, and NaN for a blank one."""
    found = np.empty(len(cells))
    cdef double[::1] out = found
    cdef Py_ssize_t i
    for i in range(len(cells)):
        out[i] = cell_number(cells[i], decimal_comma)
    return found


cdef inline const char* skip_space(const char* at) noexcept:
    while at[0] in b" \t\r\n":
        at += 1
    return at


cdef const char* ink_number(const char* at, double* value) except NULL:
    """Read a decimal or a #hexadecimal number, and say where it ends."""
    cdef double sign = 1
    if at[0] == b"-":
        sign, at = -1, skip_space(at + 1)
    if at[0] == b"#" and at[1] in b"0123456789ABCDEF":
        value[0], at = 0, at + 1
        while at[0] in b"0123456789ABCDEF":
            value[0] = 16 * value[0] + sign * (at[0] - (48 if at[0] < 65 else 55))
            at += 1
        return at
    if not starts_decimal(at):
        word = (<bytes> at)[:12].decode(errors="replace")
        raise ValueError(f"a trace has {word!r} where a number belongs. Repair the trace.")
    at = decimal(at, value)
    value[0] *= sign
    return at


def trace(bytes text, const int64_t[::1] targets, const double[::1] factors, Py_ssize_t rows):
    """Decode an InkML trace, which has under `rows` commas, as (n, 3) points.

    Channel c goes to column `targets[c]`, or nowhere if that is -1. Each column has a factor.
    """
    points = np.empty((rows, 3))
    cdef double[:, ::1] out = points
    out[:, :] = NAN
    cdef const char* at = text
    cdef Py_ssize_t count = 0, channel = 0, k
    cdef char prefix
    cdef double value
    cdef char[3] mode = [b"!", b"!", b"!"]
    cdef double[3] position = [NAN, NAN, NAN], velocity = [NAN, NAN, NAN], last = [NAN, NAN, NAN]
    while True:
        at = skip_space(at)
        if at[0] == b"," or at[0] == 0:
            count, channel = count + (channel > 0), 0
            if at[0] == 0:
                return points[:count]
            at += 1
            continue
        k = targets[channel] if channel < targets.shape[0] else -1
        channel, prefix = channel + 1, 0
        if at[0] in b"!'\"":
            prefix, at = at[0], skip_space(at + 1)
        if at[0] in b"TF?*":
            value, at = last[max(k, 0)] if at[0] == b"*" else NAN, at + 1
        else:
            at = ink_number(at, &value)
        if k < 0:
            continue
        mode[k], last[k] = prefix or mode[k], value
        if mode[k] == b"!":
            velocity[k], position[k] = value - position[k], value
        else:
            velocity[k] = value if mode[k] == b"'" else velocity[k] + value
            position[k] += velocity[k]
        out[count, k] = position[k] * factors[k]
