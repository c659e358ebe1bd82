"""Pen strokes as pixels."""

import numpy as np

from synthgen._ext import raster
from synthgen.samples import Floats, Pixels, Strokes


def draw_strokes(samples: Strokes, side: int, fill: float, pen: float | Floats) -> Pixels:
    """Light ink on 0, with each box in the middle. `fill` and `pen` are shares of the side."""
    pens = np.maximum(np.broadcast_to(pen, len(samples)) * side, 1.0)
    has_size = samples.sizes > np.finfo(np.float32).tiny
    scales = np.divide(fill * side - pens, samples.sizes, np.zeros(len(samples)), where=has_size)
    pixels = np.empty((len(samples), side, side), np.uint8)
    strokes = samples.points, samples.stroke_offsets, samples.sample_offsets
    raster.draw(*strokes, samples.boxes, scales, pens, pixels)
    return pixels
