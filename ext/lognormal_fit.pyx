"""Fit the sigma-lognormal model to the velocity of pen strokes. Time is counted in ticks."""

from libc.math cimport M_PI, atan2, ceil, cosf, exp, floor, logf, sinf, sqrt
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from kinematics cimport *

cdef enum:
    BLUR = 4  # Ticks that smoothing reaches on either side.
    SWEEPS = 6  # Over all components, after each addition.
    ROUNDS = 12  # Of additions.

MARGIN = 2 * BLUR + 2
"""Ticks of scratch that a stroke needs beyond its duration."""

# With ticks of 10 ms, a Gaussian of this deviation halves the power at 10 Hz.
cdef double SMOOTHING = 1.325
cdef double[NORMAL_ROWS][2] NORMAL
tabulate_normal(NORMAL)


cdef struct Signal:
    # Each array holds x and y for every tick; tick i is at time i - BLUR.
    int ticks
    double* rest  # The velocity that no component explains yet.
    double* old
    double* new


cdef void measure(const double[:, ::1] points, const double[::1] clocks, Py_ssize_t first,
                  Py_ssize_t last, Signal* signal) noexcept nogil:
    """The stroke's smoothed velocity, with the pen at rest before and after."""
    cdef double[2 * BLUR + 1] weights
    cdef double now, share, place, total = 0
    cdef double[2] before = [points[first, 0], points[first, 1]]
    cdef Py_ssize_t i, k, axis, p = first + 1
    for k in range(2 * BLUR + 1):
        weights[k] = exp(-(k - BLUR) * (k - BLUR) / (2 * SMOOTHING * SMOOTHING))
        total += weights[k]
    memset(signal.rest, 0, 2 * signal.ticks * sizeof(double))
    for i in range(signal.ticks - 2 * BLUR):
        now = min(i + 0.5, clocks[last])
        while clocks[p] < now:
            p += 1
        share = (clocks[p] - now) / (clocks[p] - clocks[p - 1])
        for axis in range(2):
            place = points[p, axis] + share * (points[p - 1, axis] - points[p, axis])
            for k in range(2 * BLUR + 1):
                signal.rest[2 * (i + k) + axis] += (place - before[axis]) * weights[k] / total
            before[axis] = place


cdef inline double power(const Signal* signal, int i) noexcept nogil:
    return signal.rest[2 * i] ** 2 + signal.rest[2 * i + 1] ** 2


cdef double energy(const Signal* signal) noexcept nogil:
    cdef double total = 0
    cdef int i
    for i in range(signal.ticks):
        total += power(signal, i)
    return total


cdef inline (int, int) window(const double* component, const Signal* signal) noexcept nogil:
    """The ticks in which a component moves."""
    return (
        <int>max(ceil(time_at(component, -REACH)) + BLUR, 0.0),
        <int>min(floor(time_at(component, REACH)) + BLUR + 1, <double>signal.ticks),
    )


cdef double evaluate(const double* c, const Signal* signal, double* velocity,
                     double* equations) noexcept nogil:
    """Write a component's velocity, and return its squared length less twice its dot with `rest`.

    With `equations`, also sum Gauss and Newton's normal equations, a row of PARAMETERS + 1 for each
    parameter. LENGTH and WIDTH enter by their logarithms.
    """
    cdef double[PARAMETERS + 1] along, across
    cdef double x, inverse, z, density, done, speed, cos, sin, rx, ry, score = 0
    cdef double per_width = 1 / c[WIDTH], per_sigma = 1 / c[SIGMA]
    cdef float heading
    cdef int i, j, k, first, end
    first, end = window(c, signal)
    for i in range(first, end):
        x = (i - BLUR - c[MIDDLE]) * per_width
        inverse, z = 1 / (1 + c[SIGMA] * x), logf(1 + c[SIGMA] * x) * per_sigma
        density, done = look_up(&NORMAL[0][0], z, REACH), look_up(&NORMAL[0][1], z, REACH)
        speed = c[LENGTH] * density * per_width * inverse
        heading = c[HEADING] + c[TURN] * (done - 0.5)
        cos, sin, rx, ry = cosf(heading), sinf(heading), signal.rest[2 * i], signal.rest[2 * i + 1]
        velocity[2 * i], velocity[2 * i + 1] = speed * cos, speed * sin
        score += speed * (speed - 2 * (rx * cos + ry * sin))
        if equations == NULL:
            continue
        # The derivatives of z, and from them those of the velocity along and across the path.
        across[MIDDLE], across[WIDTH] = -per_width * inverse, -x * inverse
        across[SIGMA] = (x * inverse - z) * per_sigma
        along[MIDDLE], along[WIDTH], along[SIGMA] = (
            c[SIGMA] * per_width * inverse, -inverse, -x * inverse
        )
        for j in range(MIDDLE, HEADING):
            along[j] = speed * (along[j] - z * across[j])
            across[j] *= speed * c[TURN] * density
        along[LENGTH], along[HEADING], along[TURN] = speed, 0, 0
        across[LENGTH], across[HEADING], across[TURN] = 0, speed, speed * (done - 0.5)
        along[PARAMETERS], across[PARAMETERS] = rx * cos + ry * sin, ry * cos - rx * sin
        for j in range(PARAMETERS):
            for k in range(j, PARAMETERS + 1):
                equations[j * (PARAMETERS + 1) + k] += along[j] * along[k] + across[j] * across[k]
    return score


cdef void add(const double* component, Signal* signal, const double* velocity,
              double sign) noexcept nogil:
    cdef int i, first, end
    first, end = window(component, signal)
    for i in range(2 * first, 2 * end):
        signal.rest[i] += sign * velocity[i]


cdef void solve(double[PARAMETERS][PARAMETERS + 1] rows, double* step) noexcept nogil:
    """Gauss's elimination on the upper half of a symmetric system, lightly damped."""
    cdef int i, j, k
    cdef double factor
    for i in range(PARAMETERS):
        rows[i][i] = 1.02 * rows[i][i] + 1e-100
    for i in range(PARAMETERS):
        for j in range(i + 1, PARAMETERS):
            factor = rows[i][j] / rows[i][i]
            for k in range(j, PARAMETERS + 1):
                rows[j][k] -= factor * rows[i][k]
    for i in range(PARAMETERS - 1, -1, -1):
        step[i] = rows[i][PARAMETERS]
        for j in range(i + 1, PARAMETERS):
            step[i] -= rows[i][j] * step[j]
        step[i] /= rows[i][i]


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    return min(max(value, low), high)


cdef void refine(double* c, Signal* signal) noexcept nogil:
    """Move one component by a Gauss-Newton step, or a part of it, if that lowers the error."""
    cdef double[PARAMETERS][PARAMETERS + 1] equations
    cdef double[PARAMETERS] step, trial
    cdef double score, stride = 1.4  # Overshooting hastens one-at-a-time descent.
    cdef int i
    memset(equations, 0, sizeof(equations))
    score = evaluate(c, signal, signal.old, &equations[0][0])
    # Its score against the velocity that the others leave, which includes its own.
    score -= 2 * equations[LENGTH][LENGTH]
    add(c, signal, signal.old, 1)
    solve(equations, step)
    for i in range(2):
        trial[LENGTH] = c[LENGTH] * (1 + clamp(stride * step[LENGTH], -0.5, 0.5))
        trial[MIDDLE] = c[MIDDLE] + clamp(stride * step[MIDDLE], -c[WIDTH], c[WIDTH])
        trial[MIDDLE] = clamp(trial[MIDDLE], 0, signal.ticks - 2 * BLUR)
        trial[WIDTH] = c[WIDTH] * (1 + clamp(stride * step[WIDTH], -0.5, 0.5))
        trial[WIDTH] = clamp(trial[WIDTH], SMOOTHING, signal.ticks / 4.0)
        trial[SIGMA] = clamp(c[SIGMA] + stride * step[SIGMA], 0.05, 0.5)
        trial[HEADING] = c[HEADING] + clamp(stride * step[HEADING], -1, 1)
        trial[TURN] = clamp(c[TURN] + stride * step[TURN], -2 * M_PI, 2 * M_PI)
        if evaluate(trial, signal, signal.new, NULL) < score:
            memcpy(c, trial, sizeof(trial))
            add(c, signal, signal.new, -1)
            return
        stride /= 4
    add(c, signal, signal.old, -1)


cdef int edge(const Signal* signal, int peak, int way) noexcept nogil:
    """Go down one side of a peak, to about a standard deviation away."""
    cdef int i = peak
    while 0 <= i + way < signal.ticks and power(signal, i + way) <= power(signal, i):
        i += way
        if power(signal, i) < 0.45 * power(signal, peak):
            break
    return i


cdef int seed(Signal* signal, double share, double* components, int room) noexcept nogil:
    """Start a component at each peak of the unexplained speed that reaches `share` of the top."""
    cdef double top = 0
    cdef double* c
    cdef const double* a
    cdef const double* b
    cdef int i, first, last, count = 0
    for i in range(signal.ticks):
        top = max(top, power(signal, i))
    for i in range(1, signal.ticks - 1):
        if count == room or power(signal, i) <= max(power(signal, i - 1), share * share * top):
            continue
        if power(signal, i) < power(signal, i + 1):
            continue
        first, last = edge(signal, i, -1), edge(signal, i, 1)
        c, a, b = components + count * PARAMETERS, signal.rest + 2 * first, signal.rest + 2 * last
        c[MIDDLE], c[WIDTH] = (first + last) / 2.0 - BLUR, max((last - first) / 2.0, SMOOTHING)
        c[LENGTH], c[SIGMA] = sqrt(2 * M_PI * power(signal, i)) * c[WIDTH], 0.2
        c[HEADING] = atan2(signal.rest[2 * i + 1], signal.rest[2 * i])
        c[TURN] = atan2(a[0] * b[1] - a[1] * b[0], a[0] * b[0] + a[1] * b[1])
        count += 1
    for i in range(count):
        evaluate(components + i * PARAMETERS, signal, signal.new, NULL)
        add(components + i * PARAMETERS, signal, signal.new, -1)
    return count


def fit(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] clocks,
        const int64_t[::1] rooms, double tolerance, double[:, ::1] scratch,
        double[:, ::1] components, int64_t[::1] out_starts, double[:, ::1] energies):
    """Fit each stroke with at most `rooms` components, written one stroke after another.

    There is one for each peak of speed, and more while the error's share of the energy is over
    `tolerance`. `energies` gets each stroke's energy and that of its error.
    """
    cdef Signal signal = Signal(0, &scratch[0, 0], &scratch[1, 0], &scratch[2, 0])
    cdef Py_ssize_t s, turn, k
    cdef int count
    cdef double* own
    with nogil:
        out_starts[0] = 0
        for s in range(rooms.shape[0]):
            count, energies[s, 0], energies[s, 1] = 0, 0, 0
            if rooms[s]:
                own = &components[out_starts[s], 0]
                signal.ticks = <int>clocks[starts[s + 1] - 1] + 2 * BLUR + 2
                measure(points, clocks, starts[s], starts[s + 1] - 1, &signal)
                energies[s, 0] = energy(&signal)
                for turn in range(ROUNDS):
                    count += seed(
                        &signal, 0.75 if turn else 0.1, own + count * PARAMETERS, rooms[s] - count
                    )
                    for k in range(SWEEPS * count):
                        refine(own + k % count * PARAMETERS, &signal)
                    energies[s, 1] = energy(&signal)
                    if energies[s, 1] <= tolerance * energies[s, 0]:
                        break
            out_starts[s + 1] = out_starts[s] + count
