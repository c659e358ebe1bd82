"""Images and labels that come as arrays of numbers."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from synthgen.dataset import Column, Dataset
from synthgen.formats import _limits
from synthgen.formats._sample import as_name
from synthgen.formats._source import Source
from synthgen.labels import LabelMap
from synthgen.samples import Images, Pixels

Array = NDArray[Any]
CASES = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
EMNIST = {
    "byclass": CASES + "abcdefghijklmnopqrstuvwxyz",
    "bymerge": CASES + "abdefghnqrt",
    "balanced": CASES + "abdefghnqrt",
    "letters": " abcdefghijklmnopqrstuvwxyz",
    "digits": CASES[:10],
    "mnist": CASES[:10],
}


def emnist_labels(name: str) -> dict[str, str] | None:
    """The classes of an EMNIST file, whose images are transposed. Only its name tells."""
    for split, classes in EMNIST.items():
        if name.lower().replace("_", "-").startswith(f"emnist-{split}-"):
            return {str(value): label for value, label in enumerate(classes) if label != " "}
    return None


def read_rows(stream: IO[bytes], dtype: np.dtype[Any], shape: tuple[int, ...]) -> Iterator[Array]:
    """An array in C order, a block of rows at a time. Nothing is allocated on a header's word."""
    count, items = shape[0], math.prod(shape[1:])
    size = items * dtype.itemsize
    if not 0 < size <= _limits.PIXELS or min(shape) < 0:
        claim = " x ".join(map(str, shape))
        raise ValueError(f"its header claims a size of {claim}. Get a sound copy.")
    step = max(_limits.BLOCK_BYTES // size, 1)
    for start in range(0, count, step):
        rows = np.empty((min(step, count - start), *shape[1:]), dtype)
        got = stream.readinto(rows.reshape(-1).view(np.uint8))  # type: ignore[attr-defined]
        if got < rows.nbytes:
            raise ValueError(
                f"it is cut short: its header claims {count:,} samples, "
                f"but it holds {start + got // size:,}. Get a whole copy."
            )
        yield rows
    if stream.read(1):
        raise ValueError(
            f"it holds more than the {count:,} samples that its header claims. Get a sound copy."
        )


def square(pixels: int) -> tuple[int, int]:
    """The shape of an image that is stored as one row."""
    side = math.isqrt(pixels)
    if side * side != pixels or side < 2:
        raise ValueError(f"{pixels:,} values do not make a square image. Store rows and columns.")
    return side, side


def as_bytes(values: Array) -> Pixels:
    """Grey levels from 0 to 255, from those or from booleans, 16 bits, 0 to 1 or -1 to 1."""
    if values.dtype == np.uint8:
        return values
    if values.dtype.kind not in "biuf":
        raise ValueError(f"the pixels are of type {values.dtype}. Store them as uint8.")
    low, high = float(values.min()), float(values.max())
    if values.dtype.kind == "u" and values.dtype.itemsize == 2:
        # A scanner's 10 or 12 bits are often stored in 16.
        values = values >> (8 if high >= 4096 else max(int(high).bit_length() - 8, 0))
    elif values.dtype.kind in "bf" and low >= -1 and high <= 1:
        values = np.rint(values * 255.0 if low >= 0 else (values + 1.0) * 127.5)
    elif low >= 0 and high <= 255:
        values = np.rint(values) if values.dtype.kind == "f" else values
    else:
        raise ValueError(f"the pixels run from {low:g} to {high:g}. Scale them to 0-255.")
    return values.astype(np.uint8)


def as_column(values: Array, noun: str, names: Mapping[str, str] | None = None) -> Column:
    """Labels or writers from their stored values. Where there are names, -1 stands for none."""
    distinct, codes = np.unique(values, return_inverse=True)
    found = [as_name(value, noun) for value in distinct.tolist()]
    if names is not None:
        if unknown := [value for value in found if value not in names and value != "-1"]:
            raise ValueError(f"the {noun} {unknown[0]} has no name. Repair the list of names.")
        found = [as_name(names.get(value or ""), noun) for value in found]
    return Column.of(found).take(codes.reshape(-1))


def as_images(rows: Array) -> Pixels:
    """(n, h, w) grey levels, from that, from (n, h * w), or with channels first or last."""
    pixels = as_bytes(rows)
    if pixels.ndim == 2:
        return pixels.reshape(-1, *square(pixels.shape[1]))
    if pixels.ndim == 3:
        return pixels
    if pixels.ndim != 4 or not {1, 3} & {pixels.shape[1], pixels.shape[3]}:
        raise ValueError(f"its images have the shape {pixels.shape[1:]}. Store them in grey.")
    return np.asarray(np.rint(pixels.mean(axis=3 if pixels.shape[3] in (1, 3) else 1)), np.uint8)


def image_blocks(
    source: Source, blocks: Iterable[Array], labels: Column | None, writers: Column | None
) -> Iterator[Dataset]:
    """Put blocks of images together with their parts of the whole file's labels and writers."""
    transposed, start = emnist_labels(source.name) is not None, 0
    for rows in blocks:
        pixels = as_images(rows)
        at, missing = np.arange(start, start + len(rows)), Column.missing(len(rows))
        start += len(rows)
        yield Dataset(
            Images(np.ascontiguousarray(pixels.transpose(0, 2, 1) if transposed else pixels)),
            labels.take(at) if labels else missing,
            writers.take(at) if writers else missing,
        )


def names_by_value(labels: LabelMap) -> list[str]:
    """Each label's name at the place of its stored value. Gaps are only ever between numbers."""
    names = labels.to_json()
    return [
        names.get(str(value), str(value)) for value in range(max(labels.values, default=-1) + 1)
    ]
