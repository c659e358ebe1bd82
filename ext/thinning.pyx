"""Thinning by two alternating passes (Guo and Hall, 1989)."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memchr, memcpy


def removable():
    """For each pass and each ring of neighbours (bit 0 east, anticlockwise): may the pixel go?"""
    ring = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners = ring[0::2], ring[1::2]
    ahead = corners | np.roll(sides, -1, axis=0)
    simple = (~sides & ahead).sum(axis=0) == 1
    around = np.minimum((sides | corners).sum(axis=0), ahead.sum(axis=0))
    sheltered = [(r[1] | r[2] | ~r[7]) & r[0] for r in (ring, np.roll(ring, 4, axis=0))]
    return (simple & (around >= 2) & (around <= 3) & ~np.array(sheltered)).astype(np.uint8)


cdef const uint8_t[:, ::1] REMOVABLE = removable()


def thin(const uint8_t[:, :, ::1] masks, uint8_t[:, :, ::1] out):
    """Thin each mask of 0 and 1 into `out`, which starts as zeros."""
    cdef Py_ssize_t height = masks.shape[1], width = masks.shape[2], row = width + 2
    cdef uint8_t[::1] grid = np.zeros((height + 2) * row, np.uint8)
    cdef int32_t[::1] ink = np.empty(height * width + 1, np.int32)
    cdef int32_t[::1] doomed = np.empty(height * width + 1, np.int32)
    cdef Py_ssize_t i, x, y, k, p, count, kept, gone, turn, idle, goes
    cdef const uint8_t* line
    cdef const uint8_t* first
    with nogil:
        for i in range(masks.shape[0]):
            count = turn = idle = 0
            for y in range(height):
                line = &masks[i, y, 0]
                first = <const uint8_t*>memchr(line, 1, width)
                if first:
                    memcpy(&grid[(y + 1) * row + 1], line, width)
                    for x in range(first - line, width):
                        ink[count] = (y + 1) * row + x + 1
                        count += line[x]
            while idle < 2:
                kept = gone = 0
                for k in range(count):
                    p = ink[k]
                    goes = REMOVABLE[
                        turn,
                        grid[p + 1] | grid[p - row + 1] << 1 | grid[p - row] << 2
                        | grid[p - row - 1] << 3 | grid[p - 1] << 4 | grid[p + row - 1] << 5
                        | grid[p + row] << 6 | grid[p + row + 1] << 7,
                    ]
                    ink[kept] = doomed[gone] = p
                    kept += 1 - goes
                    gone += goes
                for k in range(gone):
                    grid[doomed[k]] = 0
                count, turn, idle = kept, 1 - turn, 0 if gone else idle + 1
            for k in range(count):
                grid[ink[k]] = 0
                out[i, ink[k] // row - 1, ink[k] % row - 1] = 1
