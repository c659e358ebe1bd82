"""The two on-line distortions of Mouchère et al. Each stroke is chained again from its start."""

from libc.math cimport M_PI, atan2, copysign, cos, fabs, sin, sqrt, tan
from libc.stdint cimport int64_t

cdef double TAN_EIGHTH = tan(M_PI / 8)


def speed(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] ratios,
          double[:, ::1] out):
    """Equation 1, with a ratio for each stroke. `out` starts as a copy of `points`."""
    cdef Py_ssize_t s, p
    cdef double dx, dy, beta
    with nogil:
        for s in range(ratios.shape[0]):
            for p in range(starts[s] + 1, starts[s + 1]):
                dx, dy = points[p, 0] - points[p - 1, 0], points[p, 1] - points[p - 1, 1]
                if min(fabs(dx), fabs(dy)) >= TAN_EIGHTH * max(fabs(dx), fabs(dy)):
                    beta = 1
                else:
                    beta = ratios[s]
                out[p, 0], out[p, 1] = out[p - 1, 0] + beta * dx, out[p - 1, 1] + beta * dy


def curvature(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] amounts,
              bint symmetric, double[:, ::1] out):
    """Equation 2, with an amount for each stroke. `out` starts as a copy of `points`."""
    cdef Py_ssize_t s, p
    cdef double dx, dy, last_x, last_y, turn, share, change, bend, c, n, mean_c, mean_n, weight
    with nogil:
        for s in range(amounts.shape[0]):
            last_x = last_y = bend = mean_c = mean_n = 0
            for p in range(starts[s] + 1, starts[s + 1]):
                dx, dy = points[p, 0] - points[p - 1, 0], points[p, 1] - points[p - 1, 1]
                # The paper's |θ| is π - |turn|, and its formula is the same in either.
                turn = atan2(last_x * dy - last_y * dx, last_x * dx + last_y * dy)
                share = fabs(turn) / M_PI
                change = 4 * share * (1 - share)
                bend += amounts[s] * (copysign(change, turn) if symmetric else change)
                c, n, weight = cos(bend), sin(bend), sqrt(dx * dx + dy * dy)
                out[p, 0], out[p, 1] = c * dx - n * dy, n * dx + c * dy
                mean_c, mean_n = mean_c + weight * c, mean_n + weight * n
                if weight > 0:
                    last_x, last_y = dx, dy
            # The equation fixes angles only. Undoing the mean bend keeps the stroke upright.
            bend = atan2(mean_n, mean_c)
            c, n = cos(bend), sin(bend)
            for p in range(starts[s] + 1, starts[s + 1]):
                dx, dy = out[p, 0], out[p, 1]
                out[p, 0] = out[p - 1, 0] + c * dx + n * dy
                out[p, 1] = out[p - 1, 1] - n * dx + c * dy
