"""Images and labels that come as arrays of numbers."""

import math
from collections.abc import Iterator, Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from synthgen.dataset import Column
from synthgen.formats import _limits
from synthgen.formats._sample import as_name
from synthgen.samples import Pixels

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
        values = values >> max(int(high).bit_length() - 8, 0)
    elif values.dtype.kind in "bf" and low >= -1 and high <= 1:
        values = np.rint(values * 255.0 if low >= 0 else (values + 1.0) * 127.5)
    elif low >= 0 and high <= 255:
        values = np.rint(values) if values.dtype.kind == "f" else values
    else:
        raise ValueError(f"the pixels run from {low:g} to {high:g}. Scale them to 0-255.")
    return values.astype(np.uint8)


def as_column(values: Array, noun: str, names: Mapping[str, str] | None = None) -> Column:
    """Labels or writers from their stored values, of which -1 stands for none if there are names."""
    distinct, codes = np.unique(values, return_inverse=True)
    found = [as_name(value, noun) for value in distinct.tolist()]
    if names is not None:
        if unknown := [value for value in found if value not in names and value != "-1"]:
            raise ValueError(f"the {noun} {unknown[0]} has no name. Repair the list of names.")
        found = [as_name(names.get(value or ""), noun) for value in found]
    return Column.of(found).take(codes.reshape(-1))
