"""When the pen passed each point: from its times where they serve, or else from its curvature."""

import numpy as np

from synthgen.samples import Floats, Ints, Strokes
from synthgen.strategies.strokes._geometry import resample

TICK = 10
"""Milliseconds."""
LONGEST_PAUSE = 20
"""Ticks between two points."""
STEP = 0.05
"""The share of a character's size over which curvature is measured."""
PACE = 16
"""Ticks that a straight line as long as the character takes, where there are no times."""
GENTLE = 0.5
"""The curvature, in radians to the character's size, under which a line counts as straight."""


def _steps(samples: Strokes) -> Floats:
    """(p, 3): the move to each point from the one before; nothing at the start of a stroke."""
    steps = np.diff(samples.points, axis=0, prepend=samples.points[:1])
    steps[samples.stroke_offsets[:-1]] = 0
    return steps


def _running(amounts: Floats, starts: Ints) -> Floats:
    """The sum up to each point, within its stroke."""
    sums = np.cumsum(amounts)
    return sums - np.repeat(sums[starts[:-1]], np.diff(starts))


def _lengths(samples: Strokes, sizes: Floats) -> Floats:
    """The length of the move to each point, as a share of its sample's size."""
    x, y, _ = _steps(samples).T
    per_point = np.repeat(np.where(sizes > 0, sizes, 1), np.diff(samples.point_offsets))
    return np.asarray(np.hypot(x, y) / per_point)


def _progress(lengths: Floats, starts: Ints) -> Floats:
    """Twice the number of each point's stroke, plus the share of that stroke which lies behind."""
    ways, counts = _running(lengths, starts), np.diff(starts)
    totals = np.repeat(np.maximum(ways[starts[1:] - 1], 1e-12), counts)
    return np.asarray(np.repeat(2.0 * np.arange(len(counts)), counts) + ways / totals)


def _by_curvature(samples: Strokes, lengths: Floats) -> Floats:
    """The two-thirds power law: speed goes as curvature to the power of -1/3."""
    even = resample(samples, STEP)
    starts, spans = even.stroke_offsets, _lengths(even, samples.sizes)
    x, y, _ = _steps(even).T
    turns = np.abs((np.diff(np.arctan2(y, x), append=0) + np.pi) % (2 * np.pi) - np.pi)
    turns[starts[:-1]] = turns[starts[1:] - 1] = np.pi  # The pen starts and ends as at a cusp.
    curvatures = (turns + np.roll(turns, 1)) / (2 * STEP)
    ticks = _running(PACE * spans * np.cbrt(1 + curvatures / GENTLE), starts)
    return np.interp(_progress(lengths, samples.stroke_offsets), _progress(spans, starts), ticks)


def _by_times(waits: Floats, starts: Ints) -> Floats:
    """Points whose time repeats or steps back are spread between those whose time moves on."""
    known = waits > 0
    known[starts[:-1]] = known[starts[1:] - 1] = True
    ticks = _running(np.where(known & (waits == 0), 0.5, waits), starts)
    return np.interp(np.arange(len(ticks)), np.flatnonzero(known), ticks[known])


def clocks(samples: Strokes) -> Floats:
    """Ticks from the start of its stroke to each point; all 0 in a stroke that is only a dot.

    A stroke that is far quicker or slower than a hand, as when its times are in other units, is
    brought within bounds.
    """
    starts, counts = samples.stroke_offsets, np.diff(samples.stroke_offsets)
    lengths = _lengths(samples, samples.sizes)
    waits = np.clip(np.nan_to_num(_steps(samples)[:, 2] / TICK), 0, LONGEST_PAUSE)
    timed = np.repeat(np.add.reduceat(waits > 1e-7, starts[:-1], dtype=np.int64) >= 4, counts)
    ticks = np.where(timed, _by_times(waits, starts), _by_curvature(samples, lengths))
    ways = np.add.reduceat(lengths, starts[:-1])
    durations = np.maximum(ticks[starts[1:] - 1], 1e-12)
    bounded = np.minimum(np.clip(durations, 8 + 4 * ways, 20 + 200 * ways), 2000)
    return np.asarray(ticks * np.repeat(np.where(ways > STEP, bounded / durations, 0), counts))
