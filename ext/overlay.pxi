# Two skeletons laid over each other: crossing-over points, fragments, and their matching.

from libc.math cimport sqrtf
from libc.stdint cimport int16_t
from vector cimport vectorised

cdef enum:
    LEFT = 1  # marks on the grid
    MET = 2
    CUT = -1  # stands for the fragment of a crossing-over point

# Fragments are matched at probes this far apart along them, as a share of the character's size.
cdef float PROBE_SPACING = 0.12
cdef int MOST_PROBES = 64


cdef vectorised find_nearest(const float *xs, const float *ys, int count, float x, float y,
                             int32_t *squares, int *nearest) noexcept nogil:
    """Find the first of the points nearest to (x, y), and leave each one's squared distance."""
    cdef int k, least = 1 << 30, first = count
    for k in range(count):
        squares[k] = <int32_t>((xs[k] - x) * (xs[k] - x) + (ys[k] - y) * (ys[k] - y))
        least = min(least, squares[k])
    for k in range(count):
        first = min(first, k + (count & -<int>(squares[k] != least)))
    nearest[0] = first


@cython.final
@cython.internal
cdef class Overlay:
    """Nodes 0 up to `split` are L's, and the rest up to `count` are R's. Each lies in a cell of a
    square grid. Links are numbered alike, with R's from `link_split`."""

    cdef Py_ssize_t side, split, count, link_split, link_count
    cdef int16_t[::1] grid
    cdef float[::1] xs, ys
    cdef int32_t[::1] cells, roots, squares, probes, due
    cdef int32_t[:, ::1] links
    # Each node's fragment, or CUT. Fragments are numbered from 0, R's from `fragment_split`.
    cdef int32_t[::1] fragments
    cdef Py_ssize_t fragment_split, fragment_count
    # For each fragment: its nodes, the sum of their distances from the other skeleton, and the
    # number that it shares with the fragments that it matches.
    cdef int32_t[::1] lengths, families
    cdef float[::1] distances

    def __init__(self, side, most_nodes, most_links):
        self.side = side
        self.grid = np.zeros(side * side, np.int16)
        self.xs, self.ys, self.distances = np.empty((3, most_nodes), np.float32)
        self.cells, self.roots, self.squares = np.empty((3, most_nodes), np.int32)
        self.probes, self.due = np.empty((2, most_nodes), np.int32)
        self.fragments, self.lengths, self.families = np.empty((3, most_nodes), np.int32)
        self.links = np.empty((most_links, 2), np.int32)

    cdef inline void put(self, Py_ssize_t node, int x, int y) noexcept nogil:
        x, y = min(max(x, 0), self.side - 1), min(max(y, 0), self.side - 1)
        self.xs[node], self.ys[node], self.cells[node] = x, y, y * self.side + x

    cdef bint meet(self) noexcept nogil:
        """Mark the crossing-over points as CUT, and say whether there are any."""
        cdef Py_ssize_t node, link, a, b, sideways
        cdef int met = 0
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
            self.fragments[node] = CUT * (self.grid[self.cells[node]] >= MET)
            met |= self.fragments[node]
        for node in range(self.count):
            self.grid[self.cells[node]] = 0
        return met

    cdef void cut(self) noexcept nogil:
        """Number the fragments that the crossing-over points leave."""
        cdef Py_ssize_t node, link, a, b
        for node in range(self.count):
            self.roots[node] = node
        for link in range(self.link_count):
            a, b = self.links[link, 0], self.links[link, 1]
            if self.fragments[a] | self.fragments[b] == CUT:
                continue
            if self.roots[b] == b:  # Mostly so, and a comes before b.
                self.roots[b] = self.roots[a]
            else:
                unite(self.roots, a, b)
        self.fragment_count = 0
        for node in range(self.count):
            if node == self.split:
                self.fragment_split = self.fragment_count
            if self.roots[node] != node:
                self.fragments[node] = self.fragments[self.roots[node]]
            elif self.fragments[node] != CUT:
                self.fragments[node] = self.fragment_count
                self.fragment_count += 1

    cdef Py_ssize_t place_probes(self, int spacing) noexcept nogil:
        """Measure the fragments, and list evenly spaced nodes of each."""
        cdef Py_ssize_t node, fragment, count = 0
        for fragment in range(self.fragment_count):
            self.lengths[fragment], self.due[fragment] = 0, (spacing + 1) // 2
        for node in range(self.count):
            fragment = self.fragments[node]
            if fragment != CUT:
                self.lengths[fragment] += 1
                if self.lengths[fragment] == self.due[fragment]:
                    self.probes[count] = node
                    self.due[fragment] += spacing
                    count += 1
        return count

    cdef bint match(self, float size, float dilation, float strays) noexcept nogil:
        """Put each fragment in a family with those of the other parent that it overlaps when they
        are dilated. Where dilated fragments overlap each other, the nearer one counts.

        Fragments that match nothing form family 0, so that no child gets both parents' or
        neither's. Fails when more than the share `strays` of the skeletons is out of reach.
        """
        cdef int spacing = max(<int>(PROBE_SPACING * size), self.count // MOST_PROBES, 1)
        cdef Py_ssize_t probe, node, fragment, other, first, end, families = 0
        cdef int nearest
        cdef float distance
        for fragment in range(self.fragment_count):
            self.roots[fragment], self.families[fragment], self.distances[fragment] = fragment, 0, 0
        strays *= self.count
        for probe in range(self.place_probes(spacing)):
            node = self.probes[probe]
            first = self.split if node < self.split else 0
            end = self.count if node < self.split else self.split
            find_nearest(&self.xs[first], &self.ys[first], end - first, self.xs[node],
                         self.ys[node], &self.squares[0], &nearest)
            fragment, other = self.fragments[node], self.fragments[first + nearest]
            distance = sqrtf(self.squares[nearest])
            self.distances[fragment] += spacing * distance
            if distance > dilation:
                strays -= spacing
                if strays < 0:
                    return False
            elif other != CUT:
                unite(self.roots, fragment, other)
                self.families[fragment] = self.families[other] = True
        for fragment in range(self.fragment_count):
            if self.roots[fragment] != fragment:
                self.families[fragment] = self.families[self.roots[fragment]]
            elif self.families[fragment]:
                families += 1
                self.families[fragment] = families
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
    overlay.meet()
    overlay.cut()
    return np.array(overlay.fragments)
