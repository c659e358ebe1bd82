"""Affine and elastic warps."""

import math
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from synthgen._ext import warping
from synthgen.samples import Images
from synthgen.strategies.base import Draw, ImageStrategy, Originals, Range, Within
from synthgen.strategies.images._framing import Framing, Singles

BYTE_DEVIATION = math.sqrt((256**2 - 1) / 12)
BEND_SMOOTHNESS = 0.3


@cache
def field_basis(scales: tuple[tuple[float, float], ...]) -> tuple[Singles, Singles]:
    """The basis functions and the spectrum of a sum of (smoothness, deviation) fields.

    Blurred noise is a sum of cosines whose amplitudes fall off as a Gaussian, so a few suffice.
    The first two functions are the kernel's, for the affine part.
    """
    at = np.linspace(-1, 2, 3073)[:, None]
    table, spectrum = np.zeros((len(at), 2)), np.zeros((2, 2))
    for smoothness, deviation in scales:
        if deviation:
            waves = np.pi * np.arange(math.ceil(0.85 / smoothness))
            cosines = np.cos(at * waves) * np.exp(-((waves * smoothness) ** 2) / 2)
            cosines[:, 0] /= math.sqrt(2)
            table = np.hstack([table, cosines / np.linalg.norm(cosines, axis=1, keepdims=True)])
            spectrum = np.pad(spectrum, (0, len(waves)))
            spectrum[-len(waves) :, -len(waves) :] = deviation / BYTE_DEVIATION
    return table.astype(np.float32), spectrum.astype(np.float32)


class Warp(ImageStrategy):
    """Rotate, scale, slant, shift and bend the image, sampling its pixels once.

    Ink is never cut off: a character that would leave the frame is moved back, and shrunk if it
    must be. Lengths are shares of the image's longer side.
    """

    degrees: Annotated[Range, Within(-180, 180, neutral=0)] = Field(
        (-12, 12), description="Rotation; positive is clockwise."
    )
    scale: Annotated[Range, Within(0.2, 5, neutral=1)] = Field(
        (0.88, 1.12), description="Factor on the width, and another on the height."
    )
    slant: Annotated[Range, Within(-60, 60, neutral=0)] = Field(
        (-12, 12), description="Lean in degrees; positive leans right."
    )
    shift: Annotated[Range, Within(-0.5, 0.5, neutral=0)] = Field(
        (-0.05, 0.05), description="Move to the right, and another downward."
    )
    elastic: float = Field(
        1 / 28, ge=0, le=0.25, description="Deviation of the elastic field along each axis."
    )
    smoothness: float = Field(
        1 / 7, ge=0.02, le=1, description="Deviation of the Gaussian that smooths that field."
    )
    bend: float = Field(
        0, ge=0, le=0.25, description="Deviation of a broader field, which changes proportions."
    )
    frame: Literal["free", "originals"] = Field(
        "free",
        description="`originals` gives the result the size and place of its original again, "
        "before the shift; `scale` then changes only its proportions.",
    )

    def prepare(self, originals: Originals[Any]) -> Framing | None:
        if self.frame == "free" or not isinstance(originals.samples, Images):
            return None
        return Framing.of(originals.samples)

    def apply(self, samples: Images, draw: Draw[Images]) -> Images:
        count, side = len(samples), max(samples.shape)
        table, spectrum = field_basis(
            ((self.smoothness, self.elastic), (BEND_SMOOTHNESS, self.bend))
        )
        words = (spectrum.size + 3) // 4
        noise = draw.rng.integers(2**64, size=(count, words), dtype=np.uint64).view(np.int8)
        motions, goals = self._motions(draw, side), None
        if self.frame == "originals":
            # Rendered strokes have no original image, and go back to where they were.
            known = draw.prepared
            goals = known.places[draw.parents] if known else Framing.of(samples).places
            goals[:, 1:3] += motions[:, 2::3]
        out = np.empty_like(samples.pixels)
        strengths = np.full(count, side, np.float32)
        warper = warping.Warper(*samples.shape, table)
        warper.warp(samples.pixels, motions, noise, spectrum, strengths, goals, out)
        return Images(out)

    def _motions(self, draw: Draw[Images], side: int) -> Singles:
        """(n, 6): the matrices that scale, slant, rotate and shift, in that order."""
        angle = np.radians(draw.uniform(self.degrees), dtype=np.float32)
        lean = -np.tan(np.radians(draw.uniform(self.slant), dtype=np.float32))
        cos, sin = np.cos(angle), np.sin(angle)
        wide, tall = draw.uniform(self.scale), draw.uniform(self.scale)
        right, down = side * draw.uniform(self.shift), side * draw.uniform(self.shift)
        across = [cos * wide, (cos * lean - sin) * tall, right]
        downward = [sin * wide, (sin * lean + cos) * tall, down]
        return np.stack(across + downward, axis=1, dtype=np.float32)
