import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes._geometry import resample
from synthgen.strategies.strokes.speed import Speed

from helpers import apply


def changed(strokes, ratio):
    return apply(Speed(ratio=ratio), Strokes.of([strokes])).samples[0]


@pytest.mark.parametrize("quarter", range(4))
@pytest.mark.parametrize(
    ("degrees", "factor"), [(0, 1.5), (22, 1.5), (23, 1), (45, 1), (67, 1), (68, 1.5)]
)
def test_only_steps_near_an_axis_change(quarter, degrees, factor):
    angle = np.radians(90 * quarter + degrees)
    line = 100 * np.array([[0, 0], [np.cos(angle), np.sin(angle)]])
    (made,) = changed([line], 1.5)
    assert made[-1] - made[0] == pytest.approx(factor * line[1])
    assert (made[-1] + made[0]) / 2 == pytest.approx(line[1] / 2)


def test_a_ratio_of_one_only_resamples():
    sample = Strokes.of([[[[0, 0, 0], [5, 60, 10], [40, 90, 30]], [[0, 30, 50], [30, 30, 70]]]])
    made = apply(Speed(ratio=1), sample).samples
    assert made.points == pytest.approx(resample(sample, Speed().step).points)


@pytest.mark.parametrize("ratio", [0.5, 2])
@pytest.mark.parametrize("order", [1, -1])
def test_the_dot_of_an_i_stays_over_its_stem(ratio, order):
    stem, dot = changed([[[0, 100], [0, 30]], [[0, 10]]][::order], ratio)[::order]
    assert stem[-1] - dot[0] == pytest.approx([0, 20], abs=3)


@pytest.mark.parametrize("ratio", [0.5, 2])
def test_the_bar_of_a_t_crosses_at_the_same_share_of_both_strokes(ratio):
    stem, bar = changed([[[0, 0], [0, 100]], [[-20, 30], [40, 30]]], ratio)
    assert (bar[0] - stem[0]) / ratio == pytest.approx([-20, 30], abs=2)


def test_a_lone_dot_stays():
    assert changed([[[3, 4], [3, 4]], [[3, 4]]], 2)[1].tolist() == [[3, 4]]
