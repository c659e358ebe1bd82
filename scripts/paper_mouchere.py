"""Reproduce table 1 of Mouchère et al. on strokes/letters.jsonl.gz in SYNTHGEN_DATA.

Each writer's samples of each letter are split into two tens. Originals are drawn from one ten, and
a recogniser for each writer learns the synthetic samples alone and is tested on the other ten.
With --tune, find each recipe's best ranges instead, without looking at the second ten.
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.selection import group_numbers, ranks
from synthgen.evaluation.gains import paired_gain
from synthgen.evaluation.protocols import Fold, Protocol
from synthgen.evaluation.training import Answers, Entrant, Examiner
from synthgen.formats import ReadOptions, read_blocks
from synthgen.recipe import load_recipe
from synthgen.samples import Floats, Ints

RECIPES = ("mouchere-image", "mouchere-online", "mouchere-analogy")
TAKES = (2, 3, 4, 6, 8, 10)
TUNING_TAKES, TUNING_PER_CLASS = (2, 4), 60

FACTORS = [[round(1 / high, 2), high] for high in (1.1, 1.25, 1.5, 1.8, 2.2, 2.8, 3.6)]
LADDERS: dict[str, list[Any]] = {
    "x": FACTORS,
    "y": FACTORS,
    "tangent": [[-high, high] for high in (0.1, 0.2, 0.35, 0.5, 0.7, 1)],
    "ratio": FACTORS,
    "amount": [[-high, high] for high in (0.03, 0.06, 0.1, 0.15, 0.22, 0.3)],
    "strain": [[0.15, 0.4], [0.2, 0.6], [0.3, 0.8], [0.45, 1.1], [0.6, 1.5]],
}
"""The values to try for the one parameter of each branch, in the recipes' order of branches."""


def protocol(data: Dataset, takes: Sequence[int], draws: int, tuning: bool = False) -> Protocol:
    """The first `draws` draws test on the second ten, and the rest on the first.

    For tuning, the test is what was not drawn of the first ten.
    """
    groups = group_numbers(data, by_writer=True)
    second = ranks(groups, np.random.default_rng(0).random(len(data))) >= 10
    tens = np.flatnonzero(~second), np.flatnonzero(second)

    def fold(take: int, draw: int) -> Fold:
        own, other = tens if draw < draws else tens[::-1]
        drawn = ranks(groups[own], np.random.default_rng([take, draw]).random(len(own))) < take
        return Fold(take, draw, own[drawn], own[~drawn] if tuning else other)

    folds = [fold(take, draw) for take in takes for draw in range(draws if tuning else 2 * draws)]
    return Protocol("held-out", data, data, True, 0, folds)


def entrant(name: str, per_class: int, settings: dict[str, Any] | None = None) -> Entrant:
    settings = {"input.by_writer": True, "output.per_class": per_class, **(settings or {})}
    return Entrant(load_recipe(name, settings), "alone")


def tune(name: str, rungs: dict[str, int], tests: Protocol, examiner: Examiner) -> dict[str, int]:
    """From these rungs, climb each ladder in turn while the error falls."""

    def error(trial: dict[str, int]) -> float:
        keys = {f"steps.0.one_of.{i}.{f}": LADDERS[f][trial[f]] for i, f in enumerate(trial)}
        (answers,) = examiner.examine(tests, [entrant(name, TUNING_PER_CLASS, keys)])
        percent = 100 * float(answers.mistakes().mean())
        print(f"{name} {percent:.2f}%", *keys.values(), flush=True)
        return percent

    least = error(rungs)
    for field, start in reversed(rungs.items()):
        for way in (1, -1):
            while 0 <= rungs[field] + way < len(LADDERS[field]):
                trial = {**rungs, field: rungs[field] + way}
                if (found := error(trial)) >= least:
                    break
                rungs, least = trial, found
            if rungs[field] != start:
                break
    print(f"best for {name}:", {field: LADDERS[field][rung] for field, rung in rungs.items()})
    return rungs


def rates(tests: Protocol, answers: Answers, right: Floats) -> Floats:
    """Recognition rates in %, by take, draw and writer."""
    writers = len(tests.data.writers.names)
    cells: Ints = answers.folds * writers + tests.data.writers.codes[answers.rows]
    shares = 100 * np.bincount(cells, right) / np.bincount(cells)
    return shares.reshape(len({fold.take for fold in tests.folds}), -1, writers)


def tables(tests: Protocol, results: dict[str, Answers]) -> Iterator[str]:
    takes = list(dict.fromkeys(fold.take for fold in tests.folds))

    def table(title: str, rows: dict[str, list[str]]) -> str:
        lines = [[title, *map(str, takes)], ["---"] * (1 + len(takes))]
        lines += [[name, *cells] for name, cells in rows.items()]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def wdm(by_take: Floats) -> list[str]:
        return [f"{r.mean():.1f} ± {r.std(axis=0, ddof=1).mean():.1f}" for r in by_take]

    both = {name: rates(tests, got, 1 - got.mistakes()) for name, got in results.items()}
    yield table("WDM ± WDD, mean of the judges", {name: wdm(r) for name, r in both.items()})
    for judge in results["none"].guesses:
        right = {name: 1.0 * (got.guesses[judge] == got.truth) for name, got in results.items()}
        yield table(judge, {n: wdm(rates(tests, results[n], r)) for n, r in right.items()})

    untuned = {n: np.split(r, 2, axis=1)[0].mean(axis=(1, 2)) for n, r in both.items()}
    yield table("WDM on the second ten", {n: [f"{x:.1f}" for x in r] for n, r in untuned.items()})

    base, gains = results["none"], {}
    item_takes = np.array([fold.take for fold in tests.folds])[base.folds]
    draws = np.array([fold.draw for fold in tests.folds])[base.folds]
    image, online, analogy = RECIPES
    for better, worse in ((online, "none"), (online, image), (analogy, online)):
        saved = results[worse].mistakes() - results[better].mistakes()
        picks = [item_takes == take for take in takes]
        found = [paired_gain(saved[pick], draws[pick], base.rows[pick]) for pick in picks]
        gains[f"{better} over {worse}"] = [
            f"{g.points:+.2f} ± {g.high - g.points:.2f}" for g in found
        ]
    yield table("Paired gain, with its 95% interval", gains)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--takes", type=int, nargs="+", default=TAKES)
    parser.add_argument("--draws", type=int, default=3, help="from each ten")
    parser.add_argument("--per-class", type=int, default=300)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    path = Path(os.environ["SYNTHGEN_DATA"], "strokes", "letters.jsonl.gz")
    data = Dataset.join(list(read_blocks([str(path)], ReadOptions())))
    examiner = Examiner(jobs=options.jobs)
    if options.tune:
        tests, rungs = protocol(data, TUNING_TAKES, options.draws, tuning=True), dict[str, int]()
        # Each recipe starts from the best of the one before it.
        for name, branches in zip(RECIPES, (3, 5, 6), strict=True):
            start = {field: rungs.get(field, 2) for field in list(LADDERS)[:branches]}
            rungs = tune(name, start, tests, examiner)
        return
    tests = protocol(data, options.takes, options.draws)
    entrants = {name: entrant(name, options.per_class) for name in RECIPES}
    entrants = {"none": entrants[RECIPES[0]]._replace(synthesis="none"), **entrants}
    answers = examiner.examine(tests, list(entrants.values()))
    print(*tables(tests, dict(zip(entrants, answers, strict=True))), sep="\n")


if __name__ == "__main__":
    main()
