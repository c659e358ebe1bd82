import hashlib
import json
from collections import Counter

import numpy as np
import pytest

from synthgen.engine import selection
from synthgen.engine.provenance import origin
from synthgen.recipe import built_in

from files import read
from helpers import contents, read_lines, read_manifest, run, write_recipe, write_strokes

IMAGE_RECIPES = {"images", "elastic", "crossover", "tangent"}


def shares(folder):
    return {branch["use"]: branch["share"] for branch in read_manifest(folder)["branches"]}


def test_starter_needs_nothing_and_prints_nothing(tmp_path):
    done = run("generate", "--recipe", "starter", cwd=tmp_path)
    assert done.stdout == done.stderr == ""
    out = tmp_path / "out/starter"
    assert (out / "train-labels-idx1-ubyte").read_bytes()[8:] == bytes(range(10)) * 300
    manifest = read_manifest(out)
    assert manifest["synthetic"] and manifest["format_version"] == 1
    assert {name: file["sha256"] for name, file in manifest["files"].items()} == contents(out)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["starter"]


@pytest.mark.parametrize("recipe", sorted(built_in().keys() - {"starter"}))
def test_each_built_in_recipe_on_real_data(tmp_path, data, recipe):
    images = recipe in IMAGE_RECIPES
    path = data / ("mnist/t10k-images-idx3-ubyte.gz" if images else "strokes/letters.jsonl.gz")
    each = 500 if images else 180
    for name, more in {"one": ["-j", 1], "two": ["-j", 2], "other": ["--seed", 1]}.items():
        run(
            "generate",
            "-r",
            recipe,
            "-i",
            path,
            "--take",
            4,
            "-n",
            each,
            "-o",
            tmp_path / name,
            *more,
        )
    assert contents(tmp_path / "one") == contents(tmp_path / "two") != contents(tmp_path / "other")
    made = read(tmp_path / "one")
    assert set(made.labels.counts().values()) == {each}
    assert len(np.unique(made.samples.digests())) > 0.95 * len(made)


def test_groups_are_exact_interleaved_and_keep_to_their_own_parents(tmp_path):
    path = write_strokes(tmp_path / "in.jsonl", ["10", "2", "x"], each=5, writers=["w2", "w1"])
    out = tmp_path / "out"
    run(
        "generate",
        "-r",
        "mouchere-analogy",
        "-i",
        path,
        "--by-writer",
        "--take",
        3,
        "-n",
        7,
        "-o",
        out,
    )
    made, real = read_lines(out), [json.loads(line) for line in path.read_text().splitlines()]
    groups = [(writer, label) for writer in ("w1", "w2") for label in ("2", "10", "x")]
    assert [(sample["writer"], sample["label"]) for sample in made] == groups * 7
    used = set()
    for number, sample in enumerate(made):
        parents = origin(out, number).parents
        assert {(real[p]["writer"], real[p]["label"]) for p in parents} == {groups[number % 6]}
        assert [len(stroke) == 1 for stroke in sample["strokes"]] == [False, True]
        used |= set(parents)
    assert len(used) == 3 * 6
    assert read_manifest(out)["input"]["files"] == {
        str(path): hashlib.sha256(path.read_bytes()).hexdigest()
    }


def test_weights_and_p_give_their_shares(tmp_path, ink):
    branches = [{"use": "scale", "weight": 3}, {"use": "slant"}, {"use": "speed", "weight": 0}]
    recipe = write_recipe(tmp_path / "r.yaml", {"one_of": branches}, {"use": "rotate", "p": 0.2})
    run("generate", "-r", recipe, "-i", ink, "-n", 2000, "-o", tmp_path / "out")
    expected = {"scale": 0.75, "slant": 0.25, "speed": 0, "rotate": 0.2}
    assert shares(tmp_path / "out") == pytest.approx(expected, abs=0.02)


def test_a_skipped_step_never_leaves_a_copy(tmp_path, ink):
    recipe = write_recipe(tmp_path / "r.yaml", {"use": "scale", "p": 0.1})
    run("generate", "-r", recipe, "-i", ink, "-n", 50, "-o", tmp_path / "out")
    assert shares(tmp_path / "out") == {"scale": 1}


def test_a_branch_that_only_copies_gives_way_and_alone_fails(tmp_path, ink):
    idle = {"use": "rotate", "degrees": 0}
    recipe = write_recipe(
        tmp_path / "r.yaml", {"one_of": [{**idle, "weight": 999}, {"use": "slant"}]}
    )
    run("generate", "-r", recipe, "-i", ink, "-n", 20, "-o", tmp_path / "out")
    assert shares(tmp_path / "out") == {"rotate": 0, "slant": 1}
    assert read_manifest(tmp_path / "out")["counts"]["copies"] > 0
    write_recipe(recipe, idle)
    done = run("generate", "-r", recipe, "-i", ink, "-o", tmp_path / "no/out", status=1)
    assert "'a'" in done.stderr and "only copy" in done.stderr
    assert not (tmp_path / "no").exists()


def test_fixed_parameters_warn_of_repeats(tmp_path, ink):
    recipe = write_recipe(tmp_path / "r.yaml", {"use": "slant", "tangent": 0.3})
    assert "repeat" in run("generate", "-r", recipe, "-i", ink, "-o", tmp_path / "out").stderr


@pytest.mark.parametrize("recipe", ["strokes", "mouchere-analogy", "strokes-to-images"])
def test_dots_and_dashes_are_characters(tmp_path, recipe):
    shapes = {".": [[[5, 5]]], ":": [[[5, 5]], [[5, 9]]], "-": [[[0, 5], [0, 5], [9, 5]]]}
    lines = [json.dumps({"label": label, "strokes": s}) + "\n" for label, s in shapes.items()]
    (tmp_path / "in.jsonl").write_text("".join(lines * 2))
    run("generate", "-r", recipe, "-i", "in.jsonl", "-n", 30, "-o", "out", cwd=tmp_path)
    made = read(tmp_path / "out")
    assert made.labels.counts() == dict.fromkeys(shapes, 30)
    assert made.samples.fault() is None


def test_small_groups_get_other_branches_or_an_error(tmp_path):
    path = write_strokes(tmp_path / "in.jsonl", "aabc", each=1)
    done = run(
        "generate", "-r", "mouchere-analogy", "-i", path, "--take", 2, "-o", tmp_path / "out"
    )
    assert done.stderr.count("warning") == 2 and done.stderr.count("2 of 3 groups") == 2
    assert Counter(s["label"] for s in read_lines(tmp_path / "out")) == dict.fromkeys("abc", 300)
    recipe = write_recipe(tmp_path / "r.yaml", {"use": "analogy"})
    done = run("generate", "-r", recipe, "-i", path, "-o", tmp_path / "no", status=2)
    assert "'b', 'c'" in done.stderr and not (tmp_path / "no").exists()


@pytest.mark.parametrize(
    ("text", "more", "words"),
    [
        ("", [], "in.jsonl"),
        ('{"strokes": [[[0, 0], [1, 1]]]}', [], "sample 1: no label"),
        ('{"label": "a", "strokes": [[[0, 0], [1, 1]]]}', ["--by-writer"], "no writer"),
        ('{"label": "a", "strokes": [[]]}', [], "line 1"),
        ('{"label": "a", "strokes": [[[0, 0], [1, 1]]]}', ["-r", "elastic"], "works on images"),
        ('{"label": "a", "strokes": [[[0, 0], [1, 1]]]}', ["--set", "output.labels=[b]"], "lacks"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, text, more, words):
    (tmp_path / "in.jsonl").write_text(text)
    done = run("generate", "-i", "in.jsonl", "-o", "a/b", *more, cwd=tmp_path, status=2)
    assert words in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_image_steps_can_follow_render(tmp_path):
    recipe = write_recipe(tmp_path / "r.yaml", {"use": "render", "size": 32}, {"use": "crossover"})
    run("generate", "-r", recipe, "--set", "input.starter=true", "-n", 20, "-o", tmp_path / "out")
    assert read(tmp_path / "out").samples.pixels.shape == (200, 32, 32)


def test_originals_come_last_and_the_test_split_is_real(tmp_path, ink):
    test, out = write_strokes(tmp_path / "test.jsonl", "cb", each=2), tmp_path / "out"
    settings = ["--set", "output.include_originals=true", "--set", "output.labels=[c,b,a]"]
    run(
        "generate",
        "-r",
        "strokes-to-images",
        "-i",
        ink,
        "-n",
        4,
        "--test",
        test,
        "-o",
        out,
        *settings,
    )
    assert (out / "train-labels-idx1-ubyte").read_bytes()[8:] == bytes([2, 1, 0] * 7)
    assert (out / "t10k-labels-idx1-ubyte").read_bytes()[8:] == bytes([0, 0, 1, 1])
    assert origin(out, 11).steps and not origin(out, 12).steps and origin(out, 13).parents == [3]
    run("verify", out)
    run("generate", "-i", ink, "-o", tmp_path / "made")
    done = run("generate", "-i", ink, "--test", tmp_path / "made", "-o", out, status=2)
    assert "made by synthgen" in done.stderr
    write_strokes(test, "z")
    assert "'z'" in run("generate", "-i", ink, "--test", test, "-o", out, status=2).stderr


@pytest.mark.parametrize(
    ("recipe", "format"),
    [("strokes", f) for f in ("jsonl", "inkml", "unipen", "csv", "npz", "parquet")]
    + [("strokes-to-images", f) for f in ("idx", "png", "npz", "csv", "parquet", "webdataset")],
)
def test_shards_hold_the_same_samples(tmp_path, ink, recipe, format):
    common = ["generate", "-r", recipe, "-i", ink, "-n", 9, "-f", format, "-o"]
    run(*common, tmp_path / "whole")
    run(*common, tmp_path / "cut", "--set", "output.shard_size=10")
    whole, cut = read(tmp_path / "whole"), read(tmp_path / "cut")
    assert cut.labels.tolist() == whole.labels.tolist()
    assert (cut.samples.digests() == whole.samples.digests()).all()
    assert format == "png" or len(contents(tmp_path / "cut")) > len(contents(tmp_path / "whole"))
    run("verify", tmp_path / "cut")


def test_split_by_writer_gives_each_a_data_set(tmp_path):
    path, out = write_strokes(tmp_path / "in.jsonl", writers=["ann", "../b"]), tmp_path / "out"
    command = ["generate", "-i", path, "-n", 4, "--set", "output.split_by=writer", "-o", out]
    run(*command)
    parts = read_manifest(out)["parts"]
    assert sorted(parts) == ["../b", "ann"]
    for writer, part in parts.items():
        assert (out / part).resolve().parent == out
        assert read(out / part).writers.counts() == {writer: 12}
        run("verify", out / part)
    run("verify", out)
    assert origin(out, 23).label == "c"
    assert json.loads(run(*command, "--json").stdout)["status"] == "up to date"


def test_take_does_not_depend_on_blocks_and_grows_by_adding(tmp_path, monkeypatch):
    whole = read(write_strokes(tmp_path / "in.jsonl", each=30))
    blocks = [whole.take(np.arange(start, start + 9)) for start in range(0, 90, 9)]
    drawn = selection.draw([whole], 4, False, 5)
    monkeypatch.setattr(selection, "SPARE", 1)
    assert selection.draw(blocks, 4, False, 5).rows.tolist() == drawn.rows.tolist()
    assert drawn.originals.labels.counts() == dict.fromkeys("abc", 4)
    assert set(selection.draw(blocks, 2, False, 5).rows) < set(drawn.rows)
    assert set(selection.draw(blocks, 4, False, 6).rows) != set(drawn.rows)
