"""Rotation."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._geometry import transform


class Rotate(StrokeStrategy):
    """Turn the character about its centre."""

    degrees: Annotated[Range, Within(-180, 180, neutral=0)] = Field(
        (-8, 8), description="Angle; positive turns clockwise."
    )

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        angles = np.radians(draw.uniform(self.degrees))
        cos, sin = np.cos(angles), np.sin(angles)
        return transform(samples, cos, -sin, sin, cos)
