"""What the judges see of a sample."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import hog as kernel
from synthgen.samples import Images, Pixels, Strokes

Features = NDArray[np.float32]

SIDE = 28
CELL = 4
ORIENTATIONS = 9
POINTS = 24
DIRECTION_WEIGHT = 0.25
POINTS_AT_ONCE = 1 << 16


@cache
def _orientation_bins() -> Pixels:
    dy, dx = np.ogrid[-255:256, -255:256]
    degrees = np.rad2deg(np.arctan2(dy, dx)) % 180
    return np.asarray(degrees // (180 / ORIENTATIONS), np.uint8)


def soften(samples: Images) -> Pixels:
    """The images at 28×28, blurred a little so that the pixel grid shows no direction."""
    import cv2

    pixels = np.empty((len(samples), SIDE, SIDE), np.uint8)
    for image, out in zip(samples.pixels, pixels, strict=True):
        scaled = cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        cv2.GaussianBlur(scaled, (3, 3), 0, out)
    return pixels


def hog(samples: Images) -> Features:
    """Histograms of oriented gradients.

    Orientations have no sign, so dark ink on light gives the same as light ink on dark.
    """
    across = SIDE // CELL
    cells = np.empty((across, across, ORIENTATIONS), np.float32)
    features = np.empty((len(samples), (across - 1) ** 2 * 4 * ORIENTATIONS), np.float32)
    kernel.describe(soften(samples), _orientation_bins(), CELL, cells, features)
    return features


def trajectory(samples: Strokes) -> Features:
    """24 evenly spaced points of the pen's path, lifts included, and the directions between them.

    The points are relative to the centre of the sample's box, in units of its longer side.
    """
    count = min(len(samples), 1 + len(samples.points) // POINTS_AT_ONCE)
    parts = np.array_split(np.arange(len(samples)), count)
    return np.concatenate([_trajectory(samples.take(rows)) for rows in parts])


def _trajectory(samples: Strokes) -> Features:
    starts, boxes = samples.point_offsets, samples.boxes
    counts = np.diff(starts)
    centres = (boxes[:, 0] + boxes[:, 2] + 1j * (boxes[:, 1] + boxes[:, 3])) / 2
    path = samples.points[:, 0] + 1j * samples.points[:, 1] - np.repeat(centres, counts)
    path /= np.repeat(np.where(samples.sizes > 0, samples.sizes, 1), counts)

    steps = np.abs(np.diff(path, prepend=0))
    steps[starts[:-1]] = 1  # One interpolation serves the batch, so samples must not touch.
    travelled = np.cumsum(steps)
    first, last = travelled[starts[:-1], None], travelled[starts[1:] - 1, None]
    points = np.interp(first + (last - first) * np.linspace(0, 1, POINTS), travelled, path)

    moves = np.diff(points)
    directions = DIRECTION_WEIGHT * moves / np.maximum(np.abs(moves), 1e-6)
    return np.hstack([points, directions]).astype(np.complex64).view(np.float32)
