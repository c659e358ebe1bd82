"""CSV: a row for each point of strokes, or for each image."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from synthgen._ext import tables
from synthgen.dataset import Dataset, natural
from synthgen.formats import _limits
from synthgen.formats._arrays import as_bytes, emnist_labels, square
from synthgen.formats._names import is_synthetic
from synthgen.formats._printing import Template
from synthgen.formats._sample import TOO_LONG, Ink, Sample
from synthgen.formats._source import Source
from synthgen.formats._table import PIXEL, TITLE_LINES, Row, Table, as_cell, kind_of
from synthgen.formats.base import Format, Layout, Pieces
from synthgen.samples import Ints, Pixels

Rows = list[Row]


class Csv(Format):
    """Strokes as `sample,label,writer,stroke,x,y,t`; images as `label,1x1,1x2,...`."""

    writes = ("strokes", "images")
    suffixes = (".csv", ".tsv")

    def recognise(self, source: Source) -> bool:
        if source.opening.startswith(("{", "[", ".", "<?", "<!", "<ink", "<Gesture")):
            return False
        return any(map(kind_of, source.opening.splitlines()[:TITLE_LINES]))

    def read(self, source: Source) -> Iterator[Sample]:
        if not (source.found.named or self.recognise(source)):
            source.warn("left out, having neither the columns x and y nor rows of pixels.")
            return iter(())
        table = Table(source)
        return _read_points(table) if table.kind == "points" else _read_pixels(table)

    def head(self, layout: Layout) -> Pieces:
        columns = ["label", *["writer"] * bool(layout.writers)]
        if layout.shape:
            columns += [f"{row + 1}x{column + 1}" for row, column in np.ndindex(layout.shape)]
        else:
            columns = ["sample", *columns, "stroke", "x", "y", *["t"] * layout.timed]
        return _file(layout, f"{','.join(columns)}\n".encode())

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        names = "{label},{writer}," if layout.writers else "{label},"
        template = Template(as_cell, as_cell, open=names)
        if block.kind == "strokes":
            row = "{id}," + names + "{stroke},{x},{y}"
            points = (f"{row},\n", f"{row},{{t}}\n") if layout.timed else (f"{row}\n",) * 2
            template = replace(template, open="", points=points)
        return _file(layout, template.print(block, start))


def _file(layout: Layout, text: bytes) -> Pieces:
    return {f"{layout.stem('samples')}.csv": text}


def _read_pixels(table: Table) -> Iterator[Sample]:
    source, rows = table.source, table.rows()
    first = list(islice(rows, 100))
    try:
        at, shape = _bare_pixels(table, first) if table.kind == "bare" else _named_pixels(table)
    except ValueError as error:
        raise source.error(error, f"line {table.first_line}") from error
    emnist, columns = emnist_labels(source.name), np.array(at, np.int64)
    for number, row in chain(first, rows):
        try:
            table.fit(row)
            pixels = _pixels((number, row), columns, table.delimiter == ";").reshape(shape)
            label = table.name(row, "label")
            if emnist:
                pixels, label = pixels.T, emnist.get(label or "", label)
            yield Sample(f"line {number}", pixels, label, table.name(row, "writer"))
        except ValueError as error:
            source.reject(error, f"line {number}")


def _pixels(row: Row, columns: Ints, decimal_comma: bool) -> Pixels:
    try:
        values = tables.numbers([row], columns, decimal_comma)[0]
    except tables.CellError as error:
        _, bad, cause = error.args
        if cause:
            raise cause from None
    else:
        if values.min() >= 0 and values.max() <= 255:
            whole: Pixels = values.astype(np.uint8)
            return whole if (whole == values).all() else as_bytes(values)
        bad = np.argmax((values < 0) | (values > 255))
    raise ValueError(f"pixel {bad + 1} is {row[1][columns[bad]]!r:.20}. Write 0 to 255.")


def _named_pixels(table: Table) -> tuple[list[int], tuple[int, int]]:
    """The pixels' columns, in the order of their numbers, and the shape that they make."""
    titles = table.titles
    at = [i for i, title in enumerate(titles) if PIXEL.fullmatch(title) or title.isdecimal()]
    at.sort(key=lambda i: natural(titles[i]))
    if "label" not in table.columns and at[:1] == [0] and math.isqrt(len(at)) ** 2 == len(at) - 1:
        table.columns["label"] = at.pop(0)
    corner = re.fullmatch(r"([0-9]+)x([0-9]+)", titles[at[-1]]) if at else None
    if corner and int(corner[1]) * int(corner[2]) == len(at):
        return at, (int(corner[1]), int(corner[2]))
    return at, square(len(at))


def _bare_pixels(table: Table, first: Rows) -> tuple[list[int], tuple[int, int]]:
    """The same without a header. A corner pixel hardly varies, and a label does."""
    if not table.header[-1]:
        table.header = table.header[:-1]
    width, table.columns = len(table.header), {}
    if math.isqrt(width) ** 2 == width:
        return list(range(width)), square(width)
    front, back = ({row[i] for _, row in first if len(row) >= width} for i in (0, width - 1))
    last = front <= {"0", "0.0", "255"} and len(front) == 1 and len(back) > 1 and width <= 257
    table.columns["label"] = width - 1 if last else 0
    return list(range(width - 1) if last else range(1, width)), square(width - 1)


def _read_points(table: Table) -> Iterator[Sample]:
    source, columns, rows = table.source, table.columns, table.rows()
    first = list(islice(rows, 100))
    if (at := columns.get("sample")) is not None and table.titles[at] == "id":
        ids = [row[at] for _, row in first if len(row) > at]
        if len(set(ids)) == len(ids):
            del columns["sample"]  # It numbers the points.
    keys = np.array([columns[n] for n in ("sample", "label", "writer") if n in columns], np.int64)
    # Without ids, a count that starts again starts a sample.
    counter = "" if "sample" in columns else "stroke" if "stroke" in columns else "point"
    names = [counter if name == "counter" else name for name in tables.POINT_COLUMNS]
    places, seen = np.array([columns.get(name, -1) for name in names]), set()
    for identity, run in tables.runs(chain(first, rows), keys, _limits.POINTS + 1):
        try:
            if "sample" in columns:
                if tuple(identity) in seen:
                    raise _RowError("this sample has rows further up. Sort by sample.", run[0][0])
                seen.add(tuple(identity))
            yield from _samples(table, run, names, places)
        except _RowError as error:
            source.reject(error.args[0], f"line {error.args[1]}")


class _RowError(ValueError):
    """A cause, and the number of its line."""


def _samples(table: Table, run: Rows, names: list[str], places: Ints) -> Iterator[Sample]:
    """The samples in rows that have the same label, writer and sample.

    `names` and `places` say which of the file's columns are the kernel's.
    """
    for number, row in tables.uneven(run, len(table.header)):
        try:
            table.fit(row)
        except ValueError as error:
            raise _RowError(error, number) from error
    if len(run) > _limits.POINTS:
        raise _RowError(TOO_LONG, run[0][0])
    try:
        numbers = tables.numbers(run, places, table.delimiter == ";", names.index("t"))
    except tables.CellError as error:
        at, column, cause = error.args
        (number, row), place = run[at], places[column]
        if cause:
            raise _RowError(f"in column {table.header[place]!r:.40}, {cause}", number) from error
        cause = f"{names[column]} is {row[place]!r:.40}. Write a finite number."
        raise _RowError(cause, number) from error
    for (number, row), *ink in tables.samples(run, numbers, table.columns.get("stroke", -1)):
        label, writer, sample = (table.name(row, key) for key in ("label", "writer", "sample"))
        yield Sample(f"line {number}", Ink(*ink), label, writer, None, is_synthetic(sample))
