"""Take the ink of small images off their paper, and lay it on such paper again.

Everything here is light ink on darker paper, in (n, h, w) batches.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import raster
from synthgen.samples import Images, Mask, Pixels

Tone = tuple[float, float, float]
"""The paper's grey level, the ink's, and the deviation of the grain."""

PLAIN: Tone = (0, 255, 0)
BLOCK_PIXELS = 1 << 20


def border(pixels: Pixels) -> Pixels:
    """(n, k): each image's outermost pixels."""
    return np.concatenate([pixels[:, 0], pixels[:, -1], pixels[:, :, 0], pixels[:, :, -1]], axis=1)


def lift(pixels: Pixels) -> tuple[Pixels, NDArray[np.float32]]:
    """Each image as full ink on 0, and its tone. Images that are so already stay as they are."""
    tones = np.tile(np.array(PLAIN, np.float32), (len(pixels), 1))
    toned = np.flatnonzero(~_plain(pixels))
    if not len(toned):
        return pixels, tones
    ink = pixels.copy()
    step = max(1, BLOCK_PIXELS // pixels[0].size)
    for start in range(0, len(toned), step):
        rows = toned[start : start + step]
        ink[rows], tones[rows] = _separate(pixels[rows])
    return ink, tones


def lay(ink: Pixels, tones: Sequence[Tone]) -> Pixels:
    """Give each image one of the tones. Its content picks the tone and seeds the grain."""
    if not tones:
        return ink
    images = Images(ink)
    seeds = images.digests()
    chosen = np.array(tones, np.float32)[(seeds >> 32) % len(tones)]
    rows = np.empty_like(images.rows)
    raster.lay(images.rows, chosen, seeds, rows)
    return rows.reshape(ink.shape)


def _plain(pixels: Pixels) -> Mask:
    peaks = pixels.max(axis=(1, 2))
    return np.asarray(((border(pixels) == 0).mean(axis=1) > 0.75) & ((peaks >= 192) | (peaks == 0)))


def _separate(pixels: Pixels) -> tuple[Pixels, NDArray[np.float32]]:
    """Fit a quadratic surface to the paper, leaving out more of the ink in each round."""
    count, height, width = pixels.shape
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j].reshape(2, -1)
    terms = np.array([x**0, x, y, x * x, x * y, y * y], np.float32)
    products = (terms[:, None] * terms).reshape(36, -1).T
    stiffness = np.diag([1e-6, 0.1, 0.1, 0.1, 0.1, 0.1])
    rows = pixels.reshape(count, -1).astype(np.float32)
    bare = rows <= (rows.min(axis=1, keepdims=True) + rows.max(axis=1, keepdims=True)) / 2
    for _ in range(4):
        weights = bare.astype(np.float32)
        normal = (weights @ products).reshape(count, 6, 6) + stiffness
        fit = np.linalg.solve(normal, ((weights * rows) @ terms.T)[..., None])[..., 0]
        surface = fit.astype(np.float32) @ terms
        above = rows - surface
        grain = np.sqrt((weights * above**2).sum(axis=1) / weights.sum(axis=1))[:, None]
        bare = above <= 2.5 * grain + 0.01
    core = above >= 0.75 * above.max(axis=1, keepdims=True)
    depth = (core * above).sum(axis=1, keepdims=True) / core.sum(axis=1, keepdims=True).clip(1)
    inked = (above > 3 * grain + 0.5) & (depth > 4.5 * grain)
    ink = np.rint(inked * above * (255 / depth.clip(0.5)).astype(np.float32)).clip(0, 255)
    paper = surface.mean(axis=1, keepdims=True)
    return ink.astype(np.uint8).reshape(pixels.shape), np.hstack([paper, paper + depth, grain])
