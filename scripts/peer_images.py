"""The peer for images: Albumentations' affine warp, with `elastic`'s ranges, then elastic."""

import albumentations
import numpy as np
from numpy.typing import NDArray

STRENGTHS = ((12, 4), (34, 4), (55, 5))
"""Alpha and sigma of the elastic warp."""


def augment(
    pixels: NDArray[np.uint8], strength: tuple[int, int] = STRENGTHS[1], seed: int = 0
) -> NDArray[np.uint8]:
    """One new image from each of (n, h, w)."""
    affine = albumentations.Affine(
        scale=(0.88, 1.12),
        keep_ratio=False,
        rotate=(-12, 12),
        shear={"x": (-12, 12), "y": (0, 0)},
        translate_percent=(-0.05, 0.05),
        p=1,
    )
    elastic = albumentations.ElasticTransform(alpha=strength[0], sigma=strength[1], p=1)
    transform = albumentations.Compose([affine, elastic], seed=seed)
    return np.stack([transform(image=image)["image"] for image in pixels])
