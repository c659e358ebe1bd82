import json

import numpy as np
import pytest
from photos import load, marks_and_loops, picture, save_classes, save_strokes, small

from synthgen.strategies.strokes.render import Render

from helpers import run

RECIPE = """
steps: [{use: slant}, {use: render, size: 40, pen: [0.04, 0.08]}]
output: {per_class: 3, labels: [T, "8", L]}
"""


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A generated set, beside its originals."""
    folder = tmp_path_factory.mktemp("model")
    save_strokes(folder / "in.jsonl", [{"label": label} for label in "8LT"])
    (folder / "recipe.yaml").write_text(RECIPE)
    run("generate", "-r", "recipe.yaml", "-i", "in.jsonl", "-o", "out", cwd=folder)
    return folder / "out"


def test_a_pipe_keeps_every_key_and_digit():
    samples = [
        {"label": "ก", "id": "x1", "age": {"y": 7}, "strokes": [[[0.123456789, 2, 5], [3, 4, 1]]]},
        {"writer": "w", "strokes": [[[1, 2]]]},
    ]
    done = run("convert", "-", "-", input="\n".join(map(json.dumps, samples)))
    assert list(map(json.loads, done.stdout.splitlines())) == samples


def test_strokes_are_drawn_when_the_format_needs_it_or_when_asked(model, tmp_path):
    source = model.with_name("in.jsonl")
    run("convert", source, tmp_path / "a", "--format", "idx")
    run("convert", source, tmp_path / "b", "--format", "npz", "--size", 20)
    for name, size in ("a", 28), ("b", 20):
        expected = Render(size=size).convert(load(source).samples).pixels
        assert np.array_equal(load(tmp_path / name).samples.pixels, expected)
        assert not manifest(tmp_path / name)["synthetic"]


def test_images_of_one_size_are_not_changed(tmp_path):
    large = small("8", page=(200, 150))
    run("convert", save_classes(tmp_path / "in", {"8": [large, ~large]}), tmp_path / "out")
    assert np.array_equal(load(tmp_path / "out").samples.pixels, [large, ~large])


def test_mixed_sizes_are_framed_with_a_warning_of_that_and_of_blanks(tmp_path):
    source = save_classes(tmp_path / "in", {"8": [picture("8", "scan"), np.zeros((9, 9), "u1")]})
    done = run("convert", source, tmp_path / "out")
    assert "mixed sizes" in done.stderr and "no ink was found in 1 of 2" in done.stderr
    assert marks_and_loops(load(tmp_path / "out").samples[0]) == (1, 2)


def test_like_uses_the_same_pen_size_and_label_values(model, tmp_path):
    source = save_strokes(tmp_path / "new.jsonl", [{"label": "L"}, {"label": "8"}])
    run("convert", source, tmp_path / "out", "--like", model)
    expected = Render(size=40, pen=0.06).convert(load(source).samples).pixels
    assert np.array_equal(load(tmp_path / "out").samples.pixels, expected)
    assert list((tmp_path / "out/train-labels-idx1-ubyte").read_bytes()[8:]) == [2, 1]


def test_like_frames_unlabelled_photos_to_match_drawn_strokes(model, tmp_path):
    save_classes(tmp_path, {"in": [picture("8", "vignette")]})
    run("convert", tmp_path / "in/0.png", tmp_path / "out", "--like", model)
    new = load(tmp_path / "out")
    assert new.labels.tolist() == [None] and new.samples.shape == (40, 40)
    assert marks_and_loops(new.samples[0]) == (1, 2)


def test_synthetic_samples_stay_marked_and_keep_their_numbering(model, tmp_path):
    run("convert", model, tmp_path / "out", "--format", "npz")
    assert manifest(tmp_path / "out")["synthetic"]
    assert manifest(tmp_path / "out")["labels"] == manifest(model)["labels"]
    assert np.array_equal(load(tmp_path / "out").samples.pixels, load(model).samples.pixels)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("new.jsonl out --like MODEL", "has no class 'z'"),
        ("new.jsonl out --like .", "no readable manifest.json"),
        ("new.jsonl out --like MODEL --size 20", "--like settles"),
        ("new.jsonl out --format jsnl", "Did you mean 'jsonl'"),
        ("MODEL out --format jsonl", "cannot be written from images"),
        ("MODEL MODEL --format npz", "is the output"),
        ("ORIGINALS MODEL --like MODEL", "is the output"),
    ],
)
def test_refusals(model, tmp_path, arguments, message):
    save_strokes(tmp_path / "new.jsonl", [{"label": "z"}])
    paths = {"MODEL": model, "ORIGINALS": model.with_name("in.jsonl")}
    done = run("convert", *(paths.get(a, a) for a in arguments.split()), status=2, cwd=tmp_path)
    assert message in done.stderr and not (tmp_path / "out").exists()
