import json

import cv2
import numpy as np
from photos import load, save_classes, save_strokes, small

from synthgen.evaluation.sheets import PITCH

from helpers import run


def inspect(*arguments, **options):
    return json.loads(run("inspect", *arguments, "--json", **options).stdout)


def problems(report):
    return {problem["name"]: problem["count"] for problem in report["problems"]}


def test_sound_strokes_from_a_pipe(tmp_path):
    samples = [{"label": label, "writer": writer} for label in "7L" for writer in ("w10", "w2")]
    report = inspect("-", input=save_strokes(tmp_path / "in.jsonl", samples).read_text())
    assert (report["kind"], report["format"], report["samples"]) == ("strokes", "jsonl", 4)
    assert report["classes"] == {"7": 2, "L": 2}
    assert list(report["writers"].items()) == [("w2", 2), ("w10", 2)]
    assert report["sizes"]["points"] == [3, 3] and report["problems"] == []


def test_what_looks_wrong_is_named(tmp_path):
    dash = [[[0, 0], [5, 0]]]
    samples = [
        {"label": "a", "writer": "w", "strokes": dash},
        {"label": "a", "writer": "w", "strokes": dash},
        {"label": "\x1b[2J", "writer": "w", "strokes": dash},
        {"label": "é", "strokes": [[[1, 1]]]},
        {"label": "e\u0301", "writer": "w", "strokes": [[[0, 0, 9], [1, 1, 3]]]},
        {"writer": "w", "strokes": [[[0, 0, 0], [2, 1, 1]]]},
        {"label": "a", "strokes": []},
    ]
    source = save_strokes(tmp_path / "in.jsonl", samples)
    assert "line 7" in run("inspect", source, status=2).stderr
    report = inspect(source, "--skip-invalid")
    assert (report["samples"], report["skipped"], report["timed"]) == (6, 1, 2)
    single = ("unlabelled", "no_writer", "dots", "time_backwards", "conflicts", "alike_labels")
    assert problems(report) == {"duplicates": 2, "tiny_classes": 3} | dict.fromkeys(single, 1)
    text = run("inspect", source, "--skip-invalid").stdout
    assert "\x1b" not in text and "\\x1b[2J (1)" in text
    assert "2 samples equal to an earlier one: 1, 2" in text


def test_images_of_mixed_sizes_and_their_sheet(tmp_path):
    blank = np.full((10, 300), 255, np.uint8)
    classes = {"0": [small("0"), blank, small("0")], "ก": [small("7"), small("4")]}
    report = inspect(save_classes(tmp_path / "in", classes), "--sheet", tmp_path / "sheet.png")
    assert report["sizes"] == {"width": [24, 300], "height": [10, 32]}
    assert problems(report) == {"empty": 1, "duplicates": 1}
    assert len(cv2.imread(str(tmp_path / "sheet.png"))) // PITCH == 2
    run("inspect", tmp_path / "in", "--sheet", tmp_path / "in/0/0.png", status=2)


def test_a_sample_is_traced_to_its_parent(tmp_path):
    source, out = (
        save_strokes(tmp_path / "in.jsonl", [{"label": c} for c in "L7L7"]),
        tmp_path / "o",
    )
    run("generate", "-r", "mouchere-image", "-i", source, "-o", out, "-n", 5)
    found = inspect(out, "--sample", 3)
    assert found["label"] == load(out).labels[3] == "L" and found["parents"] in ([0], [2])
    assert found["input"] == [str(source)] and found["steps"][0]["use"] in ("scale", "slant")
    assert found["steps"][0]["step"] in run("inspect", out, "--sample", 3).stdout
    assert "from 0 to 9" in run("inspect", out, "--sample", 10, status=2).stderr
    assert inspect(out, "--sheet", out / "sheet.png")["synthetic"]
    assert inspect(out)["samples"] == 10


def test_real_counts(data):
    report = inspect(data / "strokes/multistroke.jsonl.gz")
    assert (report["samples"], len(report["classes"]), len(report["writers"])) == (9128, 16, 19)
    assert problems(report) == {"time_backwards": 2050}
