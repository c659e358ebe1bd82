"""Structural crossing-over (Visessene et al., section 3)."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from synthgen._ext import crossing
from synthgen.samples import Images, Mask
from synthgen.strategies.base import Draw, ImageStrategy, Originals, Outcome, Range, Within
from synthgen.strategies.images._discs import Skeletons


class Crossover(ImageStrategy):
    """Lay two characters of a class over each other, and swap parts where their strokes cross.

    A child that loses or doubles a part, or is too like a parent, is dropped. Lengths are shares
    of the character's size.
    """

    partners: ClassVar[int] = 1
    needs_originals: ClassVar[bool] = True
    least_originals: ClassVar[int] = 2

    offset: float = Field(
        0.15, ge=0, le=0.5, description="How far one parent slides over the other, each way."
    )
    gap: float = Field(0.025, ge=0.001, le=0.5, description="The step between two offsets.")
    dilation: float = Field(
        0.2, gt=0, le=1, description="How far apart two fragments may lie and still match."
    )
    novelty: float = Field(
        0.01,
        ge=0,
        le=0.2,
        description="The mean distance from either parent's skeleton that a child should reach.",
    )
    pen: Annotated[Range, Within(-1, 2)] = Field(
        (0, 1), description="The child's pen: 0 is the first parent's and 1 the second's."
    )
    pose: Annotated[Range, Within(-1, 2)] = Field(
        (0, 1), description="The child's size, place, slant and proportions, in the same way."
    )
    align: float = Field(
        1,
        ge=0,
        le=1,
        description="How far the parents are brought to one slant and width before they cross.",
    )
    framing: float = Field(
        0.5,
        ge=0,
        le=1,
        description="How far the child is centred and sized again like its parents afterwards.",
    )

    def prepare(self, originals: Originals[Images]) -> Skeletons:
        return Skeletons.of(originals.samples)

    def serves(self, originals: Originals[Images], prepared: Skeletons) -> Mask:
        """A blank image is no partner. A class of nothing but blanks is left to repeat."""
        inked = np.add.reduceat(np.diff(prepared.starts) > 0, originals.offsets[:-1])
        return np.asarray(super().serves(originals, prepared) & (inked != 1))

    def apply(self, samples: Images, draw: Draw[Images]) -> Outcome:
        children = np.zeros_like(samples.pixels)
        partners = np.empty(len(draw), np.int64)
        groups, starts = draw.groups, draw.originals.offsets
        crossing.Breeder(self, draw.prepared, samples.shape, draw.rng.integers(1 << 63)).breed(
            draw.parents,
            starts[groups],
            starts[groups + 1],
            draw.uniform(self.pen),
            draw.uniform(self.pose),
            children,
            partners,
        )
        return Outcome(Images(children), partners < 0, partners[:, None])
