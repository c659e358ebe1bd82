"""Loops over the rows that Python's `csv` gives. A row comes as (its line's number, its cells).

`numbers` and `samples` trust that each row has the columns that they are given.
"""

import numpy as np

from libc.math cimport NAN, isfinite
from libc.stdint cimport int64_t

include "cells.pxi"

# The columns of a table of points.
cdef enum:
    X, Y, T, LIFT, DOWN, COUNTER

POINT_COLUMNS = ("x", "y", "t", "lift", "down", "counter")


class CellError(Exception):
    """The row, the column, and why its cell is no number; None for a number that is not finite."""


def filled(reader, Py_ssize_t above, list unwanted):
    """The rows that are neither blank nor `unwanted`. The reader starts under `above` lines."""
    cdef list row
    for row in reader:
        if row and ((<str> row[0]).strip() or "".join(row).strip()) and row != unwanted:
            yield above + reader.line_num, row


cdef list key_of(list row, const int64_t[::1] keys):
    cdef Py_ssize_t k
    return [(<str> row[keys[k]]).strip() for k in range(keys.shape[0]) if keys[k] < len(row)]


cdef bint same_cells(list row, list other, const int64_t[::1] keys):
    cdef Py_ssize_t k
    for k in range(keys.shape[0]):
        if keys[k] >= min(len(row), len(other)) or <str> row[keys[k]] != <str> other[keys[k]]:
            return False
    return True


def runs(rows, const int64_t[::1] keys, Py_ssize_t most):
    """Each run of rows that agree in the columns `keys`, cut to `most` rows, after those cells."""
    cdef list run = [], key = None, row, before = None
    for numbered in rows:
        row = (<tuple> numbered)[1]
        if not run or not (same_cells(row, before, keys) or key_of(row, keys) == key):
            if run:
                yield key, run
            run, key = [], key_of(row, keys)
        if len(run) < most:
            run.append(numbered)
        before = row
    if run:
        yield key, run


def uneven(list run, Py_ssize_t width):
    """The rows that have another number of cells."""
    return [numbered for numbered in run if len(<list> (<tuple> numbered)[1]) != width]


def numbers(list run, const int64_t[::1] columns, bint decimal_comma, Py_ssize_t optional = -1):
    """These columns' finite numbers. Column -1, and a blank in `columns[optional]`, give NaN."""
    table = np.empty((len(run), columns.shape[0]))
    cdef double[:, ::1] out = table
    cdef Py_ssize_t i = 0, k = 0
    cdef list row
    try:
        for i in range(len(run)):
            row = (<tuple> run[i])[1]
            for k in range(columns.shape[0]):
                out[i, k] = NAN if columns[k] < 0 else cell_number(row[columns[k]], decimal_comma)
                if not isfinite(out[i, k]) and columns[k] >= 0 and k != optional:
                    raise CellError(i, k, None)
    except ValueError as error:
        raise CellError(i, k, error) from error
    return table


def samples(list run, const double[:, ::1] table, Py_ssize_t stroke):
    """Cut a run into samples: the first row of each, its (n, 3) points, and its strokes' lengths.

    A stroke ends where the cell in column `stroke` changes or the pen lifts, and a sample where
    the counter starts again. The columns that the file lacks are NaN, or -1.
    """
    points = np.empty((len(run), 3))
    cdef double[:, ::1] out = points
    cdef Py_ssize_t i, first = 0, start = 0, count = 0, begun = 0
    cdef bint ends, lifts
    cdef list found = [], lengths = []
    for i in range(len(run)):
        if table[i, DOWN] != 0:
            out[count, 0], out[count, 1], out[count, 2] = table[i, X], table[i, Y], table[i, T]
            count += 1
        ends = i + 1 == len(run) or table[i + 1, COUNTER] < table[i, COUNTER]
        lifts = ends or table[i, DOWN] == 0 or table[i, LIFT] > 0 or table[i, LIFT] < 0
        if not lifts and stroke >= 0:
            lifts = cell_at(run, i, stroke) != cell_at(run, i + 1, stroke)
        if lifts and count > begun:
            lengths.append(count - begun)
            begun = count
        if ends:
            found.append((run[first], points[start:count], lengths))
            first, start, lengths = i + 1, count, []
    return found


cdef inline str cell_at(list run, Py_ssize_t i, Py_ssize_t column):
    return (<list> (<tuple> run[i])[1])[column]
