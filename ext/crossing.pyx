"""Structural crossing-over (Visessene et al.): search for an overlay, and draw a child of it."""

from libc.stdint cimport uint64_t

include "canvas.pxi"
include "overlay.pxi"

cdef int OVERLAYS = 48  # tried for one child, each less fussily than the last
cdef int OVERLAYS_A_PARTNER = 3
cdef int GROUPINGS = 8  # tried for one overlay
cdef float STRAYS = 0.1  # the share of two skeletons that may match nothing, at first
cdef float LENGTH_SLACK = 0.1  # how much shorter or longer than both parents a child may be


cdef inline float between(float a, float b, float share) noexcept nogil:
    return a + share * (b - a)


cdef inline float on_paper(float shift, float low, float high, float pen, float scale,
                           int side) noexcept nogil:
    """The shift nearest to this one that keeps the ink from `low` to `high` inside the image."""
    return min(max(shift, pen - 1 - scale * (low + pen)), side - pen - scale * (high - pen))


@cython.final
cdef class Breeder:
    """Makes children of `Skeletons`, by the parameters of a `Crossover`. Parent 0 is L, 1 is R."""

    cdef const int32_t[:, ::1] nodes, links
    cdef const float[:, ::1] discs, traits
    cdef const int64_t[::1] starts, link_starts
    cdef int steps
    cdef float gap, dilation, novelty, framing
    cdef uint64_t state
    cdef Overlay overlay
    cdef Canvas canvas
    cdef float[:, ::1] child
    # The pair at hand, its common size in cells, and how each parent is shrunk and moved.
    cdef Py_ssize_t[2] pair
    cdef float size
    cdef float[2] scales, xs, ys
    # Bit f is the structure of family f; families past the 64th share bits.
    cdef uint64_t structures

    def __init__(self, settings, skeletons, shape, seed):
        self.nodes, self.discs, self.starts = skeletons.nodes, skeletons.discs, skeletons.starts
        self.links, self.link_starts = skeletons.links, skeletons.link_starts
        self.traits, self.state = skeletons.traits, seed
        self.steps, self.gap = int(settings.offset / settings.gap + 1e-6), settings.gap
        self.dilation, self.novelty = settings.dilation, settings.novelty
        self.framing = settings.framing
        nodes = 2 * skeletons.most_nodes
        # A node is at most a side from its centre, and an offset adds at most half of that.
        self.overlay = Overlay(6 * max(shape) + 16, nodes, 4 * nodes)
        self.canvas = Canvas(*shape)
        self.child = np.empty((nodes, 3), np.float32)

    cdef inline uint64_t random(self) noexcept nogil:
        """SplitMix64."""
        self.state += 0x9E3779B97F4A7C15ULL
        cdef uint64_t bits = (self.state ^ self.state >> 30) * 0xBF58476D1CE4E5B9ULL
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
        return bits ^ bits >> 31

    cdef inline int below(self, uint64_t count) noexcept nogil:
        return (self.random() >> 32) * count >> 32

    cdef inline float trait(self, int column, float share) noexcept nogil:
        return between(self.traits[self.pair[0], column], self.traits[self.pair[1], column], share)

    cdef inline int length(self, int parent) noexcept nogil:
        return self.starts[self.pair[parent] + 1] - self.starts[self.pair[parent]]

    cdef inline bint dotted(self, int parent) noexcept nogil:
        """Whether a parent's pieces are no longer than its pen is wide."""
        return self.length(parent) <= 4 * self.trait(PEN, parent) * self.trait(PIECES, parent)

    cdef void lay(self, int parent, float dx, float dy) noexcept nogil:
        """Put a parent on the grid, shrunk to the common size, its centre at an offset."""
        cdef Py_ssize_t p, i = self.pair[parent], node = parent * self.overlay.split
        cdef float scale = self.size / (2 * self.traits[i, SIZE])
        cdef float x = self.overlay.side // 2 + dx * self.size - 2 * scale * self.traits[i, ACROSS]
        cdef float y = self.overlay.side // 2 + dy * self.size - 2 * scale * self.traits[i, DOWN]
        self.scales[parent], self.xs[parent], self.ys[parent] = scale, x / 2, y / 2
        for p in range(self.starts[i], self.starts[i + 1]):
            self.overlay.put(node, <int>(x + scale * self.nodes[p, 0]),
                             <int>(y + scale * self.nodes[p, 1]))
            node += 1

    cdef bint couple(self, Py_ssize_t left, Py_ssize_t right) noexcept nogil:
        """Take up a pair, unless one of them is blank."""
        cdef Py_ssize_t parent, link, at = 0
        self.pair[0], self.pair[1] = left, right
        if self.length(0) == 0 or self.length(1) == 0:
            return False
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
        return True

    cdef inline bint inherits(self, int parent, Py_ssize_t fragment) noexcept nogil:
        """The child is structure 0 of L, the crossing-over points, and structure 1 of R."""
        if fragment == CUT:
            return True
        return <int>(self.structures >> (self.overlay.families[fragment] & 63) & 1) == parent

    cdef bint group(self, float novelty) noexcept nogil:
        """Deal the families into two structures. A grouping and its converse, which gives the other
        child, are equally likely. Fails if the child is too like a parent, too long or too short."""
        cdef Py_ssize_t fragment
        cdef int parent
        cdef float[2] apart = [0, 0]
        cdef float left = self.length(0) * self.scales[0], right = self.length(1) * self.scales[1]
        cdef float kept, length = (left + right) / 2
        self.structures = self.random()
        for fragment in range(self.overlay.fragment_count):
            parent = fragment >= self.overlay.fragment_split
            kept = self.inherits(parent, fragment)
            length += (kept - <float>0.5) * self.overlay.lengths[fragment] * self.scales[parent]
            apart[parent] += kept * self.overlay.distances[fragment] * self.scales[parent]
        return (min(apart[0], apart[1]) > novelty * self.size * length
                and (1 - LENGTH_SLACK) * min(left, right) <= length
                and length <= (1 + LENGTH_SLACK) * max(left, right))

    cdef Py_ssize_t assemble(self, float pen) noexcept nogil:
        """Gather the child's discs, with both parents' brought to one pen, and count them."""
        cdef Py_ssize_t p, i, node = 0, count = 0
        cdef int parent
        cdef float widen
        for parent in range(2):
            i = self.pair[parent]
            widen = self.trait(PEN, pen) / self.traits[i, PEN]
            for p in range(self.starts[i], self.starts[i + 1]):
                self.child[count, 0] = self.xs[parent] + self.scales[parent] * self.discs[p, 0]
                self.child[count, 1] = self.ys[parent] + self.scales[parent] * self.discs[p, 1]
                self.child[count, 2] = widen * self.discs[p, 2]
                count += self.inherits(parent, self.overlay.fragments[node])
                node += 1
        return count

    cdef void frame(self, Py_ssize_t count, float share) noexcept nogil:
        """Bring the child from the grid to the image, towards a frame between its parents'."""
        cdef Frame frame = frame_of(self.child, 0, count)
        cdef float rim = 2 * frame.pen, back = 1 / self.scales[0]
        cdef float scale = max(self.trait(SIZE, share) - rim, 1) / max(frame.size - rim, 1)
        cdef float x = back * (frame.across - self.xs[0]), y = back * (frame.down - self.ys[0])
        cdef Py_ssize_t p
        scale = min(
            between(back, scale, self.framing),
            max(self.canvas.width + 1 - rim, 1) / max(frame.right - frame.left - rim, 1),
            max(self.canvas.height + 1 - rim, 1) / max(frame.bottom - frame.top - rim, 1),
        )
        x = between(x, self.trait(ACROSS, share), self.framing) - scale * frame.across
        y = between(y, self.trait(DOWN, share), self.framing) - scale * frame.down
        x = on_paper(x, frame.left, frame.right, frame.pen, scale, self.canvas.width)
        y = on_paper(y, frame.top, frame.bottom, frame.pen, scale, self.canvas.height)
        for p in range(count):
            self.child[p, 0] = x + scale * self.child[p, 0]
            self.child[p, 1] = y + scale * self.child[p, 1]

    cdef inline bint usual(self, int count, int column) noexcept nogil:
        """Whether a count lies between the parents'."""
        return (count - self.trait(column, 0)) * (count - self.trait(column, 1)) <= 0

    cdef bint cross(self, float ease, float pen, float place) noexcept nogil:
        """Try one offset, and leave a good child on the canvas. `ease` grows from 0 to 1."""
        cdef float dx = self.gap * (self.below(2 * self.steps + 1) - self.steps)
        cdef float dy = self.gap * (self.below(2 * self.steps + 1) - self.steps)
        cdef Py_ssize_t count, _
        self.lay(1, dx, dy)
        if not self.overlay.meet():
            return False
        self.overlay.cut()
        if not self.overlay.match(self.size, (1 + ease) * self.dilation * self.size,
                                  (1 + ease) * STRAYS):
            return False
        for _ in range(GROUPINGS):
            # Dots have no parts to swap: their child differs from them in pen and place alone.
            if self.group((1 - ease) * self.novelty) or (self.dotted(0) and self.dotted(1)):
                break
        else:
            return False
        count = self.assemble(pen)
        self.frame(count, place)
        self.canvas.dilate(self.child, 0, count, self.trait(EDGE, pen), 0)
        self.canvas.count(SOLID)
        return self.usual(self.canvas.pieces, PIECES) and self.usual(self.canvas.holes, HOLES)

    def breed(self, const int64_t[::1] parents, const int64_t[::1] firsts, const int64_t[::1] ends,
              const double[::1] pens, const double[::1] places, uint8_t[:, :, ::1] out,
              int64_t[::1] partners):
        """Cross each parent with another original from `firsts` up to `ends`. Where no good child
        is found, the partner is -1 and `out` is left as it is."""
        cdef Py_ssize_t i, partner = 0
        cdef int attempt
        cdef bint coupled = False
        with nogil:
            for i in range(parents.shape[0]):
                partners[i] = -1
                for attempt in range(OVERLAYS if ends[i] - firsts[i] > 1 else 0):
                    if attempt % OVERLAYS_A_PARTNER == 0:
                        partner = firsts[i] + self.below(ends[i] - firsts[i] - 1)
                        partner += partner >= parents[i]
                        coupled = self.couple(parents[i], partner)
                    if coupled and self.cross(attempt / <float>OVERLAYS, pens[i], places[i]):
                        self.canvas.develop(self.trait(INK, pens[i]), out, i)
                        partners[i] = partner
                        break
