import json
import pickle

import numpy as np
import pytest

from synthgen.dataset import Dataset
from synthgen.engine.plan import Plan
from synthgen.engine.selection import select
from synthgen.evaluation.judges import JUDGES
from synthgen.formats import ReadOptions, read_blocks
from synthgen.recipe import load_recipe
from synthgen.samples import Strokes
from synthgen.strategies.base import Originals
from synthgen.strategies.strokes.analogy import Analogy

from helpers import apply, run


def ell(foot, lean=0):
    return np.array([[lean, 0], [0, 100], [foot, 100]])


def loop(width, points=60):
    angles = np.linspace(0, 2 * np.pi, points)
    return np.column_stack([width * np.cos(angles), 50 * np.sin(angles)])


def made_from(samples, each=10, **fields):
    """(u, v, w, x) for each x, none of which may be rejected."""
    outcome = apply(Analogy(**fields), Strokes.of(samples), each=each)
    assert not outcome.rejected.any()
    return [(u, v, i // each, outcome.samples[i]) for i, (u, v) in enumerate(outcome.partners)]


def test_x_differs_from_w_as_v_does_from_u():
    feet, leans = np.array([50, 60, 75]), np.array([0, 10, 4])
    for u, v, w, (x,) in made_from([[ell(*p)] for p in zip(feet, leans, strict=True)], strain=4):
        assert len({u, v, w}) == 3
        corner = x[np.argmax(x[:, 1] - x[:, 0])]
        assert x[-1] - corner == pytest.approx([feet[v] + feet[w] - feet[u], 0], abs=1)
        assert x[0] - corner == pytest.approx([leans[v] + leans[w] - leans[u], -100], abs=1)


def test_two_originals_give_a_b_b_x_and_loops_close():
    for u, v, w, (x,) in made_from([[loop(30)], [loop(38)]], strain=4):
        assert v == w != u
        assert np.ptp(x[:, 0]) / 2 == pytest.approx([22, 46][w], abs=3)
        assert x[0] == pytest.approx(x[-1])


def test_equal_originals_give_their_own_shape_with_no_staircase():
    for *_, (x,) in made_from([[loop(50, 400)]] * 2):
        assert np.hypot(*x.T) == pytest.approx(50, abs=0.6)


def test_with_no_fidelity_x_is_drawn_from_its_codes_alone():
    # Both lines are nearest to code 1, although the proportion of their slopes is 11 in 100.
    lines = [[[[0, 0], [100, rise]]] for rise in (5, 8)]
    for fidelity, rise in ((0, 0), (1, 11)):
        *_, (x,) = made_from(lines, step=0.1, strain=4, fidelity=fidelity)[-1]
        assert x[-1] - x[0] == pytest.approx([100, rise])


def test_strain_holds_x_near_w():
    for _, _, w, (x,) in made_from([[ell(40)], [ell(70)]], strain=0.1):
        assert 0 < (np.ptp(x[:, 0]) - [40, 70][w]) * [-1, 1][w] < 0.11 * 70


def test_x_has_the_size_place_dot_and_times_of_w():
    def letter_i(foot, size, left, start):
        stem = np.column_stack([ell(foot) * size + left, start + np.array([0, 80, 120])])
        return [stem, [[left, left - 40 * size, start + 300]]]

    samples = [letter_i(20, 1, 0, 0), letter_i(24, 30, 5000, 1e6), letter_i(28, 0.01, -7, 50)]
    for _, _, w, (stem, dot) in made_from(samples):
        size = [1, 30, 0.01][w]
        assert dot == pytest.approx(np.array(samples[w][1]), abs=6 * size)
        assert stem[[0, -1]] == pytest.approx(samples[w][0][[0, -1]], abs=6 * size)
        assert (np.diff(stem[:, 2]) > 0).all()


def test_strokes_are_paired_in_any_order_and_direction():
    stem, bar = np.array([[0, 0], [0, 100]]), np.array([[-30, 30], [30, 30]])
    samples = [[stem, bar], [bar[::-1] + np.array([0, 8]), stem[::-1]]]
    for _, _, w, x in made_from(samples, strain=4):
        assert x[w][[0, -1]] == pytest.approx(samples[w][w])
        assert x[1 - w][:, 1] == pytest.approx([22, 46][w])


def test_the_k_best_are_more_than_the_best():
    def distinct(best):
        made = made_from([[loop(30)], [loop(40)]], each=60, step=0.08, strain=4, best=best)
        return len({x[0].tobytes() for *_, x in made})

    assert distinct(1) == 2
    assert distinct(8) > 10


def test_only_originals_with_a_like_one_in_their_group_are_used():
    one, two = [ell(50)], [ell(50), [[0, -30]]]
    samples = Strokes.of([one, [ell(60)], two, one, two, one])
    outcome = apply(Analogy(), samples, sizes=[3, 2, 1])
    assert outcome.rejected.tolist() == [False, False, True, True, True, True]
    originals = Originals(samples, np.array([0, 3, 5, 6]), np.arange(3), np.zeros(3, int))
    prepared = pickle.loads(pickle.dumps(Analogy().prepare(originals)))
    assert Analogy().serves(originals, prepared).tolist() == [True, False, False]


def test_odd_strokes_give_valid_samples():
    rng = np.random.default_rng(0)
    scribble = rng.uniform(0, 100, (2000, 2))
    groups = [
        [[[[1, 2]]], [[[5, 5]] * 3]],
        [[[[0, 0], [9, 0]]], [[[0, 3], [0, 3], [20, 4]]]],
        [[loop(30, 2000)], [loop(40, 5)]],
        [[scribble], [scribble + rng.normal(0, 0.2, scribble.shape)]],
        [[ell(50), [[0, -20]]], [ell(55), [[0, -20], [9, -25], [0, -21]]]],
    ]
    samples = Strokes.of(sample for group in groups for sample in group)
    outcome = apply(Analogy(best=3), samples, sizes=[2] * len(groups))
    made = outcome.samples
    assert np.isfinite(made.points[:, :2]).all()
    assert not made.timed.any()
    assert np.array_equal(made.stroke_counts, samples.stroke_counts)
    assert np.diff(made.stroke_offsets).min() == 1
    assert not outcome.rejected[:6].any()
    assert made.sizes[:6] == pytest.approx(samples.sizes[:6], rel=0.2)


@pytest.mark.parametrize("name", ["letters", "digits", "gestures", "multistroke"])
def test_real_analogies_are_recognised_nearly_as_well_as_their_parents(data, name):
    path = str(data / "strokes" / f"{name}.jsonl.gz")
    real = Dataset.join(list(read_blocks([path], ReadOptions())))
    recipe = load_recipe({"steps": [{"use": "analogy"}], "output": {"per_class": 60}}, {})
    even, odd = (real.take(np.arange(first, len(real), 2)) for first in (0, 1))
    originals = select([even], 20, False, 0)
    judge = JUDGES["strokes"]["nearest"]

    def recognised(test):
        guesses = judge.predict(
            judge.features(odd.samples), odd.labels.codes, judge.features(test.samples)
        )
        return np.mean(guesses == test.labels.recode(odd.labels.names).codes)

    assert recognised(Plan(recipe, originals).generate(1)) > recognised(originals) - 0.05


def test_the_recipe_is_a_third_analogy_and_does_not_repeat_with_two_originals(data, tmp_path):
    path = data / "strokes" / "letters.jsonl.gz"
    run("generate", "--recipe", "mouchere-analogy", "--input", path, "--by-writer", "--take", 2,
        "--per-class", 300, "--output", tmp_path / "out")  # fmt: skip
    lines = (tmp_path / "out" / "samples.jsonl").read_bytes().splitlines()
    assert len(set(lines)) > 0.99 * len(lines) > 0.98 * 11 * 26 * 300
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    (analogy,) = (branch for branch in manifest["branches"] if branch["use"] == "analogy")
    assert analogy["share"] > 0.3
    assert analogy["rejected"] < 0.1 * analogy["samples"]
