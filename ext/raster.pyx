"""Drawing pen strokes, centring ink by its mass, and laying ink on paper."""

import numpy as np

from libc.math cimport floor, sqrtf
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memmove, memset

cdef enum:
    LANES = 8  # Rows are walked in runs of this many pixels, which the compiler vectorises.

cdef float FAR = 1e9


cdef inline void approach(float[::1] squares, int size, float reach, float ax, float ay, float bx,
                          float by) noexcept nogil:
    """Lower the squared distances of the pixels within `reach` of the segment from a to b."""
    cdef int left = max(0, <int>(min(ax, bx) - reach + 1))
    cdef int right = min(size - 1, <int>(max(ax, bx) + reach))
    cdef int top = max(0, <int>(min(ay, by) - reach + 1))
    cdef int bottom = min(size - 1, <int>(max(ay, by) + reach))
    cdef int y, k, count = (right - left + LANES) // LANES * LANES
    cdef float dx = bx - ax, dy = by - ay, zero = 0, one = 1
    cdef float inverse = one / max(dx * dx + dy * dy, <float>1e-6)
    cdef float px, py, along, square, start = left - ax
    cdef float* row
    for y in range(top, bottom + 1):
        row, py = &squares[y * size + left], y - ay
        # A run may spill into the next row, which it must leave as it is.
        for k in range(count):
            px = start + k
            along = min(max((px * dx + py * dy) * inverse, zero), one)
            square = (px - along * dx) * (px - along * dx) + (py - along * dy) * (py - along * dy)
            row[k] = min(row[k], square if left + k <= right else FAR)


def draw(const double[:, ::1] points, const int64_t[::1] starts, const int64_t[::1] samples,
         const double[:, ::1] boxes, const double[::1] scales, const double[::1] pens,
         uint8_t[:, :, ::1] out):
    """Draw each sample, scaled about its box's centre, with a round pen `pens[i]` pixels wide."""
    cdef int size = out.shape[1]
    cdef float[::1] squares = np.full(size * size + LANES, FAR, np.float32)
    cdef Py_ssize_t i, s, p, last
    cdef double cx, cy, middle = (size - 1) / 2.0
    cdef float ax, ay, bx, by, reach, cover, zero = 0, one = 1
    # Points closer together than this add nothing that can be seen.
    cdef float least = max(0.5, size / 100.0) ** 2
    cdef float* distances = &squares[0]
    cdef uint8_t* image
    with nogil:
        for i in range(out.shape[0]):
            cx, cy = (boxes[i, 0] + boxes[i, 2]) / 2, (boxes[i, 1] + boxes[i, 3]) / 2
            reach = pens[i] / 2 + 0.5
            for s in range(samples[i], samples[i + 1]):
                ax = middle + (points[starts[s], 0] - cx) * scales[i]
                ay = middle + (points[starts[s], 1] - cy) * scales[i]
                last = starts[s + 1] - 1
                for p in range(starts[s], last + 1):
                    bx = middle + (points[p, 0] - cx) * scales[i]
                    by = middle + (points[p, 1] - cy) * scales[i]
                    if p == last or (bx - ax) * (bx - ax) + (by - ay) * (by - ay) >= least:
                        approach(squares, size, reach, ax, ay, bx, by)
                        ax, ay = bx, by
            image = &out[i, 0, 0]
            for p in range(size * size):
                cover = min(max(reach - sqrtf(distances[p]), zero), one)
                image[p] = <uint8_t><int>(cover * <float>255 + <float>0.5)
                distances[p] = FAR


cdef inline Py_ssize_t shift(const int* sums, Py_ssize_t count) noexcept nogil:
    """The move that brings a profile's mass to `count // 2`, as far as all of it stays inside."""
    cdef Py_ssize_t k, first = -1, last = 0
    cdef int64_t mass = 0, moment = 0
    for k in range(count):
        if sums[k]:
            first, last = k if first < 0 else first, k
            mass += sums[k]
            moment += k * sums[k]
    if not mass:
        return 0
    k = <Py_ssize_t>floor(count // 2 - <double>moment / mass + 0.5)
    return min(max(k, -first), count - 1 - last)


def centre(uint8_t[:, :, ::1] images):
    """Move each image, in place and by whole pixels, to put its mass where MNIST has it."""
    cdef Py_ssize_t i, x, y, move, height = images.shape[1], width = images.shape[2]
    cdef Py_ssize_t size = height * width
    cdef int[::1] profiles = np.empty(width + height, np.intc)
    cdef int* columns = &profiles[0]
    cdef int* rows = &profiles[width]
    cdef int total
    cdef uint8_t* image
    with nogil:
        for i in range(images.shape[0]):
            image = &images[i, 0, 0]
            memset(columns, 0, width * sizeof(int))
            for y in range(height):
                total = 0
                for x in range(width):
                    columns[x] += image[y * width + x]
                    total += image[y * width + x]
                rows[y] = total
            # No ink leaves its row, so the image moves as one run of bytes.
            move = shift(rows, height) * width + shift(columns, width)
            if move > 0:
                memmove(image + move, image, size - move)
                memset(image, 0, move)
            elif move < 0:
                memmove(image, image - move, size + move)
                memset(image + size + move, 0, -move)


def lay(const uint8_t[:, ::1] ink, const float[:, ::1] tones, const uint64_t[::1] seeds,
        uint8_t[:, ::1] out):
    """Map 0 to each image's paper and 255 to its ink, and add grain: the columns of `tones`."""
    cdef Py_ssize_t i, p
    cdef uint64_t state
    cdef float paper, gain, grain, value, zero = 0, full = 255
    cdef int dice
    with nogil:
        for i in range(ink.shape[0]):
            # The sum of three random bytes is near enough normal: mean 382.5, deviation 128.
            grain = tones[i, 2] / 128
            paper, gain = tones[i, 0] + 0.5 - 382.5 * grain, (tones[i, 1] - tones[i, 0]) / 255
            state = seeds[i]
            for p in range(ink.shape[1]):
                state = state * 6364136223846793005ULL + 1442695040888963407ULL
                dice = (state >> 56) + (state >> 48 & 255) + (state >> 40 & 255)
                value = paper + gain * ink[i, p] + grain * dice
                out[i, p] = <uint8_t><int>min(max(value, zero), full)
