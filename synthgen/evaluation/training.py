"""Generate, train the judges and collect their answers, for every fold of a protocol."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from logging.handlers import BufferingHandler
from typing import Any, Literal, NamedTuple

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.plan import Plan
from synthgen.errors import InputError, RunError, SynthgenError, UsageError, log, nearest
from synthgen.evaluation.judges import JUDGES
from synthgen.evaluation.protocols import Fold, Protocol
from synthgen.executor import cores, using
from synthgen.progress import progress_bar
from synthgen.recipe import Recipe
from synthgen.samples import Floats, Ints, Kind, Mask, Samples

HEAVY = 3e8
"""Samples × classes in one recogniser, beyond which it takes many minutes and gigabytes."""


class Entrant(NamedTuple):
    """A training set: the recipe's samples `added` to the originals, `alone`, or `none` of them."""

    recipe: Recipe
    synthesis: Literal["none", "added", "alone"]


@dataclass(frozen=True, eq=False)
class Answers:
    """An entrant's answers: an item for each test sample of each fold, alike for every entrant."""

    folds: Ints
    rows: Ints
    truth: Ints
    guesses: dict[str, Ints]
    """Each judge's; none when the recipe failed."""

    def mistakes(self) -> Floats:
        """The share of the judges that get each item wrong; all, if the recipe failed."""
        if not self.guesses:
            return np.ones(len(self.truth))
        return np.asarray(np.mean([got != self.truth for got in self.guesses.values()], axis=0))


class Marks(NamedTuple):
    """One entrant's results on one fold."""

    guesses: dict[str, Ints]
    copies: Mask
    warnings: list[logging.LogRecord]
    failure: SynthgenError | None


@dataclass(frozen=True)
class Examiner:
    """`judges` names the judges, or is empty for all. `jobs` is None for all cores."""

    judges: Sequence[str] = ()
    jobs: int | None = None

    def examine(
        self,
        protocol: Protocol,
        entrants: Sequence[Entrant],
        progress: bool = False,
        may_fail: bool = False,
    ) -> list[Answers]:
        """Each entrant's answers, leaving out test samples that are copies of originals."""
        workers = cores(self.jobs)
        panels = self._panels([entrant.recipe.gives(protocol.data.kind) for entrant in entrants])
        _warn_if_heavy(protocol, entrants)
        folds, pool = protocol.folds, protocol.pool
        tasks = (
            (
                Entrant(_for_fold(entrant.recipe, fold), entrant.synthesis),
                protocol.data.take(fold.originals),
                pool.take(fold.tested),
                panel,
                protocol.per_writer,
            )
            for entrant, panel in zip(entrants, panels, strict=True)
            for fold in folds
        )
        total = len(entrants) * len(folds)
        marks: list[Marks] = []
        with progress_bar(progress, total, "training sets") as advance:
            for result in _in_workers(tasks, min(workers, total), may_fail):
                marks.append(result)
                advance(1)

        sheets = [marks[start : start + len(folds)] for start in range(0, total, len(folds))]
        rows = np.concatenate([fold.tested for fold in folds])
        copies = np.any([np.concatenate([m.copies for m in sheet]) for sheet in sheets], axis=0)
        report_copies(bool(copies.all()), len(np.unique(rows[copies])))
        numbers = np.repeat(np.arange(len(folds)), [len(fold.tested) for fold in folds])
        blank = Answers(numbers[~copies], rows[~copies], pool.labels.codes[rows[~copies]], {})
        return [
            blank
            if any(m.failure for m in sheet)
            else replace(
                blank,
                guesses={j: np.concatenate([m.guesses[j] for m in sheet])[~copies] for j in panel},
            )
            for sheet, panel in zip(sheets, panels, strict=True)
        ]

    def _panels(self, kinds: Sequence[Kind]) -> list[list[str]]:
        """The judges of each kind of output."""
        valid = {name for kind in kinds for name in JUDGES[kind]}
        if unknown := [name for name in self.judges if name not in valid]:
            cause = f"there is no judge {unknown[0]!r} of {' or '.join(sorted(set(kinds)))}"
            raise UsageError(f"{cause}. {nearest(unknown[0], valid)}")
        panels = [[j for j in JUDGES[kind] if j in (self.judges or valid)] for kind in kinds]
        if not all(panels):
            raise UsageError("the recipes give both strokes and images. Name a judge of each.")
        return panels


@contextmanager
def warnings_once() -> Iterator[None]:
    """Let through only the first of each kind of warning, since every draw repeats it."""
    seen: set[str] = set()

    def first(record: logging.LogRecord) -> bool:
        known = record.msg in seen
        seen.add(record.msg)
        return not known

    log.addFilter(first)
    try:
        yield
    finally:
        log.removeFilter(first)


def find_copies(originals: Samples, test: Samples) -> Mask:
    """Which test samples equal an original, once both are prepared and rounded as stored."""
    return np.isin(test.tidy().digests(), originals.tidy().digests())


def report_copies(only: bool, count: int) -> None:
    if only:
        raise InputError(
            "every test sample is identical to an original, so nothing can be measured. "
            "Give --test samples that are not in the input, and an input without repeats."
        )
    if count:
        log.warning("%d test samples are identical to an original, and are left out.", count)


def _in_workers(tasks: Iterable[tuple[Any, ...]], count: int, may_fail: bool) -> Iterator[Marks]:
    """`_mark` each task, in processes: threads would share liblinear's one random generator."""
    from joblib import Parallel, delayed

    parallel = Parallel(count, return_as="generator", max_nbytes=None)
    results = parallel(delayed(_mark)(*task) for task in tasks)
    try:
        for result in results:
            for record in result.warnings:
                log.handle(record)
            if result.failure and not may_fail:
                results.throw(result.failure)
            yield result
    except BrokenExecutor as error:
        raise RunError(
            "a worker died, most likely out of memory. Use fewer --jobs or a lower --per-class."
        ) from error


def _for_fold(recipe: Recipe, fold: Fold) -> Recipe:
    output = recipe.output.model_copy(update={"include_originals": False})
    return replace(recipe, seed=recipe.seed + fold.draw, output=output)


def _warn_if_heavy(protocol: Protocol, entrants: Sequence[Entrant]) -> None:
    classes = len(protocol.data.labels.counts())
    samples = classes * max(entrant.recipe.output.per_class for entrant in entrants)
    if samples * classes > HEAVY:
        log.warning(
            "each recogniser learns %d classes from %d samples, which takes long and much memory. "
            "A lower --per-class, or fewer classes, is quicker.",
            classes,
            samples,
        )


def _mark(
    entrant: Entrant, originals: Dataset, test: Dataset, judges: Sequence[str], per_writer: bool
) -> Marks:
    """Runs in a worker, so it hands back its warnings and any expected failure."""
    heard = BufferingHandler(capacity=10_000)
    log.addHandler(heard)
    try:
        guesses, copies = _answer(entrant, originals, test, judges, per_writer)
        return Marks(guesses, copies, heard.buffer, None)
    except SynthgenError as failure:
        return Marks({}, np.zeros(len(test), bool), heard.buffer, failure)
    finally:
        log.removeHandler(heard)


@using(1)
def _answer(
    entrant: Entrant, originals: Dataset, test: Dataset, judges: Sequence[str], per_writer: bool
) -> tuple[dict[str, Ints], Mask]:
    plan = Plan(entrant.recipe, originals)
    real, unseen = plan.preparation.apply(plan.real.samples), plan.preparation.apply(test.samples)
    parts = [] if entrant.synthesis == "alone" else [replace(plan.real, samples=real)]
    if entrant.synthesis != "none":
        parts.append(plan.generate())
    train = Dataset.join(parts)
    labels = train.labels.recode(originals.labels.names).codes
    owners = train.writers.recode(originals.writers.names).codes * per_writer
    askers = test.writers.codes * per_writer

    guesses = {name: np.empty(len(test), np.int64) for name in judges}
    panel = {name: JUDGES[plan.kind][name] for name in judges}
    for writer in np.unique(askers):
        learnt, asked = np.flatnonzero(owners == writer), np.flatnonzero(askers == writer)
        features = {
            describe: (describe(train.samples.take(learnt)), describe(unseen.take(asked)))
            for describe in {judge.features for judge in panel.values()}
        }
        for name, judge in panel.items():
            known, unknown = features[judge.features]
            guesses[name][asked] = judge.predict(known, labels[learnt], unknown)
    return guesses, find_copies(real, unseen)
