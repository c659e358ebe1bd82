"""Curvature modification (Mouchère et al., equation 2)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen._ext import distortions
from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._geometry import resample
from synthgen.strategies.strokes._placement import reassemble


class Curvature(StrokeStrategy):
    """Close or open loops and bends. Straight lines, cusps and lengths stay as they are."""

    amount: Annotated[Range, Within(-1, 1, neutral=0)] = Field(
        (-0.1, 0.1),
        description="Radians added to a right-angled turn. A positive amount tightens clockwise "
        "turns and opens anticlockwise ones.",
    )
    symmetric: bool = Field(
        False, description="Treat both turns alike, so that a positive amount tightens them all."
    )
    step: float = Field(
        0.06, ge=0.005, le=0.5, description="Length of a step, as a share of the character's size."
    )

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        even = resample(samples, self.step)
        amounts = np.repeat(draw.uniform(self.amount), even.stroke_counts)
        points = even.points.copy()
        distortions.curvature(even.points, even.stroke_offsets, amounts, self.symmetric, points)
        return reassemble(even, points)
