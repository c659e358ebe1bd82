"""IDX, the format of MNIST, EMNIST and QMNIST."""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.errors import UsageError
from synthgen.formats._arrays import as_column, emnist_labels, image_blocks, read_rows
from synthgen.formats._partners import partners
from synthgen.formats._source import Source
from synthgen.formats.base import Format, Layout, Pieces
from synthgen.samples import Images

TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
QMNIST_COLUMNS, QMNIST_WRITER = 8, 2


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
            if source.found.named and not partners(source):
                raise source.error("it holds labels only. Give the images file.")
            return
        labels, writers = _annotations(source, shape[0])
        try:
            yield from image_blocks(source, read_rows(source.stream, dtype, shape), labels, writers)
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
        return _files(layout, block.samples.pixels.reshape(-1).data, labels.tobytes())


def _files(layout: Layout, images: bytes | memoryview, labels: bytes) -> Pieces:
    stem = layout.stem(test="t10k")
    files = {f"{stem}-images-idx3-ubyte": images}
    return files if layout.unlabelled else {**files, f"{stem}-labels-idx1-ubyte": labels}


def _header(source: Source) -> tuple[np.dtype[Any], tuple[int, ...]]:
    rank = source.head[3]
    header = source.stream.read(4 + 4 * rank)
    if len(header) < 4 + 4 * rank:
        raise source.error("it is cut short, within its header. Get a whole copy.")
    return np.dtype(TYPES[header[2]]), struct.unpack(f">{rank}I", header[4:])


def _holds_labels(shape: tuple[int, ...]) -> bool:
    return shape[1:] in ((), (1,), (QMNIST_COLUMNS,))


def _annotations(source: Source, count: int) -> tuple[Column | None, Column | None]:
    """The labels and the writers of an images file, from the file beside it."""
    output = source.entry.output
    names = output.labels if output and output.format == "idx" else emnist_labels(source.name)
    for entry in partners(source):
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
    if count and source.options.label is None and not output:
        source.warn('no labels file is beside it. Name that alike, with "labels" for "images".')
    return None, None
