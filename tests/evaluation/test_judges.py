import numpy as np
import pytest
from skimage.feature import hog as reference_hog

from synthgen.dataset import Dataset
from synthgen.evaluation.comparison import evaluate
from synthgen.evaluation.features import hog, soften, trajectory
from synthgen.formats import ReadOptions, read_blocks
from synthgen.recipe import load_recipe
from synthgen.samples import Images, Strokes


@pytest.mark.parametrize("shape", [(28, 28), (64, 40), (9, 13)])
def test_hog_is_that_of_scikit_image(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (4, *shape), np.uint8)
    pixels[0], pixels[1, 5:] = 0, 255
    expected = [reference_hog(image, 9, (4, 4), (2, 2)) for image in soften(Images(pixels))]
    np.testing.assert_allclose(hog(Images(pixels)), expected, atol=1e-5)


def test_hog_sees_dark_ink_as_it_sees_light():
    ring = np.hypot(*np.ogrid[-14:14, -12:16])
    pixels = np.uint8(255) * (np.abs(ring - 8) < 1.5)[None]
    light, dark = hog(Images(pixels)), hog(Images(~pixels))
    assert np.linalg.norm(light - dark) < 0.1 * np.linalg.norm(light)


def test_a_trajectory_ignores_size_place_sampling_and_neighbours_but_not_direction():
    corner = [[0, 0], [0, 2], [2, 2]]
    moved = [[50, 7], [50, 8], [50, 8], [50, 17], [60, 17]]
    features = trajectory(Strokes.of([[corner], [[[3, 3]]], [moved], [corner[::-1]]]))
    np.testing.assert_allclose(features[0], features[2], atol=1e-6)
    np.testing.assert_allclose(features[0, :2], [-0.5, -0.5])
    assert not features[1].any()
    assert np.abs(features[0] - features[3]).max() > 0.9


def unaided(report):
    return {row.judge: row.error for row in report.results if row.recipe == "none"}


def test_the_image_judges_are_good_on_mnist(data):
    train, test = (
        Dataset.join(list(read_blocks([data / "mnist"], ReadOptions(split=split))))
        for split in ("train", "test")
    )
    recipe = load_recipe("elastic", {"output.per_class": 1})
    errors = unaided(evaluate(train, [recipe], test=test, takes=[100], draws=1, jobs=1))
    assert 3 < errors["svm"] < 5.2
    assert 2 < errors["rbf"] < 4


def test_the_stroke_judges_are_good_on_letters(data):
    letters = Dataset.join(list(read_blocks([data / "strokes/letters.jsonl.gz"])))
    recipe = load_recipe("mouchere-image", {"output.per_class": 1, "input.by_writer": True})
    errors = unaided(evaluate(letters, [recipe], takes=[10], draws=1, jobs=1))
    assert 2 < errors["svm"] < 5
    assert 2 < errors["nearest"] < 4.5
