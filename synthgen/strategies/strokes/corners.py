"""Rounder and sharper corners."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen._ext import paths
from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._paths import Ink, per_stroke


class Corners(StrokeStrategy):
    """Cut corners and shrink small loops, as a hurried hand does, or draw them out.

    Each point moves toward or away from the middle of its neighbours along the stroke.
    """

    rounding: Annotated[Range, Within(-2, 1, neutral=0)] = Field(
        (-0.7, 0.7), description="The share of the way to that middle; negative sharpens."
    )
    reach: float = Field(
        0.1, gt=0, le=0.5, description="The way to each neighbour, as a share of the size."
    )

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        ink, points = Ink.of(samples), np.empty_like(samples.points)
        reaches = self.reach * ink.sizes * ink.lines
        shares = per_stroke(samples, draw.uniform(self.rounding))
        paths.corners(samples.points, samples.stroke_offsets, ink.ways, reaches, shares, points)
        return samples.with_points(points)
