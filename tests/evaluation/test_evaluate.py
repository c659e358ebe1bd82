import json
from dataclasses import replace

import numpy as np
import pytest

from synthgen.dataset import Dataset
from synthgen.errors import InputError, RunError, UsageError
from synthgen.evaluation import judges
from synthgen.evaluation.comparison import evaluate
from synthgen.evaluation.features import trajectory
from synthgen.evaluation.plots import plot
from synthgen.formats import read_blocks
from synthgen.samples import Images
from synthgen.strategies.strokes.render import Render

from handwriting import TURNS, dataset, recipe, records, save
from helpers import run, write_recipe


def measure(made, *recipes, judges=("nearest",), **options):
    data = made if isinstance(made, Dataset) else dataset(made)
    return evaluate(data, recipes or [recipe()], judges=judges, jobs=1, **options)


@pytest.fixture
def files(tmp_path):
    save(tmp_path / "in.jsonl", records(each=30))
    write_recipe(tmp_path / "turn.yaml", TURNS, output={"per_class": 30})
    return tmp_path


def test_the_report_shows_a_real_gain_and_is_the_same_on_any_cores(files):
    command = ("evaluate", "-i", "in.jsonl", "-r", "turn.yaml", "--take", "1,2", "--json")
    one = run(*command, "--jobs", 1, "--plot", "charts/errors.png", cwd=files)
    two = run(*command, "--jobs", 2, cwd=files)
    assert one.stdout == two.stdout
    assert one.stderr == two.stderr == ""
    report = json.loads(one.stdout)
    rows = {(row["recipe"], row["take"], row["judge"]): row for row in report["results"]}
    assert (report["protocol"], len(rows)) == ("held-out", 8)
    none, turned = rows["none", 1, "nearest"], rows["turn.yaml", 1, "nearest"]
    assert turned["gain"]["verdict"] == "better"
    assert turned["gain"]["points"] == pytest.approx(none["error"] - turned["error"], abs=0.01)
    assert (none["tested"], len(none["errors"]), none["gain"]) == (116, 5, None)
    assert (files / "charts/errors.png").read_bytes().startswith(b"\x89PNG")


def test_a_planted_leak_is_caught_and_the_table_says_what_was_tested(files):
    save(files / "test.jsonl", records(seed=1) + records(each=30)[::10])
    done = run("evaluate", "-i", "in.jsonl", "--test", "test.jsonl", "-n", 5, "-j", 1, cwd=files)
    assert done.stderr.count("12 test samples are identical to an original") == 1
    assert "Tested on the test set: 48 real samples" in done.stdout
    assert "within the noise" in done.stdout


def test_our_own_output_is_refused_on_either_side(files):
    run("generate", "-i", "in.jsonl", "-r", "turn.yaml", "-o", "made", cwd=files)
    done = run("evaluate", "-i", "in.jsonl", "--test", "made", cwd=files, status=2)
    assert "real samples" in done.stderr
    done = run("evaluate", "-i", "made", "--test", "in.jsonl", cwd=files, status=2)
    assert "the input is synthetic" in done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--take", "1,x"), "whole numbers"),
        (("--take", "0"), "1 or more"),
        (("--judge", "svn"), "Did you mean 'svm'?"),
        (("--plot", "errors.txt"), ".png"),
        (("--test", "old", "--plot", "old/a.png"), "is the input"),
    ],
)
def test_bad_usage(files, options, message):
    (files / "old").mkdir()
    assert message in run("evaluate", "-i", "in.jsonl", *options, cwd=files, status=2).stderr


@pytest.mark.parametrize("alone", [False, True])
def test_the_judges_learn_from_exactly_what_generate_writes(files, monkeypatch, alone):
    options = ("-i", "in.jsonl", "-r", "turn.yaml", "--take", 2, "-o", "made")
    run("generate", *options, cwd=files)
    written, seen = Dataset.join(list(read_blocks([files / "made"]))), []
    nearest = judges.JUDGES["strokes"]["nearest"]
    spy = replace(nearest, features=lambda samples: seen.append(samples) or trajectory(samples))
    monkeypatch.setitem(judges.JUDGES["strokes"], "nearest", spy)
    measure(records(each=30), takes=[2], draws=1, synthetic_only=alone)
    originals, _, trained, tested = (samples.digests().tolist() for samples in seen)
    assert trained == ([] if alone else originals) + written.samples.digests().tolist()
    assert (len(originals), len(tested)) == (8, 112)
    assert not set(tested) & {*originals, *trained}


@pytest.mark.parametrize("takes", [(300,), (100,)], ids=["cross-validation", "held-out"])
def test_shuffled_labels_give_chance_even_when_samples_repeat(takes):
    made = records(each=150)
    labels = np.random.default_rng(0).permutation([record["label"] for record in made]).tolist()
    shuffled = [{**record, "label": label} for record, label in zip(made, labels, strict=True)]
    for row in measure(shuffled * 2, takes=takes).results:
        assert 66 < row.error < 84


def test_a_copy_in_another_form_is_caught(caplog):
    strokes, fresh = dataset(records()), dataset(records(seed=1))
    both = Dataset.join([fresh, strokes.take(range(5))])
    inverted = replace(both, samples=Images(~Render().convert(both.samples).pixels))
    images = replace(strokes, samples=Render().convert(strokes.samples))
    report = measure(images, recipe({"use": "warp"}), test=inverted, judges=["svm"], draws=1)
    assert "5 test samples are identical" in caplog.text
    assert all(row.tested == 48 and row.error < 30 for row in report.results)


def test_a_test_set_of_nothing_but_originals_is_refused():
    with pytest.raises(InputError, match="every test sample is identical"):
        measure(records(), test=dataset(records()))


def test_each_writer_gets_a_recogniser():
    swapped = [
        {**r, "label": "a" if r["label"] == "d" else "d"} for r in records("ad", writers="x")
    ]
    made = records("ad", seed=1) + swapped
    assert measure(made, recipe(by_writer=True), takes=[6]).results[1].error < 5
    assert measure(made, takes=[6]).results[1].error > 30
    assert measure(made, across_writers=True).results[1].error > 90


def test_recipes_share_draws_and_each_preparation_has_its_own_baseline():
    drawn = recipe(TURNS, {"use": "render"})
    report = measure(records(), recipe(), drawn, recipe(), takes=[2], judges=["svm"], draws=2)
    names = ["none", "recipe", "recipe (3)", "none", "recipe (2)"]
    assert [row.recipe for row in report.results] == names
    assert report.results[1].errors == report.results[2].errors
    assert "As images" in str(report)


def test_the_seed_decides_the_draws():
    first, other = (measure(records(), replace(recipe(), seed=s), takes=[1]) for s in (0, 9))
    assert first == measure(records(), takes=[1])
    assert first.results[0].errors != other.results[0].errors


def test_confusions_name_the_classes_and_stay_text():
    twins = [{**record, "label": "\x1b[2J"} for record in records("a", seed=1)]
    odd = recipe()
    odd.document.name = r"_$\x$"
    report = measure(records("af") + twins, odd)
    worst = report.results[0].confusions[0]
    assert {worst.label, worst.taken_for} == {"a", "\x1b[2J"}
    assert "\x1b" not in str(report)
    assert plot(report, ".svg").startswith(b"<?xml")


def test_recipes_must_draw_alike():
    with pytest.raises(UsageError, match=r"differ in input\.take"):
        measure(records(), recipe(take=1), recipe(take=2))


def test_a_failure_in_a_worker_is_reported_as_generate_would():
    with pytest.raises(RunError, match="only copy the originals"):
        evaluate(dataset(records()), [recipe({"use": "rotate", "degrees": 0})], jobs=2)
