"""Make one chunk: route each sample through the steps, and draw bad ones again."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synthgen.engine.routes import Router
from synthgen.engine.stations import Station
from synthgen.errors import RunError
from synthgen.samples import Ints, Mask, Samples
from synthgen.strategies.base import Originals

# How many tries a sample gets with its own parent, on its own route, and in all.
SAME_PARENT = 4
SAME_ROUTE = 24
MOST_TRIES = 600
# A sample that keeps failing makes several tries in a round, so that rounds stay few.
MOST_AT_ONCE = 32

Tally = Counter[str]
"""`used STEP` and `rejected STEP` for each step's place; `copies` drawn again; `repeats` kept."""


class Chunk(NamedTuple):
    samples: Samples
    parents: Ints
    """(n, k): each sample's originals, then -1."""
    routes: Mask
    tally: Tally


class Shelf:
    """Where each row's latest sample lies, so that a step copies only the rows that it works on."""

    def __init__(self, start: Samples, slots: Ints) -> None:
        self.batches: dict[int, Any] = {0: start}
        self.homes = np.zeros(len(slots), np.int64)
        self.slots = slots.copy()
        self.whole: tuple[Ints, Samples] | None = None
        """The latest batch and its rows, if it has all of them. Most steps take it as it is."""

    def put(self, rows: Ints, batch: Samples, slots: Ints | None = None) -> None:
        self.whole = (rows, batch) if slots is None and len(rows) == len(self.homes) else None
        home = max(self.batches) + 1
        self.batches[home], self.homes[rows] = batch, home
        self.slots[rows] = np.arange(len(rows)) if slots is None else slots
        used = [home] if self.whole else np.flatnonzero(np.bincount(self.homes)).tolist()
        self.batches = {home: self.batches[home] for home in used}

    def gather(self, rows: Ints) -> tuple[Ints, Samples]:
        """These rows in the order that is cheapest to fetch, and their samples."""
        if self.whole and len(rows) == len(self.homes):
            return self.whole
        homes = self.homes[rows]
        order, parts = [], []
        for home, batch in self.batches.items():
            here = rows[homes == home]
            if home and len(here) == len(batch) and np.bincount(self.slots[here]).max() == 1:
                order.append(here[np.argsort(self.slots[here], kind="stable")])
                parts.append(batch)
            elif len(here):
                order.append(here)
                parts.append(batch.take(self.slots[here]))
        return np.concatenate(order), parts[0] if len(parts) == 1 else parts[0].join(parts)


@dataclass(frozen=True, eq=False)
class Maker:
    """All that is needed to make samples. `make` is a pure function of its arguments."""

    stations: Sequence[Station]
    router: Router
    originals: Originals[Any]
    finished: Samples
    """The originals as the last step would give them."""
    digests: NDArray[np.uint64]
    """The sorted digests of `finished`."""
    may_repeat: Mask
    """The originals that have no shape to vary."""
    name_group: Callable[[int], str]
    batch_size: int

    @property
    def width(self) -> int:
        """The most originals in one sample: only one step of a route can bring in partners."""
        return 1 + max(station.strategy.partners for station in self.stations)

    def make(self, firsts: Ints, rng: np.random.Generator) -> Chunk:
        """One sample for each of `firsts`, the original that it tries first."""
        count, groups = len(firsts), self.originals.groups[firsts]
        parents = np.full((count, self.width), -1, np.int64)
        parents[:, 0] = firsts
        routes = np.zeros((count, len(self.stations)), bool)
        tries, digests = np.zeros(count, np.int64), np.zeros(count, np.uint64)
        shelf, tally, waiting = Shelf(self.finished, firsts), Tally(), np.ones(count, bool)
        while len(pending := np.flatnonzero(waiting)):
            at_once = np.minimum(1 + tries[pending] // 3, MOST_AT_ONCE)
            rows = np.repeat(pending, at_once)[: self.batch_size]
            tried_parents, tried_routes = self._choose(firsts[rows], routes[rows], tries[rows], rng)
            good, samples, marks = self._attempt(tried_parents, tried_routes, rng, tally)
            routes[rows] = tried_routes
            tries += np.bincount(rows, minlength=count)
            done, slots = np.unique(rows[good], return_index=True)
            if len(done):
                shelf.put(done, samples, slots)
                parents[done], routes[done] = tried_parents[good[slots]], tried_routes[good[slots]]
                digests[done], waiting[done] = marks[slots], False
            # What has no shape to vary stands as it is.
            plain = waiting & (tries >= SAME_ROUTE) & self.may_repeat[firsts]
            routes[plain], waiting[plain] = False, False
            if len(spent := np.flatnonzero(waiting & (tries >= MOST_TRIES))):
                raise self._failure(int(groups[spent[0]]), tally)
        order, samples = shelf.gather(np.arange(count))
        if (np.diff(order) < 0).any():
            samples = samples.take(np.argsort(order))
        for station, used in zip(self.stations, routes.sum(axis=0).tolist(), strict=True):
            tally[f"used {station.step.place}"] = used
        varied = np.sort(digests[~self.may_repeat[parents[:, 0]]])
        tally["repeats"] = int((varied[1:] == varied[:-1]).sum())
        return Chunk(samples, parents, routes, tally)

    def _choose(
        self, firsts: Ints, routes: Mask, tries: Ints, rng: np.random.Generator
    ) -> tuple[Ints, Mask]:
        """The parents and routes of the next tries."""
        groups = self.originals.groups[firsts]
        parents = np.full((len(firsts), self.width), -1, np.int64)
        others = self.originals.offsets[groups] + rng.integers(self.originals.sizes[groups])
        parents[:, 0] = np.where(tries < SAME_PARENT, firsts, others)
        changing = [station.strategy.changes for station in self.stations]
        lost = tries >= SAME_ROUTE
        if len(anew := np.flatnonzero(lost | ~routes[:, changing].any(axis=1))):
            routes[anew] = self.router.draw(groups[anew], lost[anew], rng)
        return parents, routes

    def _attempt(
        self, parents: Ints, routes: Mask, rng: np.random.Generator, tally: Tally
    ) -> tuple[Ints, Samples, NDArray[np.uint64]]:
        """The tries that came out well, with their samples and digests. Fills in `parents`."""
        shelf = Shelf(self.originals.samples, parents[:, 0])
        alive = np.ones(len(parents), bool)
        for column, station in enumerate(self.stations):
            if not len(rows := np.flatnonzero(routes[:, column] & alive)):
                continue
            rows, samples = shelf.gather(rows)
            outcome = station.apply(samples, parents[rows, 0], rng)
            shelf.put(rows, outcome.samples)
            if outcome.partners is not None:
                parents[rows, 1 : 1 + outcome.partners.shape[1]] = outcome.partners
            if outcome.rejected is not None:
                alive[rows[outcome.rejected]] = False
                tally[f"rejected {station.step.place}"] += int(outcome.rejected.sum())
        if not len(rows := np.flatnonzero(alive)):
            return rows, self.finished, self.digests[:0]
        rows, samples = shelf.gather(rows)
        samples = samples.tidy()
        digests = samples.digests()
        nearest = self.digests.take(np.searchsorted(self.digests, digests), mode="clip")
        copies = (nearest == digests) & ~self.may_repeat[parents[rows, 0]]
        if not copies.any():
            return rows, samples, digests
        tally["copies"] += int(copies.sum())
        kept = np.flatnonzero(~copies)
        return rows[kept], samples.take(kept), digests[kept]

    def _failure(self, group: int, tally: Tally) -> RunError:
        causes = {
            f"'{s.step.name}' rejects what it gets. Loosen it, add another branch, or give more "
            "originals": tally[f"rejected {s.step.place}"]
            for s in self.stations
        }
        causes["the steps only copy the originals. Give a parameter a range"] = tally["copies"]
        cause = max(causes, key=causes.__getitem__)
        return RunError(
            f"no new sample of {self.name_group(group)} in {MOST_TRIES} tries: {cause}."
        )
