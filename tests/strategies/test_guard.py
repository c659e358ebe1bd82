import json

import cv2
import numpy as np
import pytest

from synthgen.dataset import Dataset
from synthgen.engine.selection import ranks
from synthgen.formats import ReadOptions, read_blocks
from synthgen.samples import Images, Strokes
from synthgen.strategies.base import Draw, Originals
from synthgen.strategies.guard import Guard

from helpers import run

TURN = np.linspace(0, 2 * np.pi, 40)
RING = 30 * np.column_stack([-0.7 * np.sin(TURN), -np.cos(TURN)])
SIX = np.vstack(
    [[[12, -30], [-8, -12]], [0, 14] - 16 * np.column_stack([np.cos(TURN), -np.sin(TURN)])]
)
RIGHT = np.array([[-30, 0], [30, 0]], float)
U = np.column_stack([-22 * np.cos(TURN / 2), 60 * np.sin(TURN / 2) ** 0.4 - 30])
V = np.array([[-22, -30], [0, 30], [22, -30]], float)


def paths(*shapes):
    return Strokes.of([[shape] for shape in shapes])


def pictures(*shapes):
    pixels = np.zeros((len(shapes), 28, 28), np.uint8)
    for image, shape in zip(pixels, shapes, strict=True):
        line = np.rint(16 * (shape / 3 + 14)).astype(np.int32)
        cv2.polylines(image, [line], False, 255, 2, cv2.LINE_AA, 4)
    return Images(pixels)


def dropped(samples, parents, known, *, each=1, labels=None, writers=None, **settings):
    """`known` holds `each` originals for one group after another."""
    groups = np.arange(len(known) // each)
    originals = Originals(
        known,
        np.arange(len(groups) + 1) * each,
        groups if labels is None else np.array(labels),
        0 * groups if writers is None else np.array(writers),
    )
    guard = Guard(**settings)
    draw = Draw(np.random.default_rng(0), np.array(parents), originals, guard.prepare(originals))
    outcome = guard.apply(samples, draw)
    assert outcome.samples is samples
    return outcome.rejected.tolist()


@pytest.mark.parametrize("make", [paths, pictures])
@pytest.mark.parametrize(("own", "other"), [(SIX, RING), (RING, SIX), (U, V), (V, U)])
def test_a_sample_that_became_another_class_is_dropped(make, own, other):
    samples = make(own * [1.1, 0.95], other * [1.1, 0.95])
    assert dropped(samples, [0, 0], make(own, other)) == [False, True]
    assert dropped(samples, [0, 0], make(own, other), margin=1) == [False, False]


def test_a_slash_is_told_from_a_bar():
    bar = RIGHT[:, ::-1]
    known = pictures(bar, bar - 0.7 * RIGHT, bar + 0.7 * RIGHT)
    assert all(dropped(known, [1, 2, 0], known))


def test_a_swipe_is_told_from_its_reverse():
    assert dropped(paths(RIGHT, -RIGHT), [0, 0], paths(RIGHT, -RIGHT)) == [False, True]


def test_another_stroke_order_stays_when_no_class_is_written_so():
    plus = [RIGHT, RIGHT[:, ::-1]]
    assert dropped(Strokes.of([plus[::-1]]), [0], Strokes.of([plus, [RING], [V]])) == [False]


def test_samples_that_are_odd_or_halfway_stay():
    down = RIGHT[:, ::-1]
    assert not any(dropped(paths(RIGHT + down, RING), [0, 0], paths(RIGHT, down)))


def test_any_original_of_its_class_speaks_for_a_sample():
    assert dropped(paths(V), [0], paths(U, V * [1.1, 1], V, V), each=2) == [False]


def test_only_the_same_writer_is_compared():
    known = paths(U, RING, V, U)
    groups = {"labels": [0, 1, 0, 1], "writers": [0, 0, 1, 1]}
    assert dropped(paths(U, U, V), [0, 2, 0], known, **groups) == [False, True, False]


@pytest.mark.parametrize("make", [paths, pictures])
def test_classes_that_look_alike_do_not_count_against_each_other(make):
    twin = RING * [1.04, 1]
    assert not any(dropped(make(twin, SIX), [0, 0], make(RING, twin, RING), margin=0))


@pytest.mark.parametrize("make", [paths, pictures])
def test_one_class_drops_nothing(make):
    assert not any(dropped(make(RING, V), [0, 0], make(SIX), margin=0))


def test_dots_and_dashes_are_classes_too():
    known = Strokes.of([[[[1, 1]]], [[[1, 1]], [[1, 9]]], [RIGHT], [[[5, 5]] * 3]])
    assert dropped(known, [0, 1, 2, 3], known) == [False] * 4
    assert dropped(known, [2, 0, 1, 0], known) == [True, True, True, False]


@pytest.mark.parametrize("after", [[], [{"use": "render"}]])
def test_the_command_counts_rejections_and_finishes_with_twin_classes(tmp_path, after):
    shapes = {"6": SIX, "9": -SIX, "o": RING, "0": RING}
    lines = [json.dumps({"label": k, "strokes": [v.tolist()]}) for k, v in shapes.items()]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    steps = [{"use": "rotate", "degrees": [-180, 180]}, *after, {"use": "guard"}]
    (tmp_path / "recipe.yaml").write_text(json.dumps({"steps": steps}))
    options = "--recipe recipe.yaml --input in.jsonl --per-class 100 --output out"
    run("generate", *options.split(), cwd=tmp_path)
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert manifest["counts"]["samples"] == 400
    assert manifest["branches"][-1]["rejected"] > 30


@pytest.mark.parametrize("file", ["strokes/letters.jsonl.gz", "mnist/t10k-images-idx3-ubyte.gz"])
def test_real_samples_stay_and_planted_ones_go(data, file):
    real = Dataset.join(list(read_blocks([str(data / file)], ReadOptions())))
    rng, labels, classes = np.random.default_rng(0), real.labels.codes, len(real.labels.names)
    chosen = ranks(labels, rng.random(len(real))) < 50
    known = real.samples.take(np.flatnonzero(chosen)[np.argsort(labels[chosen])])
    samples, labels = real.samples.take(np.flatnonzero(~chosen)), labels[~chosen]
    wrong = (labels + rng.integers(1, classes, len(labels))) % classes
    assert np.mean(dropped(samples, 50 * labels, known, each=50)) < 0.02
    assert np.mean(dropped(samples, 50 * wrong, known, each=50)) > 0.9
