"""A recipe and its originals, checked, prepared and cut into chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from synthgen.dataset import Column, Dataset, Raw
from synthgen.engine.chunk import Chunk, Maker
from synthgen.engine.preparation import Preparation
from synthgen.engine.routes import Router
from synthgen.engine.selection import group_name, group_numbers, ranks, require_groups
from synthgen.engine.stations import Station
from synthgen.errors import InputError, RecipeError, log, some
from synthgen.executor import in_order, threads, using
from synthgen.labels import LabelMap
from synthgen.recipe import Recipe
from synthgen.samples import Ints, Mask, Samples, Strokes, offsets
from synthgen.strategies.base import Originals

# A chunk holds a few megabytes, whatever the samples' size. Changing these changes the output.
CHUNK_SAMPLES = 8192
CHUNK_PIXELS = 4096 * 28 * 28
CHUNK_POINTS = 4096 * 96


class Span(NamedTuple):
    """`size` samples from number `start`, of the sequence that goes round `groups` in turn."""

    groups: range
    start: int
    size: int


class Plan:
    """`real` holds the originals sorted by group, and `order` their places before that."""

    def __init__(self, recipe: Recipe, originals: Dataset) -> None:
        asked = recipe.input
        require_groups(originals, asked.by_writer)
        self.recipe, self.kind = recipe, recipe.gives(originals.kind)
        self.labels = LabelMap.of(originals.labels.counts(), recipe.output.labels)
        self.writers = tuple(originals.writers.counts())
        groups = group_numbers(originals, asked.by_writer)
        self.order = np.argsort(groups, kind="stable")
        self.offsets = offsets(np.bincount(groups))
        self.real = replace(
            originals,
            labels=originals.labels.recode(self.labels.names),
            writers=originals.writers.recode(self.writers),
        ).take(self.order)
        self.group_labels = self.real.labels.take(self.offsets[:-1])
        self.group_writers = Column.missing(len(self.group_labels))
        if asked.by_writer:
            self.group_writers = self.real.writers.take(self.offsets[:-1])
        self.renders = [strategy for _, strategy in recipe.steps.leaves() if strategy.gives]
        self.preparation = Preparation.choose(
            self.real.samples, asked.prepare, asked.size, asked.ink, next(iter(self.renders), None)
        )

    @property
    def groups(self) -> range:
        return range(len(self.group_labels))

    def parts(self) -> dict[str | None, range]:
        """The groups of each data set: one for each writer under `split_by`, else one in all."""
        if not self.recipe.output.split_by:
            return {None: self.groups}
        ends = offsets(np.bincount(self.group_writers.codes)).tolist()
        return {name: range(ends[i], ends[i + 1]) for i, name in enumerate(self.writers)}

    def spans(self, groups: range) -> Iterator[Span]:
        """The chunks of one data set."""
        total, size = len(groups) * self.recipe.output.per_class, self.maker.batch_size
        return (Span(groups, start, min(size, total - start)) for start in range(0, total, size))

    def make(self, span: Span, stream: Sequence[int] = ()) -> tuple[Dataset, Chunk]:
        """One chunk, as it is stored and as it was made. Each `stream` gives other samples."""
        rounds, places = np.divmod(span.start + np.arange(span.size), len(span.groups))
        groups = span.groups.start + places
        firsts = self._turns[self.offsets[groups] + rounds % self.maker.originals.sizes[groups]]
        key = (span.groups.start, span.start, *stream)
        rng = np.random.default_rng(np.random.SeedSequence(self.recipe.seed, spawn_key=key))
        chunk = self.maker.make(firsts, rng)
        samples = self.preparation.from_steps(chunk.samples)
        labels, writers = self.group_labels.take(groups), self.group_writers.take(groups)
        return Dataset(samples, labels, writers, synthetic=True), chunk

    def included(self, groups: range) -> tuple[Dataset, Ints]:
        """The originals that follow the synthetic ones, interleaved, and their rows in `real`."""
        rows = np.arange(self.offsets[groups.start], self.offsets[groups.stop])
        if not self.recipe.output.include_originals:
            rows = rows[:0]
        members = np.searchsorted(self.offsets, rows, side="right")
        rows = rows[np.argsort(ranks(members, rows), kind="stable")]
        data = self.real.take(rows)
        return self.prepare(data) if len(data) else data, rows

    def prepare(self, data: Dataset) -> Dataset:
        """Real samples, as the output stores them."""
        return replace(data, samples=self.preparation.apply(data.samples))

    def generate(self, jobs: int | None = None) -> Dataset:
        """All that `synthgen generate` would write, in memory."""
        blocks = []
        with using(jobs), threads(self.make) as executor:
            for groups in self.parts().values():
                blocks += [made for made, _ in in_order(executor, self.spans(groups))]
                blocks.append(self.included(groups)[0])
        return Dataset.join([block for block in blocks if len(block)])

    @cached_property
    def maker(self) -> Maker:
        """The strategies' work on each original happens here, once."""
        start = self.preparation.for_steps(self.real.samples)
        if isinstance(start, Strokes):
            start = start.tidy()
        stages: dict[str | None, Originals[Any]] = {start.kind: self._originals(start)}
        if self.renders:
            stages[self.kind] = self._originals(self.renders[0].convert(start))
            if len({len(render.convert(start.take([0]))[0]) for render in self.renders}) > 1:
                raise RecipeError(f"{self.recipe.name}: branches render at several sizes. Use one.")
        stations = [
            Station(step, strategy, stages[kind])
            for step, strategy, kind in self.recipe.stages(start.kind)
        ]
        finished = stages[self.kind].samples
        return Maker(
            stations,
            self._router(stations),
            stages[start.kind],
            finished,
            np.sort(finished.digests()),
            self._may_repeat(start),
            self._group_name,
            min(chunk_size(start), chunk_size(finished)),
        )

    @cached_property
    def _turns(self) -> Ints:
        """Each group's originals in the shuffled order in which they take turns as parents."""
        lots = np.random.default_rng([self.recipe.seed, 1]).random(len(self.real))
        return np.lexsort((lots, self.maker.originals.groups))

    def _originals(self, samples: Samples) -> Originals[Any]:
        writers = np.maximum(self.group_writers.codes, 0)
        return Originals(samples, self.offsets, self.group_labels.codes, writers)

    def _may_repeat(self, start: Samples) -> Mask:
        """A lone dot is a character. A blank image is one only in a class of blanks."""
        plain = start.shapeless()
        if isinstance(start, Strokes):
            return plain
        return np.repeat(np.logical_and.reduceat(plain, self.offsets[:-1]), np.diff(self.offsets))

    def _group_name(self, group: int) -> str:
        return group_name(self.real, self.offsets[group], self.recipe.input.by_writer)

    def _router(self, stations: Sequence[Station]) -> Router:
        router = Router(self.recipe.steps, [station.served for station in stations])
        short = {s.step.name: s for s in stations if not s.served.all()}
        needs = ", ".join(
            f"'{n}' needs {s.strategy.least_originals} that it can combine"
            for n, s in short.items()
        )
        if barren := [self._group_name(int(group)) for group in np.flatnonzero(~router.fertile)]:
            if not short:
                raise RecipeError(f"{self.recipe.name}: no step changes a sample. Add one.")
            raise InputError(
                f"{self.recipe.name}: no branch can serve {some(barren)}: too few originals "
                f"({needs}). Give more originals, or add a branch that works from one."
            )
        if short:
            missed = np.flatnonzero(np.any([~s.served for s in stations], axis=0))
            message = "%d of %d groups have too few originals (%s) and get other branches: %s."
            names = some([self._group_name(int(group)) for group in missed])
            log.warning(message, len(missed), len(self.groups), needs, names)
        return router


def chunk_size(samples: Raw) -> int:
    """How many samples like these make a chunk."""
    if isinstance(samples, Strokes):
        fitting = CHUNK_POINTS * len(samples) // len(samples.points)
    else:
        fitting = CHUNK_PIXELS // samples[0].size
    return max(16, min(CHUNK_SAMPLES, fitting))
