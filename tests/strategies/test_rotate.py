import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.rotate import Rotate

from helpers import apply

DASH = Strokes.of([[[[0, 7], [100, 7]]]])


@pytest.mark.parametrize("degrees", [30, -120])
def test_it_turns_clockwise_as_seen_about_the_centre(degrees):
    start, end = apply(Rotate(degrees=degrees), DASH).samples[0][0]
    dx, dy = end - start
    assert np.degrees(np.arctan2(dy, dx)) == pytest.approx(degrees)
    assert np.hypot(dx, dy) == pytest.approx(100)
    assert (start + end) / 2 == pytest.approx([50, 7])


def test_no_angle_changes_nothing():
    assert np.array_equal(apply(Rotate(degrees=0), DASH).samples[0], DASH[0])
