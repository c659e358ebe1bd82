import numpy as np
import pytest
from skimage import morphology

from synthgen.strategies.images._skeleton import thin


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (12, 7), (30, 70)])
@pytest.mark.parametrize("share", [0, 0.4, 0.8, 1])
def test_thinning_agrees_with_scikit_image(shape, share):
    masks = np.random.default_rng(0).random((4, *shape)) < share
    assert np.array_equal(thin(masks), [morphology.thin(mask) for mask in masks])


def test_a_bar_becomes_its_middle_line_in_a_view_too():
    masks = np.zeros((1, 11, 7), bool)
    masks[0, 1:10, 2:5] = True
    rows, columns = np.nonzero(thin(masks.transpose(0, 2, 1))[0])
    assert set(rows) == {3}
    assert columns.tolist() == list(range(2, 9))
