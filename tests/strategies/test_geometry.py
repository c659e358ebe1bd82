import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes._geometry import resample


def resampled(stroke, step):
    return resample(Strokes.of([[stroke]]), step)[0][0]


def test_points_are_spaced_evenly_and_times_follow():
    made = resampled([[0, 0, 0], [10, 0, 50], [10, 0, 50], [100, 0, 140]], 0.05)
    assert made[:, 0] == pytest.approx(np.arange(0, 101, 5))
    assert made[:4, 2] == pytest.approx([0, 25, 50, 55])


def test_ends_and_cusps_stay():
    corners = [[0, 0], [13, 100], [29, 3], [77, 3]]
    made = resampled(corners, 0.07).tolist()
    assert all(corner in made for corner in corners)


def test_the_result_does_not_depend_on_the_device():
    def arc(points):
        angles = np.linspace(0, 5, points)
        return 100 * np.column_stack([np.cos(angles), np.sin(angles)])

    assert resampled(arc(2000).round(), 0.1)[[0, -1]] == pytest.approx(arc(2), abs=0.5)
    assert resampled(arc(2000), 0.1) == pytest.approx(resampled(arc(40), 0.1), abs=0.5)


def test_a_stroke_of_no_length_becomes_one_point():
    made = resample(Strokes.of([[[[3, 4]] * 5], [[[0, 0], [0, 9]], [[0, -3]] * 2]]), 0.25)
    assert np.diff(made.stroke_offsets).tolist() == [1, 4, 1]
