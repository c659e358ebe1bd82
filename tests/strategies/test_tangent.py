import numpy as np
import pytest

from synthgen.samples import Images
from synthgen.strategies.images.tangent import Tangent

from helpers import apply

STILL = {name: 0 for name in Tangent.model_fields if name != "smoothing"}
# Measured from the centre of an image of 64 by 100, whose side counts as 80.
Y, X = np.mgrid[-31.5:32, -49.5:50]
BLOB = (250 * np.exp(-((X / 14) ** 2 + (Y / 8) ** 2) / 2)).round().astype(np.uint8)


def changed(image, **settings):
    return apply(Tangent(**STILL | {"smoothing": 0.01} | settings), Images(image[None])).samples[0]


def moments(image):
    mean = lambda values: np.average(values, weights=image)  # noqa: E731
    return mean(X), mean(Y), mean(X * X), mean(Y * Y), mean(X * Y)


def test_zero_amounts_change_nothing():
    noise = np.random.default_rng(0).integers(0, 256, (9, 17), np.uint8)
    assert np.array_equal(changed(noise), noise)


@pytest.mark.parametrize("amount", [-0.03, 0.03])
def test_shifts(amount):
    assert moments(changed(BLOB, shift_x=amount / 2))[:2] == pytest.approx(
        (40 * amount, 0), abs=0.1
    )
    assert moments(changed(BLOB, shift_y=amount / 2))[:2] == pytest.approx(
        (0, 40 * amount), abs=0.1
    )


@pytest.mark.parametrize(("name", "down"), [("scale", 1), ("parallel", -1)])
@pytest.mark.parametrize("amount", [-0.04, 0.04])
def test_scale_and_parallel_hyperbolic(name, down, amount):
    growth = np.sqrt(np.divide(moments(changed(BLOB, **{name: amount}))[2:4], moments(BLOB)[2:4]))
    assert growth - 1 == pytest.approx((amount, down * amount), abs=0.008)


@pytest.mark.parametrize("degrees", [-4, 4])
def test_rotation_is_clockwise_as_seen(degrees):
    *_, xx, yy, xy = moments(changed(BLOB, degrees=degrees))
    assert np.degrees(np.arctan2(2 * xy, xx - yy) / 2) == pytest.approx(degrees, rel=0.1)


@pytest.mark.parametrize("amount", [-0.04, 0.04])
def test_diagonal_hyperbolic(amount):
    *_, xx, yy, xy = moments(changed(BLOB, diagonal=amount))
    assert xy / (xx + yy) == pytest.approx(amount, rel=0.1)


@pytest.mark.parametrize("name", ["thickness", "modified_thickness"])
@pytest.mark.parametrize("amount", [-0.01, 0.01])
def test_thickness_moves_each_edge(name, amount):
    """On a grey ground, with a brighter speck, so that no level is cut off."""
    bar = np.where(abs(X) < 15, 170, 50).astype(np.uint8)
    bar[0, 0] = 240
    gained = (changed(bar, smoothing=0.03, **{name: amount})[32] - bar[32].astype(int))[20:80].sum()
    # The squared gradient is measured against the brightest ink, which is twice this step.
    expected = 80 * amount * (0.5 if name == "thickness" else 1)
    assert gained / 120 / 2 == pytest.approx(expected, rel=0.1)


def test_defaults_vary_every_sample_and_keep_faint_ink_faint():
    made = apply(Tangent(), Images(np.array([BLOB // 2, 0 * BLOB])), each=50).samples
    assert len(set(made.digests()[:50])) == 50
    assert made.pixels.max() == BLOB.max() // 2
    assert not made.pixels[50:].any()
