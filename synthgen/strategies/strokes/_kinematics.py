"""Pen strokes as sums of lognormal impulses (Plamondon's sigma-lognormal model)."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import lognormal_fit, lognormal_trace
from synthgen.executor import spread
from synthgen.samples import Floats, Ints, Strokes, offsets
from synthgen.strategies.strokes._clock import clocks

PARAMETERS = 6
TICKS_PER_COMPONENT = 5
"""No hand gives impulses more often than this."""
AT_ONCE = 256
"""Strokes that a thread fits."""


@dataclass(frozen=True, eq=False)
class Model:
    """The components of some samples, and what they leave unexplained."""

    components: Floats
    """(k, 6), laid out as in ext/kinematics.pxd."""
    component_offsets: Ints
    """Where each stroke's components start."""
    counts: Ints
    """How many components each sample has."""
    clocks: Floats
    residual: Strokes
    """Each point less the model's."""
    energies: Floats
    """(n, 2): the sums of squares of each sample's smoothed velocity, and of the model's error."""

    @classmethod
    def fit(cls, samples: Strokes, decibels: float) -> Self:
        """A component for each peak of speed, and more until a stroke's fit reaches `decibels`."""
        ticks, starts = clocks(samples), samples.stroke_offsets
        parts = [starts[at : at + AT_ONCE + 1] for at in range(0, len(starts) - 1, AT_ONCE)]
        fits = spread(partial(_fit, samples.points, ticks, 10 ** (-decibels / 10)), parts)
        components, sizes, energies = map(np.concatenate, zip(*fits, strict=True))
        ends = offsets(sizes)
        counts = np.diff(ends[samples.sample_offsets])
        energies = np.add.reduceat(energies, samples.sample_offsets[:-1])
        origin = samples.with_points(np.zeros_like(samples.points))
        model = cls(components, ends, counts, ticks, origin, energies)
        still = np.zeros((ends[-1], PARAMETERS), np.float32), np.zeros((len(samples), 5))
        traced = model.trace(np.arange(len(samples)), *still)
        return replace(model, residual=samples.with_points(samples.points - traced))

    def trace(self, parents: Ints, noise: NDArray[np.float32], deviations: Floats) -> Floats:
        """The parents' points, from their perturbed components and their residual.

        `noise` is standard normal: D, t0, μ, σ, θs and θe for each component of each parent.
        `deviations` scales it for each parent, with one column for both angles.
        """
        residual = self.residual.take(parents)
        layout = self.component_offsets, self.clocks
        strokes = self.residual.stroke_offsets, self.residual.sample_offsets
        scratch = np.empty((np.diff(residual.stroke_offsets).max(), 2))
        lognormal_trace.trace(
            self.components, *layout, *strokes, parents, noise, deviations, scratch, residual.points
        )
        return residual.points


def _fit(
    points: Floats, ticks: Floats, tolerance: float, starts: Ints
) -> tuple[Floats, Ints, Floats]:
    """The components of the strokes between `starts`, how many each has, and their energies."""
    durations = ticks[starts[1:] - 1]
    rooms = np.ceil(durations / TICKS_PER_COMPONENT).astype(np.int64)
    scratch = np.empty((3, 2 * (int(durations.max()) + lognormal_fit.MARGIN)))
    components, energies = np.empty((rooms.sum(), PARAMETERS)), np.empty((len(rooms), 2))
    ends = np.empty_like(starts)
    lognormal_fit.fit(points, starts, ticks, rooms, tolerance, scratch, components, ends, energies)
    return components[: ends[-1]].copy(), np.diff(ends), energies
