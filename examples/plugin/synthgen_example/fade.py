"""An example strategy."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen import Draw, Images, ImageStrategy, Range, Within


class Fade(ImageStrategy):
    """Make the ink fainter, as from a dry pen."""

    ink: Annotated[Range, Within(0.1, 1, neutral=1)] = Field(
        (0.5, 0.9), description="The share of the ink that stays."
    )

    def apply(self, samples: Images, draw: Draw[Images]) -> Images:
        shares = draw.uniform(self.ink)[:, None, None]
        return Images((samples.pixels * shares).astype(np.uint8))
