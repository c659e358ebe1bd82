"""Motor noise."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen._ext import paths
from synthgen.samples import Strokes, offsets
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._paths import Ink, looseness, per_stroke
from synthgen.strategies.strokes._placement import reassemble

Deviation = Annotated[Range, Within(0, 1, neutral=0)]


class Motor(StrokeStrategy):
    """Write the character with a less steady hand: parts come out longer, shorter or askew.

    Smooth random curves along the path scale and turn every step, and the steps are chained again.
    A character of several strokes varies less, down to half at four. The effect does not depend on
    how densely the pen was sampled. Times and the number of points stay.
    """

    length: Deviation = Field((0.27, 0.27), description="Deviation of a step's log length.")
    heading: Deviation = Field((0.1, 0.1), description="Deviation of a step's heading, in radians.")
    span: float = Field(
        0.28,
        ge=0.02,
        le=10,
        description="The way over which the noise changes, as a share of the geometric mean of the "
        "character's size and its length of ink.",
    )
    hold: float = Field(
        0.6,
        ge=0,
        le=1,
        description="How much of its drift the end of a stroke takes back; 1 keeps loops closed.",
    )

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        ink = Ink.of(samples)
        total = per_stroke(samples, np.add.reduceat(ink.lengths, samples.sample_offsets[:-1]))
        rates = 1 / (self.span * ink.sizes * np.sqrt(np.maximum(total / ink.sizes, 1)))
        phases = draw.rng.random(len(rates))
        knots = offsets((phases + ink.lengths * rates).astype(np.int64) + 2)

        deviations = np.array([draw.uniform(self.length), draw.uniform(self.heading)], np.float32)
        deviations *= looseness(samples)
        noise = draw.rng.standard_normal((2, knots[-1]), np.float32)
        noise *= np.repeat(deviations, np.diff(knots[samples.sample_offsets]), axis=1)
        gains = np.exp(noise[0]) * np.array([np.cos(noise[1]), np.sin(noise[1])])

        points = np.empty_like(samples.points)
        strokes = samples.points, samples.stroke_offsets, ink.ways
        paths.motor(*strokes, rates, phases, knots, gains, self.hold, points)
        return reassemble(samples, points)
