"""Pen strokes to MNIST-style images."""

from typing import Annotated, ClassVar

from pydantic import Field

from synthgen._ext import raster
from synthgen.imaging import MNIST_FILL, MNIST_SIDE
from synthgen.imaging.drawing import draw_strokes
from synthgen.samples import Floats, Images, Kind, Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within


class Render(StrokeStrategy):
    """Draw the strokes as an image, framed like MNIST.

    The ink is light on 0 and anti-aliased, fitted to 20/28 of a square and centred by its mass.
    Real samples are drawn with the middle of the pen's range.
    """

    gives: ClassVar[Kind | None] = "images"

    size: int = Field(MNIST_SIDE, ge=8, le=512, description="The side of the image, in pixels.")
    pen: Annotated[Range, Within(0.005, 0.3)] = Field(
        (0.06, 0.11), description="The pen's width as a share of the side; never under a pixel."
    )

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Images:
        return self._with_pen(samples, draw.uniform(self.pen))

    def convert(self, samples: Strokes) -> Images:
        return self._with_pen(samples, sum(self.pen) / 2)

    def _with_pen(self, samples: Strokes, pen: float | Floats) -> Images:
        pixels = draw_strokes(samples, self.size, MNIST_FILL, pen)
        raster.centre(pixels)
        return Images(pixels)
