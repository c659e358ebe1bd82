import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.ends import Ends

from helpers import apply

STEM = np.linspace([0, 0, 0], [0, 100, 200], 21)


def made_from(strokes, **settings):
    return apply(Ends(**settings), Strokes.of([strokes]), each=600).samples


def test_no_lengths_change_nothing():
    made = made_from([STEM], trim=0, lengthen=0, hook=0)
    np.testing.assert_allclose(made.points, np.tile(STEM, (600, 1)), atol=1e-9)


def test_a_third_of_the_ends_are_trimmed_and_most_of_the_stroke_stays():
    boxes = made_from([STEM], trim=0.3, lengthen=0, hook=0).boxes
    assert np.mean(boxes[:, 1] > 0) == pytest.approx(1 / 3, abs=0.06)
    assert boxes[:, 1].max() == pytest.approx(30)
    assert boxes[:, 3].min() == pytest.approx(70)
    assert not boxes[:, [0, 2]].any()


def test_lengthening_leads_on_and_a_hook_turns_back():
    for settings, sign in (({"hook": 0}, 1), ({"lengthen": 0}, -1)):
        made = made_from([STEM], trim=0, **settings)
        beyond = made.points[made.point_offsets[1:] - 1, 1] - 100
        assert np.mean(np.sign(beyond[beyond != 0]) == sign) > 0.8


def test_dots_pauses_and_pace_stay():
    made = made_from([STEM, [[0, -30, 500], [1, -30, 510]]])
    for stem, dot in (made[i] for i in range(50)):
        np.testing.assert_array_equal(dot[:, :2], [[0, -30], [1, -30]])
        assert stem[0, 2] == pytest.approx(0)
        assert dot[0, 2] - stem[-1, 2] == pytest.approx(300)
        moves = np.diff(stem, axis=0)
        np.testing.assert_allclose(moves[:, 2], 2 * np.hypot(moves[:, 0], moves[:, 1]), atol=1e-3)
