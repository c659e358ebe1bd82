"""The sigma-lognormal model's component, which the fit and the synthesis share."""

from libc.math cimport erf, exp, sqrt

# The usual t0 and μ are nearly interchangeable in a fit, so a component keeps the time at which it
# is half done and its width in time: t0 = MIDDLE - WIDTH / σ and μ = ln(WIDTH / σ). Its heading
# goes from θs = HEADING - TURN / 2 to θe = HEADING + TURN / 2.
cdef enum:
    LENGTH, MIDDLE, WIDTH, SIGMA, HEADING, TURN, PARAMETERS

cdef enum:
    REACH = 3  # Standard deviations of ln(t - t0), beyond which a component is taken to be at rest.
    GRAIN = 64  # Rows of a table to one unit of its argument.
    NORMAL_ROWS = 2 * REACH * GRAIN + 2


cdef inline void tabulate_normal(double[NORMAL_ROWS][2] table) noexcept nogil:
    """The density and the distribution function of the normal law, cut at REACH."""
    cdef double z, mass = erf(REACH / sqrt(2))
    cdef int row
    for row in range(NORMAL_ROWS):
        z = <double>row / GRAIN - REACH
        table[row][0] = exp(-z * z / 2) / (2.5066282746310002 * mass)
        table[row][1] = (1 + erf(z / sqrt(2)) / mass) / 2


cdef inline double look_up(const double* column, double value, int reach) noexcept nogil:
    """Interpolate in one of the two columns of a table that runs from -reach to reach."""
    cdef double at = min(max(value + reach, 0.0), 2.0 * reach) * GRAIN
    cdef int row = <int>at
    return column[2 * row] + (at - row) * (column[2 * row + 2] - column[2 * row])


cdef inline double time_at(const double* component, double z) noexcept nogil:
    """The time t at which (ln(t - t0) - μ) / σ is z."""
    return component[MIDDLE] + component[WIDTH] * (exp(component[SIGMA] * z) - 1) / component[SIGMA]
