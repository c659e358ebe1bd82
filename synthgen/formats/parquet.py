"""Parquet, as Hugging Face `datasets` has it."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from synthgen.dataset import Dataset
from synthgen.errors import import_extra
from synthgen.formats import _pictures
from synthgen.formats._arrays import names_by_value
from synthgen.formats._sample import Ink, Sample
from synthgen.formats._source import Source
from synthgen.formats.base import SPOOL, Format, Layout, Pieces
from synthgen.samples import Pixels, Strokes, offsets

LABELS = ("label", "labels", "class", "character", "target")
WRITERS = ("writer", "writer_id")
SYNTHETIC = b"synthgen.synthetic"
ROW_GROUP = 8 << 20
"""Bytes in memory."""


def _arrow() -> tuple[Any, Any]:
    return import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")


class Parquet(Format):
    """The column `image` (PNG files) or `strokes` (as in JSON Lines), with `label` and `writer`."""

    writes = ("strokes", "images")
    no_stream = "a Parquet file ends with an index of its parts"
    suffixes = (".parquet",)

    def recognise(self, source: Source) -> bool:
        return source.head.startswith(b"PAR1")

    def read(self, source: Source) -> Iterator[Sample]:
        pa, pq = _arrow()
        try:
            yield from _read(source, pq.ParquetFile(source.file, pre_buffer=False))
        except (pa.ArrowException, OSError, ValueError) as error:
            cause = f"it is damaged or cut short ({str(error).strip():.200}). Get a whole copy."
            raise source.error(cause) from error

    def check(self, layout: Layout) -> None:
        _arrow()

    def head(self, layout: Layout) -> Pieces:
        return {_spool(layout): _schema(layout).serialize().to_pybytes()}

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        pa, _ = _arrow()
        if isinstance(samples := block.samples, Strokes):
            present = ~np.isnan(samples.points)
            column = pa.array(samples.points[present])
            for ends in (
                offsets(present.sum(axis=1)),
                samples.stroke_offsets,
                samples.sample_offsets,
            ):
                column = pa.ListArray.from_arrays(ends.astype(np.int32), column)
        else:
            parts = [pa.array(_pictures.encode(block)), pa.nulls(len(block), pa.string())]
            column = pa.StructArray.from_arrays(parts, ["bytes", "path"])
        columns = [column, pa.array(layout.labels.encode(block.labels))]
        if layout.writers:
            columns.append(pa.array(block.writers.tolist(), pa.string()))
        batch = pa.record_batch(columns, names=_schema(layout).names)
        return {_spool(layout): batch.serialize().to_pybytes()}

    def pack(self, folder: Path, layout: Layout) -> list[str]:
        pa, pq = _arrow()
        name = f"data/{layout.split}-{layout.shard:05}-of-{layout.shards:05}.parquet"
        (folder / "data").mkdir(exist_ok=True)
        with (folder / _spool(layout)).open("rb") as spool, (folder / name).open("wb") as file:
            batches, waiting, size = pa.ipc.open_stream(spool), [], 0
            with pq.ParquetWriter(file, batches.schema) as writer:
                for batch in batches:
                    waiting.append(batch)
                    if (size := size + batch.nbytes) >= ROW_GROUP:
                        writer.write_table(pa.Table.from_batches(waiting))
                        waiting, size = [], 0
                if waiting:
                    writer.write_table(pa.Table.from_batches(waiting))
        return [name]


def _spool(layout: Layout) -> str:
    return layout.stem() + SPOOL


def _schema(layout: Layout) -> Any:
    pa, _ = _arrow()
    features: dict[str, Any] = {}
    if layout.kind == "images":
        fields = [("image", pa.struct([("bytes", pa.binary()), ("path", pa.string())]))]
        features["image"] = {"_type": "Image"}
    else:
        fields = [("strokes", pa.list_(pa.list_(pa.list_(pa.float64()))))]
    fields += [("label", pa.int64()), *[("writer", pa.string())] * bool(layout.writers)]
    features["label"] = {"names": names_by_value(layout.labels), "_type": "ClassLabel"}
    metadata = {b"huggingface": orjson.dumps({"info": {"features": features}})}
    return pa.schema(fields, {**metadata, SYNTHETIC: orjson.dumps(layout.synthetic)})


def _class_names(schema: Any) -> dict[str, list[Any]]:
    """The names for each ClassLabel column."""
    try:
        features = orjson.loads((schema.metadata or {})[b"huggingface"])["info"]["features"]
        return {key: list(spec["names"]) for key, spec in features.items() if "names" in spec}
    except (LookupError, TypeError, AttributeError, orjson.JSONDecodeError):
        return {}


def _data_column(schema: Any) -> str | None:
    pa, _ = _arrow()
    for field in schema:
        kind, depth = field.type, 0
        while (
            pa.types.is_list(kind)
            or pa.types.is_large_list(kind)
            or pa.types.is_fixed_size_list(kind)
        ):
            kind, depth = kind.value_type, depth + 1
        if (
            field.name == "strokes"
            and depth == 3
            and (pa.types.is_floating(kind) or pa.types.is_integer(kind))
        ):
            return "strokes"
        if pa.types.is_struct(kind) and kind.get_field_index("bytes") >= 0:
            kind = kind.field("bytes").type
        if not depth and (pa.types.is_binary(kind) or pa.types.is_large_binary(kind)):
            return str(field.name)
    return None


def _read(source: Source, file: Any) -> Iterator[Sample]:
    schema, classes = file.schema_arrow, _class_names(file.schema_arrow)
    if not (data := _data_column(schema)):
        raise source.error("it has no column of pictures or of strokes. Add `image` or `strokes`.")
    for group in map(file.metadata.row_group, range(file.num_row_groups)):
        values = sum(group.column(i).num_values for i in range(group.num_columns))
        source.meter.grow(max(group.total_byte_size, values))
    label = next((name for name in (*LABELS, *classes) if name in schema.names), None)
    writer = next((name for name in WRITERS if name in schema.names), None)
    synthetic, row = (schema.metadata or {}).get(SYNTHETIC) == b"true", 0
    columns = [name for name in (data, label, writer) if name]
    for batch in file.iter_batches(256, columns=columns, use_threads=False):
        column = batch[data]
        cells = (
            _inks(column)
            if column.type.num_fields == 1 and data == "strokes"
            else column.to_pylist()
        )
        labels, writers = (
            batch[n].to_pylist() if n else [None] * len(batch) for n in (label, writer)
        )
        for cell, *values in zip(cells, labels, writers, strict=True):
            place, row = f"row {row}", row + 1
            try:
                content = cell if isinstance(cell, Ink) else _picture(source, cell, place)
                names = [
                    _name(v, classes.get(n or ""))
                    for v, n in zip(values, (label, writer), strict=True)
                ]
            except ValueError as error:
                source.reject(error, place)
            else:
                yield Sample(place, content, names[0], names[1], None, synthetic)


def _name(value: Any, names: list[Any] | None) -> Any:
    if names is None or type(value) is not int:
        return value
    if not -1 <= value < len(names):
        raise ValueError(f"the class {value} has no name. Repair the list of names.")
    return None if value < 0 else names[value]


def _picture(source: Source, cell: Any, place: str) -> Pixels:
    data, path = (cell["bytes"], cell.get("path")) if isinstance(cell, dict) else (cell, None)
    if data is None and isinstance(path, str) and (entry := source.resolve(path, place)):
        with source.other(entry) as picture:
            data = picture.whole()
    if data is None:
        raise ValueError(f"its picture is missing (path: {path}). Put that beside this file.")
    return _pictures.decode(data, source)


def _inks(column: Any) -> Iterator[Ink]:
    """A point that is not two or three numbers becomes NaN, and so an invalid sample."""
    ends = []
    for _ in range(3):
        lengths = import_extra("pyarrow.compute", "parquet").list_value_length(column)
        ends.append(offsets(lengths.fill_null(0).to_numpy()))
        column = column.flatten()
    samples, strokes, starts = ends
    values, widths = column.to_numpy(zero_copy_only=False), np.diff(starts)
    points = np.full((len(widths), 3), np.nan)
    for axis in range(3):
        has = (widths > max(axis, 1)) & (widths <= 3)
        points[has, axis] = values[starts[:-1][has] + axis]
    lengths = np.diff(strokes).tolist()
    for first, last in pairwise(samples.tolist()):
        yield Ink(points[strokes[first] : strokes[last]], lengths[first:last])
