"""Align two pen paths by dynamic time warping, and move one toward the other."""

from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport int64_t
from libc.string cimport memset

cdef enum:
    COUNT = 24

STATIONS = COUNT

cdef float STALL = 0.05
"""The cost of a move along one path alone."""


def stations(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] ways,
             double[:, :, ::1] out):
    """Evenly spaced places along each run of points."""
    cdef Py_ssize_t i, k, p, before, last, axis
    cdef double goal, share
    with nogil:
        for i in range(out.shape[0]):
            before, p, last = starts[i], starts[i], starts[i + 1] - 1
            for k in range(COUNT):
                goal = ways[last] * k / (COUNT - 1)
                while p < last and ways[p] < goal:
                    before, p = p, p + 1
                share = (ways[p] - goal) / (ways[p] - ways[before]) if ways[p] > ways[before] else 0
                for axis in range(2):
                    out[i, k, axis] = (1 - share) * points[p, axis] + share * points[before, axis]


cdef float align_pair(const float[:, :, ::1] paths, Py_ssize_t a, Py_ssize_t b,
                      float* moves) noexcept nogil:
    cdef float[COUNT + 1][COUNT + 1] table
    cdef float[COUNT] matches
    cdef float squares, gap
    cdef int i, j, k
    for i in range(COUNT + 1):
        table[i][0] = table[0][i] = INFINITY
    table[0][0] = 0
    for i in range(COUNT):
        for j in range(COUNT):
            squares = 0
            for k in range(4):
                gap = paths[a, i, k] - paths[b, j, k]
                squares += gap * gap
            table[i + 1][j + 1] = sqrtf(squares) + min(
                table[i][j], min(table[i][j + 1], table[i + 1][j]) + STALL
            )
    memset(matches, 0, sizeof(matches))
    memset(moves, 0, 2 * COUNT * sizeof(float))
    i = j = COUNT - 1
    while i >= 0 and j >= 0:
        matches[i] += 1
        for k in range(2):
            moves[2 * i + k] += (paths[b, j, k] - paths[a, i, k] - moves[2 * i + k]) / matches[i]
        if table[i][j] <= min(table[i][j + 1], table[i + 1][j]) + STALL:
            i, j = i - 1, j - 1
        elif table[i][j + 1] < table[i + 1][j]:
            i -= 1
        else:
            j -= 1
    return table[COUNT][COUNT] / COUNT


def align(const float[:, :, ::1] paths, const int64_t[:, ::1] partners, float[:, ::1] costs,
          float[:, :, :, ::1] moves):
    """For each path and partner, the mean cost of a station, and each station's way to its match.

    A path is (STATIONS, 4): place and heading. A partner of -1 is passed over.
    """
    cdef Py_ssize_t i, k
    with nogil:
        for i in range(partners.shape[0]):
            for k in range(partners.shape[1]):
                if partners[i, k] >= 0:
                    costs[i, k] = align_pair(paths, i, partners[i, k], &moves[i, k, 0, 0])


def displace(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] ways,
             const float[:, :, ::1] moves, double[:, ::1] out):
    """Add each sample's moves, which are given at even stations along its path, to its points."""
    cdef Py_ssize_t i, p, k, axis
    cdef double rate, length, share
    with nogil:
        for i in range(moves.shape[0]):
            length = ways[starts[i + 1] - 1]
            rate = (COUNT - 1) / length if length > 1e-300 else 0
            for p in range(starts[i], starts[i + 1]):
                k = min(<Py_ssize_t>(ways[p] * rate), COUNT - 2)
                share = ways[p] * rate - k
                for axis in range(2):
                    out[p, axis] = points[p, axis] + (
                        (1 - share) * moves[i, k, axis] + share * moves[i, k + 1, axis]
                    )
                out[p, 2] = points[p, 2]
