"""Put a character together again after its strokes have changed one by one."""

from libc.stdint cimport int64_t

cdef enum:
    # The most points of a stroke, and of the ink before it, that are compared.
    OWN = 16
    EARLIER = 48

# Points nearer than this share of the character's size all count as touching.
cdef double TOUCH = 0.05


cdef inline Py_ssize_t spread(Py_ssize_t first, Py_ssize_t count, Py_ssize_t k,
                              Py_ssize_t picks) noexcept nogil:
    """Pick k of `picks` among `count` points, both ends included."""
    return first + <Py_ssize_t>(k * (count - 1.0) / max(picks - 1, 1))


def reattach(const double[:, ::1] before, const int64_t[::1] starts, const int64_t[::1] samples,
             const double[::1] sizes, double[:, ::1] after):
    """Shift each later stroke, in place, so that it moves with the ink that it was nearest to."""
    cdef Py_ssize_t i, s, p, q, a, b, own, earlier, first
    cdef double near[4][EARLIER]
    cdef double unit, dx, dy, weight, total, shift_x, shift_y
    with nogil:
        for i in range(sizes.shape[0]):
            if sizes[i] == 0:
                continue
            unit, first = 1 / sizes[i], starts[samples[i]]
            for s in range(samples[i] + 1, samples[i + 1]):
                own, earlier = min(starts[s + 1] - starts[s], OWN), min(starts[s] - first, EARLIER)
                for b in range(earlier):
                    q = spread(first, starts[s] - first, b, earlier)
                    near[0][b], near[1][b] = before[q, 0], before[q, 1]
                    near[2][b], near[3][b] = after[q, 0] - before[q, 0], after[q, 1] - before[q, 1]
                total = shift_x = shift_y = 0
                for a in range(own):
                    p = spread(starts[s], starts[s + 1] - starts[s], a, own)
                    for b in range(earlier):
                        dx = (before[p, 0] - near[0][b]) * unit
                        dy = (before[p, 1] - near[1][b]) * unit
                        # The eighth power leaves only the nearest pairs, and shares between joints.
                        weight = 1 / (dx * dx + dy * dy + TOUCH * TOUCH)
                        weight *= weight
                        weight *= weight
                        total += weight
                        shift_x += weight * (near[2][b] - after[p, 0] + before[p, 0])
                        shift_y += weight * (near[3][b] - after[p, 1] + before[p, 1])
                shift_x, shift_y = shift_x / total, shift_y / total
                for p in range(starts[s], starts[s + 1]):
                    after[p, 0] += shift_x
                    after[p, 1] += shift_y


def shift(const int64_t[::1] starts, const double[:, ::1] by, double[:, ::1] points):
    """Move each run of points, in place."""
    cdef Py_ssize_t i, p
    with nogil:
        for i in range(by.shape[0]):
            for p in range(starts[i], starts[i + 1]):
                points[p, 0] += by[i, 0]
                points[p, 1] += by[i, 1]
