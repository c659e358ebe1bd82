"""Histograms of oriented gradients (Dalal and Triggs), as scikit-image computes them."""

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t

cdef float EPSILON = 1e-5
cdef float CLIP = 0.2


cdef inline void normalise(float[:, ::1] out, Py_ssize_t i, Py_ssize_t start, Py_ssize_t end,
                           float most) noexcept nogil:
    cdef Py_ssize_t k
    cdef float scale, squares = EPSILON * EPSILON
    for k in range(start, end):
        squares += out[i, k] * out[i, k]
    scale = 1 / sqrtf(squares)
    for k in range(start, end):
        out[i, k] = min(out[i, k] * scale, most)


def describe(const uint8_t[:, :, ::1] pixels, const uint8_t[:, ::1] bins, Py_ssize_t cell,
             float[:, :, ::1] cells, float[:, ::1] out):
    """Fill `out` with each image's L2-Hys blocks of 2×2 cells.

    `bins[dy + 255, dx + 255]` is a gradient's orientation, and `cells` is scratch memory.
    """
    cdef Py_ssize_t height = pixels.shape[1], width = pixels.shape[2]
    cdef Py_ssize_t i, x, y, row, column, k, at, start
    cdef int dx, dy
    with nogil:
        for i in range(pixels.shape[0]):
            cells[:, :, :] = 0
            for y in range(cells.shape[0] * cell):
                row = y // cell
                for column in range(cells.shape[1]):
                    for x in range(column * cell, (column + 1) * cell):
                        dx = pixels[i, y, x + 1] - pixels[i, y, x - 1] if 0 < x < width - 1 else 0
                        dy = pixels[i, y + 1, x] - pixels[i, y - 1, x] if 0 < y < height - 1 else 0
                        if dx or dy:
                            cells[row, column, bins[dy + 255, dx + 255]] += sqrtf(dx * dx + dy * dy)
            at = 0
            for row in range(cells.shape[0] - 1):
                for column in range(cells.shape[1] - 1):
                    start = at
                    for y in range(row, row + 2):
                        for x in range(column, column + 2):
                            for k in range(cells.shape[2]):
                                out[i, at] = cells[y, x, k]
                                at += 1
                    normalise(out, i, start, at, CLIP)
                    normalise(out, i, start, at, 1)
