"""Add a combination of tangent vectors to each image."""

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t


def add(const uint8_t[:, :, ::1] pixels, const float[:, :, ::1] across, const float[:, :, ::1] down,
        const float[:, ::1] weights, uint8_t[:, :, ::1] out):
    """`across` and `down` are the gradient. A row of `weights` is a flow about the centre (xx, xy,
    x, yx, yy, y), then the weights of the gradient's square and of its length. Levels stay between
    0 and the image's brightest."""
    cdef int height = pixels.shape[1], width = pixels.shape[2], row, column
    cdef Py_ssize_t i
    cdef uint8_t peak
    cdef float x, y, gx, gy, square, value, xx, yx, flow_x, flow_y, squared, length
    cdef const uint8_t *source
    cdef const float *gxs
    cdef const float *gys
    cdef uint8_t *target
    with nogil:
        for i in range(pixels.shape[0]):
            peak, source = 1, &pixels[i, 0, 0]
            for column in range(height * width):
                peak = max(peak, source[column])
            xx, yx = weights[i, 0], weights[i, 3]
            squared, length = weights[i, 6] / peak, weights[i, 7]
            for row in range(height):
                y = row - (height - 1) / <float>2
                flow_x = weights[i, 1] * y + weights[i, 2]
                flow_y = weights[i, 4] * y + weights[i, 5]
                source, target = &pixels[i, row, 0], &out[i, row, 0]
                gxs, gys = &across[i, row, 0], &down[i, row, 0]
                for column in range(width):
                    x, gx, gy = column - (width - 1) / <float>2, gxs[column], gys[column]
                    square = gx * gx + gy * gy
                    value = (source[column] - gx * (xx * x + flow_x) - gy * (yx * x + flow_y)
                             + squared * square + length * sqrtf(square))
                    target[column] = <int>min(max(value + <float>0.5, <float>0), <float>peak)
