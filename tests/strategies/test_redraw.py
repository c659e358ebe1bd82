import cv2
import numpy as np
import pytest

from synthgen.samples import Images
from synthgen.strategies.images._framing import extents
from synthgen.strategies.images._tracing import Traces
from synthgen.strategies.images.redraw import Redraw

from helpers import apply

STEADY = {"turn": 0, "stretch": 0, "ends": 0, "loosen": 0, "pen": 1, "pressure": 0, "typical": 0}
TEE = [[(12, 12), (52, 12)], [(32, 12), (32, 52)]]
FLAG = [[(20, 54), (20, 10), (46, 10), (46, 32), (20, 32)]]


def drawn(*characters, width=5, shape=(64, 64)):
    large = np.zeros((len(characters), 4 * shape[0], 4 * shape[1]), np.uint8)
    for image, strokes in zip(large, characters, strict=True):
        cv2.polylines(image, [4 * np.array(stroke) for stroke in strokes], False, 255, 4 * width)
    return Images(
        np.stack([cv2.resize(i, shape[::-1], interpolation=cv2.INTER_AREA) for i in large])
    )


def redrawn(images, each=1, sizes=None, **settings):
    return apply(Redraw(**STEADY | settings), images, each=each, sizes=sizes).samples


def pieces_and_loops(image):
    ink = np.pad(image >= 100, 1).view(np.uint8)
    paper = cv2.connectedComponents(1 - ink, connectivity=4)[0]
    return cv2.connectedComponents(ink)[0] - 1, paper - 2


def test_a_tee_is_three_branches_with_a_free_end_each():
    branches = Traces.of(drawn(TEE)).branches
    assert branches[:, 2:].sum(axis=1).tolist() == [1, 1, 1]
    assert sorted(np.bincount(branches[:, :2].ravel())) == [1, 1, 1, 3]


@pytest.mark.parametrize("shape", [(64, 64), (60, 128)])
@pytest.mark.parametrize("width", [2, 5, 12])
def test_a_steady_hand_draws_the_original(shape, width):
    images = drawn(TEE, FLAG, width=width, shape=shape)
    difference = np.abs(redrawn(images).rows.astype(int) - images.rows).sum(axis=1)
    assert (difference > 0).all()
    # A skeleton can lie half a pixel off the middle of its stroke.
    assert (difference < (0.15 + 0.8 / width) * images.rows.sum(axis=1)).all()


@pytest.mark.parametrize("pen", [0.5, 1, 1.6])
def test_the_pen_is_as_asked(pen):
    images = drawn(TEE)
    assert redrawn(images, pen=pen).rows.sum() / images.rows.sum() == pytest.approx(pen, rel=0.08)


def test_typical_gives_all_originals_one_pen():
    images = Images.join([drawn(TEE, width=width) for width in (4, 5, 7)])
    ink = redrawn(images, typical=1).rows.sum(axis=1)
    assert ink == pytest.approx(images[1].sum(), rel=0.06)


def test_loops_stay_closed_unless_loosened():
    settings = {"turn": 0.15, "stretch": 0.2, "ends": -0.2}
    closed = redrawn(drawn(FLAG, width=3), 100, **settings)
    assert np.mean([pieces_and_loops(image) == (1, 1) for image in closed.pixels]) > 0.95
    opened = redrawn(drawn(FLAG, width=3), 100, loosen=1, **settings)
    assert np.mean([pieces_and_loops(image)[1] == 0 for image in opened.pixels]) > 0.95


@pytest.mark.parametrize("ends", [-0.1, 0.1])
def test_ends_move_as_asked(ends):
    # The frame around the dash has no ends, and so holds the character's size.
    frame = [(6, 6), (58, 6), (58, 58), (6, 58), (6, 6)]
    images = drawn([frame, [(20, 32), (44, 32)]], width=3)
    before, after = (
        (i[0][28:36, 10:54].max(axis=0) > 127).sum() for i in (images, redrawn(images, ends=ends))
    )
    assert after - before == pytest.approx(2 * ends * 55, abs=2.5)


def test_the_heading_varies_as_asked_and_less_in_a_large_group():
    def spread(originals, **settings):
        dashes = drawn(*[[[(8, 32), (56, 32)]]] * originals, width=2)
        made = redrawn(dashes, 600 // originals, **settings)
        return np.std([m["mu11"] / m["mu20"] for m in map(cv2.moments, made.pixels)])

    assert 0.04 < spread(1, turn=0.1) < 0.1
    assert spread(10, turn=0.1, taper=0.5) / spread(1, turn=0.1) == pytest.approx(0.5, abs=0.07)


def test_the_character_keeps_its_size_inside_the_frame():
    images = drawn([[(3, 3), (60, 3), (3, 36), (60, 36)]], shape=(40, 64))
    made = redrawn(images, 200, turn=0.4, stretch=0.4)
    found = extents(made)
    assert np.median(found[:, 2] - found[:, 0]) > 50
    assert all(pieces_and_loops(image)[0] == 1 for image in made.pixels)


@pytest.mark.parametrize("shape", [(1, 1), (3, 40), (28, 28), (128, 128)])
def test_blanks_dots_and_noise(shape):
    pixels = np.zeros((4, *shape), np.uint8)
    pixels[1, 0, 0], pixels[2] = 255, 255
    pixels[3] = np.random.default_rng(0).integers(1, 256, shape)
    made = apply(Redraw(), Images(pixels), each=5).samples
    assert made.rows.any(axis=1).tolist() == [False] * 5 + [True] * 15
    assert not apply(Redraw(), Images(pixels[:1])).samples.pixels.any()


def test_an_image_that_is_not_strokes_passes_through():
    pixels = drawn(TEE, width=2).pixels
    pixels[0, 20:60, 4:60] |= 80
    assert np.array_equal(apply(Redraw(), Images(pixels)).samples.pixels, pixels)


def test_each_of_many_originals_keeps_its_own_trace():
    pair = drawn(TEE, FLAG)
    which = np.random.default_rng(0).integers(2, size=300)
    difference = redrawn(pair.take(which)).rows.astype(int) - redrawn(pair).rows[which]
    assert np.abs(difference).mean(axis=1).max() < 1
