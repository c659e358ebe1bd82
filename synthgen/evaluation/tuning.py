"""Search a recipe's strengths and weights, and check the best on samples kept from the search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.plan import Plan
from synthgen.engine.selection import group_numbers, ranks
from synthgen.errors import InputError, UsageError, log
from synthgen.evaluation.gains import Gain, paired_gain, percent
from synthgen.evaluation.knobs import find_knobs
from synthgen.evaluation.protocols import choose_protocol, require_real
from synthgen.evaluation.search import Budget, Search
from synthgen.evaluation.training import (
    Entrant,
    Examiner,
    find_copies,
    report_copies,
    warnings_once,
)
from synthgen.recipe import Recipe

TRIALS = 30
SEARCH_DRAWS = 6
LEAST_CHECKED = 20
MOST_CHECKED = 10_000


@dataclass(frozen=True)
class Tuning:
    """`recipe` is the best one found if it is `improved`, and else the starting one.

    `errors` has the error in % of `none`, `start` and `best`, as a mean over the judges, on
    `tested` samples that the search never saw. `gain` is that of `best` over `start`.
    """

    recipe: Recipe
    improved: bool
    errors: dict[str, float]
    gain: Gain
    tested: int
    trials: int
    take: int | None

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "recipe": self.recipe.to_dict(), "gain": vars(self.gain)}

    def __str__(self) -> str:
        errors = self.errors
        return (
            f"Error on {self.tested:,} real samples that the search never saw "
            f"({self.trials} trials; take: {self.take or 'all'}):\n"
            f"  no synthesis     {errors['none']:6.2f}%\n"
            f"  starting recipe  {errors['start']:6.2f}%\n"
            f"  best found       {errors['best']:6.2f}%\n"
            f"Gain in points (95% interval): {self.gain}.\n"
            + ("The best found is kept." if self.improved else "The starting recipe is kept.")
        )


@warnings_once()
def tune(
    data: Dataset,
    recipe: Recipe,
    *,
    test: Dataset | None = None,
    budget: int | str = TRIALS,
    judges: Sequence[str] = (),
    synthetic_only: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Tuning:
    """Tune `recipe` on real `data`, within `budget`: a number of trials, or a time such as `5m`.

    The search never sees `test`, or without that a third of `data`. The best recipe that it finds
    replaces the starting one only if it is better there, beyond the noise.
    """
    limit, asked = Budget.parse(budget), recipe.input
    if not (knobs := list(find_knobs(recipe.steps))):
        raise UsageError(f"{recipe.name}: no strength, weight or p to tune. Add a step with one.")
    require_real(data, test, asked.by_writer)
    data, unseen = _set_aside(data, test, recipe)
    takes = [asked.take] if asked.take else []
    inner = choose_protocol(data, None, takes, asked.by_writer, recipe.seed, SEARCH_DRAWS)
    take = inner.folds[0].take
    if inner.name == "cross-validation":  # Each of its draws is several folds.
        inner = replace(inner, folds=[fold for fold in inner.folds if fold.draw < SEARCH_DRAWS / 2])
    seed = recipe.seed + SEARCH_DRAWS
    outer = choose_protocol(data, unseen, [take] if take else [], asked.by_writer, seed)

    examiner = Examiner(judges, jobs)
    start = Entrant(recipe, "alone" if synthetic_only else "added")
    best, trials = Search(start, knobs, inner, examiner).run(limit, progress)
    entrants = {
        "none": Entrant(recipe, "none"),
        "start": start,
        "best": start._replace(recipe=best),
    }
    answers = examiner.examine(outer, list(entrants.values()), may_fail=True)
    mistakes = {name: got.mistakes() for name, got in zip(entrants, answers, strict=True)}
    if not all(got.guesses for got in answers):
        log.warning("a recipe could not generate during the check, and counts as always wrong.")
    draws = np.array([fold.draw for fold in outer.folds])[answers[0].folds]
    gain = paired_gain(mistakes["start"] - mistakes["best"], draws, answers[0].rows)
    improved = gain.verdict == "better"
    errors = {name: percent(wrong.mean()) for name, wrong in mistakes.items()}
    tested = len(np.unique(answers[0].rows))
    return Tuning(best if improved else recipe, improved, errors, gain, tested, trials, take)


def _set_aside(data: Dataset, test: Dataset | None, recipe: Recipe) -> tuple[Dataset, Dataset]:
    """The samples to search on, and those to check on, with no copy of one among the others."""
    groups = group_numbers(data, recipe.input.by_writer)
    sizes, least = np.bincount(groups), 3 if test is None else 2
    if test is None:
        places = ranks(groups, np.random.default_rng([recipe.seed, 3]).random(len(data)))
        held = places < np.minimum(sizes // 3, max(1, MOST_CHECKED // len(sizes)))[groups]
        data, test = data.take(np.flatnonzero(~held)), data.take(np.flatnonzero(held))
    if np.mean(sizes >= least) < 0.5 or len(test) < LEAST_CHECKED:
        raise InputError(
            f"too little data to tune on: most classes need {least} samples or more"
            f"{' from each writer' * recipe.input.by_writer}, and {LEAST_CHECKED} samples must be "
            f"kept from the search to check its result ({len(test)} are). Give more samples, or "
            "other real ones with --test, or use a built-in recipe as it is."
        )
    prepare = Plan(recipe, data).preparation.apply
    copies = find_copies(prepare(data.samples), prepare(test.samples))
    report_copies(bool(copies.all()), int(copies.sum()))
    return data, test.take(np.flatnonzero(~copies))
