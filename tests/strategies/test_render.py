import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from photos import SHAPES, marks_and_loops

from synthgen.samples import Strokes
from synthgen.strategies.strokes.render import Render

from helpers import apply

CHARACTERS = Strokes.of(strokes for strokes, _, _ in SHAPES.values())


def span(image):
    return max(np.ptp(np.flatnonzero(image.any(axis))) + 1 for axis in (0, 1))


@pytest.mark.parametrize("size", [28, 64, 127])
def test_characters_are_fitted_and_centred_like_mnist(size):
    images = Render(size=size, pen=0.06).convert(CHARACTERS).pixels
    for image, (_, marks, loops) in zip(images, SHAPES.values(), strict=True):
        assert abs(span(image > 127) - size * 20 / 28) <= 1.5
        assert marks_and_loops(image) == (marks, loops)
        for axis in (0, 1):
            profile = image.sum(axis)
            centre = np.average(np.arange(size), weights=profile)
            assert abs(centre - size // 2) <= 0.5 or profile[0] or profile[-1]


@pytest.mark.parametrize("pen", [0.04, 0.1, 0.2])
def test_the_pen_has_the_width_asked_for(pen):
    image = Render(size=56, pen=pen).convert(Strokes.of([[[(0, 0), (9, 0)]]]))[0]
    assert image[:, 28].sum() / 255 == pytest.approx(pen * 56, abs=0.05)


def test_the_pen_is_drawn_anew_and_real_samples_get_the_middle_one():
    render, dash = Render(size=100, pen=(0.04, 0.12)), Strokes.of([[[(0, 0), (9, 0)]]])
    widths = apply(render, dash, each=200).samples.pixels[:, :, 50].sum(axis=1) / 255
    assert 3.9 < widths.min() < 4.5 and 11.5 < widths.max() < 12.1
    assert render.convert(dash)[0][:, 50].sum() / 255 == pytest.approx(8, abs=0.05)


def test_no_ink_is_cut_off_when_the_mass_lies_to_one_side():
    blot = [(x, y) for y in range(0, 30, 3) for x in (0, 30)]
    image = Render().convert(Strokes.of([[blot, [(100, 100)]]]))[0]
    assert marks_and_loops(image) == (2, 0)
    assert span(image > 60) >= 20


@pytest.mark.parametrize("stroke", [[(5, 5)], [(5, 5)] * 4, [(0, 0), (1e-300, 0)]])
def test_a_lone_dot_is_a_visible_dot(stroke):
    image = Render().convert(Strokes.of([[stroke]]))[0]
    assert image.max() > 240 and span(image) <= 4


def test_scale_and_place_do_not_matter():
    moved = CHARACTERS.with_points(CHARACTERS.points * 4096 + 1e6)
    one, other = (Render().convert(each).pixels.astype(int) for each in (CHARACTERS, moved))
    assert np.abs(one - other).max() <= 1


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=8))
def test_ink_is_the_distance_to_the_path(corners):
    points = np.array([(0, 0), *corners, (6, 6)], float)
    image = Render(pen=2 / 28).convert(Strokes.of([[points]]))[0]
    path = np.linspace(points[:-1], points[1:], 200).reshape(-1, 2) * 3 + 4.5
    grid = np.mgrid[:28, :28][::-1].reshape(2, -1).T
    distances = np.linalg.norm(grid[:, None] - path, axis=2).min(axis=1)
    expected = np.clip(1.5 - distances, 0, 1) * 255
    assert np.abs(np.sort(image, axis=None) - np.sort(expected)).max() < 8
