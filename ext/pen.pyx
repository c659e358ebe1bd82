"""Thinner and thicker strokes, by moving the edges of grey ink without changing its topology."""

import numpy as np

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int32_t, uint8_t
from vector cimport vectorised

# For each ring of eight neighbours, clockwise from the east: whether the pixel inside can change
# sides without joining, parting or shortening anything (Yokoi's connectivity number is 1).
cdef bint FREE[256]
for ring in range(256):
    paper = [1 - (ring >> k % 8 & 1) for k in range(10)]
    crossings = sum([paper[k] * (1 - paper[k + 1] * paper[k + 2]) for k in (0, 2, 4, 6)])
    FREE[ring] = crossings == 1 and ring.bit_count() > 1


cdef vectorised advance(const uint8_t* image, uint8_t* out, Py_ssize_t count, Py_ssize_t stride,
                        float distance, uint8_t peak) noexcept nogil:
    """Move every edge outward by up to a pixel, or inward for a negative distance."""
    cdef Py_ssize_t p
    cdef uint8_t flip = 255 if distance < 0 else 0, value, across, down, far
    cdef float dx, dy, moved, share = fabsf(distance)
    for p in range(count):
        value = image[p] ^ flip
        across = max(value, <uint8_t>(image[p - 1] ^ flip), <uint8_t>(image[p + 1] ^ flip))
        down = max(value, <uint8_t>(image[p - stride] ^ flip), <uint8_t>(image[p + stride] ^ flip))
        dx, dy, far = across - value, down - value, 255 if flip else peak
        moved = value + share * sqrtf(dx * dx + dy * dy) + <float>0.5
        out[p] = <uint8_t>min(<int32_t>moved, <int32_t>far) ^ flip


cdef void settle(uint8_t* image, const uint8_t* moved, Py_ssize_t count, Py_ssize_t stride,
                 uint8_t half) noexcept nogil:
    """Take the moved values one by one, but for those that would break a stroke or fill a loop."""
    cdef Py_ssize_t p, k, ring
    cdef Py_ssize_t[8] around = [1, stride + 1, stride, stride - 1, -1, -stride - 1, -stride,
                                 1 - stride]
    for p in range(count):
        if (image[p] >= half) != (moved[p] >= half):
            ring = 0
            for k in range(8):
                ring |= (image[p + around[k]] >= half) << k
            if not FREE[ring]:
                continue
        image[p] = moved[p]


cdef vectorised gauge(const uint8_t* image, Py_ssize_t count, Py_ssize_t stride, float* width,
                      uint8_t* peak) noexcept nogil:
    """The brightest ink, and the pen's width: twice the ink's area over its outline."""
    cdef Py_ssize_t p
    cdef int32_t area = 0, outline = 0, dx, dy
    cdef uint8_t brightest = 0
    for p in range(-stride, count):
        dx, dy = image[p + 1] - image[p], image[p + stride] - image[p]
        area, brightest = area + image[p], max(brightest, image[p])
        outline += <int32_t>sqrtf(dx * dx + dy * dy)
    width[0], peak[0] = 2.0 * area / max(outline, 1), brightest


def thicken(const uint8_t[:, :, ::1] images, const double[::1] ratios, uint8_t[:, :, ::1] out):
    """Multiply the width of each image's strokes by its ratio."""
    cdef Py_ssize_t i, x, y, steps, height = images.shape[1], width = images.shape[2]
    cdef Py_ssize_t stride = width + 2, count = height * stride - 2
    cdef uint8_t[:, ::1] image = np.zeros((height + 3, stride), np.uint8)
    cdef uint8_t[:, ::1] moved = np.zeros((height + 3, stride), np.uint8)
    cdef float pen, distance
    cdef uint8_t peak
    with nogil:
        for i in range(images.shape[0]):
            for y in range(height):
                for x in range(width):
                    image[y + 1, x + 1] = images[i, y, x]
            gauge(&image[1, 1], count, stride, &pen, &peak)
            distance = (ratios[i] - 1) * pen / 2
            steps = <Py_ssize_t>fabsf(distance) + 1
            for _ in range(steps):
                advance(&image[1, 1], &moved[1, 1], count, stride, distance / steps, peak)
                for y in range(height):
                    moved[y + 1, 0] = moved[y + 1, width + 1] = 0
                settle(&image[1, 1], &moved[1, 1], count, stride, (peak + 1) // 2)
            for y in range(height):
                for x in range(width):
                    out[i, y, x] = image[y + 1, x + 1]
