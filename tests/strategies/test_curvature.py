import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes._geometry import resample
from synthgen.strategies.strokes.curvature import Curvature

from helpers import apply


def steps(stroke):
    """As complex numbers, whose angles run anticlockwise as seen."""
    return np.diff(stroke[:, 0] - 1j * stroke[:, 1])


def angles(stroke):
    """The paper's θ at each inner point."""
    return np.angle(steps(stroke)[1:] / -steps(stroke)[:-1])


def bent(stroke, **fields):
    return apply(Curvature(**fields), Strokes.of([[stroke]])).samples[0][0]


WAVE = np.column_stack([np.linspace(0, 100, 300), 30 * np.sin(np.linspace(0, 9, 300))])
EVEN = resample(Strokes.of([[WAVE]]), Curvature().step)[0][0]


@pytest.mark.parametrize("amount", [0.2, -0.1])
def test_every_angle_follows_equation_2_and_lengths_stay(amount):
    made, theta = bent(WAVE, amount=amount), angles(EVEN)
    share = np.abs(theta) / np.pi
    assert angles(made) == pytest.approx(theta - amount * 4 * share * (1 - share))
    assert np.abs(steps(made)) == pytest.approx(np.abs(steps(EVEN)))


@pytest.mark.parametrize(
    ("way", "symmetric", "change"), [(1, False, 0.2), (-1, False, -0.2), (-1, True, 0.2)]
)
def test_a_right_angle_changes_by_the_amount(way, symmetric, change):
    made = steps(bent([[0, 0], [100, 0], [100, 100 * way]], amount=0.2, symmetric=symmetric))
    assert abs(np.angle(made[-1] / made[0])) == pytest.approx(np.pi / 2 + change)
    assert np.angle(made[0] * made[-1]) == pytest.approx(-way * np.pi / 2)  # It stays upright.


def test_straight_lines_and_cusps_stay():
    there_and_back = [[0, 0], [60, 80], [60, 80], [30, 40]]
    assert bent(there_and_back, amount=0.5) == pytest.approx(bent(there_and_back, amount=0))


def test_an_amount_of_zero_only_resamples():
    assert bent(WAVE, amount=0) == pytest.approx(EVEN)


def test_a_stroke_that_touches_the_end_of_another_still_does():
    sample = Strokes.of([[WAVE, [WAVE[-1], WAVE[-1] + [40, 0]]]])
    wave, tail = apply(Curvature(amount=0.3), sample).samples[0]
    assert np.hypot(*(wave[-1] - tail[0])) < 3
