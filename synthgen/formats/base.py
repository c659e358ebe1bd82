"""What every format offers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from synthgen.dataset import Dataset
from synthgen.errors import UsageError
from synthgen.formats._sample import Sample
from synthgen.formats._source import Source
from synthgen.labels import LabelMap
from synthgen.samples import Kind

Split = Literal["train", "test"]
Pieces = Mapping[str, bytes | memoryview]
"""Bytes to append to files, by their paths within the output folder."""

SPOOL = ".spool"
"""Files whose names end so are input to `Format.pack`, and are removed after it."""


@dataclass(frozen=True)
class Layout:
    """What is known about one shard of one split before any sample is written."""

    kind: Kind
    count: int
    labels: LabelMap
    writers: tuple[str, ...] = ()
    shape: tuple[int, int] | None = None
    timed: bool = False
    """Whether any sample has times."""
    synthetic: bool = False
    split: Split = "train"
    shard: int = 0
    shards: int = 1
    unlabelled: bool = False
    """Whether any sample lacks a label."""

    def refuse(self, characters: str, title: str) -> None:
        """Raise `UsageError` if a label or a writer has any of a class of characters."""
        for name in filter(re.compile(characters).search, (*self.labels.names, *self.writers)):
            raise UsageError(f"{title} cannot hold the name {name!r}. Use --format csv.")

    def stem(self, train: str = "train", test: str = "test") -> str:
        """The usual start of this shard's file names."""
        name = train if self.split == "train" else test
        return name if self.shards == 1 else f"{name}-{self.shard:05}-of-{self.shards:05}"


class Format:
    """A file format, which may read, write or both.

    Reading asks each format to `recognise` a file, and has the first that does `read` it.
    One instance reads all the files of an input.

    Writing only appends: `head`, `encode` for each block in order, then `tail`. These are pure, so
    blocks are encoded on any thread or machine, and a run resumes by cutting its files back.
    """

    writes: ClassVar[tuple[Kind, ...]] = ()
    no_stream: ClassVar[str | None] = None
    """Why it cannot go to a pipe; None for a format that is one file, written front to back."""
    file_per_sample: ClassVar[bool] = False
    """Whether each piece from `encode` is a whole file."""
    suffixes: ClassVar[tuple[str, ...]] = ()
    """A file that nothing recognises goes to `read` if its name ends so, to be told its fault."""

    def recognise(self, source: Source) -> bool:
        """Whether `source.head`, or `source.opening` for text, starts a file of this format."""
        return False

    def read(self, source: Source) -> Iterator[Sample | Dataset]:
        """Yield samples, which the caller checks and gathers, or sound blocks of a few megabytes.

        Call `source.reject` for a broken sample and go on; raise `source.error` for a broken file.
        """
        raise NotImplementedError

    def check(self, layout: Layout) -> None:
        """Raise `UsageError`, before any work, if the format cannot hold these samples."""

    def head(self, layout: Layout) -> Pieces:
        return {}

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        """Encode `Strokes` or `Images`; the first is sample number `start` of its split."""
        raise NotImplementedError

    def tail(self, layout: Layout) -> Pieces:
        return {}

    def pack(self, folder: Path, layout: Layout) -> list[str]:
        """Turn this shard's spool files into files that cannot be appended to, and name those."""
        return []
