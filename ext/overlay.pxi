# Two skeletons laid over each other: crossing-over points, fragments, and their matching.

from libc.math cimport sqrtf

cdef enum:
    LEFT = 1   # marks on the grid
    MET = 2
    CUT = -1   # the group of a crossing-over point

# Fragments are matched at probes this far apart along them, as a share of the character's size.
cdef float PROBE_SPACING = 0.1
cdef int MOST_PROBES = 64


@cython.final
cdef class Overlay:
    """Nodes 0 up to `split` are L's, and the rest up to `count` are R's. Each lies in a cell of a
    square grid. Links are numbered alike, with R's from `link_split`."""

    cdef int side, split, count, link_split, link_count, probes
    cdef uint8_t[::1] grid
    cdef float[::1] xs, ys
    cdef int32_t[::1] cells, roots, groups, seen, squares, probed
    cdef float[::1] gaps
    cdef int32_t[:, ::1] links

    def __init__(self, int side, int most_nodes, int most_links):
        self.side = side
        self.grid = np.zeros(side * side, np.uint8)
        self.xs, self.ys, self.gaps = np.empty((3, most_nodes), np.float32)
        self.cells, self.roots, self.groups = np.empty((3, most_nodes + 1), np.int32)
        self.seen, self.squares, self.probed = np.empty((3, most_nodes), np.int32)
        self.links = np.empty((most_links, 2), np.int32)

    cdef inline void put(self, int node, int x, int y) noexcept nogil:
        self.xs[node], self.ys[node], self.cells[node] = x, y, y * self.side + x

    cdef bint cut(self) noexcept nogil:
        """Find the crossing-over points and the fragments between them, if the skeletons meet.

        `groups` is then CUT at a crossing-over point, and elsewhere the fragment's first node.
        """
        cdef int node, link, a, b, sideways, met = 0
        for node in range(self.split):
            self.grid[self.cells[node]] = LEFT
        for node in range(self.split, self.count):
            self.grid[self.cells[node]] |= (self.grid[self.cells[node]] & LEFT) * MET
        # Two diagonal steps cross with no cell in common.
        for link in range(self.link_split, self.link_count):
            a, b = self.links[link, 0], self.links[link, 1]
            sideways = <int>(self.xs[b] - self.xs[a])
            a, b = self.cells[a], self.cells[b]
            if (self.grid[a + sideways] & self.grid[b - sideways]
                    & ~self.grid[a] & ~self.grid[b] & LEFT):
                self.grid[a] = self.grid[b] = MET
                self.grid[a + sideways] = self.grid[b - sideways] = LEFT | MET
        for node in range(self.count):
            self.groups[node] = -(self.grid[self.cells[node]] >= MET)
            self.roots[node] = node
            met |= self.groups[node]
        for node in range(self.count):
            self.grid[self.cells[node]] = 0
        if not met:
            return False
        for link in range(self.link_count):
            a, b = self.links[link, 0], self.links[link, 1]
            if self.groups[a] | self.groups[b] != CUT:
                unite(self.roots, a, b)
        for node in range(self.count):
            self.roots[node] = self.roots[self.roots[node]]
            self.groups[node] |= self.roots[node]
        return True

    cdef int nearest(self, int node, int first, int end) noexcept nogil:
        """The nearest node in a range. Its squared distance is left in `squares`."""
        cdef float x = self.xs[node], y = self.ys[node]
        cdef float *xs = &self.xs[0]
        cdef float *ys = &self.ys[0]
        cdef int32_t *squares = &self.squares[0]
        cdef int32_t least = 1 << 30
        cdef Py_ssize_t other
        for other in range(first, end):
            squares[other] = <int32_t>((xs[other] - x) * (xs[other] - x)
                                       + (ys[other] - y) * (ys[other] - y))
            least = min(least, squares[other])
        while squares[first] != least:
            first += 1
        return first

    cdef bint match(self, float size, float dilation, float strays) noexcept nogil:
        """Group each fragment with those of the other parent that overlap it once dilated.

        Where dilated fragments overlap each other, the nearer counts. Fragments that match nothing
        form one group, so that no child gets both parents' or neither's. Fails when more than the
        share `strays` of the probes lie outside the other parent's dilation.
        """
        cdef int node, other, probe, fragment, spare = self.count
        cdef int spacing = max(<int>(PROBE_SPACING * size), self.count // MOST_PROBES, 1)
        self.probes = 0
        for node in range(self.count):
            self.seen[node] = (spacing + 1) // 2
            fragment = self.groups[node]
            if fragment != CUT:
                self.seen[fragment] -= 1
                self.probed[self.probes] = node
                self.probes += self.seen[fragment] == 0
                self.seen[fragment] += spacing * (self.seen[fragment] == 0)
        strays *= self.count / <float>spacing
        for node in range(self.count):
            self.seen[node] = False
        for probe in range(self.probes):
            node = self.probed[probe]
            if node < self.split:
                other = self.nearest(node, self.split, self.count)
            else:
                other = self.nearest(node, 0, self.split)
            self.gaps[probe] = sqrtf(self.squares[other])
            if self.gaps[probe] > dilation:
                strays -= 1
                if strays < 0:
                    return False
            elif self.groups[other] != CUT:
                unite(self.roots, node, other)
                self.seen[self.groups[node]] = self.seen[self.groups[other]] = True
            self.gaps[probe] *= spacing
        for node in range(self.count):
            fragment = self.groups[node]
            if fragment != CUT:
                self.groups[node] = find(self.roots, fragment) if self.seen[fragment] else spare
        return True


def fragments(left, left_links, right, right_links):
    """For two skeletons on one grid, each node's fragment: -1 at a crossing-over point."""
    cells = np.concatenate([left, right])
    links = np.concatenate([left_links, right_links + len(left)]).astype(np.int32)
    cdef Overlay overlay = Overlay(cells.max() + 1, len(cells), len(links))
    overlay.split, overlay.count = len(left), len(cells)
    overlay.links, overlay.link_split, overlay.link_count = links, len(left_links), len(links)
    for node, (x, y) in enumerate(cells):
        overlay.put(node, x, y)
    return np.array(overlay.groups[:len(cells)]) if overlay.cut() else None
