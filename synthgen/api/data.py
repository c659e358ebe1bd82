"""Samples from files and from arrays."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from synthgen.dataset import Column, Dataset, Raw, Scans
from synthgen.engine.job import Job
from synthgen.errors import InputError, nearest
from synthgen.formats import ReadOptions, read_blocks
from synthgen.formats.base import Split
from synthgen.recipe import RecipeSource
from synthgen.recipe.settings import KEYS
from synthgen.samples import Images, Pixels, Strokes

PathName = str | os.PathLike[str]
Paths = PathName | Sequence[PathName]
Data = Dataset | Paths
"""Samples in memory, or whatever `--input` takes."""


class Options(TypedDict, total=False):
    """The command's options. `settings` is its `--set`, as in `{"steps.0.p": 0.5}`."""

    per_class: int
    take: int
    by_writer: bool
    seed: int
    label: str
    level: str
    skip_invalid: bool
    settings: Mapping[str, Any]


def read(
    paths: Paths,
    *,
    split: Split = "train",
    label: str | None = None,
    level: str | None = None,
    skip_invalid: bool = False,
) -> Dataset:
    """Read files, folders, zips or globs, in any format that `--input` takes."""
    names = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    options = ReadOptions(label=label, level=level, skip_invalid=skip_invalid, split=split)
    return Dataset.join(list(read_blocks(names, options)))


def from_arrays(
    labels: Iterable[object] | None = None,
    *,
    images: ArrayLike | Sequence[ArrayLike] | None = None,
    strokes: Iterable[Sequence[ArrayLike]] | None = None,
    writers: Iterable[object] | None = None,
) -> Dataset:
    """A data set of `images` or of `strokes`. Labels and writers are taken as text.

    Images are (n, h, w), or a list of (h, w) of any sizes: grey levels from 0 to 255, or floats
    from 0 to 1. Each sample of strokes is a list of (points, 2) or (points, 3) arrays.
    """
    if (images is None) == (strokes is None):
        raise InputError("give either `images` or `strokes`.")
    try:
        samples = _images(images) if strokes is None else Strokes.of(strokes)
    except (ValueError, TypeError, IndexError) as error:
        shapes = "(n, h, w) numbers" if strokes is None else "lists of (points, 2 or 3) arrays"
        raise InputError(f"the samples are not {shapes}: {error}.") from error
    if not isinstance(samples, Scans) and (fault := samples.fault()):
        raise InputError(f"the samples hold {fault}.")
    return Dataset(
        samples, _column(labels, samples, "labels"), _column(writers, samples, "writers")
    )


def as_dataset(data: Data, split: Split = "train") -> Dataset:
    return data if isinstance(data, Dataset) else read(data, split=split)


def job(data: Data | None, recipe: RecipeSource | None, options: Options, **more: object) -> Job:
    """The job that the command would run with these options."""
    given: dict[str, Any] = {**options, **more}
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {name!r}. {nearest(name, Options.__annotations__)}")
    overrides = dict(given.pop("settings", {}))
    given["input"] = None if isinstance(data, Dataset) else data
    overrides |= {KEYS[name]: value for name, value in given.items() if value is not None}
    return Job(recipe, overrides, data if isinstance(data, Dataset) else None)


def _images(images: Any) -> Raw:
    if isinstance(images, list | tuple) and len({np.shape(image) for image in images}) > 1:
        return Scans(tuple(_grey(np.asarray(image)[None])[0] for image in images))
    return Images(_grey(np.asarray(images)))


def _grey(pixels: Any) -> Pixels:
    if pixels.ndim != 3 or not pixels.size:
        raise ValueError(f"their shape is {pixels.shape}")
    if pixels.dtype != np.uint8:
        if not (pixels.min() >= 0 and pixels.max() <= 255):
            raise ValueError("grey levels must lie between 0 and 255")
        pixels = np.rint(pixels * (255.0 if pixels.max() <= 1 else 1.0))
    return np.ascontiguousarray(pixels, np.uint8)


def _column(values: Any, samples: Raw, noun: str) -> Column:
    if values is None:
        return Column.missing(len(samples))
    plain = values.tolist() if hasattr(values, "tolist") else values
    column = Column.of(None if value is None else str(value) for value in plain)
    if len(column) != len(samples):
        raise InputError(f"{len(column)} {noun} for {len(samples)} samples. Give one for each.")
    return column
