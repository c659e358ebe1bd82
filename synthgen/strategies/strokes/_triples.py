"""Choose originals that are written alike, and pair their strokes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import likeness
from synthgen.samples import Floats, Ints, offsets
from synthgen.strategies.strokes._freeman import Outlines
from synthgen.strategies.strokes._proportion import Symbols

SKETCH_POINTS = 12
# Each original is compared with this many others at most, and keeps the nearest few.
COMPARED, KEPT = 48, 9
# The mean distance between matching strokes, as a share of the size, up to which two originals are
# alike. One that is like no other makes do with the nearest, if that is at least akin.
ALIKE, AKIN = 0.22, 0.45


@dataclass(frozen=True, eq=False)
class Matcher:
    """Pairs the strokes of two samples, in whatever order and direction they were drawn."""

    sketches: NDArray[np.float32]
    sample_offsets: Ints

    @classmethod
    def of(cls, outlines: Outlines) -> Self:
        samples = outlines.samples
        sketches = np.empty((samples.sample_offsets[-1], SKETCH_POINTS, 2), np.float32)
        likeness.sketch(samples.points, samples.stroke_offsets, outlines.distances, sketches)
        return cls(sketches, samples.sample_offsets)

    def match(self, ours: Ints, theirs: Ints) -> tuple[Ints, Symbols, Floats]:
        """Their stroke for each of ours, whether it runs backward, and how unlike each pair is."""
        starts = self.sample_offsets
        count = (starts[ours + 1] - starts[ours]).sum()
        strokes, backward = np.empty(count, np.int64), np.zeros(count, np.uint8)
        gaps = np.empty(len(ours))
        likeness.match(self.sketches, starts, ours, theirs, strokes, backward, gaps)
        return strokes, backward, gaps


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Original i is written like the first `counts[i]` in `nearest[i]`, the most alike first."""

    nearest: Ints
    counts: Ints

    @classmethod
    def of(cls, matcher: Matcher, groups: Ints) -> Self:
        """Look among the originals of the same group that have as many strokes."""
        strokes = np.diff(matcher.sample_offsets)
        _, kinds, sizes = np.unique(
            groups * (strokes.max() + 1) + strokes, return_inverse=True, return_counts=True
        )
        order = np.argsort(kinds, kind="stable")
        first, size = offsets(sizes)[kinds], sizes[kinds]
        place = np.argsort(order) - first
        others = np.zeros((len(groups), min(COMPARED, sizes.max())), np.int64)
        gaps = np.full(others.shape, np.inf, np.float32)
        for column in range(others.shape[1]):
            ours = np.flatnonzero(size > column + 1)
            theirs = order[first[ours] + (place[ours] + column + 1) % size[ours]]
            others[ours, column], gaps[ours, column] = theirs, matcher.match(ours, theirs)[2]
        best = np.argsort(gaps, axis=1, kind="stable")[:, :KEPT]
        counts = np.minimum((gaps <= ALIKE).sum(axis=1), KEPT)
        counts = np.maximum(counts, gaps.min(axis=1) <= AKIN)
        return cls(np.take_along_axis(others, best, 1), counts)

    def draw(self, w: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """u like w, and v like u. v is w only where u has no other neighbour.

        A w with no neighbour gets itself for both.
        """
        u = np.where(self.counts[w], self.nearest[w, rng.integers(self.counts[w].clip(1))], w)
        rows, counts = self.nearest[u], self.counts[u, None]
        usable = (np.arange(rows.shape[1]) < counts) & (rows != w[:, None])
        choice = np.argmax(usable * (1 + rng.random(rows.shape)), axis=1)
        return u, np.where(usable.any(axis=1), rows[np.arange(len(w)), choice], w)
