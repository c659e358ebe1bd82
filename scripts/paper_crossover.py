"""Reproduce Visessene et al.: 1,000 MNIST digits grown by crossing-over and by tangent vectors.

    SYNTHGEN_DATA=DIR scripts/bench scripts/paper_crossover.py table | variety | tune RECIPE

DIR/mnist holds MNIST's four gzipped IDX files. Only `table` reads the test digits.
"""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import typer
from cnn import cnn_error
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from synthgen.dataset import Dataset
from synthgen.engine.plan import Plan, Span
from synthgen.engine.selection import select
from synthgen.evaluation.judges import JUDGES
from synthgen.formats import ReadOptions, read_blocks
from synthgen.recipe import load_recipe
from synthgen.samples import Images, Ints, Pixels

ORIGINALS = 100  # per class
SIZES = range(10_000, 60_001, 10_000)
RECIPES = ("tangent", "crossover")
SVM = JUDGES["images"]["svm"]

Settings = dict[str, Any]
# Crossing-over with no change of slant or proportions, which are our addition to the paper.
WITHOUT_POSE: Settings = {"align": 0, "pose": 0}


def either_way(**amounts: float) -> Settings:
    return {name: [-amount, amount] for name, amount in amounts.items()}


# For each recipe, the ladders that `tune` climbs in turn, from the middle rung of each.
LADDERS: dict[str, list[list[Settings]]] = {
    "tangent": [
        [
            either_way(scale=x, degrees=round(100 * x), parallel=x, diagonal=x)
            for x in (0.15, 0.22, 0.33, 0.5, 0.7)
        ],
        [{"smoothing": x} for x in (0.001, 0.012, 0.02)],
        [either_way(shift_x=x, shift_y=x) for x in (0.03, 0.05, 0.08, 0.12, 0.18)],
        [either_way(thickness=x, modified_thickness=x) for x in (0.002, 0.005, 0.01)],
    ],
    "crossover": [
        [{"pose": [-x, 1 + x]} for x in (0, 0.35, 0.7)],
        [{"pen": [-x, 1 + x]} for x in (0, 0.15, 0.35)],
        [{"offset": x} for x in (0.1, 0.15, 0.22)],
        [{"framing": x} for x in (0, 0.5, 1)],
        [{"dilation": x} for x in (0.15, 0.2, 0.27)],
        [{"novelty": x} for x in (0.003, 0.01, 0.02)],
    ],
}

app = typer.Typer(help=__doc__, add_completion=False)


@cache
def mnist(part: str) -> Dataset:
    path = Path(os.environ["SYNTHGEN_DATA"], "mnist", f"{part}-images-idx3-ubyte.gz")
    return Dataset.join(list(read_blocks([str(path)], ReadOptions())))


def pixels(data: Dataset) -> Pixels:
    assert isinstance(data.samples, Images)
    return data.samples.pixels


def digits(data: Dataset) -> Ints:
    return data.labels.recode(tuple("0123456789")).codes


def plan(recipe: str, originals: Dataset, size: int, seed: int, **settings: Any) -> Plan:
    changes = {f"steps.0.{name}": value for name, value in settings.items()}
    changes |= {"output.per_class": size // 10, "seed": seed}
    return Plan(load_recipe(recipe, changes), originals)


class Examiner:
    """Trains the judges on prefixes of a training set, and gives their errors on `test`, in %."""

    def __init__(self, test: Dataset) -> None:
        self.test, self.features = test, SVM.features(test.samples)

    def errors(self, train: Dataset, cells: list[tuple[str, int]], seed: int) -> list[float]:
        """One error for each judge's name and size in `cells`."""
        features, labels, truth = SVM.features(train.samples), digits(train), digits(self.test)
        errors = []
        for name, size in cells:
            if name == "cnn":
                error = cnn_error(
                    pixels(train)[:size], labels[:size], pixels(self.test), truth, seed
                )
            else:
                judge = JUDGES["images"][name]
                guesses = judge.predict(features[:size], labels[:size], self.features)
                error = 100 * float(np.mean(guesses != truth))
            errors.append(error)
        return errors


@app.command()
def tune(recipe: str, size: int = 20_000, seed: int = 100) -> None:
    """Find a recipe's best ranges, by the SVM's and the CNN's error on held-out training digits."""
    train = mnist("train")
    originals = select([train.take(range(50_000))], ORIGINALS, False, seed)
    examiner = Examiner(train.take(range(50_000, 60_000)))

    def score(settings: Settings) -> float:
        made = plan(recipe, originals, size, seed, **settings).generate(1)
        errors = examiner.errors(made, [("svm", size), ("cnn", size)], seed)
        print(np.round(errors, 2), settings, flush=True)
        return float(np.mean(errors))

    ladders = LADDERS[recipe]
    best = {name: value for rungs in ladders for name, value in rungs[len(rungs) // 2].items()}
    least = score(best)
    for rungs in ladders:
        middle, before = len(rungs) // 2, least
        for way in (rungs[middle + 1 :], rungs[middle - 1 :: -1]):
            for rung in way:
                if (error := score(best | rung)) >= least:
                    break
                best, least = best | rung, error
            if least < before:
                break
    print("best:", best)


@app.command()
def table(draws: int = 3) -> None:
    """Print the paper's table for the SVM, and its last column for the other judges."""
    train, examiner = mnist("train"), Examiner(mnist("t10k"))
    cells = [*(("svm", size) for size in SIZES), ("rbf", SIZES[-1]), ("cnn", SIZES[-1])]
    last, results = cells[-3:], defaultdict(list)
    for seed in range(draws):
        originals = select([train], ORIGINALS, False, seed)
        svm, *others = examiner.errors(originals, [(j, len(originals)) for j, _ in last], seed)
        results["none"].append([svm] * len(SIZES) + others)
        for recipe in RECIPES:
            made = plan(recipe, originals, SIZES[-1], seed).generate(1)
            results[recipe].append(examiner.errors(made, cells, seed))
        plain = plan("crossover", originals, SIZES[-1], seed, **WITHOUT_POSE).generate(1)
        skipped = [np.nan] * (len(cells) - len(last))
        results["crossover without pose"].append(skipped + examiner.errors(plain, last, seed))
        real = train.take(np.random.default_rng(seed).permutation(len(train)))
        results["real digits"].append(examiner.errors(real, cells, seed))
        for name, rows in results.items():
            print(f"draw {seed}, {name}:", np.round(rows[-1], 2), flush=True)
    print("\n| Training set |", " | ".join(f"{judge} {size:,}" for judge, size in cells), "|")
    print("|---" * (len(cells) + 1) + "|")
    for name, rows in results.items():
        means = ("" if np.isnan(error) else f"{error:.2f}" for error in np.mean(rows, axis=0))
        print(f"| {name} |", " | ".join(means), "|")


@app.command()
def variety(sheet: Path = Path("out/variety.png"), seed: int = 0) -> None:
    """Draw the paper's figure 7, and print our own measures of variety, on HOG features."""
    train = mnist("train")
    originals = select([train], ORIGINALS, False, seed)
    unseen = train.take(np.flatnonzero(~np.isin(digests(train), digests(originals))))
    order = np.random.default_rng(seed).permutation(len(unseen))
    held_out, real, readers = map(unseen.take, np.split(order, [2_000, 12_000]))
    plans = {recipe: plan(recipe, originals, len(real), seed) for recipe in RECIPES}
    sets = {name: each.generate(1) for name, each in plans.items()} | {"real digits": real}
    reader = SVM.classifier().fit(SVM.features(readers.samples), digits(readers))
    print("| Samples | Novelty | Gap to unseen digits | Read as their class |\n|---|---|---|---|")
    print(f"| the originals | 0 | {distance(held_out, originals):.2f} | |")
    for name, made in sets.items():
        legible = np.mean(reader.predict(SVM.features(made.samples)) == digits(made))
        figures = f"{distance(made, originals):.2f} | {distance(held_out, made):.2f}"
        print(f"| {name} | {figures} | {legible:.1%} |")
    sheet.parent.mkdir(parents=True, exist_ok=True)
    picture = np.hstack([family_portrait(each) for each in plans.values()])
    cv2.imwrite(str(sheet), 255 - picture.repeat(2, axis=0).repeat(2, axis=1))
    print(f"\n{sheet}: an original in grey, then ten made from it; {' left, '.join(RECIPES)} right")


def digests(data: Dataset) -> NDArray[np.uint64]:
    return Images(pixels(data)).digests()


def distance(samples: Dataset, others: Dataset) -> float:
    """The mean distance from a sample to the nearest of the others in its class."""
    ours, theirs = SVM.features(samples.samples), SVM.features(others.samples)
    nearest = [
        cdist(ours[digits(samples) == digit], theirs[digits(others) == digit]).min(axis=1)
        for digit in range(10)
    ]
    return float(np.concatenate(nearest).mean())


def family_portrait(source: Plan) -> Pixels:
    """A row for each class: its first original, and the first ten samples that started from it."""
    made, chunk = source.make(Span(source.groups, 0, 12 * len(source.real)))
    rows = [
        np.hstack([pixels(source.real)[i] // 2, *pixels(made)[chunk.parents[:, 0] == i][:10]])
        for i in source.offsets[:-1]
    ]
    return np.vstack(rows)


if __name__ == "__main__":
    app()
