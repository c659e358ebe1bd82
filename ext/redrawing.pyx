"""Draw traced skeletons again, as another hand might."""

import numpy as np

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from vector cimport vectorised

cdef enum:
    LANES = 8  # Pixels of a row that are inked at once.
    SPAN = 5  # Steps of a trace between two knots of the random curves.
    SWEEPS = 10  # Rounds in which the branches pull their nodes into place.

cdef float THINNEST = 0.45  # The least radius in pixels; below it a line fades.
cdef float SOFTNESS = 1.1  # Pixels over which an edge goes from paper to ink.

cdef struct Point:
    float x, y, radius

cdef struct Line:
    Point a, b

cdef struct Box:
    float x, y, width, height

# How one sample is written. An end gains from `shortest` to `longest` steps of the trace.
cdef struct Hand:
    float pen, pressure, turn, stretch, shortest, longest, loosen


cdef vectorised stamp(const Line* lines, Py_ssize_t count, float* depths, int32_t height,
                      int32_t width, float peak, uint8_t* out) noexcept nogil:
    """Ink the lines, by finding how deep inside the nearest each pixel lies."""
    cdef Py_ssize_t k
    cdef int32_t x, y, lane, left, right, block, stride = width + LANES
    cdef float dx, dy, scale, reach, u, v, t, zero = 0, one = 1, half = 0.5, slope = 1 / SOFTNESS
    cdef Point a, b
    cdef float* row
    for k in range(height * stride):
        depths[k] = -SOFTNESS
    for k in range(count):
        a, b = lines[k].a, lines[k].b
        dx, dy, reach = b.x - a.x, b.y - a.y, max(a.radius, b.radius) + half * SOFTNESS
        scale = one / (dx * dx + dy * dy + <float>1e-6)
        left = max(0, <int32_t>(min(a.x, b.x) - reach + one))
        right = min(width - 1, <int32_t>(max(a.x, b.x) + reach))
        for y in range(max(0, <int32_t>(min(a.y, b.y) - reach + one)),
                       min(height, <int32_t>(max(a.y, b.y) + reach + one))):
            for block in range((right - left + LANES) // LANES):
                x = left + block * LANES
                row = depths + y * stride + x
                for lane in range(LANES):
                    u, v = (x + lane) - a.x, y - a.y
                    t = min(max((u * dx + v * dy) * scale, zero), one)
                    u, v = u - t * dx, v - t * dy
                    t = a.radius + t * (b.radius - a.radius) - sqrtf(u * u + v * v)
                    row[lane] = max(row[lane], t)
    for y in range(height):
        for x in range(width):
            t = min(max(depths[y * stride + x] * slope + half, zero), one)
            out[y * width + x] = <uint8_t><int32_t>(t * peak + half)


cdef Box bounds(const Point* points, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t p
    cdef float left = points.x, right = points.x, top = points.y, bottom = points.y
    for p in range(count):
        left, right = min(left, points[p].x), max(right, points[p].x)
        top, bottom = min(top, points[p].y), max(bottom, points[p].y)
    return Box((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)


cdef void fit(Point* points, Py_ssize_t count, Box old, float height, float width) noexcept nogil:
    """Give the points the longer side and the middle of the old box, inside the frame."""
    cdef Py_ssize_t p
    cdef Box new = bounds(points, count)
    cdef float scale, x, y, pen = 0, tiny = 1e-3
    for p in range(count):
        pen += 2 * points[p].radius / count
    scale = min(
        max(old.width, old.height) / max(new.width, new.height, tiny),
        max(width - pen, old.width, tiny) / max(new.width, tiny),
        max(height - pen, old.height, tiny) / max(new.height, tiny),
    )
    x, y = (scale * new.width + pen) / 2, (scale * new.height + pen) / 2
    x = min(max(old.x, x - <float>0.5), width - x - <float>0.5)
    y = min(max(old.y, y - <float>0.5), height - y - <float>0.5)
    for p in range(count):
        points[p].x = x + scale * (points[p].x - new.x)
        points[p].y = y + scale * (points[p].y - new.y)


cdef inline float growth(float x) noexcept nogil:
    """Nearly exp(x), and always positive."""
    return x + sqrtf(1 + x * x)


@cython.final
cdef class Redrawer:
    """Scratch memory for drawing from `Traces`."""

    cdef const float[:, ::1] points
    cdef const int64_t[::1] starts, firsts
    cdef const int32_t[:, ::1] branches
    cdef const uint8_t[::1] peaks
    cdef float[:, ::1] path, moves, drifts, lines
    cdef uint64_t state
    cdef Hand hand

    def __init__(self, traces):
        self.points, self.starts = traces.points, traces.branch_offsets
        self.branches, self.firsts, self.peaks = traces.branches, traces.image_offsets, traces.peaks
        self.path = np.empty((traces.longest, 3), np.float32)
        self.moves, self.drifts = np.empty((2, traces.longest, 2), np.float32)
        self.lines = np.empty((traces.longest + 1, 6), np.float32)

    cdef inline float uniform(self) noexcept nogil:
        """Knuth's linear congruential generator."""
        self.state = self.state * 6364136223846793005ULL + 1442695040888963407ULL
        return <int32_t>(self.state >> 40) / <float>(1 << 24)

    cdef inline float normal(self) noexcept nogil:
        return 2 * (self.uniform() + self.uniform() + self.uniform()) - 3

    cdef void wander(self, const Point* old, Point* new, Py_ssize_t count) noexcept nogil:
        """Turn, stretch and press each step by smooth random curves, and chain the steps again."""
        cdef Py_ssize_t p, k
        cdef float[3] before, after, now
        cdef float at = self.uniform(), half_turn, scale, cos, sin, dx, dy
        for k in range(3):
            before[k], after[k] = self.normal(), self.normal()
        new[0] = old[0]
        for p in range(count):
            at += <float>1 / SPAN
            if at > 1:
                at -= 1
                for k in range(3):
                    before[k], after[k] = after[k], self.normal()
            for k in range(3):
                now[k] = before[k] + at * (after[k] - before[k])
            scale = self.hand.pen * growth(self.hand.pressure * now[0])
            new[p].radius = max(old[p].radius * scale, THINNEST)
            if p:
                half_turn = self.hand.turn * now[1] / 2
                scale = growth(self.hand.stretch * now[2]) / (1 + half_turn * half_turn)
                cos, sin = scale * (1 - half_turn * half_turn), scale * 2 * half_turn
                dx, dy = old[p].x - old[p - 1].x, old[p].y - old[p - 1].y
                new[p].x = new[p - 1].x + cos * dx - sin * dy
                new[p].y = new[p - 1].y + sin * dx + cos * dy

    cdef void rejoin(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        """Move the nodes as the branches' ends have drifted, and bend each branch to meet them.
        Short branches pull hardest, so what a loop fails to close by goes into its long ones."""
        cdef Py_ssize_t b, p, axis, start, count, head, foot
        cdef float share, pull
        for b in range(first, last):
            for axis in range(2):
                self.moves[self.branches[b, 0], axis] = self.moves[self.branches[b, 1], axis] = 0
                p = self.starts[b + 1] - 1
                self.drifts[b - first, axis] = (
                    self.path[p - self.starts[first], axis] - self.points[p, axis]
                )
        for _ in range(SWEEPS):
            for b in range(first, last):
                head, foot = self.branches[b, 0], self.branches[b, 1]
                share = <float>2 / max(4, self.starts[b + 1] - self.starts[b])
                for axis in range(2):
                    pull = self.drifts[b - first, axis] + self.moves[head, axis]
                    pull = share * (pull - self.moves[foot, axis])
                    self.moves[foot, axis] += pull
                    self.moves[head, axis] -= pull
        for b in range(first, last):
            head, foot = self.branches[b, 0], self.branches[b, 1]
            start, count = self.starts[b] - self.starts[first], self.starts[b + 1] - self.starts[b]
            for axis in range(2):
                pull = self.moves[foot, axis] - self.drifts[b - first, axis]
                pull = (pull - self.moves[head, axis]) / (count - 1)
                for p in range(count):
                    self.path[start + p, axis] += self.moves[head, axis] + p * pull

    cdef Py_ssize_t finish(self, Point* end, Py_ssize_t inward, Py_ssize_t count,
                           bint free) noexcept nogil:
        """Lengthen or trim one end of a branch, by under half of it. Return the points dropped."""
        cdef Py_ssize_t dropped
        cdef float steps, most = <float>0.45 * (count - 1)
        if not free and self.uniform() >= self.hand.loosen:
            return 0
        steps = self.hand.shortest + self.uniform() * (self.hand.longest - self.hand.shortest)
        steps = min(max(-steps, -most), most)
        dropped = max(0, <Py_ssize_t>steps)
        end += inward * dropped
        end.x += (steps - dropped) * (end[inward].x - end.x)
        end.y += (steps - dropped) * (end[inward].y - end.y)
        return dropped

    cdef Py_ssize_t sketch(self, Py_ssize_t first, Py_ssize_t last, float height,
                           float width) noexcept nogil:
        """Turn one image's branches into lines, and return how many there are."""
        cdef Py_ssize_t b, p, start, count, low, high, made = 0, origin = self.starts[first]
        cdef const Point* old = <const Point*>&self.points[origin, 0]
        cdef Point* new = <Point*>&self.path[0, 0]
        cdef Line* lines = <Line*>&self.lines[0, 0]
        for b in range(first, last):
            start = self.starts[b] - origin
            self.wander(old + start, new + start, self.starts[b + 1] - self.starts[b])
        self.rejoin(first, last)
        for b in range(first, last):
            low, high = self.starts[b] - origin, self.starts[b + 1] - origin - 1
            count = high - low + 1
            low += self.finish(new + low, 1, count, self.branches[b, 2])
            high -= self.finish(new + high, -1, count, self.branches[b, 3])
            for p in range(low, high):
                lines[made].a, lines[made].b = new[p], new[p + 1]
                made += 1
        fit(<Point*>lines, 2 * made, bounds(old, self.starts[last] - origin), height, width)
        return made

    def redraw(self, const int64_t[::1] images, const float[:, ::1] hands, uint64_t seed,
               uint8_t[:, :, ::1] out):
        """Draw each of the traced `images` with its row of `hands`, whose columns are `Hand`'s."""
        cdef Py_ssize_t i, first, last, count, height = out.shape[1], width = out.shape[2]
        cdef float[::1] depths = np.empty(height * (width + LANES), np.float32)
        self.state = seed
        with nogil:
            for i in range(images.shape[0]):
                first, last = self.firsts[images[i]], self.firsts[images[i] + 1]
                self.hand = (<const Hand*>&hands[i, 0])[0]
                count = self.sketch(first, last, height, width) if last > first else 0
                stamp(<Line*>&self.lines[0, 0], count, &depths[0], height, width,
                      self.peaks[images[i]], &out[i, 0, 0])
