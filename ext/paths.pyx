"""Changes along the pen's path: motor noise, new ends, and another order and direction."""

from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

cdef enum:
    # The columns of a change to one end of a stroke.
    CUT, GROWTH, FIRST_COS, FIRST_SIN, LATER_COS, LATER_SIN


def measure(const double[:, ::1] points, const int64_t[::1] starts, double[::1] out):
    """The way from the start of its run to each point."""
    cdef Py_ssize_t s, p
    cdef double dx, dy, way
    with nogil:
        for s in range(starts.shape[0] - 1):
            way = out[starts[s]] = 0
            for p in range(starts[s] + 1, starts[s + 1]):
                dx, dy = points[p, 0] - points[p - 1, 0], points[p, 1] - points[p - 1, 1]
                way += sqrt(dx * dx + dy * dy)
                out[p] = way


cdef inline double between(const float* knots, double share) noexcept nogil:
    return knots[0] + share * (knots[1] - knots[0])


def motor(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] ways,
          const double[::1] rates, const double[::1] phases, const int64_t[::1] knots,
          const float[:, ::1] gains, double hold, double[:, ::1] out):
    """Multiply each step by the mean of a complex gain along it, and chain the steps again.

    Stroke s passes `rates[s]` knots in a unit of way, from `phases[s]` after knot `knots[s]`. The
    gain is linear between knots. The share `hold` of the last point's drift is taken back.
    """
    cdef Py_ssize_t s, p, k, first, last
    cdef double at, goal, end, middle, real, imaginary, dx, dy, x, y, per
    with nogil:
        for s in range(rates.shape[0]):
            first, last, k, at = starts[s], starts[s + 1] - 1, knots[s], phases[s]
            x, y = points[first, 0], points[first, 1]
            out[first, 0], out[first, 1], out[first, 2] = x, y, points[first, 2]
            for p in range(first + 1, last + 1):
                goal = phases[s] + ways[p] * rates[s]
                if goal > at:
                    per, real, imaginary = 1 / (goal - at), 0, 0
                    while at < goal:
                        k = min(knots[s] + <Py_ssize_t>at, knots[s + 1] - 2)
                        end = min(goal, <Py_ssize_t>at + 1)
                        middle = (at + end) / 2 - (k - knots[s])
                        real += (end - at) * between(&gains[0, k], middle)
                        imaginary += (end - at) * between(&gains[1, k], middle)
                        at = end
                    dx, dy = points[p, 0] - points[p - 1, 0], points[p, 1] - points[p - 1, 1]
                    x += per * (real * dx - imaginary * dy)
                    y += per * (imaginary * dx + real * dy)
                out[p, 0], out[p, 1], out[p, 2] = x, y, points[p, 2]
            if ways[last] > 0:
                dx = hold * (x - points[last, 0]) / ways[last]
                dy = hold * (y - points[last, 1]) / ways[last]
                for p in range(first, last + 1):
                    out[p, 0] -= dx * ways[p]
                    out[p, 1] -= dy * ways[p]


cdef inline Py_ssize_t locate(const double[:, ::1] points, const double[::1] ways, Py_ssize_t p,
                              double way, double* found) noexcept nogil:
    """Find the place `way` along a stroke, searching on from p, and return the point after it."""
    cdef Py_ssize_t axis
    while ways[p] < way or ways[p] == 0:
        p += 1
    cdef double share = (ways[p] - way) / (ways[p] - ways[p - 1])
    for axis in range(3):
        found[axis] = points[p, axis] + share * (points[p - 1, axis] - points[p, axis])
    return p


cdef inline void grow(const double* tip, const double* inner, const double* change,
                      Py_ssize_t count, double pace, double[:, ::1] out, Py_ssize_t at,
                      Py_ssize_t stride) noexcept nogil:
    """Write `tip` at row `at`, and then `count` points on an arc that leads on from it."""
    cdef Py_ssize_t k
    cdef double dx = tip[0] - inner[0], dy = tip[1] - inner[1], norm = sqrt(dx * dx + dy * dy)
    cdef double step = change[GROWTH] / max(count, 1)
    cdef double cos = change[FIRST_COS], sin = change[FIRST_SIN]
    if norm > 0:
        dx, dy = dx * step / norm, dy * step / norm
    memcpy(&out[at, 0], tip, 3 * sizeof(double))
    for k in range(count):
        dx, dy = cos * dx - sin * dy, sin * dx + cos * dy
        cos, sin, at = change[LATER_COS], change[LATER_SIN], at + stride
        out[at, 0], out[at, 1] = out[at - stride, 0] + dx, out[at - stride, 1] + dy
        out[at, 2] = out[at - stride, 2] + stride * step * pace


def ends(const double[:, ::1] points, const int64_t[::1] starts, const int64_t[::1] samples,
         const double[::1] ways, const double[:, :, ::1] changes, const int64_t[:, ::1] added,
         const double[::1] reaches, double[:, ::1] out, int64_t[::1] out_starts):
    """Cut and grow both ends of each stroke, by `added` points. The pauses between strokes stay.

    An end's heading is taken over `reaches` of way; a stroke whose reach is 0 is copied.
    """
    cdef Py_ssize_t i, s, p, q, first, last, at = 0
    cdef double head, tail, pace, delay
    cdef double[3] tip, inner
    with nogil:
        out_starts[0] = 0
        for i in range(samples.shape[0] - 1):
            delay = 0
            for s in range(samples[i], samples[i + 1]):
                first, last = starts[s], starts[s + 1] - 1
                if reaches[s] == 0:
                    memcpy(&out[at, 0], &points[first, 0], 3 * (last + 1 - first) * sizeof(double))
                    at += last + 1 - first
                else:
                    pace = (points[last, 2] - points[first, 2]) / ways[last]
                    head, tail = changes[s, 0, CUT], ways[last] - changes[s, 1, CUT]
                    p = locate(points, ways, first, head, tip)
                    locate(points, ways, p, head + reaches[s], inner)
                    at += added[s, 0]
                    grow(tip, inner, &changes[s, 0, 0], added[s, 0], pace, out, at, -1)
                    q = locate(points, ways, p, tail - reaches[s], inner)
                    q = locate(points, ways, q, tail, tip)
                    memcpy(&out[at + 1, 0], &points[p, 0], 3 * (q - p) * sizeof(double))
                    at += 1 + q - p
                    grow(tip, inner, &changes[s, 1, 0], added[s, 1], pace, out, at, 1)
                    at += 1 + added[s, 1]
                delay += points[first, 2] - out[out_starts[s], 2]
                for p in range(out_starts[s], at):
                    out[p, 2] += delay
                delay, out_starts[s + 1] = out[at - 1, 2] - points[last, 2], at


def reorder(const double[:, ::1] points, const int64_t[::1] starts, const int64_t[::1] samples,
            const int64_t[::1] order, const uint8_t[::1] backwards, double[:, ::1] out):
    """Write the strokes in `order`, some backwards. Their paces and the pauses stay."""
    cdef Py_ssize_t i, s, k, p, first, last, at = 0
    cdef double clock, begun
    with nogil:
        for i in range(samples.shape[0] - 1):
            clock = points[at, 2]
            for s in range(samples[i], samples[i + 1]):
                if s > samples[i]:
                    clock = out[at - 1, 2] + points[starts[s], 2] - points[starts[s] - 1, 2]
                first, last = starts[order[s]], starts[order[s] + 1] - 1
                begun = points[last if backwards[s] else first, 2]
                for k in range(last + 1 - first):
                    p = last - k if backwards[s] else first + k
                    out[at, 0], out[at, 1] = points[p, 0], points[p, 1]
                    out[at, 2] = clock + fabs(points[p, 2] - begun)
                    at += 1
