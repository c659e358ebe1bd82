"""The gesture logs of the $1 and $N recognisers."""

import re
from collections.abc import Iterator

from synthgen.formats._sample import Ink, Sample, as_numbers
from synthgen.formats._source import Source
from synthgen.formats._xml import has_root, tag, top_level
from synthgen.formats.base import Format


class Dollar(Format):
    """One `Gesture` a file, holding `Point`s, or `Stroke`s of them."""

    def recognise(self, source: Source) -> bool:
        return has_root(source, "Gesture")

    def read(self, source: Source) -> Iterator[Sample]:
        try:
            root, *children = top_level(source)
            strokes = [list(child) for child in children if tag(child) == "Stroke"]
            strokes.append([child for child in children if tag(child) == "Point"])
            cells = [
                [point.get(axis, "") for point in stroke for axis in "XYT"]
                for stroke in strokes
                if stroke
            ]
            ink = Ink.of([as_numbers(stroke, True).reshape(-1, 3) for stroke in cells])
            yield Sample("", ink, _class_of(root.get("Name", "")), root.get("Subject"))
        except ValueError as error:
            source.reject(error)


def _class_of(name: str) -> str:
    """A name without its repetition: `arrow01`, `7~01` and `line-1` are arrow, 7 and line."""
    numbered = re.fullmatch(r"(.+)[~_-][0-9]+|(.+)[0-9]{2}", name)
    return (numbered[1] or numbered[2]) if numbered else name
