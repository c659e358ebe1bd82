import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.corners import Corners

from helpers import apply


@pytest.mark.parametrize("rounding", [-1, 0, 0.5])
def test_a_right_angle_moves_as_asked_and_straight_ink_stays(rounding):
    angle = Strokes.of([[[[0, 100], [0, 50], [0, 0], [50, 0], [100, 0]], [[70, 70]]]])
    stroke, dot = apply(Corners(rounding=rounding, reach=0.1), angle).samples[0]
    np.testing.assert_allclose(stroke[1:4], [[0, 50], [5 * rounding] * 2, [50, 0]], atol=1e-9)
    np.testing.assert_array_equal(dot, [[70, 70]])
