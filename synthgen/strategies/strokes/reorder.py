"""Another order and direction of strokes."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen._ext import paths
from synthgen.samples import Floats, Strokes, offsets
from synthgen.strategies._nearest import Index
from synthgen.strategies.base import Draw, Originals, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._paths import per_stroke

Share = Annotated[Range, Within(0, 1, neutral=0)]

TWINS = 1200
"""Pictures of ink that are nearer than this may be of one shape: most tries at a symbol are."""


class Reorder(StrokeStrategy):
    """Write a character's strokes in another order, and some of them from the other end.

    The ink stays as it is. Order and direction can be all that tells two classes apart, as with a
    pinch and a spread. So a character is left alone when it has one stroke, when its ink looks like
    another class's, and when there is no other class to compare it with.

    The shares hold for a group of one two-stroke character, and are 41% higher with more strokes.
    They fall as the group grows, since its originals then show how it is written. They also fall
    with the share of one-stroke characters in the input, which a reordered one could pass for.
    """

    order: Share = Field((0.16, 0.16), description="The share in which a stroke changes its turn.")
    direction: Share = Field((0.2, 0.2), description="The share in which a stroke is reversed.")

    def prepare(self, originals: Originals[Strokes]) -> Floats:
        """For each original, the factor on the chance of each of its strokes."""
        samples, groups = originals.samples, originals.groups
        counts = samples.stroke_counts
        if counts.max() == 1:
            return np.zeros(len(samples))
        # Only a character with as many strokes can be this one in another order.
        writers = originals.writers[groups]
        scopes = writers * (counts.max() + 1) + counts
        index = Index.of(samples, originals.labels[groups], scopes, blind=True)
        _, rival = index.distances(samples, np.arange(len(samples)))
        doubtful = (rival < TWINS) | (np.bincount(originals.writers) == 1)[writers]
        doubtful |= (2 * np.bincount(groups, doubtful) >= originals.sizes)[groups]
        unseen = np.sqrt(2 / (originals.sizes + 1))[groups]
        ways = np.sqrt(np.minimum(counts - 1, 2))
        return np.asarray(~doubtful * unseen * np.mean(counts > 1) * ways / counts)

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        factors = draw.prepared[draw.parents]
        if not factors.any():
            return samples
        counts = np.repeat(samples.stroke_counts, samples.stroke_counts)
        firsts = np.repeat(samples.sample_offsets[:-1], samples.stroke_counts)
        moved, backwards = (
            draw.rng.random(len(counts)) < per_stroke(samples, factors * draw.uniform(between))
            for between in (self.order, self.direction)
        )
        # A stroke that moves goes just past one of the others.
        own = np.arange(len(counts))
        other = firsts + (own - firsts + 1 + draw.rng.integers(np.maximum(counts - 1, 1))) % counts
        order = np.argsort(np.where(moved, other + np.sign(other - own) / 4, own), kind="stable")
        points = np.empty_like(samples.points)
        strokes = samples.points, samples.stroke_offsets, samples.sample_offsets
        paths.reorder(*strokes, order, backwards.view(np.uint8), points)
        starts = offsets(np.diff(samples.stroke_offsets)[order])
        return Strokes(points, starts, samples.sample_offsets)
