"""Pen width."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen._ext import pen
from synthgen.samples import Images
from synthgen.strategies.base import Draw, ImageStrategy, Range, Within


class Thickness(ImageStrategy):
    """Make the strokes thinner or thicker.

    Edges move by fractions of a pixel. They stop short of breaking a stroke, joining two strokes
    or filling a loop.
    """

    ratio: Annotated[Range, Within(0.1, 5, neutral=1)] = Field(
        (0.65, 1.5), description="The new width of the pen over the old."
    )

    def apply(self, samples: Images, draw: Draw[Images]) -> Images:
        out = np.empty_like(samples.pixels)
        pen.thicken(samples.pixels, draw.ratio(self.ratio), out)
        return Images(out)
