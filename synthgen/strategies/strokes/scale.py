"""Scale (Mouchère et al.)."""

from typing import Annotated

from pydantic import Field

from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._geometry import transform

Factor = Annotated[Range, Within(0.05, 20, neutral=1)]


class Scale(StrokeStrategy):
    """Stretch or squeeze the character along each axis, about its centre."""

    x: Factor = Field((0.8, 1.25), description="Factor on the width.")
    y: Factor = Field((0.8, 1.25), description="Factor on the height.")

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        return transform(samples, xx=draw.ratio(self.x), yy=draw.ratio(self.y))
