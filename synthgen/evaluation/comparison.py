"""Measure whether recipes help a recogniser, against the same one with no synthesis."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.selection import group_numbers
from synthgen.errors import UsageError
from synthgen.evaluation.gains import paired_gain, percent
from synthgen.evaluation.protocols import Protocol, choose_protocol
from synthgen.evaluation.report import NONE, Confusion, Report, Result
from synthgen.evaluation.training import Answers, Entrant, Examiner, warnings_once
from synthgen.recipe import Recipe
from synthgen.samples import Ints

CONFUSIONS = 3


@warnings_once()
def evaluate(
    data: Dataset,
    recipes: Sequence[Recipe],
    *,
    test: Dataset | None = None,
    takes: Sequence[int] = (),
    draws: int | None = None,
    judges: Sequence[str] = (),
    synthetic_only: bool = False,
    across_writers: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Report:
    """Draw originals from real `data`, generate, train each judge and test it on real samples.

    The test is on `test`; else on the samples that were not drawn; else by cross-validation.
    `takes` are the numbers of originals per group to try, and default to the recipes' own.
    Every recipe gets the same draws, which follow from the first one's seed. `synthetic_only`
    leaves the originals out of training, and `across_writers` tests on unseen writers.
    """
    if not recipes:
        raise UsageError("there is no recipe to evaluate. Give one or more.")
    require_agreement(recipes, "by_writer", *(() if takes else ["take"]))
    asked, seed = recipes[0].input, recipes[0].seed
    takes = takes or ([asked.take] if asked.take else [])
    protocol = choose_protocol(data, test, takes, asked.by_writer, seed, draws, across_writers)

    # Recipes that prepare real samples alike share the recogniser with no synthesis.
    families: dict[str, dict[str, Entrant]] = {}
    for name, recipe in zip(_names(recipes), recipes, strict=True):
        family = families.setdefault(_preparation(recipe), {NONE: Entrant(recipe, "none")})
        family[name] = Entrant(recipe, "alone" if synthetic_only else "added")
    entrants = [entrant for family in families.values() for entrant in family.values()]
    answers = iter(Examiner(judges, jobs).examine(protocol, entrants, progress))

    results: list[Result] = []
    for family in families.values():
        title: str = family[NONE].recipe.gives(data.kind)
        title += f", prepared as in {list(family)[1]}" * (len(families) > 1)
        results += _results(protocol, {name: next(answers) for name in family}, title)
    return Report(
        protocol.name,
        protocol.per_writer,
        synthetic_only,
        len(data.labels.counts()),
        len({fold.draw for fold in protocol.folds}),
        seed,
        tuple(results),
    )


def require_agreement(recipes: Sequence[Recipe], *keys: str) -> None:
    """Refuse recipes that differ in these keys of `input`."""
    for key in keys:
        if len({getattr(recipe.input, key) for recipe in recipes}) > 1:
            raise UsageError(
                f"the recipes differ in input.{key}, so they would not get the same originals. "
                f"Give it once for all, with --set input.{key}=VALUE."
            )


def _names(recipes: Sequence[Recipe]) -> Iterator[str]:
    used = Counter([NONE])
    for recipe in recipes:
        used[recipe.name] += 1
        yield recipe.name + f" ({used[recipe.name]})" * (used[recipe.name] > 1)


def _preparation(recipe: Recipe) -> str:
    """All that decides how a recipe prepares real samples."""
    render = next((strategy for _, strategy in recipe.steps.leaves() if strategy.gives), None)
    return repr((recipe.input.prepare, recipe.input.size, recipe.input.ink, render))


def _results(protocol: Protocol, family: dict[str, Answers], title: str) -> Iterator[Result]:
    folds, base = protocol.folds, family[NONE]
    groups = group_numbers(protocol.data, protocol.by_writer)
    for take in dict.fromkeys(folds[number].take for number in np.unique(base.folds)):
        items = np.array([fold.take == take for fold in folds])[base.folds]
        draws = np.array([fold.draw for fold in folds])[base.folds[items]]
        rows, truth = base.rows[items], base.truth[items]
        drawn = [groups[fold.originals] for fold in folds if fold.take == take]
        originals = round(float(np.mean([len(g) / len(np.unique(g)) for g in drawn])), 2)
        for judge, unaided in base.guesses.items():
            for name, answers in family.items():
                guesses = answers.guesses[judge][items]
                wrong = guesses != truth
                saved = (unaided[items] != truth).astype(float) - wrong
                yield Result(
                    name,
                    take,
                    judge,
                    percent(wrong.mean()),
                    None if name == NONE else paired_gain(saved, draws, protocol.units(rows)),
                    tuple(percent(wrong[draws == draw].mean()) for draw in np.unique(draws)),
                    originals,
                    round(len(rows) / len(np.unique(draws))),
                    title,
                    _confusions(truth, guesses, protocol.data.labels.names),
                )


def _confusions(truth: Ints, guesses: Ints, names: Sequence[str]) -> tuple[Confusion, ...]:
    wrong, tests = truth != guesses, np.bincount(truth)
    pairs = Counter(zip(truth[wrong].tolist(), guesses[wrong].tolist(), strict=True))
    return tuple(
        Confusion(names[label], names[guess], percent(count / tests[label]))
        for (label, guess), count in pairs.most_common(CONFUSIONS)
    )
