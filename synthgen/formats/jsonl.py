"""Strokes as JSON Lines."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import orjson

from synthgen.dataset import Dataset
from synthgen.errors import InputError
from synthgen.formats._json import as_ink, first_key, read_objects
from synthgen.formats._names import SYNTHETIC, is_synthetic
from synthgen.formats._printing import Template
from synthgen.formats._sample import Sample
from synthgen.formats._source import Source
from synthgen.formats.base import Format, Layout, Pieces


def _member(key: str, value: str | None) -> str:
    return "" if value is None else f'"{key}":{orjson.dumps(value).decode()},'


PLAIN = Template(
    label=lambda name: _member("label", name),
    writer=lambda name: _member("writer", name),
    open='{{{label}{writer}{extra}"strokes":[',
    open_stroke="[",
    points=("[{x},{y}]", "[{x},{y},{t}]"),
    between_points=",",
    close_stroke="]",
    between_strokes=",",
    close="]}}\n",
)
NUMBERED = replace(PLAIN, open=PLAIN.open.replace("{extra}", '"id":"{id}",'))


class Jsonl(Format):
    """One sample a line: {"label": "i", "writer": "w01", "strokes": [[[x, y, t], ...], ...]}."""

    writes = ("strokes",)
    suffixes = (".jsonl", ".ndjson")

    def recognise(self, source: Source) -> bool:
        return first_key(source) == "strokes"

    def read(self, source: Source) -> Iterator[Sample]:
        return read_objects(source, _sample)

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        name = f"{layout.stem('samples')}.jsonl"
        if not block.extras:
            return {name: (NUMBERED if block.synthetic else PLAIN).print(block, start)}
        extras = [
            _members({"id": f"{SYNTHETIC}{number}", **keys} if block.synthetic else keys)
            for number, keys in enumerate(block.extras, start)
        ]
        return {name: PLAIN.print(block, start, extras)}


def _members(keys: Mapping[str, Any]) -> bytes:
    others = {key: keys[key] for key in keys if key not in ("label", "writer", "strokes")}
    try:
        return orjson.dumps(others)[1:-1] + b"," if others else b""
    except orjson.JSONEncodeError as error:
        raise InputError(f"a sample's other keys cannot be kept ({error}). Remove them.") from error


def _sample(place: str, record: dict[str, Any]) -> Sample:
    if "strokes" not in record:
        raise ValueError('it has no "strokes". Add that key: [[[x, y], [x, y]], ...].')
    ink = as_ink(record.pop("strokes"))
    synthetic = is_synthetic(record.get("id"))
    if synthetic:
        del record["id"]
    label, writer = record.pop("label", None), record.pop("writer", None)
    return Sample(place, ink, label, writer, record, synthetic)
