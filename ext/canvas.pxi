# Dilation by a round pen with a soft edge, and counting the pieces and holes of the result.

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

# The columns of a table of traits, which has a row for each character.
cdef enum:
    INK     # the grey level inside a stroke
    EDGE    # the width of the slope from ink to paper, in pixels
    PEN     # the mean radius of the discs
    SIZE    # the longer side of the box around the discs
    ACROSS  # the centre of mass
    DOWN
    LEAN    # how far x moves with y
    WIDE    # the deviations of x, less the lean, and of y, as shares of the size
    TALL
    PIECES
    HOLES
    TRAITS

cdef enum:
    LANES = 8  # pixels inked at once; a fixed number, so that the compiler uses vectors

# The share of the ink's level above which a pixel belongs to the character. It is under a half so
# that a hairline between two rows of pixels stays whole.
cdef float SOLID = 0.4


cdef struct Frame:
    float left, top, right, bottom, size, pen, across, down


cdef inline int32_t find(int32_t[::1] roots, int32_t item) noexcept nogil:
    while roots[item] != item:
        roots[item] = roots[roots[item]]
        item = roots[item]
    return item


cdef inline bint unite(int32_t[::1] roots, int32_t a, int32_t b) noexcept nogil:
    """Put two items in one set, named after its first item. Say whether they were apart."""
    a, b = find(roots, a), find(roots, b)
    roots[max(a, b)] = min(a, b)
    return a != b


cdef inline Frame frame_of(const float[:, ::1] discs, Py_ssize_t first,
                           Py_ssize_t end) noexcept nogil:
    """Measure one or more discs, each x, y and radius."""
    cdef Frame frame = Frame(1e9, 1e9, -1e9, -1e9, 0, 0, 0, 0)
    cdef Py_ssize_t p
    cdef float x, y, radius, mass = 0
    for p in range(first, end):
        x, y, radius = discs[p, 0], discs[p, 1], discs[p, 2]
        frame.left, frame.right = min(frame.left, x - radius), max(frame.right, x + radius)
        frame.top, frame.bottom = min(frame.top, y - radius), max(frame.bottom, y + radius)
        frame.across += radius * x
        frame.down += radius * y
        mass += radius
    frame.size = max(frame.right - frame.left, frame.bottom - frame.top)
    frame.pen = mass / (end - first)
    frame.across /= mass
    frame.down /= mass
    return frame


cdef inline float steepness(float radius, float edge) noexcept nogil:
    """A disc's ink is this times radius² - distance²: 0 at its rim, 1 an edge further in."""
    return 1 / (edge * max(2 * radius - edge, edge))


@cython.final
@cython.internal
cdef class Canvas:
    """Scratch space for one image at a time."""

    cdef int height, width, pieces, holes
    cdef float[:, ::1] cover
    cdef float[::1] columns
    cdef int32_t[::1] roots, run_starts, run_ends

    def __init__(self, int height, int width):
        self.height, self.width = height, width
        self.cover = np.empty((height, width + LANES), np.float32)
        self.columns = np.arange(width + LANES, dtype=np.float32)
        self.roots, self.run_starts, self.run_ends = np.empty((3, height * width + 2), np.int32)

    cdef void dilate(self, const float[:, ::1] discs, Py_ssize_t first, Py_ssize_t end, float edge,
                     float margin) noexcept nogil:
        """Set `cover` to the most ink that any disc gives; negative up to `margin` outside them."""
        cdef Py_ssize_t p, k, row, column, top, bottom, right
        cdef float x, y, radius, slope, fall, value
        cdef float profile[LANES]
        cdef float *cover = &self.cover[0, 0]
        for k in range(self.height * (self.width + LANES)):
            cover[k] = -1e9
        for p in range(first, end):
            x, y, radius = discs[p, 0], discs[p, 1], discs[p, 2]
            slope = steepness(radius, edge)
            top = max(<int>(y - radius - margin + 1), 0)
            bottom = min(<int>(y + radius + margin + 1), self.height)
            right = min(<int>(x + radius + margin + 1), self.width)
            column = max(<int>(x - radius - margin + 1), 0) & -4
            while column < right:
                for k in range(LANES):
                    value = self.columns[column + k] - x
                    profile[k] = slope * (radius * radius - value * value)
                for row in range(top, bottom):
                    fall = slope * (<int>row - y) * (<int>row - y)
                    cover = &self.cover[row, column]
                    for k in range(LANES):
                        cover[k] = max(cover[k], profile[k] - fall)
                column += LANES

    cdef void develop(self, float ink, uint8_t[:, :, ::1] out, Py_ssize_t i) noexcept nogil:
        """Write `cover` as grey levels."""
        cdef Py_ssize_t row, k, width = self.width
        cdef float *cover
        cdef uint8_t *pixels
        for row in range(self.height):
            cover, pixels = &self.cover[row, 0], &out[i, row, 0]
            for k in range(width):
                pixels[k] = <int>min(max(cover[k] * ink + <float>0.5, <float>0), ink)

    cdef void count(self, float level) noexcept nogil:
        """Count the pieces and holes of `cover` above `level`, by joining runs from row to row."""
        cdef int32_t row, x, run, other, runs = 0, above = 0, begun, ended, inside, was, touches = 0
        self.pieces = 0
        for row in range(self.height):
            begun = ended = runs
            was = False
            for x in range(self.width + 1):
                inside = (self.cover[row, x] > level) & (x < self.width)
                self.run_starts[begun] = self.run_ends[ended] = x
                begun += inside & ~was
                ended += was & ~inside
                was = inside
            for run in range(runs, ended):
                self.roots[run] = run
                self.pieces += 1
                while above < runs and self.run_ends[above] < self.run_starts[run]:
                    above += 1
                other = above
                while other < runs and self.run_starts[other] <= self.run_ends[run]:
                    self.pieces -= unite(self.roots, other, run)
                    touches += 1
                    other += 1
            above, runs = runs, ended
        self.holes = touches - runs + self.pieces
