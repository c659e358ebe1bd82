"""How alike two characters are: which stroke is which, and how far one strains the other."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t


def sketch(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] distances,
           float[:, :, ::1] out):
    """A fixed number of evenly spaced points on each stroke."""
    cdef Py_ssize_t s, k, axis, q, last, before
    cdef double goal, share
    with nogil:
        for s in range(out.shape[0]):
            q, last = starts[s], starts[s + 1] - 1
            for k in range(out.shape[1]):
                goal = distances[last] * k / (out.shape[1] - 1)
                while q < last and distances[q] < goal:
                    q += 1
                before, share = max(q - 1, starts[s]), 0
                if distances[q] > goal:
                    share = (distances[q] - goal) / (distances[q] - distances[before])
                for axis in range(2):
                    out[s, k, axis] = (
                        points[q, axis] + share * (points[before, axis] - points[q, axis])
                    )


cdef inline float squares(const float[:, :, ::1] sketches, Py_ssize_t a, Py_ssize_t b,
                          bint backward) noexcept nogil:
    cdef Py_ssize_t k, facing, last = sketches.shape[1] - 1
    cdef float dx, dy, total = 0
    for k in range(last + 1):
        facing = last - k if backward else k
        dx = sketches[a, k, 0] - sketches[b, facing, 0]
        dy = sketches[a, k, 1] - sketches[b, facing, 1]
        total += dx * dx + dy * dy
    return total


def match(const float[:, :, ::1] sketches, const int64_t[::1] starts, const int64_t[::1] ours,
          const int64_t[::1] theirs, int64_t[::1] strokes, uint8_t[::1] backward, double[::1] gaps):
    """For pairs of samples with equally many strokes, give each of ours the nearest one of theirs.

    `backward` says that it runs the other way, and `gaps` gets the root mean square distance
    between the two strokes of each pair that are least alike.
    """
    cdef Py_ssize_t n, s, other, count, best, at = 0
    cdef int way
    cdef float gap, least, worst
    with nogil:
        for n in range(ours.shape[0]):
            count, worst = starts[ours[n] + 1] - starts[ours[n]], 0
            for s in range(count):
                strokes[at + s] = starts[theirs[n]] + s
            for s in range(count):
                least, best = INFINITY, at + s
                for other in range(at + s, at + count):
                    for way in range(2):
                        gap = squares(sketches, starts[ours[n]] + s, strokes[other], way)
                        if gap < least:
                            least, best, backward[at + s] = gap, other, way
                strokes[at + s], strokes[best] = strokes[best], strokes[at + s]
                worst = max(worst, least)
            gaps[n] = sqrt(worst / sketches.shape[1])
            at += count


def strain(const double[:, ::1] points, const double[:, ::1] facing, const int64_t[::1] starts,
           double slack, double[::1] out):
    """The most that two points of a sample have moved against each other, over their distance.

    They moved from `facing`. The distance is the lesser of before and after, with `slack`.
    """
    cdef Py_ssize_t n, p, q, skip
    cdef double dx, dy, nx, ny, apart, worst
    with nogil:
        for n in range(out.shape[0]):
            skip, worst = 1 + (starts[n + 1] - starts[n]) // 64, 0
            p = starts[n]
            while p < starts[n + 1]:
                q = p + skip
                while q < starts[n + 1]:
                    dx, dy = facing[q, 0] - facing[p, 0], facing[q, 1] - facing[p, 1]
                    nx, ny = points[q, 0] - points[p, 0], points[q, 1] - points[p, 1]
                    apart = min(dx * dx + dy * dy, nx * nx + ny * ny) + slack * slack
                    worst = max(worst, ((nx - dx) * (nx - dx) + (ny - dy) * (ny - dy)) / apart)
                    q += skip
                p += skip
            out[n] = sqrt(worst)


def restore(const double[:, ::1] facing, const int64_t[::1] starts, const double[::1] kept,
            const double[::1] sizes, const double[:, ::1] centres, double[:, ::1] points):
    """Keep a share of each sample's way from `facing`, and give it a size and a place."""
    cdef Py_ssize_t n, p, axis
    with nogil:
        for n in range(kept.shape[0]):
            for p in range(starts[n], starts[n + 1]):
                for axis in range(2):
                    points[p, axis] = centres[n, axis] + sizes[n] * (
                        facing[p, axis] + kept[n] * (points[p, axis] - facing[p, axis])
                    )
