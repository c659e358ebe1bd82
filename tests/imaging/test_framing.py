import numpy as np
import pytest
from photos import CONDITIONS, SHAPES, arc, cover, likeness, marks_and_loops, photograph, picture

from synthgen.dataset import Scans
from synthgen.engine.preparation import Preparation
from synthgen.imaging.framing import frame


def framed(image):
    return frame(image, (28, 28), 20 / 28)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_picture_gives_the_character_that_a_clean_scan_gives(condition):
    names = "8i" if "large page" in condition else SHAPES
    pictures = Scans(tuple(picture(name, condition, seed) for seed, name in enumerate(names)))
    images = Preparation.choose(pictures).apply(pictures).pixels
    for name, image in zip(names, images, strict=True):
        strokes, marks, loops = SHAPES[name]
        ink = np.pad(cover(strokes, **CONDITIONS[condition][0]), 4)
        assert likeness(image, framed((255 - 255 * ink).astype(np.uint8))) > 0.85, name
        found_marks, found_loops = marks_and_loops(image)
        # A known limit: the sharp corner of a shadow that is darker than the pen may leave a mark.
        strays = (0, 1, 2) if "phone" in condition else (0,)
        assert found_marks - marks in strays and found_loops == loops, name
        assert image.max() == 255 and (image == 0).mean() > 0.6


def test_a_hairline_is_thickened_and_its_small_loop_stays_open():
    strokes = [arc(0.5, 0.06, 0.06, 0.06), [(0.56, 0.06), (0.56, 1)]]
    image = framed(photograph(cover(strokes, size=350, pen=1)))
    assert marks_and_loops(image) == (1, 1)
    assert 1.4 < image[18].sum() / 255 < 2.4


@pytest.mark.parametrize("shadow", [None, "slope", "vignette"])
@pytest.mark.parametrize("grain", [0, 6])
def test_a_blank_page_stays_blank(shadow, grain):
    assert not framed(photograph(np.zeros((300, 400), "f4"), shadow=shadow, grain=grain)).any()


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (2, 2), (3, 2000), (700, 1), (9, 9), (200, 90)])
def test_any_size_and_content_can_be_framed(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    dot = np.full(shape, 255, np.uint8)
    dot[0, 0] = 0
    scans = Scans((noise, dot, noise * 0, dot | 255))
    images = Preparation.choose(scans).apply(scans).pixels
    assert images.shape == (4, 28, 28) and not images[2:].any()


def test_a_picture_that_was_changed_in_place_is_framed_anew():
    image = (255 - 255 * cover(SHAPES["8"][0])).astype(np.uint8)
    before = framed(image)
    image[:] = 255 - 255 * cover(SHAPES["i"][0])
    assert marks_and_loops(before) == (1, 2) and marks_and_loops(framed(image)) == (2, 0)
