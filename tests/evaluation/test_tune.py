import json

import pytest
import yaml

from synthgen.errors import InputError, UsageError
from synthgen.evaluation.knobs import find_knobs
from synthgen.evaluation.search import Budget
from synthgen.evaluation.training import Examiner
from synthgen.evaluation.tuning import tune
from synthgen.evaluation.writing import as_written

from handwriting import TURNS, dataset, recipe, records, save
from helpers import read_lines, run, write_recipe

BAD = {"use": "scale", "x": [0.05, 20], "y": [0.05, 20]}


def search(made, start, budget=4, **options):
    return tune(dataset(made), start, budget=budget, judges=["nearest"], jobs=1, **options)


def test_a_bad_recipe_is_repaired_and_the_result_runs_from_anywhere(tmp_path):
    (tmp_path / "recipes").mkdir()
    save(tmp_path / "in.jsonl", records(each=45))
    sections = {"input": {"path": "../in.jsonl"}, "output": {"path": "../made", "per_class": 30}}
    write_recipe(tmp_path / "recipes/bad.yaml", TURNS, BAD, **sections)
    options = ("-r", "recipes/bad.yaml", "-o", "a/b/tuned.yaml", "--take", 2, "--budget", 8)
    done = run("tune", *options, "--jobs", 1, "--json", cwd=tmp_path)
    report = json.loads(done.stdout)
    assert done.stderr == ""
    assert (report["improved"], report["trials"], report["tested"]) == (True, 8, 60)
    assert report["errors"]["best"] < 0.5 * min(report["errors"]["start"], report["errors"]["none"])

    tuned = yaml.safe_load((tmp_path / "a/b/tuned.yaml").read_text())
    assert tuned["steps"][1]["x"][1] < 5
    assert tuned["input"] == {"path": "../../in.jsonl", "take": 2}
    run("generate", "-r", "b/tuned.yaml", cwd=tmp_path / "a")
    assert len(read_lines(tmp_path / "made")) == 120


def test_no_real_gain_keeps_the_starting_recipe_and_a_seed_repeats_the_search():
    start = recipe(take=4)
    first, second = (search(records(each=20), start, budget=9) for _ in range(2))
    assert first.recipe is start
    assert "The starting recipe is kept" in str(first)
    assert first.to_dict() == second.to_dict()


@pytest.mark.parametrize("test", [None, records(seed=1) + records()[:7]])
def test_the_search_never_sees_the_samples_of_the_check(monkeypatch, test):
    protocols, examine = [], Examiner.examine

    def spy(self, protocol, *others, **options):
        protocols.append(protocol)
        return examine(self, protocol, *others, **options)

    monkeypatch.setattr(Examiner, "examine", spy)
    made = records() + records(each=9, seed=2) * 2
    search(made, recipe(take=2), budget=2, test=test and dataset(test))
    *searched, check = protocols
    seen = {digest for p in searched for d in (p.data, p.pool) for digest in d.samples.digests()}
    assert len(seen) > 40 and len(check.pool) > 15
    assert not seen & set(check.pool.samples.digests())


def test_a_time_budget_ends_the_search(monkeypatch):
    clock = iter(range(0, 10_000, 25))
    monkeypatch.setattr("synthgen.evaluation.search.monotonic", lambda: next(clock))
    assert search(records(each=20), recipe(take=2), budget="1m").trials == 6


def test_knobs_scale_about_no_change_within_limits_and_leave_rendering_alone():
    branches = [{"use": "scale", "x": [0.5, 2], "y": 1, "weight": 4}, {"use": "slant", "p": 0.5}]
    steps = ({"one_of": branches}, TURNS, {"use": "render"}, {"use": "warp", "elastic": 0.02})
    knobs = {knob.key: knob for knob in find_knobs(recipe(*steps).steps)}
    assert knobs["steps.0.one_of.0.x"].value(2) == [0.25, 4]
    assert knobs["steps.1.degrees"].value(0.5) == [-25, 25]
    assert knobs["steps.1.degrees"].value(4) == [-180, 180]
    assert knobs["steps.3.elastic"].value(0.5) == 0.01
    assert knobs["steps.0.one_of.1.weight"].start == 0.25
    assert knobs["steps.0.one_of.1.p"].start == 0.5
    assert not [key for key in knobs if key.startswith(("steps.2", "steps.0.one_of.0.y"))]


def test_a_step_used_twice_is_tuned_apart():
    first, second = as_written(recipe(TURNS, TURNS))["steps"]
    assert first == second and first is not second


@pytest.mark.parametrize("made", [records(each=2), records(each=6), records(each=1)])
def test_too_little_data(made):
    with pytest.raises(InputError, match="too little data"):
        search(made, recipe())


def test_budgets():
    assert Budget.parse("1.5m") == Budget(90, timed=True)
    assert Budget.parse(40) == Budget(40, timed=False)
    for text in ("0", "soon", "-3", "5 days"):
        with pytest.raises(UsageError, match="--budget"):
            Budget.parse(text)


def test_nothing_is_overwritten(tmp_path):
    save(tmp_path / "in.jsonl", records())
    write_recipe(tmp_path / "start.yaml", TURNS)
    (tmp_path / "link.yaml").symlink_to("start.yaml")
    (tmp_path / "other.yaml").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    command = ("tune", "-r", "start.yaml", "-i", "*.jsonl", "-o")
    for name in ("link.yaml", "in.jsonl"):
        assert "is the input" in run(*command, name, "--force", cwd=tmp_path, status=2).stderr
    assert "--force" in run(*command, "other.yaml", cwd=tmp_path, status=2).stderr
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
