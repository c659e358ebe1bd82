"""Tangent vectors, the baseline of Visessene et al."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from synthgen._ext import tangents
from synthgen.samples import Images
from synthgen.strategies.base import Draw, ImageStrategy, Range, Within

Amount = Annotated[Range, Within(-1, 1, neutral=0)]


def filters(side: int, deviation: float) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Matrices that smooth a line of pixels on endless paper, and take the slope of the result."""
    kernel = np.exp(-0.5 * (np.arange(-side, side + 1) / deviation) ** 2)
    # Faint tails would become subnormal numbers, which are slow.
    kernel = np.where(kernel > 1e-6, kernel, 0) / kernel.sum()
    apart = side + np.subtract.outer(np.arange(side), np.arange(side))
    return kernel[apart].astype(np.float32), np.gradient(kernel)[apart].astype(np.float32)


class Tangent(ImageStrategy):
    """Add a random mix of eight derivative images, each the first-order effect of a distortion.

    Ink fades on one side of a stroke and grows on the other, so large amounts smear the character
    where `warp` would move it.
    """

    scale: Amount = Field((-0.1, 0.1), description="Growth, as a share of the size.")
    degrees: Annotated[Range, Within(-90, 90, neutral=0)] = Field(
        (-10, 10), description="Rotation; positive is clockwise."
    )
    shift_x: Amount = Field((-0.03, 0.03), description="Shift right, as a share of the side.")
    shift_y: Amount = Field((-0.03, 0.03), description="Shift down, as a share of the side.")
    parallel: Amount = Field(
        (-0.1, 0.1), description="Parallel hyperbolic: wider and lower, by this share."
    )
    diagonal: Amount = Field(
        (-0.1, 0.1), description="Diagonal hyperbolic: stretched towards the lower right corner."
    )
    thickness: Amount = Field(
        (-0.01, 0.01),
        description="The squared gradient: how far an edge moves out, as a share of the side.",
    )
    modified_thickness: Amount = Field(
        (-0.01, 0.01), description="The gradient's length, in the units of `thickness`."
    )
    smoothing: float = Field(
        0.03,
        ge=0.001,
        le=0.25,
        description="Deviation of the blur under the derivatives, as a share of the side.",
    )

    def apply(self, samples: Images, draw: Draw[Images]) -> Images:
        height, width = samples.shape
        side = np.sqrt(height * width)
        deviation = self.smoothing * side
        smooth_y, slope_y = filters(height, deviation)
        smooth_x, slope_x = filters(width, deviation)
        grey = samples.pixels.astype(np.float32)

        scale, turn = draw.uniform(self.scale), np.radians(draw.uniform(self.degrees))
        parallel, diagonal = draw.uniform(self.parallel), draw.uniform(self.diagonal)
        weights = [
            *(scale + parallel, diagonal - turn, side * draw.uniform(self.shift_x)),
            *(diagonal + turn, scale - parallel, side * draw.uniform(self.shift_y)),
            # Across a smoothed step of 1, the squared gradient sums to 1 / (2σ√π).
            side * draw.uniform(self.thickness) * 2 * deviation * np.sqrt(np.pi),
            side * draw.uniform(self.modified_thickness),
        ]
        pixels = np.empty_like(samples.pixels)
        tangents.add(
            samples.pixels,
            smooth_y @ grey @ slope_x.T.copy(),
            slope_y @ grey @ smooth_x.T.copy(),
            np.stack(weights, axis=1, dtype=np.float32),
            pixels,
        )
        return Images(pixels)
