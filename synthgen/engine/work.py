"""An output as a list of tasks, each of which gives bytes to append."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine import provenance
from synthgen.engine.chunk import Tally
from synthgen.engine.plan import Plan, Span, chunk_size
from synthgen.errors import PluginError, SynthgenError
from synthgen.formats import FORMATS
from synthgen.formats.base import Format, Layout, Pieces
from synthgen.samples import Ints


@dataclass(frozen=True, eq=False)
class Run:
    """One split of one data set: synthetic samples of `groups`, and then `real` ones."""

    layout: Layout
    real: Dataset
    folder: str = ""
    groups: range = range(0)
    rows: Ints | None = None
    """Where the real samples are in the plan, if they are originals."""


class Task(NamedTuple):
    """`size` samples of a run, from number `start`."""

    run: int
    start: int
    size: int


class Batch(NamedTuple):
    """The part of a task that lies in one shard."""

    layout: Layout
    pieces: Pieces
    ends_shard: bool


class Result(NamedTuple):
    task: Task
    batches: list[Batch]
    provenance: bytes | None
    tally: Tally


@dataclass(frozen=True, eq=False)
class Work:
    """All that a worker needs. `numbers` holds each original's number in the input."""

    runs: Sequence[Run]
    format: str
    shard_size: int | None = None
    plan: Plan | None = None
    numbers: Ints | None = None

    @cached_property
    def writer(self) -> Format:
        writer: Format = FORMATS.load(self.format)()
        return writer

    @property
    def total(self) -> int:
        return sum(run.layout.count for run in self.runs)

    def check(self) -> None:
        """Refuse, before any work, what the format cannot hold."""
        for run in self.runs:
            self.writer.check(self._shard(run.layout, 0))

    def tasks(self) -> Iterator[Task]:
        for number, run in enumerate(self.runs):
            if self.plan is not None:
                yield from (Task(number, s.start, s.size) for s in self.plan.spans(run.groups))
            if len(run.real):
                end, size = run.layout.count, chunk_size(run.real.samples)
                for start in range(end - len(run.real), end, size):
                    yield Task(number, start, min(size, end - start))

    def do(self, task: Task) -> Result:
        """A pure function of the task."""
        run, plan, tally, records = self.runs[task.run], self.plan, Tally(), None
        first_real = run.layout.count - len(run.real)
        if plan is not None and task.start < first_real:
            block, chunk = plan.make(Span(run.groups, task.start, task.size))
            parents, routes, tally = chunk.parents, chunk.routes, chunk.tally
        else:
            rows = np.arange(task.size) + task.start - first_real
            block = run.real.take(rows)
            if plan is not None and run.rows is not None:
                parents = np.full((task.size, plan.maker.width), -1)
                parents[:, 0] = run.rows[rows]
                routes = np.zeros((task.size, len(plan.maker.stations)), bool)
        if run.rows is not None and self.numbers is not None:
            parents = np.where(parents < 0, -1, self.numbers[parents])
            records = provenance.encode(block, run.layout.labels, parents, routes)
        return Result(task, list(self._batches(block, task.start, run.layout)), records, tally)

    def _shard(self, whole: Layout, number: int) -> Layout:
        size = self.shard_size or whole.count
        count = min(size, whole.count - number * size)
        return replace(whole, count=count, shard=number, shards=-(-whole.count // size))

    def _batches(self, block: Dataset, start: int, whole: Layout) -> Iterator[Batch]:
        size, end = self.shard_size or whole.count, start + len(block)
        for number in range(start // size, -(-end // size)):
            layout, first = self._shard(whole, number), number * size
            low, high = max(start, first), min(end, first + size)
            part = block if high - low == len(block) else block.take(np.arange(low, high) - start)
            ends = high == first + layout.count
            if low == first:
                yield Batch(layout, self.writer.head(layout), False)
            yield Batch(layout, self._encode(part, low, layout), False)
            if ends:
                yield Batch(layout, self.writer.tail(layout), True)

    def _encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        if self.format in FORMATS.built_in:
            return self.writer.encode(block, start, layout)
        try:
            pieces = self.writer.encode(block, start, layout)
            if not isinstance(pieces, Mapping):
                raise TypeError(
                    f"encode returned {type(pieces).__name__}, not {{file name: bytes}}"
                )
            return {name: memoryview(data) for name, data in pieces.items()}
        except SynthgenError:
            raise
        except Exception as error:
            cause = f"the format plugin '{self.format}' failed: {error!r}"
            raise PluginError(f"{cause}. Repair it, or choose another format.") from error
