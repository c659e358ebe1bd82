"""Variation in the sigma-lognormal model of the hand's movement."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Originals, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._kinematics import PARAMETERS, Model
from synthgen.strategies.strokes._placement import reassemble

Deviation = Annotated[Range, Within(0, 1, neutral=0)]


class Lognormal(StrokeStrategy):
    """Write the character again with slightly different movements of the hand.

    Each original's velocity is fitted as a sum of lognormal impulses, whose size, timing and
    direction are then varied. What the fit misses is added back, so a poor fit does no harm.
    Without times, the speed is taken from the curvature. Dots, times and the number of points stay,
    so a character of dots alone needs another step.
    """

    needs_originals: ClassVar[bool] = True

    length: Deviation = Field(
        (0.15, 0.15), description="Deviation of the logarithm of an impulse's length, D."
    )
    onset: Deviation = Field(
        (0.4, 0.4), description="Deviation of an impulse's start, t0, in its own widths in time."
    )
    delay: Deviation = Field(
        (0.1, 0.1), description="Deviation of an impulse's log delay, μ, as a share of its σ."
    )
    spread: Deviation = Field(
        (0.25, 0.25), description="Deviation of the logarithm of an impulse's response time, σ."
    )
    angle: Deviation = Field(
        (0.05, 0.05), description="Deviation of an impulse's first and last headings, in radians."
    )
    decibels: float = Field(
        25,
        ge=0,
        le=40,
        description="Impulses are added until the fit has this signal-to-noise ratio. "
        "0 keeps to one for each peak of speed, and is the quickest.",
    )

    def prepare(self, originals: Originals[Strokes]) -> Model:
        return Model.fit(originals.samples, self.decibels)

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        model: Model = draw.prepared
        ranges = self.length, self.onset, self.delay, self.spread, self.angle
        deviations = np.column_stack([draw.uniform(between) for between in ranges])
        shape = model.counts[draw.parents].sum(), PARAMETERS
        noise = draw.rng.standard_normal(shape, np.float32)
        return reassemble(samples, model.trace(draw.parents, noise, deviations))
