"""Trimmed, lengthened and hooked ends."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen._ext import paths
from synthgen.samples import Strokes
from synthgen.strategies.base import Draw, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._paths import Ink, looseness, per_stroke

Length = Annotated[Range, Within(0, 0.5, neutral=0)]

# What becomes of an end, by the face of a die; on the last face it stays as it is.
TRIMMED, LENGTHENED, HOOKED, UNCHANGED = range(4)
FACES = np.array([TRIMMED, TRIMMED, LENGTHENED, LENGTHENED, HOOKED, UNCHANGED])
TAIL = 1.3
"""A length is an exponential variate to this power: most changes are small, and a few are large."""
MOST_CUT, MOST_GROWTH = 0.3, 0.5
"""As shares of the stroke's length, or of the character's size if that is less."""
CURL, HOOK_SPREAD = 0.6, 0.9
"""Deviations in radians: of the turn along new ink, and of a hook's angle from straight back."""
REACH = 0.1
"""The share of the character's size over which an end's heading is taken."""


class Ends(StrokeStrategy):
    """Put the pen down and lift it a little early or late, so that tails and hooks come and go.

    Each end of each stroke is trimmed, lengthened along an arc, given a hook or left alone. Lengths
    are shares of the character's size, and smaller on short strokes. Dots stay as they are, and
    new ink is written at its stroke's pace.
    """

    trim: Length = Field((0.08, 0.08), description="The typical length that is cut off.")
    lengthen: Length = Field((0.12, 0.12), description="The typical length that is added.")
    hook: Length = Field((0.08, 0.08), description="The typical length of a hook.")

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Strokes:
        ink, rng = Ink.of(samples), draw.rng
        shape = len(ink.lengths), 2
        kinds = FACES[rng.integers(len(FACES), size=shape)]
        typical = [draw.uniform(between) for between in (self.trim, self.lengthen, self.hook)]
        loose = looseness(samples)
        lengths = np.choose(kinds, [*(per_stroke(samples, t * loose)[:, None] for t in typical), 0])
        lengths *= rng.standard_exponential(shape, np.float32) ** TAIL
        lengths *= (ink.lines * np.sqrt(ink.lengths * ink.sizes / 2))[:, None]
        room = np.minimum(ink.lengths, ink.sizes)[:, None]
        cuts = np.minimum(lengths, MOST_CUT * room) * (kinds == TRIMMED)
        growths = np.minimum(lengths, MOST_GROWTH * room) * (kinds != TRIMMED)

        steps = np.diff(samples.stroke_offsets) - 1
        density = steps / np.where(ink.lines, ink.lengths, 1)
        added = np.ceil(growths * density[:, None]).astype(np.int64)
        curls, hooks = rng.standard_normal((2, *shape), np.float32)
        later = CURL * curls / np.maximum(added, 1).astype(np.float32)
        first = np.where(kinds == HOOKED, np.pi + HOOK_SPREAD * hooks, later)
        turns = np.cos(first), np.sin(first), np.cos(later), np.sin(later)
        changes = np.stack([cuts, growths, *turns], axis=2)

        reaches = ink.lines * np.minimum(REACH * ink.sizes, MOST_CUT * ink.lengths)
        points = np.empty((len(samples.points) + added.sum(), 3))
        starts = np.empty_like(samples.stroke_offsets)
        strokes = samples.points, samples.stroke_offsets, samples.sample_offsets, ink.ways
        paths.ends(*strokes, changes, added, reaches, points, starts)
        return Strokes(points[: starts[-1]], starts, samples.sample_offsets)
