"""Lengths along the pen's path."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from synthgen._ext import paths
from synthgen.samples import Floats, Ints, Mask, Strokes

DOT = 0.1
"""A stroke with less ink than this share of its character's size is a dot."""


def ways(samples: Strokes, starts: Ints) -> Floats:
    """How far the pen has come at each point, since the latest of `starts`."""
    found = np.empty(len(samples.points))
    paths.measure(samples.points, starts, found)
    return found


def per_stroke(samples: Strokes, values: Floats) -> Floats:
    """Each sample's value, once for each of its strokes."""
    return np.repeat(values, samples.stroke_counts)


def looseness(samples: Strokes) -> Floats:
    """The share of a variation that each sample gets: a hand takes aim anew for every stroke."""
    return 1 / np.sqrt(np.minimum(samples.stroke_counts, 4))


@dataclass(frozen=True, eq=False)
class Ink:
    """The way to each point in its stroke; each stroke's length, and its character's size."""

    ways: Floats
    lengths: Floats
    sizes: Floats

    @classmethod
    def of(cls, samples: Strokes) -> Self:
        along = ways(samples, samples.stroke_offsets)
        sizes = np.where(samples.sizes > 0, samples.sizes, 1)
        return cls(along, along[samples.stroke_offsets[1:] - 1], per_stroke(samples, sizes))

    @property
    def lines(self) -> Mask:
        """The strokes that are not dots."""
        return self.lengths > DOT * self.sizes
