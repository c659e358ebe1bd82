"""What the formats with one JSON object a line share."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import orjson

from synthgen._ext import parsing
from synthgen.formats import _limits
from synthgen.formats._sample import TOO_LONG, Ink, Sample, check_lengths
from synthgen.formats._source import Source


def first_key(source: Source) -> str | None:
    """Which of `strokes` and `drawing` the first objects hold."""
    if not re.search(r'^[ \t\[]*\{\s*"', source.opening, re.MULTILINE) or source.opening[0] == "<":
        return None
    keys = re.findall(r'"(strokes|drawing)"\s*:\s*\[', source.opening)
    return max(keys, default=None)


def read_objects(
    source: Source, sample: Callable[[str, dict[str, Any]], Sample]
) -> Iterator[Sample]:
    """Make a sample of each line, given its place and its object."""
    if re.match(r'\[\s*\{|\{[ \t]*[\r\n]+\s*"', source.opening):
        raise source.error(
            "it is one JSON document. Write one object a line, as `jq -c '.[]'` does for a list."
        )
    for number, line in source.lines():
        if line.isspace():
            continue
        place = f"line {number}"
        try:
            if len(line) > _limits.POINTS and line.count(",") > 4 * _limits.POINTS:
                raise ValueError(TOO_LONG)  # Parsing it would take gigabytes.
            record = orjson.loads(line.removeprefix("\ufeff"))
            if not isinstance(record, dict):
                raise ValueError("it is not a JSON object. Write one {...} a line.")
            yield sample(place, record)
        except orjson.JSONDecodeError as error:
            source.reject(_diagnosis(line, error), place)
        except ValueError as error:
            source.reject(error, place)


def _diagnosis(line: str, error: orjson.JSONDecodeError) -> str:
    if word := re.search("NaN|Infinity", line[max(error.pos - 1, 0) : error.pos + 9]):
        return f"it holds {word[0]}, at column {error.pos + 1}. Use finite numbers."
    if "UTF-8" in error.msg:
        return "it is not UTF-8. Save the file as UTF-8."
    if error.pos >= len(line.rstrip()):
        return "the JSON is cut short. Complete the line, or remove it."
    return f"it is not valid JSON ({error.msg}, at column {error.pos + 1}). Repair the line."


def as_ink(strokes: object) -> Ink:
    """From a list of strokes, each a list of [x, y] or [x, y, t]."""
    if not isinstance(strokes, list) or not all(type(stroke) is list for stroke in strokes):
        raise ValueError("the strokes are not lists of points. Write [[[x, y], [x, y]], ...].")
    lengths = list(map(len, strokes))
    check_lengths(lengths)
    points = np.empty((sum(lengths), 3))
    parsing.flatten(strokes, points)
    return Ink(points, lengths)
