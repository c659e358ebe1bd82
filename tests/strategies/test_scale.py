import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.scale import Scale

from helpers import apply

CROSS = Strokes.of([[[[10, 40, 0], [30, 40, 5]], [[20, 20, 9], [20, 60, 12]]]])


def test_each_side_grows_by_its_factor_about_the_centre():
    made = apply(Scale(x=2, y=0.5), CROSS).samples
    assert made.boxes.tolist() == [[0, 30, 40, 50]]
    assert made.points[:, 2].tolist() == [0, 5, 9, 12]


def test_factors_of_one_change_nothing():
    assert np.array_equal(apply(Scale(x=1, y=1), CROSS).samples.points, CROSS.points)


def test_a_range_is_as_likely_to_halve_as_to_double():
    boxes = apply(Scale(x=[0.5, 2], y=1), CROSS, each=4000).samples.boxes
    factors = (boxes[:, 2] - boxes[:, 0]) / 20
    assert np.quantile(factors, [0, 0.5, 1]) == pytest.approx([0.5, 1, 2], abs=0.03)
