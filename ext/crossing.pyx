"""Structural crossing-over (Visessene et al.): search for an overlay, and draw a child of it."""

from libc.stdint cimport uint64_t

include "canvas.pxi"
include "overlay.pxi"

cdef int OVERLAYS = 48       # tried for one child, each less fussily than the last
cdef int OVERLAYS_A_PARTNER = 3
cdef int GROUPINGS = 4       # tried for one overlay
cdef float STRAYS = 0.1      # the share of two skeletons that may match nothing
cdef float LENGTH_SLACK = 0.1


cdef inline float between(float a, float b, float share) noexcept nogil:
    return a + share * (b - a)


@cython.final
cdef class Breeder:
    """Makes children of `Skeletons`. Lengths are shares of the character's size."""

    cdef const int32_t[:, ::1] nodes, links
    cdef const float[:, ::1] discs, traits
    cdef const int64_t[::1] starts, link_starts
    cdef int steps
    cdef float gap, dilation, novelty
    cdef uint64_t state
    cdef Overlay overlay
    cdef Canvas canvas
    cdef float[:, ::1] child
    cdef int32_t[::1] structures
    # The pair at hand: L and R, their common size in cells, and how each is laid on the grid.
    cdef Py_ssize_t[2] pair
    cdef float size
    cdef float[2] scales, xs, ys
    cdef public object stats
    cdef int64_t[::1] st

    def __init__(self, skeletons, shape, int steps, float gap, float dilation, float novelty):
        self.nodes, self.discs, self.starts = skeletons.nodes, skeletons.discs, skeletons.starts
        self.links, self.link_starts = skeletons.links, skeletons.link_starts
        self.traits = skeletons.traits
        self.steps, self.gap, self.dilation, self.novelty = steps, gap, dilation, novelty
        nodes, links = 2 * skeletons.most_nodes, 8 * skeletons.most_nodes
        # A node is at most a side from its centre, and an offset adds at most half of that.
        self.overlay = Overlay(6 * max(shape) + 32, nodes, links)
        self.canvas = Canvas(*shape)
        self.child = np.empty((nodes, 3), np.float32)
        self.structures = np.empty(nodes + 2, np.int32)
        self.st = self.stats = np.zeros(8, np.int64)

    cdef inline int below(self, uint64_t count) noexcept nogil:
        """A random whole number (SplitMix64)."""
        self.state += 0x9E3779B97F4A7C15ULL
        cdef uint64_t bits = (self.state ^ self.state >> 30) * 0xBF58476D1CE4E5B9ULL
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
        return (bits >> 32) * count >> 32

    cdef inline float trait(self, int column, float share) noexcept nogil:
        return between(self.traits[self.pair[0], column], self.traits[self.pair[1], column], share)

    cdef inline int length(self, int parent) noexcept nogil:
        return self.starts[self.pair[parent] + 1] - self.starts[self.pair[parent]]

    cdef void lay(self, int parent, float dx, float dy) noexcept nogil:
        """Put a parent on the grid, shrunk to the common size, its centre at an offset."""
        cdef Py_ssize_t p, i = self.pair[parent]
        cdef int node = parent * self.overlay.split
        cdef float scale = self.size / (2 * self.traits[i, SIZE])
        cdef float x = self.overlay.side // 2 + dx * self.size - 2 * scale * self.traits[i, ACROSS]
        cdef float y = self.overlay.side // 2 + dy * self.size - 2 * scale * self.traits[i, DOWN]
        self.scales[parent], self.xs[parent], self.ys[parent] = scale, x / 2, y / 2
        for p in range(self.starts[i], self.starts[i + 1]):
            self.overlay.put(node, <int>(x + scale * self.nodes[p, 0]),
                             <int>(y + scale * self.nodes[p, 1]))
            node += 1

    cdef void couple(self, Py_ssize_t left, Py_ssize_t right) noexcept nogil:
        cdef Py_ssize_t parent, link, at = 0
        self.pair[0], self.pair[1] = left, right
        self.size = 2 * min(self.traits[left, SIZE], self.traits[right, SIZE],
                            <float>max(self.canvas.height, self.canvas.width))
        self.overlay.split, self.overlay.count = self.length(0), self.length(0) + self.length(1)
        for parent in range(2):
            self.overlay.link_split = at
            for link in range(self.link_starts[self.pair[parent]],
                              self.link_starts[self.pair[parent] + 1]):
                self.overlay.links[at, 0] = self.links[link, 0] + parent * self.overlay.split
                self.overlay.links[at, 1] = self.links[link, 1] + parent * self.overlay.split
                at += 1
        self.overlay.link_count = at
        self.lay(0, 0, 0)

    cdef inline bint inherits(self, int node) noexcept nogil:
        """The child is structure 0 of L, the crossing-over points, and structure 1 of R."""
        return self.structures[self.overlay.groups[node] + 1] != (node < self.overlay.split)

    cdef bint group(self, float novelty) noexcept nogil:
        """Deal the matched fragments into two structures, at random, so that either child of a
        grouping is as likely. Fails if the child is too like a parent, or too long or short."""
        cdef int node, probe, parent
        cdef float[2] apart = [0, 0]
        cdef float length = 0
        cdef float left = self.length(0) * self.scales[0], right = self.length(1) * self.scales[1]
        for node in range(self.overlay.count + 1):
            self.structures[node + 1] = -1
        self.structures[0] = 2
        for node in range(self.overlay.count):
            if self.structures[self.overlay.groups[node] + 1] < 0:
                self.structures[self.overlay.groups[node] + 1] = self.below(2)
            length += (self.inherits(node) * self.scales[node >= self.overlay.split]
                       * (<float>0.5 if self.overlay.groups[node] == CUT else <float>1))
        for probe in range(self.overlay.probes):
            node = self.overlay.probed[probe]
            parent = node >= self.overlay.split
            apart[parent] += self.inherits(node) * self.overlay.gaps[probe] * self.scales[parent]
        return (min(apart[0], apart[1]) > novelty * self.size * length
                and (1 - LENGTH_SLACK) * min(left, right) <= length
                and length <= (1 + LENGTH_SLACK) * max(left, right))

    cdef void draw(self, float pen, float place) noexcept nogil:
        """Dilate the child, with a pen and a frame that lie between its parents'."""
        cdef int parent, node, count = 0
        cdef Py_ssize_t p, i
        cdef float widen, scale, x, y
        for parent in range(2):
            i, node = self.pair[parent], parent * self.overlay.split
            widen = self.trait(PEN, pen) / self.traits[i, PEN]
            for p in range(self.starts[i], self.starts[i + 1]):
                self.child[count, 0] = self.xs[parent] + self.scales[parent] * self.discs[p, 0]
                self.child[count, 1] = self.ys[parent] + self.scales[parent] * self.discs[p, 1]
                self.child[count, 2] = widen * self.discs[p, 2]
                count += self.inherits(node)
                node += 1
        cdef Frame frame = frame_of(self.child, 0, count)
        cdef float rim = 2 * frame.pen
        scale = min(
            max(self.trait(SIZE, place) - rim, 1) / max(frame.size - rim, 1),
            max(self.canvas.width + 1 - rim, 1) / max(frame.right - frame.left - rim, 1),
            max(self.canvas.height + 1 - rim, 1) / max(frame.bottom - frame.top - rim, 1),
        )
        x = within(self.trait(ACROSS, place) - scale * frame.across, frame.left, frame.right,
                   frame.pen, scale, self.canvas.width)
        y = within(self.trait(DOWN, place) - scale * frame.down, frame.top, frame.bottom,
                   frame.pen, scale, self.canvas.height)
        for p in range(count):
            self.child[p, 0] = x + scale * self.child[p, 0]
            self.child[p, 1] = y + scale * self.child[p, 1]
        self.canvas.dilate(self.child, 0, count, self.trait(EDGE, pen), 0)

    cdef inline bint usual(self, int count, int column) noexcept nogil:
        """Whether a count lies between the parents'."""
        return (count - self.trait(column, 0)) * (count - self.trait(column, 1)) <= 0

    cdef bint cross(self, float ease, float pen, float place) noexcept nogil:
        """Try one offset, and leave a good child on the canvas. `ease` grows from 0 to 1."""
        cdef int _
        cdef float dx = self.gap * (self.below(2 * self.steps + 1) - self.steps)
        cdef float dy = self.gap * (self.below(2 * self.steps + 1) - self.steps)
        self.lay(1, dx, dy)
        self.st[0] += 1
        if not self.overlay.cut():
            return False
        self.st[1] += 1
        if not self.overlay.match(self.size, (1 + ease) * self.dilation * self.size, STRAYS):
            return False
        self.st[2] += 1
        for _ in range(GROUPINGS):
            if self.group((1 - ease) * (1 - ease) * self.novelty):
                self.st[3] += 1
                self.draw(pen, place)
                self.canvas.count(SOLID)
                return self.usual(self.canvas.pieces, PIECES) and self.usual(self.canvas.holes, HOLES)
        return False

    def breed(self, const int64_t[::1] parents, const int64_t[::1] firsts, const int64_t[::1] ends,
              const double[::1] pens, const double[::1] places, uint64_t seed,
              uint8_t[:, :, ::1] out, int64_t[::1] partners):
        """Cross each parent with another original from `firsts` up to `ends`. Where no good child
        is found, the partner is -1 and `out` is left as it is."""
        cdef Py_ssize_t i, partner = 0
        cdef int attempt
        self.state = seed
        with nogil:
            for i in range(parents.shape[0]):
                partners[i] = -1
                for attempt in range(OVERLAYS):
                    if attempt % OVERLAYS_A_PARTNER == 0:
                        partner = firsts[i] + self.below(ends[i] - firsts[i] - 1)
                        partner += partner >= parents[i]
                        if min(self.traits[parents[i], SIZE], self.traits[partner, SIZE]) > 0:
                            self.couple(parents[i], partner)
                        else:
                            partner = -1
                    if partner >= 0 and self.cross(attempt / <float>OVERLAYS, pens[i], places[i]):
                        self.canvas.develop(self.trait(INK, pens[i]), out, i)
                        partners[i] = partner
                        break


cdef inline float within(float shift, float low, float high, float pen, float scale,
                         int side) noexcept nogil:
    """The shift nearest to this one that keeps ink from `low` to `high` on the paper."""
    return min(max(shift, pen - 1 - scale * (low + pen)), side - pen - scale * (high - pen))
