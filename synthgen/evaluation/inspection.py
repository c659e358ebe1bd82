"""What a data set holds, and what looks wrong with it, in one pass."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from synthgen.dataset import Column, Dataset, Raw, Scans, join_samples, natural
from synthgen.errors import InputError, some
from synthgen.formats import Reading
from synthgen.samples import Images, Kind, Mask, Samples


@dataclass(frozen=True)
class Problem:
    """`count` samples or classes have it; `message` names the first few, counted from 0."""

    name: str
    count: int
    message: str


@dataclass(frozen=True)
class Report:
    """`sizes` has the least and the most of each measure, and `examples` each class's first."""

    kind: Kind
    format: str
    samples: int
    synthetic: bool
    classes: dict[str, int]
    writers: dict[str, int]
    unlabelled: int
    timed: int
    skipped: int
    sizes: dict[str, tuple[float, float]]
    problems: list[Problem]
    examples: dict[str | None, Raw] = field(repr=False)


FLAWS = {
    "unlabelled": "with no label",
    "no_writer": "with no writer, though others have one",
    "empty": "blank",
    "dots": "of a single point",
    "time_backwards": "with times that step backwards",
    "duplicates": "equal to an earlier one",
    "conflicts": "equal to one with another label",
}


def inspect(blocks: Iterable[Dataset], rows: int = 0, columns: int = 0) -> Report:
    """Survey the blocks, keeping `columns` examples of the first `rows` classes.

    Of the other samples it keeps only a digest and a label.
    """
    survey = _Survey(rows, columns)
    for block in blocks:
        survey.add(block)
    return survey.report(blocks.skipped if isinstance(blocks, Reading) else 0)


class _Survey:
    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.kind: Kind | None = None
        self.synthetic, self.count, self.timed = False, 0, 0
        self.formats: dict[str, None] = {}
        self.labels: list[Column] = []
        self.digests: list[NDArray[np.uint64]] = []
        self.writers = Counter[str]()
        self.sizes: dict[str, tuple[float, float]] = {}
        self.flawed = Counter[str]()
        self.firsts: defaultdict[str, list[int]] = defaultdict(list)
        self.examples: dict[str | None, list[Raw]] = {}

    def add(self, block: Dataset) -> None:
        self.kind, self.synthetic = block.kind, self.synthetic or block.synthetic
        self.formats[block.format] = None
        self.labels.append(block.labels)
        self.writers.update(block.writers.counts())
        self._flag("unlabelled", block.labels.codes < 0)
        self._flag("no_writer", block.writers.codes < 0)
        self._keep_examples(block)
        for batch in _batches(block.samples):
            self._measure(batch)
            self.digests.append(batch.digests())
            self.count += len(batch)

    def report(self, skipped: int) -> Report:
        if self.kind is None:
            raise InputError("the input holds no samples. Give some handwriting.")
        labels = Column.join(self.labels)
        self._find_equals(labels)
        if not self.writers:
            del self.flawed["no_writer"]
        classes, problems = labels.counts(), []
        for name, flaw in FLAWS.items():
            if count := self.flawed[name]:
                firsts = ", ".join(map(str, self.firsts[name]))
                firsts += ", ..." if count > len(self.firsts[name]) else ""
                noun = "sample" if count == 1 else "samples"
                problems.append(Problem(name, count, f"{count:,} {noun} {flaw}: {firsts}"))
        shown = sorted(self.examples, key=lambda label: natural(label or ""))
        return Report(
            kind=self.kind,
            format="+".join(self.formats),
            samples=self.count,
            synthetic=self.synthetic,
            classes=classes,
            writers={name: self.writers[name] for name in sorted(self.writers, key=natural)},
            unlabelled=self.flawed["unlabelled"],
            timed=self.timed,
            skipped=skipped,
            sizes=self.sizes,
            problems=[*problems, *_odd_classes(classes)],
            examples={label: join_samples(self.examples[label]) for label in shown},
        )

    def _flag(self, name: str, flawed: Mask, start: int | None = None) -> None:
        numbers = np.flatnonzero(flawed) + (self.count if start is None else start)
        self.flawed[name] += len(numbers)
        self.firsts[name] += numbers[: 5 - len(self.firsts[name])].tolist()

    def _measure(self, batch: Samples) -> None:
        if isinstance(batch, Images):
            spans = {"width": (batch.shape[1],) * 2, "height": (batch.shape[0],) * 2}
            self._flag("empty", batch.shapeless())
        else:
            points = np.diff(batch.point_offsets)
            measures = {"strokes": batch.stroke_counts, "points": points, "extent": batch.sizes}
            spans = {name: (of.min().item(), of.max().item()) for name, of in measures.items()}
            self.timed += int(batch.timed.sum())
            back = np.diff(batch.points[:, 2], prepend=0) < 0
            back[batch.point_offsets[:-1]] = False
            self._flag("time_backwards", np.logical_or.reduceat(back, batch.point_offsets[:-1]))
            self._flag("dots", batch.shapeless())
        for name, (low, high) in spans.items():
            least, most = self.sizes.get(name, (low, high))
            self.sizes[name] = min(least, low), max(most, high)

    def _keep_examples(self, block: Dataset) -> None:
        if not self.rows:
            return
        for code in np.unique(block.labels.codes).tolist():
            label = None if code < 0 else block.labels.names[code]
            if label in self.examples or len(self.examples) < self.rows:
                kept = self.examples.setdefault(label, [])
                # Unlabelled samples may be all there is, so they get room for a page.
                room = self.columns * (self.rows if label is None else 1) - sum(map(len, kept))
                if room:
                    kept.append(
                        block.samples.take(np.flatnonzero(block.labels.codes == code)[:room])
                    )

    def _find_equals(self, labels: Column) -> None:
        digests = np.concatenate(self.digests)
        _, firsts, which = np.unique(digests, return_index=True, return_inverse=True)
        first = firsts[which]
        self._flag("duplicates", first != np.arange(len(first)), start=0)
        self._flag("conflicts", labels.codes[first] != labels.codes, start=0)


def _batches(samples: Raw) -> Iterable[Samples]:
    if isinstance(samples, Scans):
        return (Images(np.ascontiguousarray(image[None])) for image in samples.images)
    return [samples]


def _odd_classes(classes: dict[str, int]) -> Iterator[Problem]:
    least = max(2, float(np.median(list(classes.values()) or [0])) / 10)
    if tiny := [f"{name!r} ({count})" for name, count in classes.items() if count < least]:
        yield Problem("tiny_classes", len(tiny), f"classes with very few samples: {some(tiny)}")
    spellings = defaultdict(list)
    for name in classes:
        spellings[unicodedata.normalize("NFC", name.strip())].append(ascii(name))
    if alike := [" and ".join(names) for names in spellings.values() if len(names) > 1]:
        yield Problem("alike_labels", len(alike), f"labels that look the same: {some(alike)}")
