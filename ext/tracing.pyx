"""Skeletons as graphs: branches, each a smooth path from one end or junction to another."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memchr

cdef int[8] DX = [1, 0, -1, 0, 1, -1, -1, 1]
cdef int[8] DY = [0, 1, 0, -1, 1, 1, -1, -1]


cdef inline int opposite(int way) noexcept nogil:
    return way ^ 2


@cython.final
cdef class Tracer:
    """Scratch memory for tracing these skeletons, each of which has a border of paper."""

    cdef const uint8_t[:, :, ::1] skeletons
    cdef uint8_t[:, ::1] links, degrees
    cdef int32_t[:, ::1] nodes, branches, places
    cdef float[:, ::1] path, points
    cdef Py_ssize_t point_count, branch_count, node_count

    def __init__(self, skeletons):
        _, height, width = skeletons.shape
        self.skeletons, total = skeletons, np.count_nonzero(skeletons)
        self.links, self.degrees = np.zeros((2, height, width), np.uint8)
        self.nodes = np.empty((height, width), np.int32)
        self.places = np.empty((height * width, 2), np.int32)
        self.path = np.empty((height * width + 1, 3), np.float32)
        self.points = np.empty((4 * total, 3), np.float32)
        self.branches = np.empty((2 * total, 5), np.int32)

    cdef void link(self, const uint8_t[:, ::1] skeleton, Py_ssize_t y, Py_ssize_t x) noexcept nogil:
        """Join a pixel to its neighbours, but not across a corner that a side also joins."""
        cdef int way
        self.nodes[y, x], self.degrees[y, x] = -1, 0
        for way in range(8):
            if skeleton[y + DY[way], x + DX[way]] and (
                way < 4 or not (skeleton[y + DY[way], x] or skeleton[y, x + DX[way]])
            ):
                self.links[y, x] |= 1 << way
                self.degrees[y, x] += 1

    cdef int32_t node(self, Py_ssize_t y, Py_ssize_t x) noexcept nogil:
        if self.nodes[y, x] < 0:
            self.nodes[y, x] = self.node_count
            self.node_count += 1
        return self.nodes[y, x]

    cdef void follow(self, const float[:, ::1] depths, Py_ssize_t y, Py_ssize_t x,
                     float step) noexcept nogil:
        """Walk from a node to the next, using up the links, and record the branch."""
        cdef Py_ssize_t count = 0, branch = self.branch_count
        cdef int way
        self.branches[branch, 1] = self.node(y, x)
        self.branches[branch, 3] = self.degrees[y, x] < 2
        while True:
            self.path[count, 0], self.path[count, 1], self.path[count, 2] = x, y, depths[y, x]
            count += 1
            if not self.links[y, x] or (count > 1 and self.degrees[y, x] != 2):
                break
            way = 0
            while not self.links[y, x] >> way & 1:
                way += 1
            self.links[y, x] ^= 1 << way
            y, x = y + DY[way], x + DX[way]
            self.links[y, x] ^= 1 << opposite(way)
        self.branches[branch, 2] = self.node(y, x)
        self.branches[branch, 4] = self.degrees[y, x] < 2
        self.branches[branch, 0] = self.thin_out(count, step)
        self.branch_count += 1

    cdef Py_ssize_t thin_out(self, Py_ssize_t count, float step) noexcept nogil:
        """Keep a local mean of the path about every `step` pixels, and both of its ends."""
        cdef Py_ssize_t k, p, axis, middle, reach
        cdef Py_ssize_t pieces = max(1, <Py_ssize_t>((count - 1) / step + 0.5))
        cdef float total
        for k in range(pieces + 1):
            middle = (k * (count - 1) + pieces // 2) // pieces
            reach = min(<Py_ssize_t>(step * 0.75), middle, count - 1 - middle)
            for axis in range(3):
                total = 0
                for p in range(middle - reach, middle + reach + 1):
                    total += self.path[p, axis]
                self.points[self.point_count, axis] = total / (2 * reach + 1)
            self.point_count += 1
        return pieces + 1

    cdef void walk(self, const uint8_t[:, ::1] skeleton, const float[:, ::1] depths,
                   float step) noexcept nogil:
        cdef Py_ssize_t k, x, y, rings, count = 0, width = skeleton.shape[1]
        cdef const uint8_t* first = &skeleton[0, 0]
        cdef const uint8_t* end = first + skeleton.shape[0] * width
        cdef const uint8_t* at = <const uint8_t*>memchr(first, 1, end - first)
        while at:
            y, x = (at - first) // width, (at - first) % width
            self.link(skeleton, y, x)
            self.places[count, 0], self.places[count, 1] = y, x
            count += 1
            at = <const uint8_t*>memchr(at + 1, 1, end - at - 1)
        self.node_count = 0
        # Walk from ends and junctions, and then the rings that are left.
        for rings in range(2):
            for k in range(count):
                y, x = self.places[k, 0], self.places[k, 1]
                if rings or self.degrees[y, x] != 2:
                    while self.links[y, x] or (rings and not self.degrees[y, x]
                                               and self.nodes[y, x] < 0):
                        self.follow(depths, y, x, step)

    def trace(self, const float[:, :, ::1] depths, const float[::1] steps):
        """Return the points (x, y, depth), the branches (number of points, first node, last node,
        whether the first is a free end, whether the last is), and where each skeleton's branches
        start. A dot has two equal points."""
        cdef Py_ssize_t i
        cdef int64_t[::1] starts = np.zeros(depths.shape[0] + 1, np.int64)
        with nogil:
            for i in range(depths.shape[0]):
                self.walk(self.skeletons[i], depths[i], steps[i])
                starts[i + 1] = self.branch_count
        return (np.array(self.points[:self.point_count]),
                np.array(self.branches[:self.branch_count]), np.asarray(starts))
