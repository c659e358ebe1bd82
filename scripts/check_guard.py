"""The shares of planted wrong-class samples, and of real held-out ones, that `guard` drops.

    SYNTHGEN_DATA=FOLDER scripts/bench scripts/check_guard.py

The folder holds strokes/NAME.jsonl.gz and MNIST's training files in mnist/.
"""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.selection import group_numbers, ranks
from synthgen.evaluation.judges import JUDGES
from synthgen.formats import ReadOptions, read_blocks
from synthgen.samples import Ints, Mask, offsets
from synthgen.strategies.base import Draw, Originals
from synthgen.strategies.guard import Guard

DRAWS = 5
HELD_OUT = 5000
STROKE_SETS = ("letters", "digits", "gestures", "multistroke")
# The file, whether each writer is apart, and the originals per group.
CASES = [
    *((f"strokes/{name}.jsonl.gz", True, (1, 4)) for name in STROKE_SETS),
    ("strokes/letters.jsonl.gz", False, (1, 10, 100)),
    ("mnist/train-images-idx3-ubyte.gz", False, (1, 10, 100, 1000)),
]


def second_opinion(data: Dataset, writers: Ints, train: Ints, test: Ints) -> tuple[Mask, Ints]:
    """Which test samples an SVM on the originals misreads, and its best wrong class for each."""
    judge, labels = JUDGES[data.kind]["svm"], data.labels.codes
    known, unknown = (judge.features(data.samples.take(rows)) for rows in (train, test))
    scores = np.empty((len(test), len(data.labels.names)))
    for writer in np.unique(writers[test]):
        taught, asked = writers[train] == writer, writers[test] == writer
        model = judge.classifier().fit(known[taught], labels[train][taught])
        scores[asked] = model.decision_function(unknown[asked])
    misread = scores.argmax(axis=1) != labels[test]
    scores[np.arange(len(test)), labels[test]] = -np.inf
    return misread, scores.argmax(axis=1)


def trial(data: Dataset, by_writer: bool, take: int, seed: int) -> list[Mask]:
    """Which are dropped: planted at random, planted in the likest class, real, real and hard."""
    rng, labels, classes = np.random.default_rng(seed), data.labels.codes, len(data.labels.names)
    writers, groups = data.writers.codes * by_writer, group_numbers(data, by_writer)
    chosen = ranks(groups, rng.random(len(data))) < take
    train = np.flatnonzero(chosen)[np.argsort(groups[chosen], kind="stable")]
    test = rng.permutation(np.flatnonzero(~chosen))[:HELD_OUT]
    starts = offsets(np.bincount(groups[train]))
    firsts = train[starts[:-1]]
    originals: Originals[Any] = Originals(
        data.take(train).samples, starts, labels[firsts], writers[firsts]
    )
    parent = np.zeros((writers.max() + 1, classes), np.int64)
    parent[writers[firsts], labels[firsts]] = starts[:-1]
    samples: Any = data.samples.take(test)
    guard = Guard()
    index = guard.prepare(originals)

    def dropped(called: Ints) -> Mask:
        draw = Draw(rng, parent[writers[test], called], originals, index)
        return np.asarray(guard.apply(samples, draw).rejected)

    hard, likest = second_opinion(data, writers, train, test)
    wrong = (labels[test] + rng.integers(1, classes, len(test))) % classes
    real = dropped(labels[test])
    return [dropped(wrong), dropped(likest), real, real[hard]]


def main() -> None:
    warnings.filterwarnings("ignore", "The number of unique classes")
    print("| Data | Originals | Planted | Planted in the likest class | Real | Real and hard |")
    print("|---|--:|--:|--:|--:|--:|")
    for file, by_writer, takes in CASES:
        path = Path(os.environ["SYNTHGEN_DATA"], file)
        data = Dataset.join(list(read_blocks([str(path)], ReadOptions())))
        name = "MNIST" if data.kind == "images" else path.name.split(".")[0]
        for take in takes:
            trials = [trial(data, by_writer, take, seed) for seed in range(DRAWS)]
            shares = [
                f"{np.concatenate(column).mean():.1%}" for column in zip(*trials, strict=True)
            ]
            print(f"| {name}{', by writer' * by_writer} | {take:,} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
