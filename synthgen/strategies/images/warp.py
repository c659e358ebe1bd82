"""Affine and elastic warps."""

import math
from functools import cache
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from synthgen._ext import warping
from synthgen.samples import Floats, Images
from synthgen.strategies.base import Draw, ImageStrategy, Originals, Range, Within
from synthgen.strategies.images._framing import Framing, Singles, postures
from synthgen.strategies.images._taper import Taper, tapered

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


class Survey(NamedTuple):
    framing: Framing | None
    postures: Floats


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
    typical: float = Field(
        0,
        ge=0,
        le=1,
        description="How far an original's lean and proportions first move toward those of all "
        "the originals, so that its variants lie around the usual posture and not around its own.",
    )
    sharpen: float = Field(
        0, ge=0, le=1, description="Sharpening against the blur of sampling; 0.3 undoes it."
    )
    taper: Taper = 0

    def prepare(self, originals: Originals[Images]) -> Survey:
        images = originals.samples
        return Survey(
            Framing.of(images) if self.frame == "originals" else None,
            postures(images) if self.typical else np.zeros((len(images), 2)),
        )

    def apply(self, samples: Images, draw: Draw[Images]) -> Images:
        side, strengths = max(samples.shape), tapered(draw, self.taper)
        table, spectrum = field_basis(
            ((self.smoothness, self.elastic), (BEND_SMOOTHNESS, self.bend))
        )
        words = (spectrum.size + 3) // 4
        noise = draw.rng.integers(2**64, size=(len(draw), words), dtype=np.uint64).view(np.int8)
        motions, goals = self._motions(draw, strengths, side), None
        if framing := draw.prepared.framing:
            goals = framing.places[draw.parents]
            goals[:, 1:3] += motions[:, 2::3]
        out = np.empty_like(samples.pixels)
        warper = warping.Warper(*samples.shape, table)
        warper.warp(samples.pixels, motions, noise, spectrum, side * strengths, goals, out)
        if self.sharpen:
            warper.sharpen(samples.pixels, self.sharpen, out)
        return Images(out)

    def _motions(self, draw: Draw[Images], strengths: Floats, side: int) -> Singles:
        """(n, 6): the matrices that straighten, scale, slant, rotate and shift, in that order."""
        own_lean, own_width = self.typical * strengths * draw.prepared.postures[draw.parents].T
        angle = np.radians(strengths * draw.uniform(self.degrees), dtype=np.float32)
        slant = np.tan(np.radians(strengths * draw.uniform(self.slant), dtype=np.float32))
        wide, tall = (1 + strengths * (draw.uniform(self.scale) - 1) for _ in range(2))
        right, down = (side * strengths * draw.uniform(self.shift) for _ in range(2))
        wide = wide * np.exp(-own_width / 2)
        cos, sin, lean = np.cos(angle), np.sin(angle), -slant * tall - own_lean * wide
        across = [cos * wide, cos * lean - sin * tall, right]
        downward = [sin * wide, sin * lean + cos * tall, down]
        return np.stack(across + downward, axis=1, dtype=np.float32)
