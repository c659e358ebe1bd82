"""Slant (Mouchère et al.)."""

from typing import Annotated

from pydantic import Field

from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._geometry import transform


class Slant(StrokeStrategy):
    """Lean the character, as in italics."""

    tangent: Annotated[Range, Within(-3, 3, neutral=0)] = Field(
        (-0.3, 0.3), description="Tangent of the lean; positive leans right."
    )

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        # y grows downward, so the top moves right when x falls with y.
        return transform(samples, xy=-draw.uniform(self.tangent))
