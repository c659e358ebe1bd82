import cv2
import numpy as np
import pytest

from synthgen.samples import Images
from synthgen.strategies.images.thickness import Thickness

from helpers import apply


def ring(side, radius, width):
    large = np.zeros((8 * side, 8 * side), np.uint8)
    cv2.circle(large, (4 * side, 4 * side), int(8 * radius), 255, int(8 * width))
    return Images(cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)[None])


def pieces_and_holes(image):
    ink = np.pad(image >= 128, 1).view(np.uint8)
    return cv2.connectedComponents(ink)[0], cv2.connectedComponents(1 - ink, connectivity=4)[0]


@pytest.mark.parametrize("shape", [(28, 28), (9, 40), (1, 1)])
def test_the_identity_changes_nothing(shape):
    images = Images(np.random.default_rng(0).integers(0, 256, (3, *shape), np.uint8))
    assert np.array_equal(apply(Thickness(ratio=1), images).samples.pixels, images.pixels)


@pytest.mark.parametrize("side", [28, 128])
@pytest.mark.parametrize("ratio", [0.6, 1.3, 2])
def test_the_width_is_as_asked(side, ratio):
    before = ring(side, side / 3.5, side / 9)
    after = apply(Thickness(ratio=ratio), before).samples
    assert after.pixels.sum() / before.pixels.sum() == pytest.approx(ratio, rel=0.08)


def test_no_stroke_breaks_and_no_loop_fills():
    image = ring(40, 3, 3).pixels.copy()
    cv2.line(image[0], (3, 3), (36, 9), 255, 1)
    image[0, 34, 5] = 255
    for made in apply(Thickness(ratio=(0.1, 5)), Images(image), each=60).samples.pixels:
        assert pieces_and_holes(made) == pieces_and_holes(image[0])


def test_paper_stays_blank_and_faint_ink_stays_faint():
    faint = Images(np.concatenate([ring(28, 8, 3).pixels // 3, np.zeros((1, 28, 28), np.uint8)]))
    assert apply(Thickness(ratio=2), faint).samples.rows.max(axis=1).tolist() == [85, 0]
