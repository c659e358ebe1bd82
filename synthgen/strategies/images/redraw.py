"""Changes to the strokes inside an image."""

from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from synthgen._ext import redrawing
from synthgen.executor import spread
from synthgen.samples import Floats, Images, Mask, Pixels
from synthgen.strategies.base import Draw, ImageStrategy, Originals, Range, Within
from synthgen.strategies.images._taper import Taper, tapered
from synthgen.strategies.images._tracing import STEPS_PER_SIDE, Traces, zoom_for

HAND = 7
"""The kernel's numbers for a sample: pen, pressure, turn, stretch, two for the ends, and loosen."""
LEAST_SHARED = 0.7
"""The share of an original's ink that its trace must cover."""
PIXELS_AT_ONCE = 1 << 20
"""Of enlarged images."""


class Models(NamedTuple):
    traces: Traces
    pens: Floats
    """The factor on each trace's radii that gives the pen in the middle of the range."""
    faithful: Mask


def _copies(traces: Traces, images: Images, pens: Floats) -> Pixels:
    """The traces as a steady hand draws them, a row of pixels each."""
    hands, out = np.zeros((len(images), HAND), np.float32), np.empty_like(images.pixels)
    hands[:, 0] = pens
    redrawing.Redrawer(traces).redraw(np.arange(len(images)), hands, 0, out)
    return Images(out).rows


def _models(images: Images) -> Models:
    """Each original with its own pen."""
    traces, ink = Traces.of(images), images.rows.sum(axis=1)
    pens = (ink + 1) / (_copies(traces, images, np.ones(len(images))).sum(axis=1) + 1)
    shared = np.minimum(images.rows, _copies(traces, images, pens)).sum(axis=1)
    return Models(traces, pens, shared > LEAST_SHARED * ink)


class Redraw(ImageStrategy):
    """Trace the character's strokes, and write them again with another hand and pen.

    Each branch of the skeleton bends and stretches on its own, ends grow and shrink, and now and
    then a junction or a loop comes open: changes that no warp makes. An image that is not made of
    strokes passes through unchanged.
    """

    needs_originals: ClassVar[bool] = True

    turn: float = Field(0.28, ge=0, le=1, description="Deviation of the heading, in radians.")
    stretch: float = Field(0.25, ge=0, le=1, description="Deviation of a step's log length.")
    ends: Annotated[Range, Within(-0.5, 0.5, neutral=0)] = Field(
        (-0.2, 0.1), description="Length added to each free end, as a share of the character."
    )
    loosen: float = Field(
        0.1, ge=0, le=1, description="The chance that an end at a junction is treated as free."
    )
    pen: Annotated[Range, Within(0.1, 5, neutral=1)] = Field(
        (0.6, 1.4), description="The new width of the pen over the old."
    )
    pressure: float = Field(
        0.1, ge=0, le=1, description="Deviation of the pen's log width along a stroke."
    )
    typical: float = Field(
        0.8,
        ge=0,
        le=1,
        description="How far an original's pen first moves toward that of all the originals.",
    )
    taper: Taper = 0

    def prepare(self, originals: Originals[Images]) -> Models:
        images, count = originals.samples, len(originals.samples)
        parts = spread(_models, images.split(PIXELS_AT_ONCE // zoom_for(images) ** 2))
        traces = Traces.join([part.traces for part in parts])
        pens = np.concatenate([part.pens for part in parts])
        faithful = np.concatenate([part.faithful for part in parts])
        if faithful.any():
            owners = np.repeat(np.arange(count), traces.counts)
            radii = np.bincount(owners, traces.points[:, 2], count)[faithful]
            radii *= pens[faithful] / traces.counts[faithful]
            pens[faithful] *= np.clip(np.median(radii) / radii, 0.6, 1 / 0.6) ** self.typical
        return Models(traces, pens, faithful)

    def apply(self, samples: Images, draw: Draw[Images]) -> Images:
        traces, pens, faithful = draw.prepared
        hands = np.empty((len(draw), HAND), np.float32)
        ends = np.multiply(self.ends, STEPS_PER_SIDE)
        hands[:, 1:] = self.pressure, self.turn, self.stretch, *ends, self.loosen
        hands[:, 2:6] *= tapered(draw, self.taper)[:, None]
        hands[:, 0] = pens[draw.parents] * draw.ratio(self.pen)
        out = np.empty_like(samples.pixels)
        redrawing.Redrawer(traces).redraw(draw.parents, hands, draw.rng.integers(1 << 63), out)
        kept = ~faithful[draw.parents]
        out[kept] = samples.pixels[kept]
        return Images(out)
