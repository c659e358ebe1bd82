"""Frame a character as MNIST does."""

import cv2
import numpy as np

from synthgen._ext import raster
from synthgen.imaging.ink import Cover, find_ink, pen_width, ranked
from synthgen.imaging.memory import remembered
from synthgen.samples import Pixels

THINNEST = 1.8
"""The least width of a framed line, in pixels. Thinner lines fade and break when warped."""
SMALLEST_LOOP = 1.0
"""The radius, in framed pixels, that thickening leaves open in a loop."""


@remembered
def frame(image: Pixels, shape: tuple[int, int], fill: float) -> Pixels:
    """Dark ink on any paper as light ink on 0, fitted to `fill` of `shape` and centred by mass."""
    framed = np.zeros(shape, np.uint8)
    cover = find_ink(image)
    if not cover.size:
        return framed
    room = np.maximum(np.multiply(shape, fill), 1)
    cover = _thickened(cover, 1 / (room / cover.shape).min())
    scale = (room / cover.shape).min()
    height, width = (max(1, round(length * scale)) for length in cover.shape)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    fitted = cv2.resize(cover, (width, height), interpolation=method)
    full = ranked(fitted[fitted > 0], 0.9)
    framed[:height, :width] = cv2.convertScaleAbs(fitted, alpha=255 / full)
    raster.centre(framed[None])
    return framed


def _thickened(cover: Cover, pixel: float) -> Cover:
    """Widen thin lines, but not so far as to close a loop. `pixel` is a framed pixel's size."""
    pen = pen_width(cover > 0.4)
    growth = min(THINNEST * pixel - pen, max(cover.shape) / 8) / 2
    if growth < 0.5:
        return cover
    cover = np.pad(cover, int(growth) + 1)
    paper = (cover <= 0.4).view(np.uint8)
    distances = cv2.distanceTransform(paper, cv2.DIST_L2, cv2.DIST_MASK_5)
    count, regions = cv2.connectedComponents(paper, connectivity=4)
    radii = np.zeros(count, np.float32)
    np.maximum.at(radii, regions.ravel(), distances.ravel())
    # A hole narrower than the pen is a flaw in the line, and the first region is the outside.
    loops = radii > max(pen / 2, 1.5)
    loops[regions[0, 0]] = False
    growths = np.where(loops, (radii - SMALLEST_LOOP * pixel).clip(0, growth), growth)
    grown = np.maximum(cover, (growths[regions] + 1 - distances).clip(0, 1), dtype=np.float32)
    x, y, width, height = cv2.boundingRect((grown > 0).view(np.uint8))
    return np.asarray(grown[y : y + height, x : x + width])
