"""Which real samples are drawn as originals, and which are kept to test on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.selection import draw, group_numbers, ranks, require_groups
from synthgen.errors import InputError, UsageError, log, some
from synthgen.samples import Ints, Mask

Name = Literal["test", "held-out", "cross-validation", "other-writers"]

PARTS = 5
"""Cross-validation tests on one of this many parts at a time."""
HANDFUL = 50
"""With more samples than this in a typical group and no `take`, `USUAL_TAKE` are drawn."""
USUAL_TAKE = 10
MOST_TESTED = 10_000
"""The most samples of the input that one draw is tested on."""
DRAWS = 5
DRAWS_IN_PARTS = 3
PLENTY = 10_000
"""So many originals, all used, give the same result every time: one draw is enough."""


class Fold(NamedTuple):
    """One set of originals, as rows of the input, and its test, as rows of the protocol's pool."""

    take: int | None
    draw: int
    originals: Ints
    tested: Ints


@dataclass(frozen=True, eq=False)
class Protocol:
    """`pool` holds the test samples, with labels and writers numbered as in `data`."""

    name: Name
    data: Dataset
    pool: Dataset
    by_writer: bool
    seed: int
    folds: Sequence[Fold] = ()

    @property
    def per_writer(self) -> bool:
        """Whether each writer has a recogniser of their own."""
        return self.by_writer and self.name != "other-writers"

    def units(self, rows: Ints) -> Ints:
        """What varies by chance among these test samples: the writer, or else the sample."""
        return self.pool.writers.codes[rows] if self.name == "other-writers" else rows


def choose_protocol(
    data: Dataset,
    test: Dataset | None,
    takes: Sequence[int],
    by_writer: bool,
    seed: int,
    draws: int | None = None,
    across_writers: bool = False,
) -> Protocol:
    """The best test that these samples allow. Draw d has the originals that seed + d selects."""
    if min([*takes, 1 if draws is None else draws]) < 1:
        raise UsageError("--take and --draws count things. Give 1 or more.")
    require_real(data, test, by_writer or across_writers)
    sizes = np.bincount(group_numbers(data, by_writer))
    wanted: Sequence[int | None] = sorted(set(takes)) or [None]
    if test is None and not takes and np.median(sizes) > HANDFUL:
        wanted = [USUAL_TAKE]

    name: Name = "other-writers" if across_writers else "test"
    if test is None and not across_writers:
        spare = [take for take in wanted if take and np.mean(sizes > take) >= 0.5]
        if spare and (spent := [str(take) for take in wanted if take not in spare]):
            log.warning("--take %s leaves too few samples to test on, and is skipped.", some(spent))
        name, wanted = ("held-out", spare) if spare else ("cross-validation", wanted[-1:])
    if name == "cross-validation" and sizes.max() < 2:
        raise InputError(
            f"with one sample per class{' and writer' * by_writer}, nothing can be measured: none "
            "is left to test on. Give more samples, or other real ones with --test."
        )
    if draws is None:
        draws = DRAWS_IN_PARTS if test is None and name != "held-out" else DRAWS
        draws = 1 if test is not None and not takes and len(data) >= PLENTY else draws

    pool = data if test is None else _align(test, data, across_writers)
    protocol = Protocol(name, data, pool, by_writer, seed)
    folds = [fold for take in wanted for d in range(draws) for fold in _folds(protocol, take, d)]
    return replace(protocol, folds=_answerable(protocol, folds))


def require_real(data: Dataset, test: Dataset | None, with_writers: bool) -> None:
    """Refuse samples on which nothing honest can be measured."""
    if data.synthetic:
        raise InputError(
            "the input is synthetic, so a test sample could be the parent or the sibling of one "
            "that is trained on. Give the real originals as --input, with the recipe as --recipe."
        )
    require_groups(data, with_writers)
    if len(data.labels.counts()) < 2:
        raise InputError("the input has fewer than two classes to tell apart. Give two or more.")
    if test is not None:
        if test.synthetic:
            raise InputError(
                "the test set is synthetic, which says nothing about real handwriting. "
                "Give real samples as --test, or leave it out."
            )
        require_groups(test, with_writers, "the test set")


def _align(test: Dataset, data: Dataset, across_writers: bool) -> Dataset:
    """The test samples of the input's classes, numbered as in the input."""
    known, given = data.labels.counts(), test.labels.counts()
    strange = [label for label in given if label not in known]
    if len(strange) == len(given):
        raise InputError(
            f"the test set has none of the input's classes ({some([*map(repr, known)])}). "
            "Label both alike."
        )
    if strange:
        message = "%d test samples are left out, as their classes are not in the input: %s."
        log.warning(message, sum(map(given.__getitem__, strange)), some([*map(repr, strange)]))
    labels = test.labels.recode(data.labels.names)
    wanted = np.isin(labels.codes, data.labels.codes)
    writers = test.writers.recode(data.writers.names)
    if across_writers:
        met = np.isin(writers.codes, data.writers.codes) & wanted
        if not (wanted := wanted & ~met).any():
            raise InputError("every writer of the test set is in the input too. Give others.")
        if met.any():
            log.warning("%d test samples are left out: their writers are in the input.", met.sum())
        writers = test.writers
    return replace(test, labels=labels, writers=writers).take(np.flatnonzero(wanted))


def _folds(protocol: Protocol, take: int | None, number: int) -> Iterator[Fold]:
    data, seed = protocol.data, protocol.seed + number
    rng, everything = np.random.default_rng([seed, 2]), np.arange(len(data))

    def drawn(rows: Ints) -> Ints:
        if take is None:
            return rows
        among = data if len(rows) == len(data) else data.take(rows)
        return rows[draw([among], take, protocol.by_writer, seed).rows]

    def fold(originals: Ints, tested: Ints) -> Fold:
        return Fold(take, number, originals, np.sort(rng.permutation(tested)[:MOST_TESTED]))

    if protocol.pool is not data:
        yield Fold(take, number, drawn(everything), np.arange(len(protocol.pool)))
    elif protocol.name == "held-out":
        originals = drawn(everything)
        yield fold(originals, np.delete(everything, originals))
    elif protocol.name == "other-writers":
        writers = rng.permutation(np.unique(data.writers.codes))
        if len(writers) < 2:
            raise InputError("the input has one writer, so there is no other to test on. Add one.")
        for unseen in np.array_split(writers, min(PARTS, len(writers))):
            held = np.isin(data.writers.codes, unseen)
            yield fold(drawn(everything[~held]), everything[held])
    else:
        rows = drawn(everything)
        groups = group_numbers(data, protocol.by_writer)[rows]
        sizes = np.bincount(groups)
        count = min(PARTS, int(sizes.max()))
        parts = (ranks(groups, rng.random(len(rows))) + groups) % count
        for part in range(count):
            held = (parts == part) & (sizes[groups] > 1)
            yield fold(rows[~held], rows[held])


def _answerable(protocol: Protocol, folds: Sequence[Fold]) -> list[Fold]:
    """Keep the test samples whose recogniser learns their class and at least one other."""
    classes = len(protocol.data.labels.names)

    def keys(data: Dataset, rows: Ints) -> Ints:
        return data.labels.codes[rows] + protocol.per_writer * classes * data.writers.codes[rows]

    kept: list[Fold] = []
    lost: Mask = np.zeros(len(protocol.pool), bool)
    for fold in folds:
        learnt = np.unique(keys(protocol.data, fold.originals))
        learnt = learnt[np.bincount(learnt // classes)[learnt // classes] > 1]
        fair = np.isin(keys(protocol.pool, fold.tested), learnt)
        lost[fold.tested[~fair]] = True
        if fair.any():
            kept.append(fold._replace(tested=fold.tested[fair]))
    if protocol.per_writer:
        cause = "their writer has no original of their class, or none of any other"
    else:
        cause = "no other writer gives their class, or any other"
    if not kept:
        raise InputError(f"no sample can be tested: {cause}. Give each writer several classes.")
    if lost.any():
        log.warning("%d test samples are left out: %s.", lost.sum(), cause)
    tested = protocol.pool.labels.take(np.concatenate([fold.tested for fold in kept])).counts()
    if untested := [repr(label) for label in protocol.data.labels.counts() if label not in tested]:
        message = "%d classes have no test sample, so their error is not measured: %s."
        log.warning(message, len(untested), some(untested))
    return kept
