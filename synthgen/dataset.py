"""Samples with their labels and writers, as they are read and written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from synthgen.errors import InputError
from synthgen.samples import Images, Ints, Kind, Pixels, Strokes


def natural(name: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name)
    digits = [part.lstrip("0") for part in parts]
    return [(len(digits[i]), digits[i]) if i % 2 else (0, p) for i, p in enumerate(parts)], name


@dataclass(frozen=True, eq=False)
class Column:
    """A name for each sample: `names[codes[i]]`, or none where the code is -1."""

    codes: Ints
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, values: Iterable[str | None]) -> Self:
        found: dict[str, int] = {}
        codes = [-1 if value is None else found.setdefault(value, len(found)) for value in values]
        return cls(np.array(codes, np.int64), tuple(found))

    @classmethod
    def missing(cls, count: int) -> Self:
        return cls(np.full(count, -1, np.int64))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        tables = {id(part.names): part.names for part in parts}.values()
        names = tuple(dict.fromkeys(name for table in tables for name in table))
        return cls(np.concatenate([part.recode(names).codes for part in parts]), names)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: int) -> str | None:
        code = int(self.codes[index])
        return None if code < 0 else self.names[code]

    def tolist(self) -> list[str | None]:
        table = (*self.names, None)
        return [table[code] for code in self.codes.tolist()]

    def take(self, indices: ArrayLike) -> Self:
        return type(self)(self.codes[np.asarray(indices, np.int64)], self.names)

    def recode(self, names: tuple[str, ...]) -> Self:
        """The same column as positions in `names`; a name that is not there becomes -1."""
        if names == self.names:
            return self
        position = {name: code for code, name in enumerate(names)}
        table = np.array([*(position.get(name, -1) for name in self.names), -1], np.int64)
        return type(self)(table[self.codes], names)

    def counts(self) -> dict[str, int]:
        """How often each name is used, in natural order."""
        counts = np.bincount(self.codes + 1)[1:]
        used = {self.names[code]: int(counts[code]) for code in np.flatnonzero(counts).tolist()}
        return {name: used[name] for name in sorted(used, key=natural)}


@dataclass(frozen=True, eq=False)
class Scans:
    """Grey images of mixed sizes, as read. Preparation turns them into `Images`."""

    kind: ClassVar[Kind] = "images"

    images: tuple[Pixels, ...]

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: int) -> Pixels:
        return self.images[index]

    def take(self, indices: ArrayLike) -> Self:
        return type(self)(tuple(self.images[i] for i in np.asarray(indices, np.int64)))


Raw = Strokes | Images | Scans


def join_samples(parts: Sequence[Raw]) -> Raw:
    """One batch of all the parts, which must be of one kind."""
    if len(parts) == 1:
        return parts[0]
    strokes = [part for part in parts if isinstance(part, Strokes)]
    if len(strokes) == len(parts):
        return Strokes.join(strokes)
    if strokes:
        raise InputError("the input holds both strokes and images. Give one kind at a time.")
    images = [part for part in parts if isinstance(part, Images)]
    if len(images) == len(parts) and len({part.shape for part in images}) == 1:
        return Images.join(images)
    pictures = [part for part in parts if not isinstance(part, Strokes)]
    return Scans(tuple(part[i] for part in pictures for i in range(len(part))))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples, with a label and a writer for each where they are known.

    `extras` holds each sample's other keys, such as `id`. `format` names what it was read from, and
    `synthetic` is true when any of it is this program's own output.
    """

    samples: Raw
    labels: Column
    writers: Column
    extras: Sequence[Mapping[str, Any]] | None = None
    format: str = ""
    synthetic: bool = False

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        extras = None
        if any(part.extras for part in parts):
            extras = [extra for part in parts for extra in part.extras or [{}] * len(part)]
        return cls(
            join_samples([part.samples for part in parts]),
            Column.join([part.labels for part in parts]),
            Column.join([part.writers for part in parts]),
            extras,
            "+".join(dict.fromkeys(name for part in parts for name in part.format.split("+"))),
            any(part.synthetic for part in parts),
        )

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def kind(self) -> Kind:
        return self.samples.kind

    def take(self, indices: ArrayLike) -> Self:
        """The samples at `indices`, in that order."""
        rows = np.asarray(indices, np.int64)
        return replace(
            self,
            samples=self.samples.take(rows),
            labels=self.labels.take(rows),
            writers=self.writers.take(rows),
            extras=None if self.extras is None else [self.extras[i] for i in rows],
        )
