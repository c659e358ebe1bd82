"""Describe a character as its skeleton and the disc of ink that the pen left at each point.

Skeletons lie on a lattice of half pixels: node (2x, 2y) is the centre of pixel (x, y).
"""

from libc.math cimport sqrtf

include "canvas.pxi"

TRAIT_COUNT = TRAITS

cdef int[8] EAST = [1, 0, -1, 0, 1, -1, -1, 1]
cdef int[8] SOUTH = [0, 1, 0, -1, 1, 1, -1, -1]
cdef int ROUNDS = 4
cdef float SHARPEST = 0.25, SOFTEST = 8, SMALLEST = 0.45  # edges and radii, in pixels
# Added to a character's deviations, so that a straight line has a steady width and lean.
cdef float LEAST_SPREAD = 0.1


def binarise(const uint8_t[:, :, ::1] pixels, float[:, ::1] traits, uint8_t[:, :, ::1] masks):
    """Measure each image's ink and edge, and mark the nodes of the lattice that lie in the ink."""
    cdef Py_ssize_t i, x, y, height = pixels.shape[1], width = pixels.shape[2]
    cdef int32_t[::1] levels = np.empty(256, np.int32)
    cdef int ink, peak, bright, dx, dy, limit, pair
    cdef float grey, outline
    with nogil:
        for i in range(pixels.shape[0]):
            levels[:] = 0
            outline = grey = bright = 0
            for y in range(height):
                for x in range(width):
                    dx = pixels[i, y, min(x + 1, width - 1)] - pixels[i, y, x]
                    dy = pixels[i, min(y + 1, height - 1), x] - pixels[i, y, x]
                    outline += sqrtf(dx * dx + dy * dy)
                    levels[pixels[i, y, x]] += 1
            # The ink is the median of the levels near the brightest.
            peak = 255
            while peak > 1 and levels[peak] == 0:
                peak -= 1
            for x in range(peak * 2 // 3 + 1, peak + 1):
                bright += levels[x]
            ink = peak
            while 2 * levels[ink] < bright:
                bright -= 2 * levels[ink]
                ink -= 1
            # Across an even slope of width w, g(1 - g) sums to w / 6. Faint paper is left out.
            for x in range(ink // 10, ink):
                grey += <float>levels[x] * x * (ink - x)
            traits[i, INK] = ink
            traits[i, EDGE] = min(max(6 * grey / (ink * max(outline, 1)), SHARPEST), SOFTEST)
            limit = <int>(4 * SOLID * ink)
            for y in range(2 * height - 1):
                pair = pixels[i, y // 2, 0] + pixels[i, (y + 1) // 2, 0]
                masks[i, y, 0] = 2 * pair > limit
                for x in range(1, width):
                    dx, pair = pair, pixels[i, y // 2, x] + pixels[i, (y + 1) // 2, x]
                    masks[i, y, 2 * x - 1], masks[i, y, 2 * x] = dx + pair > limit, 2 * pair > limit


cdef inline bint on(const uint8_t[:, :, ::1] masks, Py_ssize_t i, int x, int y) noexcept nogil:
    return 0 <= y < masks.shape[1] and 0 <= x < masks.shape[2] and masks[i, y, x]


def trace(const uint8_t[:, :, ::1] skeletons, int32_t[:, ::1] nodes, int32_t[:, ::1] links,
          int64_t[::1] link_counts):
    """List each skeleton's nodes along its lines, and the links between them, as pairs of places
    in that list. A diagonal link is left out where two straight ones make the same step."""
    cdef int width = skeletons.shape[2], x, y, u, v, k, depth, count
    cdef Py_ssize_t i, seed, node = 0, link = 0, area = skeletons.shape[1] * width
    cdef int32_t[::1] places = np.full(area, -1, np.int32)
    cdef int32_t[::1] stack = np.empty(4 * area + 1, np.int32)
    cdef const uint8_t[:, ::1] flat = np.reshape(skeletons, (-1, area))
    with nogil:
        for i in range(skeletons.shape[0]):
            count = link_counts[i] = 0
            for seed in range(area):
                stack[0], depth = seed, flat[i, seed]
                while depth:
                    depth -= 1
                    if places[stack[depth]] >= 0:
                        continue
                    x, y = stack[depth] % width, stack[depth] // width
                    nodes[node + count, 0], nodes[node + count, 1] = x, y
                    places[y * width + x] = count
                    for k in range(8):
                        u, v = x + EAST[k], y + SOUTH[k]
                        if not on(skeletons, i, u, v):
                            continue
                        if k >= 4 and (skeletons[i, y, u] or skeletons[i, v, x]):
                            continue
                        if places[v * width + u] < 0:
                            stack[depth] = v * width + u
                            depth += 1
                        else:
                            links[link, 0], links[link, 1] = places[v * width + u], count
                            link += 1
                            link_counts[i] += 1
                    count += 1
            for k in range(count):
                places[nodes[node + k, 1] * width + nodes[node + k, 0]] = -1
            node += count


cdef float depth_in(const uint8_t[:, :, ::1] masks, Py_ssize_t i, int x, int y) noexcept nogil:
    """The distance from a node to the nearest paper, found in ever wider square rings."""
    cdef int ring = 1, k, least = 1 << 30
    while ring * ring < least:
        for k in range(-ring, ring):
            if not (on(masks, i, x + k, y - ring) and on(masks, i, x + ring, y + k)
                    and on(masks, i, x - k, y + ring) and on(masks, i, x - ring, y - k)):
                least = min(least, ring * ring + k * k)
        ring += 1
    return sqrtf(least)


cdef void pull(Canvas canvas, const uint8_t[:, :, ::1] pixels, Py_ssize_t i, float ink, float edge,
               const float[:, ::1] discs, Py_ssize_t p, float[:, ::1] pulls,
               Py_ssize_t k) noexcept nogil:
    """Sum how the pixels that disc p inks best want it moved and grown, and count them."""
    cdef float x = discs[p, 0], y = discs[p, 1], radius = discs[p, 2], reach = radius + 0.7
    cdef float slope = steepness(radius, edge), dx, dy, value, error, away
    cdef int row, column
    pulls[k, 0] = pulls[k, 1] = pulls[k, 2] = pulls[k, 3] = 0
    for row in range(max(<int>(y - reach + 1), 0), min(<int>(y + reach + 1), canvas.height)):
        for column in range(max(<int>(x - reach + 1), 0), min(<int>(x + reach + 1), canvas.width)):
            dx, dy = column - x, row - y
            value = slope * (radius * radius - dx * dx - dy * dy)
            if value < canvas.cover[row, column] - <float>0.02:
                continue
            away = sqrtf(dx * dx + dy * dy) + <float>1e-3
            if away > reach or away < radius - edge - <float>0.5:
                continue
            error = min(pixels[i, row, column] / ink, 1) - min(max(value, 0), 1)
            pulls[k, 0] += error * dx / away
            pulls[k, 1] += error * dy / away
            pulls[k, 2] += error
            pulls[k, 3] += 1


cdef void measure(const float[:, ::1] discs, Py_ssize_t first, Py_ssize_t end, float[:, ::1] traits,
                  Py_ssize_t i) noexcept nogil:
    """Note a character's pen and pose."""
    cdef Frame frame = frame_of(discs, first, end)
    cdef float x, y, weight, xx = LEAST_SPREAD ** 2, yy = LEAST_SPREAD ** 2, xy = 0
    cdef Py_ssize_t p
    for p in range(first, end):
        x, y = (discs[p, 0] - frame.across) / frame.size, (discs[p, 1] - frame.down) / frame.size
        weight = discs[p, 2] / (frame.pen * (end - first))
        xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
    traits[i, PEN], traits[i, SIZE] = frame.pen, frame.size
    traits[i, ACROSS], traits[i, DOWN], traits[i, LEAN] = frame.across, frame.down, xy / yy
    traits[i, WIDE], traits[i, TALL] = sqrtf(xx - xy * xy / yy), sqrtf(yy)


def fit(const uint8_t[:, :, ::1] pixels, const uint8_t[:, :, ::1] masks,
        const int32_t[:, ::1] nodes, const int64_t[::1] starts, const int32_t[:, ::1] links,
        const int64_t[::1] link_starts, float[:, ::1] discs, float[:, ::1] traits):
    """Put a disc on each node, and adjust the discs until together they redraw the image."""
    cdef Canvas canvas = Canvas(pixels.shape[1], pixels.shape[2])
    cdef float[:, ::1] pulls, pooled
    pulls, pooled = np.empty((2, np.diff(starts).max(), 4), np.float32)
    cdef Py_ssize_t i, p, k, link, first, end, _
    cdef float edge, gain
    with nogil:
        for i in range(pixels.shape[0]):
            first, end, edge = starts[i], starts[i + 1], traits[i, EDGE]
            if first == end:
                continue
            for p in range(first, end):
                discs[p, 0], discs[p, 1] = nodes[p, 0] / 2.0, nodes[p, 1] / 2.0
                discs[p, 2] = (depth_in(masks, i, nodes[p, 0], nodes[p, 1]) - 0.5 + edge) / 2
                discs[p, 2] = max(discs[p, 2], SMALLEST)
            for _ in range(ROUNDS):
                canvas.dilate(discs, first, end, edge, 0.7)
                for p in range(first, end):
                    pull(canvas, pixels, i, traits[i, INK], edge, discs, p, pulls, p - first)
                    for k in range(4):
                        pooled[p - first, k] = pulls[p - first, k]
                # A disc has few pixels of its own, so it heeds its neighbours' too.
                for link in range(link_starts[i], link_starts[i + 1]):
                    for k in range(4):
                        pooled[links[link, 0], k] += pulls[links[link, 1], k]
                        pooled[links[link, 1], k] += pulls[links[link, 0], k]
                for p in range(first, end):
                    gain = max(edge, <float>0.7) / (pooled[p - first, 3] + 1)
                    for k in range(3):
                        discs[p, k] += gain * pooled[p - first, k]
                    discs[p, 0] = min(max(discs[p, 0], -1), canvas.width)
                    discs[p, 1] = min(max(discs[p, 1], -1), canvas.height)
                    discs[p, 2] = max(discs[p, 2], SMALLEST)
            measure(discs, first, end, traits, i)
            canvas.dilate(discs, first, end, edge, 0)
            canvas.count(SOLID)
            traits[i, PIECES], traits[i, HOLES] = canvas.pieces, canvas.holes


def redraw(const float[:, ::1] discs, const int64_t[::1] starts, const float[:, ::1] traits,
           uint8_t[:, :, ::1] out):
    """Dilate whole skeletons, which shows how well their discs fit."""
    cdef Canvas canvas = Canvas(out.shape[1], out.shape[2])
    cdef Py_ssize_t i
    with nogil:
        for i in range(out.shape[0]):
            canvas.dilate(discs, starts[i], starts[i + 1], traits[i, EDGE], 0)
            canvas.develop(traits[i, INK], out, i)
