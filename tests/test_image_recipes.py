import numpy as np
import pytest

from synthgen import generate
from synthgen.engine.plan import Plan
from synthgen.engine.selection import select
from synthgen.evaluation.judges import JUDGES
from synthgen.recipe import load_recipe

from files import read
from helpers import run


@pytest.mark.parametrize("recipe", ["images", "elastic"])
def test_one_original_a_class_is_enough_and_jobs_do_not_matter(recipe, tmp_path):
    run("generate", "--recipe", "starter", "--per-class", 1, "--output", tmp_path / "few")
    for jobs in (1, 2):
        options = ["--input", tmp_path / "few", "--output", tmp_path / str(jobs), "--jobs", jobs]
        done = run("generate", "--recipe", recipe, "--per-class", 450, *options)
        assert "too few originals" not in done.stderr
    one, two = (read(tmp_path / name).samples for name in "12")
    assert np.array_equal(one.pixels, two.pixels)
    assert len(np.unique(one.digests())) == len(one)


def test_images_trains_better_than_elastic_and_than_nothing(data):
    digits = read(data / "mnist" / "train-images-idx3-ubyte.gz")
    draws = [select([digits.take(range(5000))], 2, False, seed) for seed in range(3)]
    test, judge = digits.take(range(8000, 10_000)), JUDGES["images"]["svm"]
    features = judge.features(test.samples)

    def error(train):
        labels = train.labels.recode(test.labels.names).codes
        guesses = judge.predict(judge.features(train.samples), labels, features)
        return np.mean(guesses != test.labels.codes)

    images, elastic = (
        sum(error(Plan(load_recipe(name), originals).generate(1)) for originals in draws)
        for name in ("images", "elastic")
    )
    assert images < 0.9 * elastic
    assert images < 0.7 * sum(map(error, draws))


@pytest.mark.parametrize("recipe", ["images", "crossover"])
def test_many_originals_are_prepared_alike_on_any_number_of_threads(recipe):
    many = generate(recipe="starter", per_class=80).data
    one, three = (generate(many, recipe, per_class=80, jobs=jobs).x for jobs in (1, 3))
    assert np.array_equal(one, three)
