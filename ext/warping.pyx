"""Affine and elastic warps, composed into one map and sampled once.

The map from an output pixel to its source is B·C·Bᵀ for each axis. B holds basis functions of a
coordinate, the first two being 1 and the coordinate, so C holds the affine part as well.
"""

import numpy as np

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy
from vector cimport vectorised

cdef enum:
    LANES = 16  # Columns that a product keeps in registers.
    INK = 96  # The grey level at the edge of a stroke, as a share of 255 for the brightest ink.

# The columns of `measure`: the ink's box and its centre of mass, from the middle of the image.
cdef struct Extent:
    float left, top, right, bottom, x, y

# A grid of pixels laid over the warped plane: its middle, and the distance between pixels.
cdef struct View:
    float x, y, step_x, step_y


cdef inline void put(const float* lanes, float* out) noexcept nogil:
    cdef Py_ssize_t lane
    for lane in range(LANES):
        out[lane] = lanes[lane]


cdef vectorised product(const float* a, const float* b, float* out, Py_ssize_t rows,
                        Py_ssize_t inner, Py_ssize_t columns, Py_ssize_t stride) noexcept nogil:
    """out = a·b, four rows at a time, where b's rows are `stride` apart.

    A row's last block spills into the next row, whose first block is therefore written later.
    """
    cdef Py_ssize_t band, block, left, k, lane, r0, r1, r2, r3
    cdef float[LANES] s0, s1, s2, s3
    for band in range((rows + 3) // 4):
        r0 = 4 * band
        r1, r2, r3 = min(r0 + 1, rows - 1), min(r0 + 2, rows - 1), min(r0 + 3, rows - 1)
        for block in range((columns + LANES - 1) // LANES - 1, -1, -1):
            left = block * LANES
            for lane in range(LANES):
                s0[lane] = s1[lane] = s2[lane] = s3[lane] = 0
            for k in range(inner):
                for lane in range(LANES):
                    s0[lane] += a[r0 * inner + k] * b[k * stride + left + lane]
                    s1[lane] += a[r1 * inner + k] * b[k * stride + left + lane]
                    s2[lane] += a[r2 * inner + k] * b[k * stride + left + lane]
                    s3[lane] += a[r3 * inner + k] * b[k * stride + left + lane]
            put(s0, out + r0 * columns + left)
            put(s1, out + r1 * columns + left)
            put(s2, out + r2 * columns + left)
            put(s3, out + r3 * columns + left)


cdef vectorised pack(const uint8_t* padded, uint8_t* pairs, Py_ssize_t count,
                     Py_ssize_t stride) noexcept nogil:
    """Put each pixel beside the one under it, so that one look-up gives a 2×2 block."""
    cdef Py_ssize_t p
    for p in range(count):
        pairs[2 * p], pairs[2 * p + 1] = padded[p], padded[p + stride]


cdef vectorised interpolate(const uint8_t* pairs, int32_t height, int32_t width, const float* xs,
                            const float* ys, uint32_t* found, uint32_t* shares, uint8_t* out,
                            Py_ssize_t count) noexcept nogil:
    """Sample the padded image at (xs, ys), which are in 256ths of a pixel.

    The look-ups go apart, so that the rest vectorises.
    """
    cdef Py_ssize_t p, lane
    cdef int32_t x, y, zero = 0, right = (width + 1) << 8, bottom = (height + 1) << 8
    cdef int32_t stride = 2 * (width + 2)
    cdef uint32_t upper, lower, left
    cdef const uint8_t* block
    for p in range(count):
        x, y = min(max(<int32_t>xs[p], zero), right), min(max(<int32_t>ys[p], zero), bottom)
        found[p] = (y >> 8) * stride + 2 * (x >> 8)
        shares[p] = (x & 255u) | (y & 255u) << 8
    for lane in range(8):
        found[count + lane] = 0
    for p in range((count + 7) // 8):
        for lane in range(8):
            block = pairs + found[8 * p + lane]
            found[8 * p + lane] = (
                block[0] | <uint32_t>block[1] << 8 | <uint32_t>block[2] << 16
                | <uint32_t>block[3] << 24
            )
    for p in range(count):
        # A word holds the left column in its lower half and the right in its upper.
        upper, lower = found[p] & 0x00FF00FFu, found[p] >> 8 & 0x00FF00FFu
        upper = (upper << 8) + (lower - upper) * (shares[p] >> 8)
        left = upper & 0xFFFFu
        out[p] = ((left << 8) + ((upper >> 16) - left) * (shares[p] & 255u) + 0x8000u) >> 16


cdef uint8_t brightest(const uint8_t* values, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t p
    cdef uint8_t peak = 1
    for p in range(count):
        peak = max(peak, values[p])
    return peak


cdef vectorised steepen(const uint8_t* padded, uint8_t* out, Py_ssize_t height, Py_ssize_t width,
                        float amount, int32_t peak) noexcept nogil:
    """Subtract the Laplacian of the padded image, going no brighter than `peak`."""
    cdef Py_ssize_t x, y, p, stride = width + 2
    cdef int32_t bulge, value
    for y in range(height):
        for x in range(width):
            p = (y + 1) * stride + x + 1
            bulge = 4 * padded[p] - padded[p - 1] - padded[p + 1]
            bulge = bulge - padded[p - stride] - padded[p + stride]
            value = padded[p] + <int32_t>(amount * bulge)
            out[y * width + x] = min(max(value, 0), peak)


cdef inline float edge(const uint8_t* peaks, Py_ssize_t count, Py_ssize_t stride,
                       float level) noexcept nogil:
    """How far in from the end of a profile the ink starts, to a fraction of a pixel."""
    cdef Py_ssize_t p
    cdef float before = 0
    for p in range(count):
        if peaks[p * stride] >= level:
            return p - INK / <float>255 + (level - before) / (peaks[p * stride] - before)
        before = peaks[p * stride]
    return 0


cdef vectorised survey(const uint8_t* image, Py_ssize_t height, Py_ssize_t width, uint8_t* peaks,
                       Extent* extent) noexcept nogil:
    """Measure an image, with `height + width` bytes of scratch. A blank one fills its frame."""
    cdef Py_ssize_t y
    cdef int32_t x, mass, moment
    cdef uint8_t value, peak
    cdef float level, total = 0, sum_x = 0, sum_y = 0
    for x in range(width):
        peaks[x] = 0
    for y in range(height):
        peak = mass = moment = 0
        for x in range(<int32_t>width):
            value = image[y * width + x]
            peaks[x], peak = max(peaks[x], value), max(peak, value)
            mass, moment = mass + value, moment + x * value
        peaks[width + y] = peak
        total, sum_x, sum_y = total + mass, sum_x + moment, sum_y + y * mass
    level = brightest(peaks, width) * (INK / 255.0)
    extent.left = edge(peaks, width, 1, level) - width / 2.0
    extent.right = width / 2.0 - edge(peaks + width - 1, width, -1, level)
    extent.top = edge(peaks + width, height, 1, level) - height / 2.0
    extent.bottom = height / 2.0 - edge(peaks + width + height - 1, height, -1, level)
    extent.x = sum_x / total - (width - 1) / 2.0 if total else 0
    extent.y = sum_y / total - (height - 1) / 2.0 if total else 0


def measure(const uint8_t[:, :, ::1] images, float[:, ::1] out):
    """Each image's left, top, right, bottom and centre of mass, in pixels from its middle."""
    cdef Py_ssize_t i, height = images.shape[1], width = images.shape[2]
    cdef uint8_t[::1] peaks = np.empty(height + width, np.uint8)
    with nogil:
        for i in range(images.shape[0]):
            survey(&images[i, 0, 0], height, width, &peaks[0], <Extent*>&out[i, 0])


cdef uint8_t rim(const uint8_t* image, Py_ssize_t height, Py_ssize_t width,
                 Py_ssize_t depth) noexcept nogil:
    """The brightest on the ring of pixels `depth` inside the frame."""
    cdef Py_ssize_t p
    cdef uint8_t peak = 0
    for p in range(width):
        peak = max(peak, image[depth * width + p], image[(height - 1 - depth) * width + p])
    for p in range(height):
        peak = max(peak, image[p * width + depth], image[p * width + width - 1 - depth])
    return peak


cdef inline void contain(float low, float high, float size, float step,
                         float* middle) noexcept nogil:
    """Move a view no further than it must go to hold `low` to `high`."""
    middle[0] = min(max(middle[0], high - step * size / 2), low + step * size / 2)


def aligned(count, dtype):
    """Zeros that start on a cache line."""
    spare = np.zeros(count + 64, dtype)
    return spare[-spare.ctypes.data % 64 // spare.itemsize:][:count]


@cython.final
cdef class Warper:
    """The scratch memory for warping images of one size. `table` holds the basis functions at
    even steps from 1.5 longer sides before the middle of the image to as far after it."""

    cdef Py_ssize_t height, width, rank, stride, wide_height, wide_width
    cdef const float[:, ::1] table
    cdef float[:, ::1] weights, across, down
    cdef float[::1] half, xs, ys
    cdef uint8_t[:, ::1] padded
    cdef uint8_t[::1] pairs, wide, peaks
    cdef uint32_t[::1] found, shares

    def __init__(self, Py_ssize_t height, Py_ssize_t width, const float[:, ::1] table):
        self.height, self.width, self.table, self.rank = height, width, table, table.shape[1]
        self.wide_height, self.wide_width = height + height // 4 * 2, width + width // 4 * 2
        self.stride = (self.wide_width + LANES - 1) // LANES * LANES
        area = self.wide_height * self.stride + LANES
        self.weights = np.zeros((2 * self.rank, self.rank), np.float32)
        self.across = aligned(self.rank * self.stride, np.float32).reshape(self.rank, -1)
        self.down = np.zeros((self.wide_height, self.rank), np.float32)
        self.half = aligned(2 * self.rank * self.stride, np.float32)
        self.xs, self.ys = aligned(area, np.float32), aligned(area, np.float32)
        self.found, self.shares = aligned(area, np.uint32), aligned(area, np.uint32)
        self.padded = np.zeros((height + 4, width + 2), np.uint8)
        self.pairs = np.empty(2 * (height + 2) * (width + 2) + 2, np.uint8)
        self.wide = np.empty(area, np.uint8)
        self.peaks = np.empty(self.wide_height + self.wide_width, np.uint8)

    cdef void basis(self, float middle, float step, Py_ssize_t count, float* out,
                    Py_ssize_t per_pixel, Py_ssize_t per_function) noexcept nogil:
        cdef Py_ssize_t p, k, rank = self.rank, last = self.table.shape[0] - 1
        cdef float at, density = last / (3.0 * max(self.height, self.width))
        cdef const float* table = &self.table[0, 0]
        cdef const float* row
        for p in range(count):
            at = middle + step * (p - (count - 1) / <float>2)
            k = <Py_ssize_t>(at * density + (last + 1) / <float>2)
            row = table + rank * min(max(k, 0), last)
            for k in range(2, rank):
                out[p * per_pixel + k * per_function] = row[k]
            out[p * per_pixel], out[p * per_pixel + per_function] = 1, at

    cdef void look(self, View view, Py_ssize_t height, Py_ssize_t width) noexcept nogil:
        self.basis(view.x, view.step_x, width, &self.across[0, 0], 1, self.stride)
        self.basis(view.y, view.step_y, height, &self.down[0, 0], self.rank, 1)

    cdef void draw(self, uint8_t* out, Py_ssize_t height, Py_ssize_t width) noexcept nogil:
        """Sample the loaded image through the view last looked through."""
        cdef Py_ssize_t rank = self.rank, stride = (width + LANES - 1) // LANES * LANES
        product(&self.weights[0, 0], &self.across[0, 0], &self.half[0],
                2 * rank, rank, stride, self.stride)
        product(&self.down[0, 0], &self.half[0], &self.xs[0], height, rank, width, stride)
        product(&self.down[0, 0], &self.half[rank * stride], &self.ys[0],
                height, rank, width, stride)
        interpolate(&self.pairs[0], self.height, self.width, &self.xs[0], &self.ys[0],
                    &self.found[0], &self.shares[0], out, height * width)

    cdef void pad(self, const uint8_t* image) noexcept nogil:
        cdef Py_ssize_t y
        for y in range(self.height):
            memcpy(&self.padded[y + 1, 1], image + y * self.width, self.width)

    cdef void load(self, const uint8_t* image, const float* motion, const int8_t* noise,
                   const float* spectrum, float strength) noexcept nogil:
        """Take an image, its motion (a 2×3 matrix, source to output) and its field.

        The weights give 256ths of a pixel, and half of one more, for rounding.
        """
        cdef Py_ssize_t p, area = self.rank * self.rank
        cdef float* weights = &self.weights[0, 0]
        cdef float scale = 256 / (motion[0] * motion[4] - motion[1] * motion[3])
        self.pad(image)
        pack(&self.padded[0, 0], &self.pairs[0], self.pairs.shape[0] // 2, self.width + 2)
        strength *= 256
        for p in range(area):
            weights[p] = (noise[p] + <float>0.5) * spectrum[p] * strength
            weights[area + p] = (noise[area + p] + <float>0.5) * spectrum[p] * strength
        weights[1], weights[self.rank] = motion[4] * scale, -motion[1] * scale
        weights[area + 1], weights[area + self.rank] = -motion[3] * scale, motion[0] * scale
        for p in range(2):
            weights[p * area] = (
                ((self.height if p else self.width) + 1) * 128 + 0.5
                - weights[p * area + 1] * motion[2] - weights[p * area + self.rank] * motion[5]
            )

    cdef bint clear(self, const uint8_t* image, const float* motion, float level) noexcept nogil:
        """Whether no ink is so near the frame that a dot could leave without touching it."""
        cdef Py_ssize_t depth, side = min(self.height, self.width)
        cdef float reach = max(fabs(motion[2]) + (motion[0] - 1) * self.width / 2,
                               fabs(motion[5]) + (motion[4] - 1) * self.height / 2)
        for depth in range(min(max(side // 20, <Py_ssize_t>reach - side // 14), side // 2) + 1):
            if rim(image, self.height, self.width, depth) >= level:
                return False
        return True

    cdef Extent locate(self, const float* motion) noexcept nogil:
        """Where the ink goes, seen through a view that is wide enough to hold all of it."""
        cdef Extent e
        cdef float step = max(
            1,
            (fabs(motion[0]) * self.width + fabs(motion[1]) * self.height) / self.wide_width,
            (fabs(motion[3]) * self.width + fabs(motion[4]) * self.height) / self.wide_height,
        )
        self.look(View(motion[2], motion[5], step, step), self.wide_height, self.wide_width)
        self.draw(&self.wide[0], self.wide_height, self.wide_width)
        survey(&self.wide[0], self.wide_height, self.wide_width, &self.peaks[0], &e)
        return Extent(
            motion[2] + step * e.left, motion[5] + step * e.top, motion[2] + step * e.right,
            motion[5] + step * e.bottom, motion[2] + step * e.x, motion[5] + step * e.y,
        )

    cdef void frame(self, Extent ink, const float* goal, uint8_t* out) noexcept nogil:
        """Draw the ink whole. A `goal` is its longer side, the x and y of its anchor, and the
        anchor's way from the middle of the box to the centre of mass."""
        cdef float width = ink.right - ink.left, height = ink.bottom - ink.top, x = 0, y = 0
        cdef float step = max(width, height) / goal[0] if goal else 1
        step = max(step, width / self.width, height / self.height)
        if goal:
            x = goal[3] * ink.x + (1 - goal[3]) * (ink.left + width / 2) - step * goal[1]
            y = goal[3] * ink.y + (1 - goal[3]) * (ink.top + height / 2) - step * goal[2]
        contain(ink.left, ink.right, self.width, step, &x)
        contain(ink.top, ink.bottom, self.height, step, &y)
        self.look(View(x, y, step, step), self.height, self.width)
        self.draw(out, self.height, self.width)

    def warp(self, const uint8_t[:, :, ::1] images, const float[:, ::1] motions,
             const int8_t[:, ::1] noise, const float[:, ::1] spectrum, const double[::1] strengths,
             const float[:, ::1] goals, uint8_t[:, :, ::1] out):
        """Warp each image. With no `goals`, only ink that would leave the frame is framed again."""
        cdef Py_ssize_t i, height = self.height, width = self.width
        cdef bint plain = False, free = goals is None
        cdef const float* goal = NULL
        cdef float level
        with nogil:
            for i in range(images.shape[0]):
                self.load(&images[i, 0, 0], &motions[i, 0], &noise[i, 0], &spectrum[0, 0],
                          strengths[i])
                level = brightest(&images[i, 0, 0], height * width) * (INK / 255.0)
                if free and self.clear(&images[i, 0, 0], &motions[i, 0], level):
                    if not plain:
                        self.look(View(0, 0, 1, 1), height, width)
                    self.draw(&out[i, 0, 0], height, width)
                    plain = rim(&out[i, 0, 0], height, width, 0) < level
                    if plain:
                        continue
                plain = False
                if not free:
                    goal = &goals[i, 0]
                self.frame(self.locate(&motions[i, 0]), goal, &out[i, 0, 0])

    def sharpen(self, const uint8_t[:, :, ::1] sources, float amount, uint8_t[:, :, ::1] images):
        """Undo, in place, the blur of sampling `images` from `sources`."""
        cdef Py_ssize_t i
        with nogil:
            for i in range(images.shape[0]):
                self.pad(&images[i, 0, 0])
                steepen(&self.padded[0, 0], &images[i, 0, 0], self.height, self.width, amount,
                        brightest(&sources[i, 0, 0], self.height * self.width))
