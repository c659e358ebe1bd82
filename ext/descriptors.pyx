"""Compact descriptions of a character's shape, free of its size and place."""

from libc.math cimport fabsf, sqrt, sqrtf
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

cdef enum:
    SIZE = 128
    CELLS = 4  # A side of the grid in which directions are counted.
    PADDED = CELLS + 2  # With a rim, which takes what falls outside.
    PIECES = 32  # Equal parts of a pen's path.
    FAINT = 48  # A Sobel gradient under this is the paper's grain.

WIDTH = SIZE

# Cells to one standard deviation of the ink, for pictures and for paths.
cdef float IMAGE_ZOOM = 0.95, PATH_ZOOM = 1.1
cdef double MOST_LEAN = 0.4  # A tangent.
# Levels of a descriptor to one standard deviation of position, and to a unit heading.
cdef float PLACE_LEVELS = 24, HEADING_LEVELS = 24


cdef struct Frame:
    # The ink's centre, and the inverse of its spread along each axis.
    float x, y, across, down


cdef inline Frame frame_of(double mass, double x, double y, double xx, double yy) noexcept nogil:
    """From sums of moments. Each spread leans toward the other, so that a dash stays flat."""
    x, y = x / mass, y / mass
    xx, yy = max(xx / mass - x * x, 1e-12), max(yy / mass - y * y, 1e-12)
    return Frame(x, y, 1 / sqrt(0.75 * xx + 0.25 * yy), 1 / sqrt(0.25 * xx + 0.75 * yy))


cdef inline float on_grid(float cells) noexcept nogil:
    """A distance from the centre, as a position on the padded grid."""
    return min(max(cells + <float>((PADDED - 1) / 2.0), <float>0.5), <float>(PADDED - 1.5))


cdef inline void vote(float* row, float at, float dx, float dy) noexcept nogil:
    """Share a vector between the two nearest cells of a row, and two of eight directions."""
    cdef float ax = fabsf(dx), ay = fabsf(dy)
    cdef float straight = fabsf(ax - ay), oblique = <float>1.4142 * min(ax, ay)
    cdef int cell = <int>at, left = dx < 0, up = dy < 0, steep = ay > ax
    cdef int axis = steep * (2 + 4 * up) + (1 - steep) * 4 * left
    cdef int diagonal = 1 + 2 * (left ^ up) + 4 * up
    cdef float share = at - cell
    row += 8 * cell
    row[axis] += straight - share * straight
    row[diagonal] += oblique - share * oblique
    row[8 + axis] += share * straight
    row[8 + diagonal] += share * oblique


cdef inline uint8_t level(float value) noexcept nogil:
    return <uint8_t><int>min(max(value + <float>0.5, <float>0), <float>255)


cdef inline void store(const float* grid, int directions, uint8_t* out) noexcept nogil:
    """The root of each bin's share of the votes. With 4 directions, opposite ones count as one."""
    cdef float[SIZE] bins
    cdef const float* cell
    cdef int i, d
    cdef float total = 1e-20
    for i in range(CELLS * CELLS):
        cell = grid + 8 * (PADDED * (1 + i // CELLS) + 1 + i % CELLS)
        for d in range(directions):
            bins[i * directions + d] = cell[d] + (cell[d + 4] if directions == 4 else 0)
        total += cell[0] + cell[1] + cell[2] + cell[3] + cell[4] + cell[5] + cell[6] + cell[7]
    total = 1 / total
    for i in range(CELLS * CELLS * directions):
        out[i] = level(400 * sqrtf(bins[i] * total))


cdef void describe_image(const uint8_t* image, int height, int width, uint8_t* out) noexcept nogil:
    cdef float[8 * PADDED * PADDED] grid
    cdef float[8 * PADDED] row
    cdef double mass = 1e-9, sx = 0, sy = 0, sxx = 0, syy = 0, sxy = 0, height_squares, lean
    cdef float at, share, step, start
    cdef int x, y, i, dx, dy, ink, first, last, cell
    cdef const uint8_t* here
    cdef const uint8_t* above
    cdef const uint8_t* below
    cdef int64_t moment, square
    for y in range(height):
        here, ink, moment, square = image + y * width, 0, 0, 0
        for x in range(y & 1, width, 2):
            ink += here[x]
            moment += here[x] * x
            square += <int64_t>(here[x] * x) * x
        mass, sx, sxx = mass + ink, sx + moment, sxx + square
        sy, syy = sy + <double>ink * y, syy + <double>ink * y * y
        sxy += <double>moment * y
    # Undo a lean such as a hand has, but no more: a slash must not become a bar.
    sxy, height_squares = sxy - sx * sy / mass, syy - sy * sy / mass
    lean = min(max(sxy / (height_squares + mass), -MOST_LEAN), MOST_LEAN)
    sxx += lean * (lean * height_squares - 2 * sxy)
    cdef Frame frame = frame_of(mass, sx, sy, sxx, syy)
    step = IMAGE_ZOOM * frame.across
    memset(grid, 0, sizeof(grid))
    for y in range(height):
        here = image + y * width
        above, below = here - width * (y > 0), here + width * (y < height - 1)
        start = -(frame.x + lean * (y - frame.y)) * step
        memset(row, 0, sizeof(row))
        # Sobel's filter is smooth enough to be read at every other pixel.
        for x in range(y & 1, width, 2):
            first, last = max(x - 1, 0), min(x + 1, width - 1)
            dx = above[last] - above[first] + below[last] - below[first]
            dy = below[first] - above[first] + below[last] - above[last]
            dx, dy = dx + 2 * (here[last] - here[first]), dy + 2 * (below[x] - above[x])
            if dx * dx + dy * dy > FAINT * FAINT:
                vote(row, on_grid(start + x * step), dx, dy + <float>lean * dx)
        at = on_grid((y - frame.y) * IMAGE_ZOOM * frame.down)
        cell = <int>at
        share = at - cell
        for i in range(8 * PADDED):
            grid[8 * PADDED * cell + i] += (1 - share) * row[i]
        for i in range(8 * PADDED):
            grid[8 * PADDED * (cell + 1) + i] += share * row[i]
    store(grid, 8, out)


def images(const uint8_t[:, :, ::1] pixels, uint8_t[:, ::1] out):
    """The directions of the ink's edges, counted on a grid that is laid over the ink."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(pixels.shape[0]):
            describe_image(&pixels[i, 0, 0], pixels.shape[1], pixels.shape[2], &out[i, 0])


cdef inline double span(const double[:, ::1] points, Py_ssize_t p) noexcept nogil:
    cdef double dx = points[p, 0] - points[p - 1, 0], dy = points[p, 1] - points[p - 1, 1]
    return sqrt(dx * dx + dy * dy)


cdef void divide(const double[:, ::1] points, const int64_t* starts, Py_ssize_t strokes,
                 float* xs, float* ys, float* inked) noexcept nogil:
    """Cut a path, moves in the air included, into pieces of length 1; sum the ink up to each."""
    cdef Py_ssize_t s, p, first = starts[0], k = 1
    cdef double unit = 0, way = 0, ink = 0, length, back
    cdef bint down
    memset(xs, 0, (PIECES + 1) * sizeof(float))
    memset(ys, 0, (PIECES + 1) * sizeof(float))
    memset(inked, 0, (PIECES + 1) * sizeof(float))
    for p in range(first + 1, starts[strokes]):
        unit += span(points, p)
    if unit == 0:
        return
    unit = (PIECES + 1e-6) / unit
    for s in range(strokes):
        for p in range(starts[s] + (s == 0), starts[s + 1]):
            length, down = unit * span(points, p), p > starts[s]
            way, ink = way + length, ink + down * length
            while k <= way and k <= PIECES:
                back = (way - k) / length
                xs[k] = unit * (
                    points[p, 0] - points[first, 0] + back * (points[p - 1, 0] - points[p, 0])
                )
                ys[k] = unit * (
                    points[p, 1] - points[first, 1] + back * (points[p - 1, 1] - points[p, 1])
                )
                inked[k] = ink - down * (way - k)
                k += 1


cdef void describe_path(const float* xs, const float* ys, const float* inked,
                        uint8_t* out) noexcept nogil:
    cdef float[8 * PADDED * PADDED] grid
    cdef double mass = 0, sx = 0, sy = 0, sxx = 0, syy = 0
    cdef float x, y, dx, dy, ink, share, scale
    cdef int k, cell
    for k in range(PIECES):
        # The air counts a little, so that a character of dots has a frame too.
        ink = inked[k + 1] - inked[k] + <float>0.05
        x, y = (xs[k] + xs[k + 1]) / 2, (ys[k] + ys[k + 1]) / 2
        mass, sx, sy = mass + ink, sx + ink * x, sy + ink * y
        sxx, syy = sxx + ink * x * x, syy + ink * y * y
    cdef Frame frame = frame_of(mass, sx, sy, sxx, syy)
    memset(grid, 0, sizeof(grid))
    for k in range(PIECES):
        ink = inked[k + 1] - inked[k]
        x = on_grid(((xs[k] + xs[k + 1]) / 2 - frame.x) * frame.across * PATH_ZOOM)
        y = on_grid(((ys[k] + ys[k + 1]) / 2 - frame.y) * frame.down * PATH_ZOOM)
        dx, dy, cell = ink * (xs[k + 1] - xs[k]), ink * (ys[k + 1] - ys[k]), <int>y
        share = y - cell
        vote(grid + 8 * PADDED * cell, x, dx - share * dx, dy - share * dy)
        vote(grid + 8 * PADDED * (cell + 1), x, share * dx, share * dy)
    store(grid, 4, out)
    out += SIZE // 2
    for k in range(PIECES // 2):
        dx, dy = xs[2 * k + 2] - xs[2 * k], ys[2 * k + 2] - ys[2 * k]
        scale = HEADING_LEVELS / sqrtf(dx * dx + dy * dy + <float>0.1)
        out[4 * k] = level(128 + PLACE_LEVELS * (xs[2 * k + 1] - frame.x) * frame.across)
        out[4 * k + 1] = level(128 + PLACE_LEVELS * (ys[2 * k + 1] - frame.y) * frame.down)
        out[4 * k + 2], out[4 * k + 3] = level(128 + scale * dx), level(128 + scale * dy)


def strokes(const double[:, ::1] points, const int64_t[::1] stroke_starts,
            const int64_t[::1] sample_starts, uint8_t[:, ::1] out):
    """Half a picture of the ink, blind to order and direction, and half the pen's path in order."""
    cdef float[PIECES + 1] xs, ys, inked
    cdef Py_ssize_t i, first
    with nogil:
        for i in range(out.shape[0]):
            first = sample_starts[i]
            divide(points, &stroke_starts[first], sample_starts[i + 1] - first, xs, ys, inked)
            describe_path(xs, ys, inked, &out[i, 0])
