"""Speed variation (Mouchère et al., equation 1)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen._ext import distortions
from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._geometry import resample
from synthgen.strategies.strokes._placement import reassemble


class Speed(StrokeStrategy):
    """Lengthen or shorten the upright and level parts of each stroke, but not the diagonals."""

    ratio: Annotated[Range, Within(0.05, 20, neutral=1)] = Field(
        (0.6, 1.6), description="Factor on every step within 22.5° of an axis."
    )
    step: float = Field(
        0.06, ge=0.005, le=0.5, description="Length of a step, as a share of the character's size."
    )

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        even = resample(samples, self.step)
        ratios = np.repeat(draw.ratio(self.ratio), even.stroke_counts)
        points = even.points.copy()
        distortions.speed(even.points, even.stroke_offsets, ratios, points)
        return reassemble(even, points)
