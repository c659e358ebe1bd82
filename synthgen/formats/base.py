"""What every format offers."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from synthgen.dataset import Dataset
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


class Format:
    """A file format.

    Writing only appends: `head`, `encode` for each block in order, then `tail`. These are pure, so
    blocks are encoded on any thread or machine, and a run resumes by cutting its files back.
    """

    writes: ClassVar[tuple[Kind, ...]] = ()
    no_stream: ClassVar[str | None] = None
    """Why it cannot go to a pipe; None for a format that is one file, written front to back."""
    file_per_sample: ClassVar[bool] = False
    """Whether each piece from `encode` is a whole file."""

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
