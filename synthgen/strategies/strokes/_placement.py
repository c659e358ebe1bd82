"""Keep a character together when a strategy changes its strokes one by one."""

from synthgen._ext import placement
from synthgen.samples import Floats, Strokes


def centres(samples: Strokes) -> Floats:
    """(n, 2): the middle of each sample's box."""
    return (samples.boxes[:, :2] + samples.boxes[:, 2:]) / 2


def reassemble(before: Strokes, points: Floats) -> Strokes:
    """The samples through `points`, one for each of their own, which are shifted in place.

    Each later stroke follows the ink that it was nearest to, so the dot of an i stays over its stem
    and the bar of a t across it. The whole character keeps its centre.
    """
    placement.reattach(
        before.points, before.stroke_offsets, before.sample_offsets, before.sizes, points
    )
    drift = centres(before) - centres(before.with_points(points))
    placement.shift(before.point_offsets, drift, points)
    return before.with_points(points)
