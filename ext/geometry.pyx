"""Linear maps and even resampling of pen strokes."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t

# A point is a corner when the path turns by more than 60° across one step on either side of it.
cdef double CORNER_COSINE = 0.5


def transform(const double[:, ::1] points, const int64_t[::1] starts, const double[:, ::1] boxes,
              const double[:, ::1] matrices, double[:, ::1] out):
    """Apply each sample's 2×2 matrix about the centre of its box."""
    cdef Py_ssize_t i, p
    cdef double cx, cy, x, y, xx, xy, yx, yy
    with nogil:
        for i in range(matrices.shape[0]):
            cx, cy = (boxes[i, 0] + boxes[i, 2]) / 2, (boxes[i, 1] + boxes[i, 3]) / 2
            xx, xy, yx, yy = matrices[i, 0], matrices[i, 1], matrices[i, 2], matrices[i, 3]
            for p in range(starts[i], starts[i + 1]):
                x, y = points[p, 0] - cx, points[p, 1] - cy
                out[p, 0] = cx + xx * x + xy * y
                out[p, 1] = cy + yx * x + yy * y
                out[p, 2] = points[p, 2]


cdef inline Py_ssize_t pieces(double length, double step) noexcept nogil:
    return max(1, <Py_ssize_t>(length / step + 0.5))


cdef void mark_corners(const double[:, ::1] points, const double[::1] distances, Py_ssize_t first,
                       Py_ssize_t last, double step, uint8_t[::1] corners) noexcept nogil:
    """Mark the sharpest point of each bend. Looking a step away passes over a tablet's jitter."""
    cdef Py_ssize_t p, before = first, after = first, corner = -1
    cdef double ax, ay, bx, by, dot, squares, cosine, sharpest = 1
    for p in range(first + 1, last):
        if distances[p] < step / 2 or distances[last] - distances[p] < step / 2:
            continue
        while distances[p] - distances[before + 1] >= step:
            before += 1
        while after < last and distances[after] - distances[p] < step:
            after += 1
        ax, ay = points[p, 0] - points[before, 0], points[p, 1] - points[before, 1]
        bx, by = points[after, 0] - points[p, 0], points[after, 1] - points[p, 1]
        dot, squares = ax * bx + ay * by, (ax * ax + ay * ay) * (bx * bx + by * by)
        if squares == 0 or (dot > 0 and dot * dot > CORNER_COSINE * CORNER_COSINE * squares):
            continue
        cosine = dot / sqrt(squares)
        if corner >= 0 and distances[p] - distances[corner] < step:
            if cosine >= sharpest:
                continue
            corners[corner] = False
        corner, sharpest = p, cosine
        corners[p] = True


def survey(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] steps,
           double[::1] distances, uint8_t[::1] corners, int64_t[::1] counts):
    """Measure the way to each point, mark corners and ends, and count the points to come."""
    cdef Py_ssize_t s, p, first, last, corner
    cdef double dx, dy
    with nogil:
        for s in range(steps.shape[0]):
            first, last = starts[s], starts[s + 1] - 1
            distances[first], corners[first], counts[s] = 0, False, 1
            for p in range(first + 1, last + 1):
                dx, dy = points[p, 0] - points[p - 1, 0], points[p, 1] - points[p - 1, 1]
                distances[p], corners[p] = distances[p - 1] + sqrt(dx * dx + dy * dy), False
            if not (distances[last] > 0 and steps[s] > 0):
                continue
            mark_corners(points, distances, first, last, steps[s], corners)
            corners[last], corner = True, first
            for p in range(first + 1, last + 1):
                if corners[p]:
                    counts[s] += pieces(distances[p] - distances[corner], steps[s])
                    corner = p


def resample(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] steps,
             const double[::1] distances, const uint8_t[::1] corners, double[:, ::1] out):
    """Divide the way between each two corners of a survey into equal steps."""
    cdef Py_ssize_t s, p, q, k, axis, count, corner, at = 0
    cdef double spacing, goal, share
    with nogil:
        for s in range(steps.shape[0]):
            corner = starts[s]
            for axis in range(3):
                out[at, axis] = points[corner, axis]
            at += 1
            for p in range(starts[s] + 1, starts[s + 1]):
                if not corners[p]:
                    continue
                count = pieces(distances[p] - distances[corner], steps[s])
                spacing, q = (distances[p] - distances[corner]) / count, corner + 1
                for k in range(1, count):
                    goal = distances[corner] + k * spacing
                    while q < p and distances[q] < goal:
                        q += 1
                    share = (distances[q] - goal) / (distances[q] - distances[q - 1])
                    for axis in range(3):
                        out[at, axis] = (
                            points[q, axis] + share * (points[q - 1, axis] - points[q, axis])
                        )
                    at += 1
                for axis in range(3):
                    out[at, axis] = points[p, axis]
                at += 1
                corner = p
