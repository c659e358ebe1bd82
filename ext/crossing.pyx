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


cdef inline float within_parents(float share) noexcept nogil:
    return min(max(share, 0), 1)


cdef inline float on_paper(float shift, float low, float high, float pen, float scale,
                           int side) noexcept nogil:
    """The shift nearest to this one that keeps the ink from `low` to `high` inside the image."""
    return min(max(shift, pen - 1 - scale * (low + pen)), side - pen - scale * (high - pen))


# A character's width, height and lean; and a map that keeps rows level.
cdef struct Pose:
    float wide, tall, lean

cdef struct Map:
    float xx, xy, x, yy, y


cdef inline Map posing(Pose old, float x, float y, Pose new, float u, float v) noexcept nogil:
    """The map from one pose about (x, y) to another about (u, v)."""
    cdef float xx = new.wide / old.wide, yy = new.tall / old.tall
    cdef float xy = new.lean * yy - old.lean * xx
    return Map(xx, xy, u - xx * x - xy * y, yy, v - yy * y)


@cython.final
cdef class Breeder:
    """Makes children of `Skeletons`, by the parameters of a `Crossover`. Parent 0 is L, 1 is R."""

    cdef const int32_t[:, ::1] nodes, links
    cdef const float[:, ::1] discs, traits
    cdef const int64_t[::1] starts, link_starts
    cdef int steps
    cdef float gap, dilation, novelty, align, framing
    cdef uint64_t state
    cdef Overlay overlay
    cdef Canvas canvas
    cdef float[:, ::1] child
    # The pair at hand, its common pose and size on the grid, and how each parent gets there.
    cdef Py_ssize_t[2] pair
    cdef Pose common
    cdef float size
    cdef Map[2] maps
    cdef float[2] scales
    # Bit f is the structure of family f; families past the 64th share bits.
    cdef uint64_t structures

    def __init__(self, settings, skeletons, shape, seed):
        self.nodes, self.discs, self.starts = skeletons.nodes, skeletons.discs, skeletons.starts
        self.links, self.link_starts = skeletons.links, skeletons.link_starts
        self.traits, self.state = skeletons.traits, seed
        self.steps, self.gap = int(settings.offset / settings.gap + 1e-6), settings.gap
        self.dilation, self.novelty = settings.dilation, settings.novelty
        self.align, self.framing = settings.align, settings.framing
        nodes = 2 * skeletons.most_nodes
        self.overlay = Overlay(4 * max(shape) + 16, nodes, 4 * nodes)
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

    cdef inline float extent(self, int column, float share) noexcept nogil:
        """A trait that must stay well above 0 when the share goes past a parent."""
        return max(self.trait(column, share),
                   <float>0.75 * min(self.trait(column, 0), self.trait(column, 1)))

    cdef inline int length(self, int parent) noexcept nogil:
        return self.starts[self.pair[parent] + 1] - self.starts[self.pair[parent]]

    cdef inline bint dotted(self, int parent) noexcept nogil:
        """Whether a parent's pieces are no longer than its pen is wide."""
        return self.length(parent) <= 4 * self.trait(PEN, parent) * self.trait(PIECES, parent)

    cdef inline Pose pose(self, float share) noexcept nogil:
        """A pose between the parents'. Without `align`, poses differ in size alone."""
        cdef float size = self.extent(SIZE, share)
        return Pose(size * between(0.3, self.extent(WIDE, share), self.align),
                    size * between(0.3, self.extent(TALL, share), self.align),
                    self.align * self.trait(LEAN, share))

    cdef void lay(self, int parent, float dx, float dy) noexcept nogil:
        """Put a parent on the grid, in the common pose, its centre at an offset."""
        cdef Py_ssize_t p, i = self.pair[parent], node = parent * self.overlay.split
        cdef float x, y, middle = self.overlay.side / 4.0
        cdef Map to = posing(self.pose(parent), self.traits[i, ACROSS], self.traits[i, DOWN],
                             self.common, middle + dx * self.size / 2, middle + dy * self.size / 2)
        self.maps[parent], self.scales[parent] = to, (to.xx + to.yy) / 2
        for p in range(self.starts[i], self.starts[i + 1]):
            x, y = self.nodes[p, 0], self.nodes[p, 1]
            self.overlay.put(node, <int>(to.xx * x + to.xy * y + 2 * to.x),
                             <int>(to.yy * y + 2 * to.y))
            node += 1

    cdef bint couple(self, Py_ssize_t left, Py_ssize_t right) noexcept nogil:
        """Take up a pair, unless one of them is blank."""
        cdef Py_ssize_t parent, link, at = 0
        self.pair[0], self.pair[1] = left, right
        if self.length(0) == 0 or self.length(1) == 0:
            return False
        # Parents only shrink, so that their lines stay unbroken on the grid.
        self.common = Pose(min(self.pose(0).wide, self.pose(1).wide),
                           min(self.pose(0).tall, self.pose(1).tall), self.pose(0.5).lean)
        self.size = 2 * min(self.traits[left, SIZE], self.traits[right, SIZE])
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
        """Deal the families into two structures. The converse, which gives the other child, is as
        likely. Fails if the child is too like a parent, too long or too short."""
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

    cdef Py_ssize_t assemble(self, float pen, float pose) noexcept nogil:
        """Gather the child's discs, in a pen and a pose between its parents', and count them."""
        cdef Py_ssize_t p, i, node = 0, count = 0
        cdef int parent
        cdef float x, y, widen, middle = self.overlay.side / 4.0
        cdef Map to, back = posing(self.common, middle, middle, self.pose(pose),
                                   self.trait(ACROSS, pose), self.trait(DOWN, pose))
        for parent in range(2):
            i, to = self.pair[parent], self.maps[parent]
            widen = self.extent(PEN, pen) / self.traits[i, PEN]
            for p in range(self.starts[i], self.starts[i + 1]):
                x = to.xx * self.discs[p, 0] + to.xy * self.discs[p, 1] + to.x
                y = to.yy * self.discs[p, 1] + to.y
                self.child[count, 0] = back.xx * x + back.xy * y + back.x
                self.child[count, 1] = back.yy * y + back.y
                self.child[count, 2] = widen * self.discs[p, 2]
                count += self.inherits(parent, self.overlay.fragments[node])
                node += 1
        return count

    cdef void frame(self, Py_ssize_t count, float pose) noexcept nogil:
        """Bring the child towards the size and the centre of its pose, and onto the paper."""
        cdef Frame frame = frame_of(self.child, 0, count)
        cdef float rim = 2 * frame.pen
        cdef float scale = max(self.extent(SIZE, pose) - rim, 1) / max(frame.size - rim, 1)
        cdef float x = between(frame.across, self.trait(ACROSS, pose), self.framing)
        cdef float y = between(frame.down, self.trait(DOWN, pose), self.framing)
        cdef Py_ssize_t p
        scale = min(
            between(1, scale, self.framing),
            max(self.canvas.width + 1 - rim, 1) / max(frame.right - frame.left - rim, 1),
            max(self.canvas.height + 1 - rim, 1) / max(frame.bottom - frame.top - rim, 1),
        )
        x, y = x - scale * frame.across, y - scale * frame.down
        x = on_paper(x, frame.left, frame.right, frame.pen, scale, self.canvas.width)
        y = on_paper(y, frame.top, frame.bottom, frame.pen, scale, self.canvas.height)
        for p in range(count):
            self.child[p, 0] = x + scale * self.child[p, 0]
            self.child[p, 1] = y + scale * self.child[p, 1]

    cdef inline bint usual(self, int count, int column) noexcept nogil:
        """Whether a count lies between the parents'."""
        return (count - self.trait(column, 0)) * (count - self.trait(column, 1)) <= 0

    cdef bint cross(self, float ease, float pen, float pose) noexcept nogil:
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
            # Dots have no parts to swap: their child differs from them in pen and pose alone.
            if self.group((1 - ease) * self.novelty) or (self.dotted(0) and self.dotted(1)):
                break
        else:
            return False
        count = self.assemble(pen, pose)
        self.frame(count, pose)
        self.canvas.dilate(self.child, 0, count, self.trait(EDGE, within_parents(pen)), 0)
        self.canvas.count(SOLID)
        return self.usual(self.canvas.pieces, PIECES) and self.usual(self.canvas.holes, HOLES)

    def breed(self, const int64_t[::1] parents, const int64_t[::1] firsts, const int64_t[::1] ends,
              const double[::1] pens, const double[::1] poses, uint8_t[:, :, ::1] out,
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
                    if coupled and self.cross(attempt / <float>OVERLAYS, pens[i], poses[i]):
                        self.canvas.develop(self.trait(INK, within_parents(pens[i])), out, i)
                        partners[i] = partner
                        break
