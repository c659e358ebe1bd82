"""The two kinds of batch: pen strokes and images."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from synthgen._ext import batches

Kind = Literal["strokes", "images"]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


def offsets(counts: ArrayLike) -> Ints:
    """Where each run starts, and where the last ends, for runs of these lengths."""
    lengths = np.asarray(counts, np.int64)
    starts = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=starts[1:])
    return starts


def joined_offsets(parts: Sequence[Ints]) -> Ints:
    """The offsets of several batches' runs, laid end to end."""
    return offsets(np.concatenate([np.diff(part) for part in parts]))


def _plain(array: NDArray[np.generic], dtype: type, dimensions: int) -> bool:
    return array.dtype == dtype and array.ndim == dimensions and array.flags.c_contiguous


@dataclass(frozen=True, eq=False)
class Strokes:
    """Characters as pen strokes, in one flat array.

    `points` is (p, 3), C-ordered: x, y (downward) and t in milliseconds, NaN in a sample without
    times. Stroke s is `points[stroke_offsets[s]:stroke_offsets[s + 1]]`, and sample i is strokes
    `sample_offsets[i]` up to `sample_offsets[i + 1]`. No stroke and no sample is empty.
    """

    kind: ClassVar[Kind] = "strokes"

    points: Floats
    stroke_offsets: Ints
    sample_offsets: Ints

    @classmethod
    def of(cls, samples: Iterable[Sequence[ArrayLike]]) -> Self:
        """Build a batch from samples, each a list of (n, 2) or (n, 3) strokes."""
        nested = [[np.asarray(stroke, np.float64) for stroke in sample] for sample in samples]
        strokes = [stroke for sample in nested for stroke in sample]
        starts = offsets([len(stroke) for stroke in strokes])
        points = np.full((starts[-1], 3), np.nan)
        for start, stroke in zip(starts.tolist(), strokes, strict=False):
            points[start : start + len(stroke), : stroke.shape[1]] = stroke
        return cls(points, starts, offsets([len(sample) for sample in nested]))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.points for part in parts]),
            joined_offsets([part.stroke_offsets for part in parts]),
            joined_offsets([part.sample_offsets for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.sample_offsets) - 1

    def __getitem__(self, index: int) -> list[Floats]:
        """One sample's strokes: (n, 3) each, or (n, 2) without times."""
        index = range(len(self))[index]
        ends = self.stroke_offsets[self.sample_offsets[index] : self.sample_offsets[index + 1] + 1]
        columns = 3 if self.timed[index] else 2
        return [self.points[a:b, :columns] for a, b in pairwise(ends)]

    def take(self, indices: ArrayLike) -> Self:
        """The samples at `indices`, in that order."""
        rows = np.asarray(indices, np.int64)
        counts = self.stroke_counts[rows]
        starts = offsets(counts)
        strokes = np.repeat(self.sample_offsets[rows] - starts[:-1], counts) + np.arange(starts[-1])
        ends = offsets(self.stroke_offsets[strokes + 1] - self.stroke_offsets[strokes])
        points = np.empty((ends[-1], 3))
        batches.gather(self.points, self.stroke_offsets, strokes, points)
        return type(self)(points, ends, starts)

    def with_points(self, points: Floats) -> Self:
        """The same strokes and samples, through other points."""
        return replace(self, points=points)

    @cached_property
    def point_offsets(self) -> Ints:
        """(n + 1,): where each sample's points start."""
        return self.stroke_offsets[self.sample_offsets]

    @cached_property
    def stroke_counts(self) -> Ints:
        return np.diff(self.sample_offsets)

    @cached_property
    def timed(self) -> Mask:
        return np.asarray(~np.isnan(self.points[self.point_offsets[:-1], 2]))

    @cached_property
    def boxes(self) -> Floats:
        """(n, 4): left, top, right, bottom."""
        boxes = np.empty((len(self), 4))
        batches.boxes(self.points, self.point_offsets, boxes)
        return boxes

    @cached_property
    def sizes(self) -> Floats:
        """The longer side of each box; 0 for a lone dot."""
        boxes = self.boxes
        return np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])

    def fault(self) -> str | None:
        """How the arrays break the rules above, if they do."""
        points, strokes = self.points, self.stroke_offsets
        if not _plain(points, np.float64, 2) or points.shape[1] != 3:
            return f"points of {points.dtype} {points.shape}, not C-ordered float64 (p, 3)"
        for starts, end in ((strokes, len(points)), (self.sample_offsets, len(strokes) - 1)):
            if not _plain(starts, np.int64, 1) or starts[0] != 0 or starts[-1] != end:
                return "offsets that are not int64, from 0 to the end"
            if (np.diff(starts) < 1).any():
                return "an empty stroke or sample"
        if not np.isfinite(points[:, :2]).all():
            return "a position that is not a finite number"
        timed = np.repeat(self.timed, np.diff(self.point_offsets))
        if (np.isfinite(points[:, 2]) != timed).any():
            return "a sample in which only some points have times"
        return None

    def shapeless(self) -> Mask:
        """Samples with no shape to vary."""
        return np.asarray(self.sizes == 0)

    def tidy(self) -> Self:
        """Round to a thousandth of each sample's size or finer, with times that never decrease."""
        points = np.empty_like(self.points)
        batches.tidy(self.points, self.point_offsets, self.sizes, points)
        return self.with_points(points)

    def digests(self) -> NDArray[np.uint64]:
        """A 64-bit hash of each sample's positions, for finding equal samples."""
        digests = np.empty(len(self), np.uint64)
        batches.stroke_digests(self.points, self.point_offsets, digests)
        return digests


@dataclass(frozen=True, eq=False)
class Images:
    """Grey images of one size: `pixels` is (n, h, w), C-ordered. Strategies see light ink on 0."""

    kind: ClassVar[Kind] = "images"

    pixels: Pixels

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(np.concatenate([part.pixels for part in parts]))

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, index: int) -> Pixels:
        image: Pixels = self.pixels[index]
        return image

    def take(self, indices: ArrayLike) -> Self:
        """The samples at `indices`, in that order."""
        return type(self)(self.pixels.take(np.asarray(indices, np.int64), axis=0))

    def split(self, pixels: int) -> list[Self]:
        """Views of about so many pixels each, in order."""
        step = max(1, pixels // self.rows.shape[1])
        return [type(self)(self.pixels[at : at + step]) for at in range(0, len(self), step)]

    @property
    def shape(self) -> tuple[int, int]:
        """Height and width."""
        return self.pixels.shape[1], self.pixels.shape[2]

    @property
    def rows(self) -> Pixels:
        """(n, h * w)."""
        return self.pixels.reshape(len(self), self.shape[0] * self.shape[1])

    def fault(self) -> str | None:
        """How the array breaks the rules above, if it does."""
        if _plain(self.pixels, np.uint8, 3) and all(self.shape):
            return None
        return f"pixels of {self.pixels.dtype} {self.pixels.shape}, not C-ordered uint8 (n, h, w)"

    def shapeless(self) -> Mask:
        """Samples with no shape to vary."""
        return np.asarray(self.rows.min(axis=1) == self.rows.max(axis=1))

    def tidy(self) -> Self:
        """Whole grey levels need no rounding."""
        return self

    def digests(self) -> NDArray[np.uint64]:
        """A 64-bit hash of each image, for finding equal samples."""
        digests = np.empty(len(self), np.uint64)
        batches.image_digests(self.rows, digests)
        return digests


Samples = Strokes | Images
