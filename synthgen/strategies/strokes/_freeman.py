"""Freeman codes with anchors (Mouchère et al., sections 4.2 and 4.3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from synthgen._ext import freeman, geometry
from synthgen.samples import Floats, Ints, Strokes
from synthgen.strategies.strokes._placement import centres
from synthgen.strategies.strokes._proportion import Solutions, Symbols

# As shares of a character's size: how far the pen must come back from a highest or lowest point,
# and the stretch over which a cusp turns.
SWING, CUSP_SPAN = 0.08, 0.06


@dataclass(frozen=True, eq=False)
class Codes:
    """Coded strokes: number n is `symbols[offsets[n]:offsets[n + 1]]`.

    `places` has x, y and t after each symbol.
    """

    symbols: Symbols
    places: Floats
    offsets: Ints


@dataclass(frozen=True, eq=False)
class Outlines:
    """Characters of size 1 about the origin, ready to be coded at any step length.

    For each point, `distances` has the way along its stroke, and `anchors` its symbol or the gap.
    """

    samples: Strokes
    distances: Floats
    anchors: Symbols

    @classmethod
    def of(cls, samples: Strokes) -> Self:
        counts, starts = np.diff(samples.point_offsets), samples.stroke_offsets
        points = samples.points.copy()
        points[:, :2] -= np.repeat(centres(samples), counts, axis=0)
        points[:, :2] /= np.repeat(np.where(samples.shapeless(), 1, samples.sizes), counts)[:, None]
        spans = np.full(len(starts) - 1, CUSP_SPAN)
        distances = np.empty(len(points))
        corners, anchors = np.zeros((2, len(points)), np.uint8)
        geometry.survey(points, starts, spans, distances, corners, np.empty(len(spans), np.int64))
        freeman.mark_extrema(points, starts, SWING, anchors)
        freeman.mark_cusps(starts, distances, corners, 2 * CUSP_SPAN, anchors)
        return cls(samples.with_points(points), distances, anchors)

    def encode(self, strokes: Ints, backward: Symbols, steps: Floats) -> Codes:
        """Code these strokes, each at its own step length, and from its end where `backward`."""
        starts = self.samples.stroke_offsets
        ends = starts[strokes + 1]
        # Every point may be an anchor, and bring a short step with it.
        room = int((self.distances[ends - 1] / steps + 2 * (ends - starts[strokes]) + 1).sum())
        codes = Codes(
            np.empty(room, np.uint8), np.empty((room, 3)), np.empty(len(strokes) + 1, np.int64)
        )
        freeman.encode(
            self.samples.points, starts, self.distances, self.anchors, strokes, backward, steps,
            codes.symbols, codes.places, codes.offsets,
        )  # fmt: skip
        return codes


def decode(
    codes: Codes, solutions: Solutions, steps: Floats, fidelity: float
) -> tuple[Floats, Ints, Floats]:
    """Draw each x: its points, where each stroke starts, and the place in w that each faces.

    The steps that x spells are chained. `fidelity` is the share of what the codes lost that is put
    back: each step's remainder, and at each anchor of w the drift from the parents' real positions.
    """
    points, facing = np.empty((2, solutions.offsets[-1] + 2 * len(steps), 3))
    starts = np.empty(len(steps) + 1, np.int64)
    freeman.decode(
        codes.symbols, codes.places, codes.offsets, solutions.columns, solutions.offsets, steps,
        fidelity, points, facing, starts,
    )  # fmt: skip
    return points[: starts[-1]], starts, facing[: starts[-1]]
