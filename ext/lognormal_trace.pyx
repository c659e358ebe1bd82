"""Draw strokes from perturbed sigma-lognormal components."""

from libc.math cimport cos, cosf, expf, logf, sin, sinf
from libc.stdint cimport int64_t

from kinematics cimport *

cdef enum:
    MOST_TURN = 12  # Radians.
    ARC_ROWS = 2 * MOST_TURN * GRAIN + 2

cdef double[NORMAL_ROWS][2] NORMAL
cdef double[ARC_ROWS][2] ARC


cdef void tabulate_arcs() noexcept:
    """Where an arc of length 1 ends, when it starts along x and turns by each angle."""
    cdef double turn
    cdef int row
    for row in range(ARC_ROWS):
        turn = <double>row / GRAIN - MOST_TURN
        ARC[row][0] = sin(turn) / turn if turn else 1
        ARC[row][1] = (1 - cos(turn)) / turn if turn else 0


tabulate_normal(NORMAL)
tabulate_arcs()


cdef inline void perturb(const double* c, const float* noise, const double* deviations,
                         double* out) noexcept nogil:
    """Vary D, t0, μ, σ, θs and θe. The deviations are in that order, with one for both angles."""
    cdef double later = deviations[1] * noise[1] * c[WIDTH]
    cdef double slower = expf(deviations[2] * noise[2] * c[SIGMA])
    cdef double wider = expf(deviations[3] * noise[3])
    cdef double start = deviations[4] * noise[4], end = deviations[4] * noise[5]
    out[LENGTH] = c[LENGTH] * expf(deviations[0] * noise[0])
    out[MIDDLE] = c[MIDDLE] + later + (slower - 1) * c[WIDTH] / c[SIGMA]
    out[WIDTH], out[SIGMA] = c[WIDTH] * slower * wider, c[SIGMA] * wider
    out[HEADING], out[TURN] = c[HEADING] + (start + end) / 2, c[TURN] + end - start


cdef inline Py_ssize_t first_after(const double* clocks, Py_ssize_t count,
                                   double time) noexcept nogil:
    cdef Py_ssize_t half, low = 0
    while count > 1:
        half = count // 2
        low += half * (clocks[low + half - 1] <= time)
        count -= half
    return low + (clocks[low] <= time)


cdef void add_steps(const double* c, const double* clocks, Py_ssize_t count,
                    double* steps) noexcept nogil:
    """Add how far a component moves the pen from each point's predecessor to it."""
    cdef float heading = c[HEADING] - c[TURN] / 2
    cdef double ux = c[LENGTH] * cosf(heading), uy = c[LENGTH] * sinf(heading)
    cdef double rate = c[SIGMA] / c[WIDTH], per_sigma = 1 / c[SIGMA]
    cdef double z, done, x, y, old_x = 0, old_y = 0
    cdef Py_ssize_t p
    for p in range(first_after(clocks, count, time_at(c, -REACH)), count):
        z = logf(max(1 + (clocks[p] - c[MIDDLE]) * rate, 1e-30)) * per_sigma
        done = look_up(&NORMAL[0][1], z, REACH)
        x = done * look_up(&ARC[0][0], done * c[TURN], MOST_TURN)
        y = done * look_up(&ARC[0][1], done * c[TURN], MOST_TURN)
        steps[2 * p] += ux * (x - old_x) - uy * (y - old_y)
        steps[2 * p + 1] += uy * (x - old_x) + ux * (y - old_y)
        old_x, old_y = x, y
        if z >= REACH:
            break


def trace(const double[:, ::1] components, const int64_t[::1] component_starts,
          const double[::1] clocks, const int64_t[::1] stroke_starts,
          const int64_t[::1] sample_starts, const int64_t[::1] parents, const float[:, ::1] noise,
          const double[:, ::1] deviations, double[:, ::1] steps, double[:, ::1] points):
    """Add each parent's perturbed components to its points, which follow one another in `points`.

    `noise` has a row for each component drawn, and `deviations` one for each parent. `steps`
    is scratch, with a row for each point of the longest stroke.
    """
    cdef double[PARAMETERS] component
    cdef Py_ssize_t i, s, k, p, count, at = 0, drawn = 0
    cdef double x, y
    with nogil:
        for i in range(parents.shape[0]):
            for s in range(sample_starts[parents[i]], sample_starts[parents[i] + 1]):
                count = stroke_starts[s + 1] - stroke_starts[s]
                for p in range(count):
                    steps[p, 0] = steps[p, 1] = 0
                for k in range(component_starts[s], component_starts[s + 1]):
                    perturb(&components[k, 0], &noise[drawn, 0], &deviations[i, 0], component)
                    add_steps(component, &clocks[stroke_starts[s]], count, &steps[0, 0])
                    drawn += 1
                x = y = 0
                for p in range(count):
                    x, y = x + steps[p, 0], y + steps[p, 1]
                    points[at + p, 0] += x
                    points[at + p, 1] += y
                at += count
