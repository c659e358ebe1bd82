"""Analogical proportion on the augmented Freeman alphabet (Mouchère et al., section 4).

Symbol 0 is the gap, 1 to 16 are directions, and the rest are anchors. The paper ranks the distances
between them; the numbers are ours.
"""

from dataclasses import dataclass
from functools import cache
from math import prod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synthgen._ext import freeman, proportion
from synthgen.errors import UsageError
from synthgen.samples import Ints

Symbols = NDArray[np.uint8]

GAP, DIRECTIONS = 0, 16
# Two directions are 1 to 8 apart, around the circle.
GAP_TO_DIRECTION, GAP_TO_ANCHOR, BETWEEN_ANCHORS, DIRECTION_TO_ANCHOR = 4, 9, 10, 12
# The solver counts in these parts of one unit of AD, so that `unlikeness` only ever breaks ties.
PARTS = 1 << 24
# How unlike a symbol is to a gap: as much as two directions that are 45° apart.
SKIP = 3


def _is_direction(symbols: Ints) -> NDArray[np.bool_]:
    return (symbols > GAP) & (symbols <= DIRECTIONS)


def _around(turn: Ints) -> Ints:
    return np.minimum(turn % DIRECTIONS, -turn % DIRECTIONS)


def distance(a: Ints, b: Ints) -> Ints:
    """δ between symbols."""
    directions = _is_direction(a).astype(int) + _is_direction(b)
    to_gap = np.where(directions, GAP_TO_DIRECTION, GAP_TO_ANCHOR)
    to_symbol = np.choose(directions, [BETWEEN_ANCHORS, DIRECTION_TO_ANCHOR, _around(a - b)])
    return np.where(a == b, 0, np.where(a * b == GAP, to_gap, to_symbol))


@cache
def ad() -> Symbols:
    """AD[a, b, c, d]: δ(a + d, b + c) for directions, else the way to a:a::b:b or a:b::a:b."""
    a, b, c, d = np.ix_(*[np.arange(freeman.SYMBOLS)] * 4)
    table = np.minimum(distance(a, b) + distance(c, d), distance(a, c) + distance(b, d))
    directions = (slice(1, DIRECTIONS + 1),) * 4
    table[directions] = _around(a + d - b - c)[directions]
    return np.asarray(table, np.uint8)


def ads(u: ArrayLike, v: ArrayLike, w: ArrayLike, x: ArrayLike) -> int:
    """The cost of the cheapest alignment of four sequences."""
    padded = [np.insert(np.asarray(sequence, np.uint8), 0, GAP) for sequence in (u, v, w, x)]
    shape = (2, *map(len, padded[1:]))
    if prod(shape) > proportion.MOST_CELLS:
        raise UsageError("these sequences are too long for ADS. Code them with a longer step.")
    return int(proportion.dissimilarity(*padded, ad(), np.empty(shape, np.int64)))


def unlikeness(a: Ints, b: Ints, c: Ints) -> Ints:
    """How poorly three symbols of u, v and w belong in one column.

    Some x fits any three directions at no cost, so most of the cheapest alignments spell nonsense.
    This picks the one that puts like with like.
    """

    def pair(p: Ints, q: Ints) -> Ints:
        apart = distance(p, q)
        return np.where(p * q == GAP, SKIP * (p != q), apart * (apart + 1) // 2)

    return pair(a, b) + pair(a, c) + pair(b, c)


@cache
def _moves() -> tuple[Symbols, NDArray[np.int32], NDArray[np.int32]]:
    """For three symbols: every fourth from the cheapest up, their costs, and the least cost."""
    table = ad().copy()
    table[GAP, GAP, GAP, GAP] = 100  # A column of gaps is no move.
    choices = np.argsort(table, axis=3, kind="stable")
    ties = unlikeness(*np.ix_(*[np.arange(freeman.SYMBOLS)] * 3))
    costs = np.take_along_axis(table, choices, 3).astype(np.int32) * PARTS
    costs += ties[..., None]
    return choices.astype(np.uint8), costs, costs[..., 0].copy()


@dataclass(frozen=True, eq=False)
class Solutions:
    """Alignments: number n is `columns[offsets[n]:offsets[n + 1]]`.

    A column holds which of u, v and w advance (as bits 1, 2 and 4) and x's symbol. `costs` has
    the ADS of each, or -1 for an equation that is too large to solve.
    """

    columns: Symbols
    offsets: Ints
    costs: Ints


def solve(symbols: Symbols, offsets: Ints, ranks: Ints, radii: Ints) -> Solutions:
    """Solve u : v :: w : x for each three sequences in turn.

    Rank 0 gives the best x, rank 1 the next best that differs from it, and so on. Alignments keep
    within `radii` symbols of the diagonal, so time and memory grow only as the length does.
    """
    columns = np.empty((offsets[-1] + ranks.sum(), 2), np.uint8)
    ends, totals = np.empty(len(ranks) + 1, np.int64), np.empty(len(ranks), np.int64)
    proportion.Solver(*_moves()).solve(symbols, offsets, ranks, radii, columns, ends, totals)
    return Solutions(columns, ends, totals // PARTS)
