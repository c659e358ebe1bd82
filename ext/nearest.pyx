"""A k-means tree over descriptors. Distances are sums of whole differences, and so exact."""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport abs

cdef enum:
    WIDTH = 128  # Of a descriptor. A constant lets the compiler use vector instructions.
    WAITING = 512  # The most branches that a search keeps for later.


cdef inline int32_t distance(const uint8_t* a, const uint8_t* b) noexcept nogil:
    cdef int32_t i, total = 0
    for i in range(WIDTH):
        total += abs(<int>a[i] - <int>b[i])
    return total


def assign(const uint8_t[:, ::1] rows, const uint8_t[:, ::1] centres, int64_t[::1] cells,
           int64_t[:, ::1] sums):
    """Find each row's nearest centre, and add the row to that centre's sum."""
    cdef Py_ssize_t i, c, cell
    cdef int32_t least, far
    with nogil:
        for i in range(rows.shape[0]):
            least, cell = INT32_MAX, 0
            for c in range(centres.shape[0]):
                far = distance(&rows[i, 0], &centres[c, 0])
                if far < least:
                    least, cell = far, c
            cells[i] = cell
            for c in range(WIDTH):
                sums[cell, c] += rows[i, c]


cdef inline Py_ssize_t pop_nearest(int32_t* distances, int64_t* nodes, int count) noexcept nogil:
    """Take the nearest node off a list."""
    cdef int i, best = 0
    cdef int32_t least = distances[0]
    for i in range(1, count):
        if distances[i] < least:
            least, best = distances[i], i
    cdef Py_ssize_t node = nodes[best]
    distances[best], nodes[best] = distances[count - 1], nodes[count - 1]
    return node


def search(const uint8_t[:, ::1] rows, const int64_t[::1] labels, const uint8_t[:, ::1] centres,
           const int64_t[:, ::1] nodes, const uint8_t[:, ::1] queries, const int64_t[::1] roots,
           const int64_t[::1] known, Py_ssize_t budget, int32_t[:, ::1] out):
    """Distances to the nearest row with the label of row `known`, and the nearest with another.

    A node is (first, end, is a leaf): a range of rows for a leaf, else of nodes. Nodes are opened
    nearest first, until a leaf has been read and `budget` distances are spent.
    """
    cdef int32_t[WAITING] distances
    cdef int64_t[WAITING] waiting
    cdef Py_ssize_t i, j, node, first, end, spent
    cdef int count
    cdef int32_t own, other, far
    cdef int64_t label
    cdef const uint8_t* query
    with nogil:
        for i in range(queries.shape[0]):
            query, label = &queries[i, 0], labels[known[i]]
            own, other = distance(query, &rows[known[i], 0]), INT32_MAX
            distances[0], waiting[0], count, spent = 0, roots[i], 1, 0
            while count:
                node = pop_nearest(distances, waiting, count)
                first, end, count = nodes[node, 0], nodes[node, 1], count - 1
                spent += end - first
                if not nodes[node, 2]:
                    for j in range(first, min(end, first + WAITING - count)):
                        distances[count], waiting[count] = distance(query, &centres[j, 0]), j
                        count += 1
                    continue
                for j in range(first, end):
                    far = distance(query, &rows[j, 0])
                    own = min(own, far if labels[j] == label else INT32_MAX)
                    other = min(other, INT32_MAX if labels[j] == label else far)
                if spent >= budget:
                    break
            out[i, 0], out[i, 1] = own, other
