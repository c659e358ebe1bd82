"""One sample as a reader finds it, its checks, and the gathering of samples into blocks.

Here and in the readers, a ValueError is a broken sample, and its text is the cause and the remedy.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from synthgen._ext import parsing
from synthgen.dataset import Column, Dataset, Raw, Scans
from synthgen.formats import _limits
from synthgen.samples import Floats, Images, Pixels, Strokes, offsets

TOO_LONG = f"the sample has over {_limits.POINTS:,} points. Split it, or thin it."


class Ink(NamedTuple):
    """The (n, 3) points of a sample, with NaN for no time, and the length of each stroke."""

    points: Floats
    lengths: Sequence[int]

    @classmethod
    def of(cls, strokes: Sequence[Floats]) -> "Ink":
        """Join (n, 2) or (n, 3) strokes."""
        lengths = [len(stroke) for stroke in strokes]
        check_lengths(lengths)
        points, at = np.empty((sum(lengths), 3)), 0
        points.fill(np.nan)
        for stroke in strokes:
            points[at : at + len(stroke), : stroke.shape[1]] = stroke
            at += len(stroke)
        return cls(points, lengths)


class Sample(NamedTuple):
    """`place` says where in its file it is, as in "line 7"; `data` is ink or a grey image."""

    place: str
    data: Ink | Pixels
    label: Any = None
    writer: Any = None
    extras: Mapping[str, Any] | None = None
    synthetic: bool = False

    @property
    def size(self) -> int:
        """In bytes."""
        return self.data.points.nbytes if isinstance(self.data, Ink) else self.data.nbytes

    def checked(self) -> "Sample":
        """The same, found sound, with its label and writer as text."""
        if isinstance(self.data, Ink):
            check_lengths(self.data.lengths)
            parsing.check_points(self.data.points, _limits.LARGEST)
        label, writer = as_name(self.label, "label"), as_name(self.writer, "writer")
        return Sample(self.place, self.data, label, writer, self.extras, self.synthetic)


def as_numbers(cells: list[str], decimal_comma: bool = False) -> Floats:
    """The number in each string, and NaN for a blank one."""
    numbers: Floats = parsing.numbers(cells, decimal_comma)
    return numbers


def check_lengths(lengths: Sequence[int]) -> None:
    if not lengths:
        raise ValueError("the sample has no strokes. Remove it.")
    if 0 in lengths:
        raise ValueError(f"stroke {lengths.index(0) + 1} is empty. Remove that stroke.")
    if sum(lengths) > _limits.POINTS:
        raise ValueError(TOO_LONG)


def as_name(value: object, noun: str) -> str | None:
    """A label or a writer as text; None where there is none."""
    if isinstance(value, bytes):
        value = value.decode(errors="surrogateescape")
    if isinstance(value, str):
        if len(value) > _limits.NAME:
            raise ValueError(f"the {noun} has over {_limits.NAME:,} characters. Shorten it.")
        if not value.isascii() and any("\ud800" <= letter <= "\udfff" for letter in value):
            raise ValueError(f"the {noun} {value!r:.40} is not UTF-8. Save it as UTF-8.")
        return value or None
    if value is None:
        return None
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    raise ValueError(f"the {noun} {value!r:.40} is neither text nor a whole number. Make it text.")


def gather(samples: Sequence[Sample]) -> Dataset:
    """One block of checked samples, all of one kind."""
    inks = [sample.data for sample in samples if isinstance(sample.data, Ink)]
    images = [sample.data for sample in samples if not isinstance(sample.data, Ink)]
    batch: Raw
    if inks:
        batch = Strokes(
            np.concatenate([ink.points for ink in inks]),
            offsets([length for ink in inks for length in ink.lengths]),
            offsets([len(ink.lengths) for ink in inks]),
        )
    elif len({image.shape for image in images}) == 1:
        batch = Images(np.array(images))
    else:
        batch = Scans(tuple(images))
    extras = [sample.extras or {} for sample in samples]
    return Dataset(
        batch,
        Column.of(sample.label for sample in samples),
        Column.of(sample.writer for sample in samples),
        extras if any(extras) else None,
        synthetic=any(sample.synthetic for sample in samples),
    )
