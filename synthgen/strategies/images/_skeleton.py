"""Thinning."""

import numpy as np

from synthgen._ext import thinning
from synthgen.samples import Mask


def thin(masks: Mask) -> Mask:
    """Thin (n, h, w) masks to 8-connected lines one pixel wide, keeping every piece and hole."""
    skeletons = np.zeros(masks.shape, np.bool_)
    thinning.thin(np.ascontiguousarray(masks).view(np.uint8), skeletons.view(np.uint8))
    return skeletons
