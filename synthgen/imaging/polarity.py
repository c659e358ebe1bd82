"""Whether ink is lighter or darker than its paper.

A leaning runs from -1 for dark ink to 1 for light. It is exactly -1 or 1 only where there is no
doubt: a little ink, all to one side of the paper's level, with a clear margin around it.
"""

import numpy as np

from synthgen.imaging.memory import remembered
from synthgen.imaging.paper import border
from synthgen.samples import Floats, Pixels

DOUBT = 0.3
"""The weight of an image that is not clear."""


def leanings(pixels: Pixels) -> Floats:
    """For a batch of small images, each with paper of about one level."""
    edge = border(pixels)
    low, high = pixels.min(axis=(1, 2)), pixels.max(axis=(1, 2))
    middle = low + (high - low) // 2
    area = (pixels > middle[:, None, None]).sum(axis=(1, 2)) / pixels[0].size
    margin = (edge > middle[:, None]).sum(axis=1) / edge.shape[1]
    light, dark = (margin < 0.05) & (area < 0.45), (margin > 0.95) & (area > 0.55)
    inked = np.where(light, 1, np.where(dark, -1, DOUBT * (1 - area - margin)))
    return np.where(low == high, DOUBT * np.sign(127.5 - high), inked)


@remembered
def leaning(image: Pixels) -> float:
    """For one photo or scan in any light: on which side of the paper its edges lie."""
    import cv2

    from synthgen.imaging.ink import SQUARE, ranked, reduced

    image = reduced(image)
    flat = np.ptp(border(image[None])) == 0
    if flat or max(image.shape) <= 48:
        plain = float(leanings(image[None])[0])
        if flat or abs(plain) == 1:
            return plain
    small = reduced(image, 48)
    paper = cv2.resize(cv2.medianBlur(small, max(small.shape) // 2 | 1), image.shape[::-1])
    steps = cv2.morphologyEx(cv2.blur(image, (3, 3)), cv2.MORPH_GRADIENT, SQUARE)
    edges = steps > max(0.3 * steps.max(), 3 * ranked(steps[::3, ::3], 0.5))
    away = image[edges].astype(np.float32) - paper[edges]
    side = float((away * np.abs(away)).sum() / max(1, (away**2).sum()))
    if abs(side) > 0.9 and border(edges[None]).mean() < 0.02:
        return float(np.sign(side))
    # A tight crop, or more than paper in view. Most of a picture is paper, and most paper is light.
    return DOUBT * (side + min(max((100 - ranked(small, 0.5)) / 50, -1), 1)) / 2
