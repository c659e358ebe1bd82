"""Draw the originals from the input, keeping only what is needed."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.errors import InputError, log, some
from synthgen.samples import Floats, Ints

SPARE = 8192
"""How many samples may gather before those that cannot be drawn are let go."""


class Selection(NamedTuple):
    """The originals in the input's order, and each one's number in the input."""

    originals: Dataset
    rows: Ints


def group_numbers(data: Dataset, by_writer: bool) -> Ints:
    """Each sample's group, numbered by writer and then label, both in natural order."""
    keys = _in_order(data.labels)
    if by_writer:
        keys = keys + _in_order(data.writers) * len(data.labels.names)
    return np.unique(keys, return_inverse=True)[1]


def group_name(data: Dataset, row: int, by_writer: bool) -> str:
    """The group of one sample, for a message."""
    return repr(data.labels[row]) + (f" by {data.writers[row]!r}" if by_writer else "")


def ranks(groups: Ints, order: Floats | Ints) -> Ints:
    """Each sample's place within its group, when that is sorted by `order`."""
    rows = np.lexsort((order, groups))
    places = np.empty_like(rows)
    places[rows] = np.arange(len(rows)) - np.searchsorted(groups[rows], groups[rows])
    return places


def require_groups(data: Dataset, by_writer: bool, name: str = "the input", start: int = 0) -> None:
    """Refuse samples that belong to no group; the first of `data` is number `start` of `name`."""
    if len(missing := np.flatnonzero(data.labels.codes < 0)):
        raise InputError(
            f"{name}, sample {start + missing[0] + 1}: no label. "
            "Label every sample, or name their class with --label."
        )
    if by_writer and len(missing := np.flatnonzero(data.writers.codes < 0)):
        raise InputError(
            f"{name}, sample {start + missing[0] + 1}: no writer. "
            "Give every sample a writer, or leave out --by-writer."
        )


def select(blocks: Iterable[Dataset], take: int | None, by_writer: bool, seed: int) -> Dataset:
    """Draw `take` samples of each group, or all. A smaller `take` draws a subset of a larger."""
    return draw(blocks, take, by_writer, seed).originals


def draw(
    blocks: Iterable[Dataset], take: int | None, by_writer: bool, seed: int, name: str = "the input"
) -> Selection:
    """`select`, with the samples' numbers. Each sample gets a lot, and the lowest lots win."""
    rng = np.random.default_rng(seed)
    held: list[tuple[Dataset, Ints, Floats]] = []
    seen, room = 0, SPARE
    for block in blocks:
        require_groups(block, by_writer, name, seen)
        held.append((block, seen + np.arange(len(block)), rng.random(len(block))))
        seen, room = seen + len(block), room - len(block)
        if take and room < 0:
            held = [_winners(held, take, by_writer)]
            room = max(SPARE, len(held[0][0]))
    if not seen:
        raise InputError(f"{name}: no samples. Point --input at labelled handwriting.")
    originals, rows, _ = _winners(held, take, by_writer)
    if take:
        _, first, sizes = np.unique(
            group_numbers(originals, by_writer), return_index=True, return_counts=True
        )
        if small := [group_name(originals, row, by_writer) for row in first[sizes < take]]:
            message = "%d of %d groups have fewer than %d samples, and use what they have: %s."
            log.warning(message, len(small), len(sizes), take, some(small))
    return Selection(originals, rows)


def _in_order(column: Column) -> Ints:
    return column.recode(tuple(column.counts())).codes


def _winners(
    held: list[tuple[Dataset, Ints, Floats]], take: int | None, by_writer: bool
) -> tuple[Dataset, Ints, Floats]:
    blocks, numbers, tickets = zip(*held, strict=True)
    data, rows, lots = Dataset.join(blocks), np.concatenate(numbers), np.concatenate(tickets)
    if take is None:
        return data, rows, lots
    won = np.flatnonzero(ranks(group_numbers(data, by_writer), lots) < take)
    return data.take(won), rows[won], lots[won]
