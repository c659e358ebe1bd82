import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.blend import Blend

from helpers import apply


def arch(height, scale=1, left=0):
    x = np.linspace(0, 1, 41)
    return [np.column_stack([left + 100 * scale * x, height * scale * np.sin(np.pi * x)])]


@pytest.mark.parametrize(("share", "height"), [(0, 40), (0.25, 50), (-0.25, 30)])
def test_goes_the_asked_share_of_the_way_in_its_own_frame(share, height):
    made = apply(Blend(share=share), Strokes.of([arch(40), arch(60, scale=7, left=900)]))
    left, top, right, bottom = made.samples.boxes[0]
    assert bottom - top == pytest.approx(height, abs=3)
    assert (left, right) == pytest.approx((0, 100), abs=2)
    assert made.partners.tolist() == [[1, -1], [0, -1]]


def test_partners_are_like_originals_of_the_same_group():
    backwards = [arch(40)[0][::-1]]
    samples = Strokes.of([arch(40), backwards, arch(50), arch(41)])
    made = apply(Blend(), samples, sizes=[3, 1])
    assert made.partners[:, 0].tolist() == [2, -1, 0, -1]
    for alone in (1, 3):
        np.testing.assert_array_equal(made.samples[alone][0], samples[alone][0])
