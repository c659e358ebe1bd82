"""The default recipes for pen input, through the command."""

import json

import numpy as np
import pytest

from helpers import read_lines, run

TURNS = np.linspace(0, 6, 2000)
AWKWARD = {
    "dot": [[[5, 5]]],
    "still": [[[5, 5], [5, 5], [5, 5]]],
    "colon": [[[0, 0]], [[0, 9]]],
    "dash": [[[0, 0], [50, 0]]],
    "repeats": [[[0, 0], [0, 0], [9, 9], [9, 9], [0, 18], [0, 18]]],
    "i": [[[1000, 20, 0], [1001, 60, 90]], [[1000, 5, 200]]],
    "long": [np.column_stack([np.cos(TURNS), np.sin(TURNS), TURNS]).tolist()],
    "hatch": [[[x, 0], [x + 3, 40]] for x in range(40)],
}


def generate(tmp_path, samples, *options):
    source, out = tmp_path / "in.jsonl", tmp_path / "out"
    source.write_text("".join(json.dumps({"label": k, "strokes": s}) + "\n" for k, s in samples))
    done = run("generate", "--input", source, "--output", out, "--per-class", 60, *options)
    assert done.stderr == ""
    return out


@pytest.mark.parametrize("copies", [1, 3])
def test_awkward_characters_keep_their_place_lifts_dots_and_times(tmp_path, copies):
    for sample in read_lines(generate(tmp_path, [*AWKWARD.items()] * copies)):
        parent = AWKWARD[sample["label"]]
        before, after = np.concatenate(parent), np.concatenate(sample["strokes"])
        assert len(sample["strokes"]) == len(parent)
        assert [len(s) for s in sample["strokes"]].count(1) == [len(s) for s in parent].count(1)
        assert after.shape[1] == before.shape[1]
        assert (np.diff(after[:, 2:], axis=0) >= 0).all()
        size = np.ptp(before[:, :2], axis=0).max()
        assert 0.25 * size <= np.ptp(after[:, :2], axis=0).max() <= 2.5 * size
        assert np.abs(after[:, :2].mean(axis=0) - before[:, :2].mean(axis=0)).max() <= 0.6 * size


def test_a_swipe_keeps_its_direction(tmp_path):
    right = [np.linspace([0, y], [100, y + 4], 12).tolist() for y in (0, 30)]
    left = [stroke[::-1] for stroke in right]
    swipes = {"right": right[:1], "left": left[:1], "right 2": right, "left 2": left}
    for sample in read_lines(generate(tmp_path, swipes.items())):
        for stroke in sample["strokes"]:
            assert (stroke[-1][0] > stroke[0][0]) == sample["label"].startswith("right")


def test_awkward_characters_become_images_with_ink(tmp_path):
    out = generate(tmp_path, AWKWARD.items(), "--recipe", "strokes-to-images")
    pixels = np.fromfile(out / "train-images-idx3-ubyte", np.uint8, offset=16).reshape(-1, 784)
    assert len(pixels) == 60 * len(AWKWARD)
    assert pixels.max(axis=1).min() > 60


def test_strokes_teaches_a_writers_hand_better_than_the_originals(data):
    source = data / "strokes" / "digits.jsonl.gz"
    options = "--by-writer", "--take", 2, "--per-class", 100, "--draws", 2, "--json"
    done = run("evaluate", "--input", source, *options)
    rows = json.loads(done.stdout)["results"]
    errors = {(row["recipe"], row["judge"]): row["error"] for row in rows}
    for judge in ("svm", "nearest"):
        assert errors["strokes", judge] < 0.9 * errors["none", judge]
