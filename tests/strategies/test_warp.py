import cv2
import numpy as np
import pytest

from synthgen.samples import Images
from synthgen.strategies.images._framing import extents
from synthgen.strategies.images.warp import Warp

from helpers import apply

STILL = {"degrees": 0, "scale": 1, "slant": 0, "shift": 0, "elastic": 0}


def box(left, top, right, bottom, shape=(64, 64)):
    pixels = np.zeros((1, *shape), np.uint8)
    pixels[0, top:bottom, left:right] = 255
    return Images(pixels)


def warped(images, each=1, **settings):
    return apply(Warp(**STILL | settings), images, each=each).samples


@pytest.mark.parametrize("shape", [(28, 28), (17, 45), (128, 96), (1, 1), (2, 5)])
def test_the_identity_changes_nothing(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (3, *shape), np.uint8)
    inner = pixels * np.pad(np.ones(shape, np.uint8)[4:-4, 4:-4], 4)[: shape[0], : shape[1]]
    for images in (Images(pixels), Images(inner), Images(pixels * 0)):
        assert np.array_equal(warped(images).pixels, images.pixels)


def test_slant_rotation_scale_and_shift_are_as_asked():
    upright = cv2.moments(warped(box(30, 12, 34, 52), slant=20)[0])
    assert -upright["mu11"] / upright["mu02"] == pytest.approx(np.tan(np.radians(20)), abs=0.01)
    flat = cv2.moments(warped(box(12, 30, 52, 34), degrees=15)[0])
    angle = np.arctan2(2 * flat["mu11"], flat["mu20"] - flat["mu02"]) / 2
    assert np.degrees(angle) == pytest.approx(15, abs=0.2)
    moved = extents(warped(box(22, 22, 42, 42), scale=1.5, shift=0.125))
    assert moved[0] == pytest.approx([-7, -7, 23, 23, 8, 8], abs=0.3)


@pytest.mark.parametrize("field", ["elastic", "bend"])
def test_the_field_has_the_deviation_asked_for(field):
    centres = extents(warped(box(31, 31, 33, 33), each=2000, **{field: 0.02}))[:, 4:]
    assert centres.std(axis=0) == pytest.approx([0.02 * 64] * 2, rel=0.08)
    assert np.abs(centres.mean(axis=0)).max() < 0.1


def test_the_field_has_the_smoothness_asked_for():
    dots = [box(x, 31, x + 2, 33) for x in (23, 39)]
    left, right = (extents(warped(dot, each=2000, elastic=0.01))[:, 5] for dot in dots)
    expected = np.exp(-((16 / 64) ** 2) / (4 * (1 / 7) ** 2))
    assert np.corrcoef(left, right)[0, 1] == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize("ink", [255, 60])
def test_no_ink_leaves_a_tight_frame(ink):
    corners = sum(box(x, y, x + 6, y + 6).pixels for x in (0, 58) for y in (0, 58))
    made = apply(Warp(elastic=0.01), Images(corners & ink), each=200).samples
    for image in made.pixels:
        count, _, stats, _ = cv2.connectedComponentsWithStats((image > ink // 2).view(np.uint8))
        assert count == 5
        assert stats[1:, cv2.CC_STAT_AREA].min() >= 12


@pytest.mark.parametrize("by_mass", [True, False])
def test_framing_follows_the_originals(by_mass):
    ell = box(20, 16, 26, 48).pixels | box(20, 42, 44, 48).pixels
    if by_mass:
        ell = np.roll(ell, np.round(-extents(Images(ell))[0, [5, 4]]).astype(int), (1, 2))
    originals = Images(np.concatenate([ell, ell[:, ::-1, ::-1]]))
    found = extents(apply(Warp(frame="originals", shift=0), originals, each=100).samples)
    assert (found[:, 2:4] - found[:, :2]).max(axis=1) == pytest.approx(32, abs=1)
    anchors = found[:, 4:] if by_mass else (found[:, :2] + found[:, 2:4]) / 2
    assert np.abs(anchors).max() < 0.8


def lean(image):
    moments = cv2.moments(image)
    return -moments["mu11"] / moments["mu02"]


def test_typical_brings_an_unusual_lean_toward_the_others():
    upright = box(24, 12, 40, 52)
    originals = Images.join([upright, upright, warped(upright, slant=15)])
    made = warped(originals, typical=1)
    assert np.array_equal(made[0], upright[0])
    assert abs(lean(made[2])) < 0.25 * lean(originals[2])


def test_taper_weakens_the_warp_in_large_groups():
    originals = box(30, 12, 34, 52).take([0] * 11)
    made = apply(Warp(**STILL | {"slant": 20, "taper": 0.5}), originals, sizes=[1, 10]).samples
    assert np.degrees(np.arctan([lean(made[0]), lean(made[1])])) == pytest.approx([20, 10], abs=0.5)


def test_sharpening_narrows_edges_and_keeps_the_ink():
    faint = Images(box(20, 20, 44, 44).pixels // 2)
    soft, crisp = (warped(faint, degrees=10, sharpen=amount).pixels for amount in (0, 0.3))
    assert np.sum((crisp > 12) & (crisp < 115)) < 0.8 * np.sum((soft > 12) & (soft < 115))
    assert crisp.max() == 127
    assert crisp.mean() == pytest.approx(soft.mean(), rel=0.01)


def test_a_dot_near_the_frame_is_not_lost():
    dotted = Images(box(30, 24, 34, 44).pixels | box(30, 5, 34, 9).pixels)
    made = warped(dotted, shift=-0.2)
    assert made.pixels.mean() == pytest.approx(dotted.pixels.mean(), rel=0.05)
