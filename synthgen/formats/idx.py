"""IDX, the format of MNIST, EMNIST and QMNIST."""

import re
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.errors import UsageError
from synthgen.formats._arrays import as_bytes, as_column, emnist_labels, read_rows, square
from synthgen.formats._entries import Entry
from synthgen.formats._names import PACKED
from synthgen.formats._source import Source
from synthgen.formats.base import Format, Layout, Pieces
from synthgen.samples import Images

TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
QMNIST_COLUMNS, QMNIST_WRITER = 8, 2
IMAGE_WORDS = {"images", "image", "imgs", "img", "x", "data"}
LABEL_WORDS = {"labels", "label", "lbls", "lbl", "y", "targets"}
TYPE_WORDS = re.compile(r"idx[0-9]?|ubyte|byte|int|short|float|double|bin")


class Idx(Format):
    """Images in one file and their labels in another, as MNIST has them."""

    writes = ("images",)
    no_stream = "IDX keeps images and labels in two files"
    suffixes = (".idx", ".idx3-ubyte")

    def recognise(self, source: Source) -> bool:
        head = source.head
        return len(head) >= 4 and head[:2] == b"\0\0" and head[2] in TYPES and 1 <= head[3] <= 4

    def read(self, source: Source) -> Iterator[Dataset]:
        if not self.recognise(source):
            raise source.error("it does not start as an IDX file does. Get a sound copy.")
        dtype, shape = _header(source)
        if _holds_labels(shape):
            if source.found.named and not _partners(source, IMAGE_WORDS):
                raise source.error("it holds labels only. Give the images file.")
            return
        labels, writers = _annotations(source, shape[0])
        transposed, start = emnist_labels(source.name) is not None, 0
        try:
            if len(shape) == 4 and 1 not in (shape[1], shape[3]):
                raise ValueError("its images have several channels. Store them in grey.")
            size = square(shape[1]) if len(shape) == 2 else _without_channel(shape[1:])
            for rows in read_rows(source.stream, dtype, shape):
                pixels = as_bytes(rows).reshape(-1, *size)
                images = Images(pixels.transpose(0, 2, 1).copy() if transposed else pixels)
                at = np.arange(start, start := start + len(rows))
                missing = Column.missing(len(rows))
                yield Dataset(
                    images,
                    labels.take(at) if labels else missing,
                    writers.take(at) if writers else missing,
                )
        except ValueError as error:
            raise source.error(error) from error

    def check(self, layout: Layout) -> None:
        if max(layout.labels.values, default=0) > 255:
            raise UsageError(
                f"IDX holds 256 classes at most, and there are {len(layout.labels.names):,}. "
                "Use --format npz."
            )
        if layout.unlabelled and layout.labels.names and layout.split == "train":
            raise UsageError(
                "IDX needs a label for every sample or for none. Give --label, or use --format npz."
            )
        if layout.count >= 1 << 32:
            raise UsageError("an IDX file holds under 2³² samples. Write several shards.")

    def head(self, layout: Layout) -> Pieces:
        assert layout.shape
        images = struct.pack(">4I", 0x803, layout.count, *layout.shape)
        return _files(layout, images, struct.pack(">2I", 0x801, layout.count))

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        assert isinstance(block.samples, Images)
        labels = layout.labels.encode(block.labels).astype(np.uint8)
        return _files(layout, block.samples.pixels.tobytes(), labels.tobytes())


def _files(layout: Layout, images: bytes, labels: bytes) -> Pieces:
    stem = layout.stem(test="t10k")
    files = {f"{stem}-images-idx3-ubyte": images}
    return files if layout.unlabelled else {**files, f"{stem}-labels-idx1-ubyte": labels}


def _without_channel(shape: tuple[int, ...]) -> tuple[int, ...]:
    return shape if len(shape) == 2 else shape[:2] if shape[2] == 1 else shape[1:]


def _header(source: Source) -> tuple[np.dtype[Any], tuple[int, ...]]:
    rank = source.head[3]
    header = source.stream.read(4 + 4 * rank)
    if len(header) < 4 + 4 * rank:
        raise source.error("it is cut short, within its header. Get a whole copy.")
    return np.dtype(TYPES[header[2]]), struct.unpack(f">{rank}I", header[4:])


def _holds_labels(shape: tuple[int, ...]) -> bool:
    return shape[1:] in ((), (1,), (QMNIST_COLUMNS,))


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", PACKED.sub("", name).lower())
    return [word for word in words if not TYPE_WORDS.fullmatch(word)]


def _partners(source: Source, role: set[str]) -> list[Entry]:
    """The files whose names differ from this one's only in speaking of `role`, nearest first."""
    parent, own = source.entry.parent, _words(source.name)
    candidates = list(source.neighbours.values())
    if parent and parent.parent and _words(parent.name) == own:
        # Some archives wrap each file in a folder of its own name.
        folders = [entry for entry in parent.parent.children.values() if entry.is_folder]
        candidates += [file for folder in folders for file in folder.children.values()]

    def fits(entry: Entry) -> bool:
        words = _words(entry.name)
        if entry.is_folder or entry.name == source.name:
            return False
        if words == own:
            return "idx" in entry.name.lower() and entry.name.count("idx3") != source.name.count(
                "idx3"
            )
        rest = [word for word in words if word not in role]
        either = IMAGE_WORDS | LABEL_WORDS
        return rest != words and _apart(rest, either) == _apart(own, either)

    return sorted(filter(fits, candidates), key=lambda entry: (len(entry.name), entry.name))


def _apart(words: list[str], dropped: set[str]) -> list[str]:
    return [word for word in words if word not in dropped]


def _annotations(source: Source, count: int) -> tuple[Column | None, Column | None]:
    """The labels and the writers of an images file, from the file beside it."""
    output = source.entry.output
    names = output.labels if output and output.format == "idx" else emnist_labels(source.name)
    for entry in _partners(source, LABEL_WORDS):
        with source.other(entry) as other:
            if not Idx().recognise(other):
                raise other.error("it is not an IDX file of labels. Get a sound copy.")
            dtype, shape = _header(other)
            if not _holds_labels(shape):
                raise other.error("it holds images, not labels. Give the files their right names.")
            if shape[0] != count:
                raise source.error(
                    f"it has {count:,} images, but {other.title} has {shape[0]:,} labels. "
                    "Use the two files that belong together."
                )
            try:
                blocks = list(read_rows(other.stream, dtype, shape))
                if not blocks:
                    break
                table = np.concatenate(blocks).reshape(count, -1)
                writers = table[:, QMNIST_WRITER] if table.shape[1] == QMNIST_COLUMNS else None
                labels = as_column(table[:, 0], "label", names)
                return labels, None if writers is None else as_column(writers, "writer")
            except ValueError as error:
                raise other.error(error) from error
    return None, None
