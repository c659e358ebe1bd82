"""Blends of like originals, along an alignment."""

from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from synthgen._ext import blending
from synthgen.samples import Ints, Strokes
from synthgen.strategies.base import Draw, Originals, Outcome, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._paths import ways
from synthgen.strategies.strokes._placement import centres

Singles = NDArray[np.float32]

CANDIDATES = 24
"""How many of its group an original is compared with, so that the cost is linear."""
KEPT = 3
HEADING_WEIGHT = 0.25


class Partners(NamedTuple):
    rows: Ints
    """(n, KEPT): each original's partners, then -1."""
    moves: Singles
    """(n, KEPT, stations, 2): the way from each station to its match, in sizes; 0 for -1."""


class Blend(StrokeStrategy):
    """Move an original part of the way toward, or away from, like originals of its group.

    The paths are aligned by dynamic time warping, so a loop goes to a loop and a corner to a
    corner. Two ways of writing a character are never mixed, and an original with no like partner
    passes unchanged. Size, place, pen lifts and times are the first parent's.
    """

    needs_originals: ClassVar[bool] = True
    partners: ClassVar[int] = 2

    share: Annotated[Range, Within(-1, 1, neutral=0)] = Field(
        (-0.2, 0.5), description="The share of the way to each of two partners."
    )
    tolerance: float = Field(
        0.3,
        gt=0,
        le=2,
        description="The most that a partner's aligned path may differ, on average, in sizes.",
    )

    def prepare(self, originals: Originals[Strokes]) -> Partners:
        tracks = _stations(originals.samples)
        rows = _most_alike(tracks.reshape(len(tracks), -1), originals)
        costs = np.full(rows.shape, np.inf, np.float32)
        moves = np.zeros((*rows.shape, blending.STATIONS, 2), np.float32)
        blending.align(tracks, rows, costs, moves)
        unlike = costs > self.tolerance
        rows[unlike], moves[unlike] = -1, 0
        # An alignment advances in jerks, which must not show in the ink.
        gaps = np.subtract.outer(*[np.arange(blending.STATIONS, dtype=np.float32)] * 2)
        weights = np.exp(-(gaps**2) / 3)
        moves = weights / weights.sum(axis=1, keepdims=True) @ moves
        order = np.arange(len(rows))[:, None], np.argsort(unlike, axis=1, kind="stable")
        return Partners(rows[order], moves[order])

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes | Outcome:
        known: Partners = draw.prepared
        counts = (known.rows[draw.parents] >= 0).sum(axis=1)
        if not counts.any():
            return samples
        picks = draw.parents, draw.rng.integers(np.maximum(counts, 1), size=(2, len(samples)))
        shares = np.array([draw.uniform(self.share) * samples.sizes for _ in range(2)], np.float32)
        moves = np.einsum("kn,knsa->nsa", shares, known.moves[picks], order="C")
        points, starts = np.empty_like(samples.points), samples.point_offsets
        blending.displace(samples.points, starts, ways(samples, starts), moves, points)
        first, second = known.rows[picks]
        partners = np.column_stack([first, np.where(second == first, -1, second)])
        return Outcome(samples.with_points(points), partners=partners)


def _stations(samples: Strokes) -> Singles:
    """(n, stations, 4): place and heading at even steps along each path, pen lifts included."""
    starts = samples.point_offsets
    places = np.empty((len(samples), blending.STATIONS, 2))
    blending.stations(samples.points, starts, ways(samples, starts), places)
    places -= centres(samples)[:, None]
    places /= np.where(samples.sizes > 0, samples.sizes, 1)[:, None, None]
    headings = np.gradient(places, axis=1)
    headings *= HEADING_WEIGHT / np.maximum(np.linalg.norm(headings, axis=2, keepdims=True), 1e-6)
    return np.concatenate([places, headings], axis=2, dtype=np.float32)


def _most_alike(tracks: Singles, originals: Originals[Strokes]) -> Ints:
    """(n, KEPT): the nearest of the originals that follow each in its group; -1 for too few."""
    own = np.arange(len(tracks))
    firsts, sizes = originals.offsets[originals.groups], originals.sizes[originals.groups]
    ahead = np.arange(1, 1 + np.clip(sizes.max() - 1, KEPT, CANDIDATES))[:, None]
    candidates = np.where(ahead < sizes, firsts + (own - firsts + ahead) % sizes, -1)
    distances = np.array([np.square(tracks[rows] - tracks).sum(axis=1) for rows in candidates])
    best = np.argsort(np.where(candidates < 0, np.inf, distances), axis=0, kind="stable")[:KEPT]
    return np.ascontiguousarray(candidates[best, own].T)
