"""How the originals sit in their frames."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import warping
from synthgen.samples import Floats, Images

Singles = NDArray[np.float32]


def extents(images: Images) -> Singles:
    """(n, 6): the ink's left, top, right, bottom and centre of mass, in pixels from the middle."""
    out = np.empty((len(images), 6), np.float32)
    warping.measure(images.pixels, out)
    return out


@dataclass(frozen=True, eq=False)
class Framing:
    """Each image's `places`: its longer side, the x and y of its anchor, and which anchor that is.

    The anchor is the centre of mass (1) or the middle of the box (0), whichever varies less.
    """

    places: Singles

    @classmethod
    def of(cls, images: Images) -> Self:
        found = extents(images)
        sides = (found[:, 2:4] - found[:, :2]).max(axis=1)
        box, mass = (found[:, :2] + found[:, 2:4]) / 2, found[:, 4:]
        by_mass = mass.var(axis=0).sum() <= box.var(axis=0).sum()
        places = [sides, mass if by_mass else box, np.full(len(images), by_mass)]
        return cls(np.column_stack(places).astype(np.float32))


def postures(images: Images) -> Floats:
    """(n, 2): how each image's lean (dx/dy) and log width over height differ from the median.

    Both come from the ink's second moments. They are damped, and limited, for shapes such as bars
    and dashes, whose posture is what they mean.
    """
    import cv2

    moments = map(cv2.moments, images.pixels)
    xx, xy, yy = np.array([(m["mu20"], m["mu11"], m["mu02"]) for m in moments]).T
    damping = 0.1 * (xx + yy) + 1
    lean = xy / (yy + damping)
    upright = xx - 2 * lean * xy + lean**2 * yy
    found = np.column_stack([lean, np.log((upright + damping) / (yy + damping)) / 2])
    return np.asarray(np.clip(found - np.median(found, axis=0), -0.4, 0.4))
