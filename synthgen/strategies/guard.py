"""A check that a sample still looks like its own class."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from synthgen.samples import Samples
from synthgen.strategies._nearest import Index
from synthgen.strategies.base import Draw, Originals, Outcome, Strategy

ALIKE = 256
"""The least lead that counts: about a third of the distance between two tries at one character.

By the triangle inequality, an original this near a sample's parent can never get it dropped.
"""


class Guard(Strategy):
    """Drop a sample that has come to look like another class, so that it is drawn again.

    A sample goes when an original of another class is clearly nearer to it than any of its own.
    One that is only unusual, or halfway between two classes, stays. Size and place do not count;
    the direction of a pen does. With `by_writer`, only the same writer's originals are compared.
    Put it last.
    """

    changes: ClassVar[bool] = False

    margin: float = Field(
        0.2,
        ge=0,
        le=1,
        description="How much nearer the other class must be, as a share of the distance to the "
        "sample's own. 0 drops the most, and 1 drops nothing.",
    )

    def prepare(self, originals: Originals[Samples]) -> Index:
        groups = originals.groups
        return Index.of(originals.samples, originals.labels[groups], originals.writers[groups])

    def apply(self, samples: Samples, draw: Draw[Samples]) -> Outcome:
        own, other = draw.prepared.distances(samples, draw.parents)
        return Outcome(samples, own - other > np.maximum(self.margin * own, ALIKE))
