import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.slant import Slant

from helpers import apply

STEM = Strokes.of([[[[5, 0], [5, 100]]]])


@pytest.mark.parametrize("tangent", [0.3, -0.5])
def test_a_positive_tangent_moves_the_top_to_the_right(tangent):
    top, foot = apply(Slant(tangent=tangent), STEM).samples[0][0]
    assert (top[0] - foot[0]) / 100 == pytest.approx(tangent)
    assert (top[1], foot[1]) == (0, 100)


def test_no_slant_changes_nothing():
    assert np.array_equal(apply(Slant(tangent=0), STEM).samples[0], STEM[0])
