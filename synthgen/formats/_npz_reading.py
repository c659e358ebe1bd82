"""Find the samples among the arrays of a `.npz` or `.npy` file."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.formats import _limits
from synthgen.formats._arrays import Array, as_column, emnist_labels, image_blocks
from synthgen.formats._names import preferred, role_of, suffix_of
from synthgen.formats._npy import Stored
from synthgen.formats._partners import IMAGE_WORDS, holds_labels, partners, words_of
from synthgen.formats._sample import Ink, Sample, check_lengths
from synthgen.formats._source import Source

STROKES = ("points", "stroke_lengths", "stroke_counts")
Arrays = dict[str, Stored]


def read(source: Source) -> Iterator[Sample | Dataset]:
    arrays = _arrays(source)
    synthetic = "synthetic" in arrays and bool(arrays.pop("synthetic").whole().all())
    if all(name in arrays for name in STROKES):
        yield from _strokes(source, arrays, synthetic)
    elif holds_labels(source.name) and len(arrays) == 1 and partners(source):
        return
    elif main := _main(arrays):
        labels, writers = _names(source, arrays, main)
        if main.dtype.hasobject:
            yield from _drawings(source, main, labels, writers)
        else:
            for block in image_blocks(source, main.blocks(), labels, writers):
                yield replace(block, synthetic=synthetic)
    elif source.found.named:
        raise ValueError("it has no array of images or strokes. Save one, named images.")
    else:
        source.warn("left out, having no array of images or strokes.")


def _arrays(source: Source) -> Arrays:
    """The arrays of the split that was asked for, and those of no split."""
    if not source.archive:
        return {"arr_0": Stored("arr_0", source.stream)}
    names = [name.removesuffix(".npy") for name in source.archive.namelist()]
    if len(names) > _limits.ARRAYS:
        raise ValueError(f"it has over {_limits.ARRAYS} arrays. Stack the samples in one.")
    # Images of no split count as training data, so that `x` wins over `x_test`.
    roles = {role_of(name) or ("train" if name.lower() in IMAGE_WORDS else None) for name in names}
    role = next((role for role in preferred(source.options.split) if role in roles), None)
    chosen = [name for own in (role, None) for name in names if role_of(name) == own]
    return {name: Stored(name, source.archive.open(f"{name}.npy")) for name in chosen}


def _main(arrays: Arrays) -> Stored | None:
    """The array of samples."""
    found = [
        array
        for name, array in arrays.items()
        if not holds_labels(name) and not {"names", "classes", "writers"} & {*words_of(name)}
        if array.dtype.hasobject or (len(array.shape) > 1 and array.shape[1:] != (1,))
    ]
    found = [array for array in found if role_of(array.name)] or found
    found = [array for array in found if IMAGE_WORDS & {*words_of(array.name)}] or found
    if len(found) > 1:
        names = ", ".join(array.name for array in found)
        raise ValueError(f"several arrays could be the samples ({names}). Name one of them images.")
    return found[0] if found else None


def _values(array: Stored, source: Source) -> Array:
    if array.dtype.hasobject:
        items = list(array.objects(source.meter))
        if not all(type(item) in (str, int) for item in items):
            raise ValueError(f"{array.name!r} is neither text nor whole numbers. Make it text.")
        return np.array(list(map(str, items)), object)
    values = array.whole()
    if values.ndim == 2 and values.shape[1] > 1 and values.dtype.kind in "biuf":
        return np.asarray(values.argmax(axis=1))  # One-hot rows.
    return values.reshape(-1)


def _column(source: Source, arrays: Arrays, array: Stored, noun: str, count: int) -> Column:
    values = _values(array, source)
    if len(values) != count:
        raise ValueError(f"it has {count:,} samples, but {len(values):,} {noun}s. Make them agree.")
    keys = [f"{noun}_names", *["class_names", "classes"] * (noun == "label")]
    table = next((arrays[key] for key in keys if key in arrays and arrays[key] is not array), None)
    names = emnist_labels(source.name) if noun == "label" else None
    if table and values.dtype.kind in "iu":
        names = {str(value): name for value, name in enumerate(_values(table, source).tolist())}
    return as_column(values, noun, names)


def _names(source: Source, arrays: Arrays, main: Stored) -> tuple[Column | None, Column | None]:
    """The labels and the writers, from this file or from the one beside it."""
    others = [array for name, array in arrays.items() if array is not main and "names" not in name]
    writers = [array for array in others if {"writer", "writers"} & {*words_of(array.name)}]
    labels = [array for array in others if holds_labels(array.name)] or [
        array for array in others if array.name in ("arr_1", "classes", "class")
    ]
    found = [
        _column(source, arrays, candidates[0], noun, main.count) if candidates else None
        for noun, candidates in (("label", labels), ("writer", writers))
    ]
    for entry in [] if labels else partners(source)[:1]:
        with source.other(entry) as other:
            try:
                for array in islice(_arrays(other).values(), 1):
                    found[0] = _column(other, {}, array, "label", main.count)
            except ValueError as error:
                raise other.error(error) from error
    return found[0], found[1]


def _strokes(source: Source, arrays: Arrays, synthetic: bool) -> Iterator[Sample]:
    """Our own layout: all points, each stroke's length, and each sample's number of strokes."""
    points, lengths, counts = (arrays.pop(name) for name in STROKES)
    labels, writers = _names(source, arrays, counts)
    stroke_lengths, stroke_counts = lengths.whole(), counts.whole()
    for sizes, total in ((stroke_lengths, points.count), (stroke_counts, lengths.count)):
        whole = sizes.ndim == 1 and sizes.dtype.kind in "iu"
        if not whole or sizes.min(initial=0) < 0 or sizes.sum(dtype=float) != total:
            raise ValueError("its points, stroke_lengths and stroke_counts disagree. Repair them.")
    if points.shape[1:] not in ((2,), (3,)) or points.dtype.kind not in "iuf":
        raise ValueError("its points are not rows of x, y and t. Repair them.")
    blocks, waiting, stroke = points.blocks(), np.empty((0, points.shape[1])), 0
    for i, count in enumerate(stroke_counts):
        own = stroke_lengths[stroke : (stroke := stroke + int(count))].tolist()
        while len(waiting) < sum(own):
            waiting = np.concatenate([waiting, next(blocks)])
        ink = np.full((sum(own), 3), np.nan)
        ink[:, : waiting.shape[1]], waiting = waiting[: len(ink)], waiting[len(ink) :]
        label, writer = (column[i] if column else None for column in (labels, writers))
        yield Sample(f"sample {i}", Ink(ink, own), label, writer, None, synthetic)


def _drawings(
    source: Source, array: Stored, labels: Column | None, writers: Column | None
) -> Iterator[Sample]:
    """sketch-rnn's layout. In a folder of several such files, each is a class."""
    files = [name for name in source.neighbours if suffix_of(name) == ".npz"]
    classes = len(files) > 1 and not all(map(role_of, files)) and not source.found.named
    name = source.options.label or (source.name.partition(".")[0] if classes else None)
    for i, drawing in enumerate(islice(array.objects(source.meter), array.count)):
        place = f"{array.name}[{i}]"
        try:
            ink = _from_offsets(drawing)
        except ValueError as error:
            source.reject(error, place)
        else:
            yield Sample(place, ink, labels[i] if labels else name, writers[i] if writers else None)


def _from_offsets(drawing: object) -> Ink:
    """From rows of dx, dy and lift, or of dx, dy and one of down, lift and end."""
    if not isinstance(drawing, np.ndarray) or drawing.shape[1:] not in ((3,), (5,)):
        raise ValueError("it is not an array with rows of dx, dy and lift. Repair it.")
    if drawing.shape[1] == 5:
        drawing = drawing[drawing[:, 4] == 0][:, [0, 1, 3]]
    check_lengths([len(drawing)])
    points = np.full((len(drawing), 3), np.nan)
    np.cumsum(drawing[:, :2], axis=0, dtype=np.float64, out=points[:, :2])
    ends = [-1, *np.flatnonzero(drawing[:-1, 2]).tolist(), len(drawing) - 1]
    return Ink(points, [end - start for start, end in pairwise(ends)])
