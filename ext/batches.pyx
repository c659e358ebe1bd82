"""Bookkeeping on batches: gathering, boxes, rounding and digests."""

from libc.math cimport ceil, log10, pow, rint
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy


def gather(const double[:, ::1] points, const int64_t[::1] starts, const int64_t[::1] strokes,
           double[:, ::1] out):
    """Copy the points of the chosen strokes to `out`, one after another."""
    cdef Py_ssize_t i, first, count, at = 0
    with nogil:
        for i in range(strokes.shape[0]):
            first = starts[strokes[i]]
            count = starts[strokes[i] + 1] - first
            memcpy(&out[at, 0], &points[first, 0], 3 * count * sizeof(double))
            at += count


def boxes(const double[:, ::1] points, const int64_t[::1] starts, double[:, ::1] out):
    """Left, top, right and bottom of each run of points."""
    cdef Py_ssize_t i, p
    cdef double left, top, right, bottom
    with nogil:
        for i in range(out.shape[0]):
            left = right = points[starts[i], 0]
            top = bottom = points[starts[i], 1]
            for p in range(starts[i] + 1, starts[i + 1]):
                left, right = min(left, points[p, 0]), max(right, points[p, 0])
                top, bottom = min(top, points[p, 1]), max(bottom, points[p, 1])
            out[i, 0], out[i, 1], out[i, 2], out[i, 3] = left, top, right, bottom


def tidy(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] sizes,
         double[:, ::1] out):
    """Round positions to the decimals that each size needs, and times to rising tenths."""
    cdef Py_ssize_t i, p
    cdef double scale, latest
    with nogil:
        for i in range(sizes.shape[0]):
            scale = pow(10, min(max(ceil(3 - log10(sizes[i])), 0), 22)) if sizes[i] > 0 else 1e6
            latest = points[starts[i], 2]
            for p in range(starts[i], starts[i + 1]):
                # Adding 0 turns -0 into 0.
                out[p, 0] = rint(points[p, 0] * scale) / scale + 0.0
                out[p, 1] = rint(points[p, 1] * scale) / scale + 0.0
                if points[p, 2] > latest:
                    latest = points[p, 2]
                out[p, 2] = rint(latest * 10) / 10


cdef inline uint64_t mix(uint64_t state, const void* source, size_t size) noexcept nogil:
    """Fold up to eight bytes into a hash."""
    cdef uint64_t word = 0
    memcpy(&word, source, size)
    state = (state ^ word) * 0x9E3779B97F4A7C15ULL
    return state ^ (state >> 29)


def stroke_digests(const double[:, ::1] points, const int64_t[::1] starts, uint64_t[::1] out):
    cdef Py_ssize_t i, p
    cdef uint64_t x, y
    with nogil:
        for i in range(out.shape[0]):
            x, y = 1, 2
            for p in range(starts[i], starts[i + 1]):
                x, y = mix(x, &points[p, 0], 8), mix(y, &points[p, 1], 8)
            out[i] = mix(x, &y, 8)


def image_digests(const uint8_t[:, ::1] rows, uint64_t[::1] out):
    cdef Py_ssize_t i, p, size = rows.shape[1]
    cdef uint64_t state
    with nogil:
        for i in range(out.shape[0]):
            state = 1
            for p in range(size // 8):
                state = mix(state, &rows[i, 8 * p], 8)
            if size % 8:
                state = mix(state, &rows[i, size - size % 8], size % 8)
            out[i] = state
