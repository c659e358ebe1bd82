import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.reorder import Reorder

from helpers import apply

BAR = [[0, 0, 0], [20, 0, 10], [100, 0, 100]]
STEM = [[50, 0, 300], [50, 100, 350]]
CROSS = [[[0, 0], [100, 100]], [[100, 0], [0, 100]]]
PINCH = [[[0, 0], [40, 38]], [[100, 100], [60, 61]]]
SPREAD = [[[42, 40], [0, 3]], [[58, 60], [97, 100]]]
ALWAYS = Reorder(order=1, direction=1)


def unchanged(samples, sizes):
    made = apply(ALWAYS, Strokes.of(samples), sizes=sizes, each=50).samples
    same = made.digests() == np.repeat(Strokes.of(samples).digests(), 50)
    return same.reshape(-1, 50).all(axis=1).tolist()


def test_every_way_of_writing_occurs_with_the_same_ink_pace_and_pause():
    made = apply(ALWAYS, Strokes.of([[BAR, STEM], CROSS]), sizes=[1, 1], each=200).samples
    assert len(set(made.digests()[:200].tolist())) == 8
    for first, second in (made[i] for i in range(200)):
        assert (first[0, 2], second[0, 2] - first[-1, 2], second[-1, 2]) == (0, 200, 350)
        bar = max(first, second, key=len)
        pace = bar[:, 0].tolist(), np.diff(bar[:, 2]).tolist()
        assert pace in (([0, 20, 100], [10, 90]), ([100, 20, 0], [90, 10]))


def test_the_share_is_as_asked():
    samples = Strokes.of([[BAR, STEM], CROSS])
    made = apply(Reorder(order=0.2, direction=0), samples, sizes=[1, 1], each=2000).samples
    assert np.mean(made.digests()[:2000] != samples.digests()[0]) == pytest.approx(0.2, abs=0.03)


def test_classes_that_differ_only_in_direction_are_left_alone():
    assert unchanged([PINCH, SPREAD, [BAR, STEM]], [1, 1, 1]) == [True, True, False]


def test_one_stroke_is_never_reversed():
    assert unchanged([[BAR], CROSS], [1, 1]) == [True, False]


def test_a_lone_class_gives_no_evidence():
    assert unchanged([PINCH, CROSS], [2]) == [True, True]
