"""Google's Quick, Draw! drawings."""

from collections.abc import Iterator
from typing import Any

from synthgen.formats._json import as_ink, first_key, read_objects
from synthgen.formats._sample import Sample
from synthgen.formats._source import Source
from synthgen.formats.base import Format


class Quickdraw(Format):
    """One drawing a line, raw or simplified; a stroke is [xs, ys] or [xs, ys, ts]."""

    def recognise(self, source: Source) -> bool:
        return first_key(source) == "drawing"

    def read(self, source: Source) -> Iterator[Sample]:
        return read_objects(source, _sample)


def _sample(place: str, record: dict[str, Any]) -> Sample:
    try:
        strokes = [list(map(list, zip(*stroke, strict=True))) for stroke in record.pop("drawing")]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            'its "drawing" is not a list of strokes. Write each as [xs, ys], of equal lengths.'
        ) from error
    return Sample(place, as_ink(strokes), record.pop("word", None), None, record)
