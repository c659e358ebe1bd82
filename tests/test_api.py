import json
import pickle
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

import synthgen

from helpers import contents, run


@pytest.fixture(scope="module")
def digits():
    made = synthgen.generate(recipe="starter", per_class=8)
    return made.x, made.y


def test_memory_disk_and_the_command_agree(tmp_path, ink, capfd):
    options = {"per_class": 20, "take": 2, "seed": 4}
    made = synthgen.generate(ink, "strokes-to-images", **options)
    summary = synthgen.write(
        synthgen.read(ink), "strokes-to-images", output=tmp_path / "a", **options
    )
    assert capfd.readouterr() == ("", "")
    run(
        "generate",
        "-r",
        "strokes-to-images",
        "-i",
        ink,
        "-n",
        20,
        "--take",
        2,
        "--seed",
        4,
        "-o",
        tmp_path / "b",
    )
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert (synthgen.read(summary.path).samples.pixels == made.x).all()
    assert made.y.tolist() == [0, 1, 2] * 20 and made.labels.names == ("a", "b", "c")


def test_arrays_go_in_and_come_out(digits):
    x, y = digits
    made = synthgen.generate(synthgen.from_arrays(2 * y, images=x), per_class=5)
    assert made.x.shape == (50, 28, 28) and made.x.dtype == np.uint8
    assert made.y.tolist() == list(range(0, 20, 2)) * 5
    from_floats = synthgen.from_arrays(2 * y, images=(x / 255).astype(np.float32))
    assert (synthgen.generate(from_floats, per_class=5).x == made.x).all()
    ticks = synthgen.from_arrays(["v"], strokes=[[[[0, 0, 0], [5, 9, 40], [10, 0, 90]]]])
    assert synthgen.generate(ticks, per_class=3).x[2][0].shape[1] == 3


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"images": np.zeros((2, 784))},
        {"images": np.full((2, 8, 8), np.nan)},
        {"images": np.full((2, 8, 8), -1)},
        {"images": np.zeros((2, 8, 8)), "labels": ["a"]},
        {"strokes": [[[[0, 0], [np.nan, 1]]]]},
        {"strokes": [[]]},
        {"strokes": [[[1, 2]]]},
        {"strokes": [[[[1], [2]]]]},
    ],
)
def test_bad_arrays_raise_our_own_error(arguments):
    with pytest.raises(synthgen.InputError):
        synthgen.from_arrays(**arguments)


def test_errors_are_ours_and_warnings_are_silent(ink):
    with pytest.raises(synthgen.RecipeError, match="degrees"):
        synthgen.generate(ink, {"steps": [{"use": "rotate", "degres": 3}]})
    with pytest.raises(synthgen.InputError):
        synthgen.read(ink.with_name("absent"))
    with pytest.raises(TypeError, match="per_class"):
        synthgen.generate(ink, perclass=3)
    code = f"import synthgen; synthgen.generate({str(ink)!r}, take=9, per_class=2)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stdout == done.stderr == b""


def test_real_samples_are_prepared_alike(tmp_path, ink):
    real = synthgen.read(ink)
    settings = {"output.labels": ["c", "b", "a"], "output.include_originals": True}
    made = synthgen.generate(real, "strokes-to-images", per_class=1, settings=settings)
    synthgen.write(real, "strokes-to-images", output=tmp_path / "out", settings=settings)
    for like in (made, tmp_path / "out"):
        x, y = synthgen.prepare(ink, like)
        assert y.tolist() == [2, 2, 2, 1, 1, 1, 0, 0, 0] and (x[0] == made.x[3]).all()
    assert synthgen.prepare(synthgen.from_arrays(strokes=[real.samples[0]]), made).y.tolist() == [
        -1
    ]


def test_a_stream_is_fresh_balanced_and_repeatable(digits):
    data = synthgen.from_arrays(digits[1], images=digits[0])
    stream = synthgen.stream(data, batch_size=25, seed=1)
    x, y = map(np.concatenate, zip(*islice(stream, 8), strict=True))
    assert len(np.unique(x, axis=0)) == 200 and np.bincount(y).tolist() == [20] * 10
    assert (pickle.loads(pickle.dumps(stream))[3].x == x[75:100]).all()
    assert (synthgen.stream(data, batch_size=25, seed=2)[3].x != x[75:100]).any()
    sampler = stream.epochs(2)
    assert [list(sampler), list(sampler)] == [[0, 1], [2, 3]]


def test_evaluate_gives_the_commands_report(ink):
    report = synthgen.evaluate(ink, "mouchere-image", takes=[1], per_class=5, draws=2)
    shown = run(
        "evaluate", "-r", "mouchere-image", "-i", ink, "--take", 1, "-n", 5, "--draws", 2, "--json"
    )
    assert json.loads(json.dumps(report.to_dict())) == json.loads(shown.stdout)
