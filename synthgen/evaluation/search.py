"""The search for the setting of a recipe's knobs that gives the least error."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Any, Self

from synthgen.errors import RecipeError, UsageError
from synthgen.evaluation.knobs import STRONGEST, WEAKEST, Knob
from synthgen.evaluation.protocols import Protocol
from synthgen.evaluation.training import Entrant, Examiner
from synthgen.evaluation.writing import as_written
from synthgen.progress import progress_bar
from synthgen.recipe import Recipe, load_recipe

AT_ONCE = 2
"""Trials that are asked for together. It is fixed, so that the result is the same on any cores."""
FINALISTS = 4
FACTORS = (1 / 2, 2, 1 / 4, 1 / 8)
SECONDS = {"s": 1, "m": 60, "h": 3600}

Setting = Mapping[str, float]


@dataclass(frozen=True)
class Budget:
    """How long the search goes on: `amount` trials, or seconds when it is `timed`."""

    amount: int
    timed: bool

    @classmethod
    def parse(cls, text: int | str) -> Self:
        found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?(s|sec|m|min|h|trials)?", str(text).lower())
        unit = SECONDS.get((found[2] or "t")[0]) if found else None
        if not found or (amount := round(float(found[1]) * (unit or 1))) < 1:
            raise UsageError(f"--budget {text!r}: give trials, as in 40, or a time: 90s, 5m, 1h.")
        return cls(amount, unit is not None)


@dataclass(frozen=True)
class Search:
    """All trials have the same first third of the draws, so they differ only in their recipes.

    The best few then meet the starting recipe on the other draws, since some were only lucky.
    """

    start: Entrant
    knobs: Sequence[Knob]
    protocol: Protocol
    examiner: Examiner

    def run(self, budget: Budget, progress: bool) -> tuple[Recipe, int]:
        """The best recipe, which may be the starting one, and how many others were tried."""
        import optuna

        folds = self.protocol.folds
        first = [fold for fold in folds if 3 * fold.draw <= folds[-1].draw]
        heats = replace(self, protocol=replace(self.protocol, folds=first))
        final = replace(self, protocol=replace(self.protocol, folds=folds[len(first) :]))
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        try:
            with progress_bar(
                progress, budget.amount, "s" if budget.timed else "trials"
            ) as advance:
                study = heats._study(budget, advance)
        finally:
            optuna.logging.set_verbosity(verbosity)
        own, *others = study.trials
        finalists = [own, *sorted(others, key=lambda trial: trial.value)[:FINALISTS]]
        errors = final._errors([trial.params for trial in finalists])
        return self._recipe(finalists[errors.index(min(errors))].params), len(others)

    def _study(self, budget: Budget, advance: Callable[[int], object]) -> Any:
        from optuna import create_study, samplers, trial
        from optuna.distributions import FloatDistribution

        began = monotonic()
        strength, share = FloatDistribution(WEAKEST, STRONGEST, log=True), FloatDistribution(0, 1)
        space = {knob.key: strength if knob.role == "strength" else share for knob in self.knobs}
        sampler = samplers.TPESampler(n_startup_trials=0, seed=self.start.recipe.seed % 2**32)
        study = create_study(sampler=sampler)
        own = {knob.key: knob.start for knob in self.knobs}
        error = self.examiner.examine(self.protocol, [self.start])[0].mistakes().mean()
        study.add_trial(trial.create_trial(params=own, distributions=space, value=error))

        probes, spent, tried = self._probes(), 0, 0
        while spent < budget.amount:
            batch = []
            for _ in range(AT_ONCE if budget.timed else min(AT_ONCE, budget.amount - tried)):
                if probe := next(probes, None):
                    study.enqueue_trial(probe(study.best_params))
                batch.append(study.ask(space))
            for asked, error in zip(batch, self._errors([t.params for t in batch]), strict=True):
                study.tell(asked, error)
            tried += len(batch)
            now = min(int(monotonic() - began) if budget.timed else tried, budget.amount)
            advance(now - spent)
            spent = now
        return study

    def _probes(self) -> Iterator[Callable[[Setting], Setting]]:
        """The first trials, each made from the best setting so far: a few tell the most.

        They scale all strengths together, and then turn each step down, or back up if it is down.
        """
        strengths = [knob for knob in self.knobs if knob.role == "strength"]
        for factor in FACTORS if strengths else ():
            yield partial(_with, {knob.key: factor for knob in strengths})
        for step in dict.fromkeys(knob.step for knob in self.knobs):
            yield partial(_toggled, [knob for knob in self.knobs if knob.step == step])

    def _errors(self, settings: Sequence[Setting]) -> list[float]:
        """A setting that gives no valid recipe, or no samples, gets everything wrong."""
        valid: dict[int, Entrant] = {}
        for number, setting in enumerate(settings):
            with suppress(RecipeError):
                valid[number] = self.start._replace(recipe=self._recipe(setting))
        errors = [1.0] * len(settings)
        if valid:
            answers = self.examiner.examine(self.protocol, list(valid.values()), may_fail=True)
            for number, got in zip(valid, answers, strict=True):
                errors[number] = float(got.mistakes().mean())
        return errors

    def _recipe(self, setting: Setting) -> Recipe:
        turned = {k.key: k.value(setting[k.key]) for k in self.knobs if setting[k.key] != k.start}
        return load_recipe(as_written(self.start.recipe), turned)


def _with(changes: Setting, best: Setting) -> Setting:
    return {**best, **changes}


def _toggled(knobs: Sequence[Knob], best: Setting) -> Setting:
    strengths = [knob for knob in knobs if knob.role == "strength"]
    if any(best[knob.key] < knob.start for knob in strengths or knobs):
        return _with({knob.key: knob.start for knob in knobs}, best)
    return _with({k.key: max(best[k.key] / 8, WEAKEST) for k in strengths or knobs}, best)
