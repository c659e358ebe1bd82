"""Geometry that stroke strategies share."""

import numpy as np
from numpy.typing import ArrayLike

from synthgen._ext import geometry
from synthgen.samples import Floats, Strokes, offsets


def transform(
    samples: Strokes, xx: ArrayLike = 1, xy: ArrayLike = 0, yx: ArrayLike = 0, yy: ArrayLike = 1
) -> Strokes:
    """Apply x' = xx·x + xy·y, y' = yx·x + yy·y about the centre of each sample's box."""
    matrices = np.empty((len(samples), 4))
    for column, values in enumerate((xx, xy, yx, yy)):
        matrices[:, column] = values
    points = np.empty_like(samples.points)
    geometry.transform(samples.points, samples.point_offsets, samples.boxes, matrices, points)
    return samples.with_points(points)


def resample(samples: Strokes, step: float | Floats) -> Strokes:
    """Space the points evenly, about `step` of each sample's size apart.

    Ends, cusps and sharp corners stay where they are, and times are interpolated. A stroke of no
    length becomes one point.
    """
    steps = np.repeat(samples.sizes * step, samples.stroke_counts)
    counts = np.empty(len(steps), np.int64)
    distances = np.empty(len(samples.points))
    corners = np.empty(len(samples.points), np.uint8)
    geometry.survey(samples.points, samples.stroke_offsets, steps, distances, corners, counts)
    starts = offsets(counts)
    points = np.empty((starts[-1], 3))
    geometry.resample(samples.points, samples.stroke_offsets, steps, distances, corners, points)
    return Strokes(points, starts, samples.sample_offsets)
