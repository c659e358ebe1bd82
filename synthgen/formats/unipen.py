"""UNIPEN 1.0."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from synthgen.dataset import Dataset
from synthgen.formats import _limits
from synthgen.formats._names import ENDINGS, is_synthetic, suffix_of
from synthgen.formats._printing import Template
from synthgen.formats._sample import TOO_LONG, Ink, Sample, as_numbers
from synthgen.formats._source import Source
from synthgen.formats.base import Format, Layout, Pieces
from synthgen.samples import Floats, Strokes

KEYWORD = re.compile(r"\n[^\S\n]*\.([A-Za-z]\w*)")
KNOWN = re.compile(r"^[ \t]*\.(VERSION|INCLUDE|COORD|HIERARCHY|SEGMENT|PEN_DOWN)\b", re.MULTILINE)
QUOTED = re.compile(r'"((?:\\.|[^"\\])*+)"', re.DOTALL)
SPAN = re.compile(r"([0-9]{1,12})(?::([0-9]{1,12}))?(?:-([0-9]{1,12})(?::([0-9]{1,12}))?)?")
ESCAPES = {"\t": "t", "\n": "n", "\r": "r", '"': '"', "\\": "\\"}
UNESCAPES = {letter: character for character, letter in ESCAPES.items()}
CHARACTERS = ("CHARACTER", "CHAR", "DIGIT", "LETTER", "SYMBOL")
NO_SEGMENTS = "left out as a sample of its own, having no .SEGMENT."
HEAD = b".VERSION 1.0\n.DATA_SOURCE synthgen\n.HIERARCHY CHARACTER\n"


def _quoted(name: str) -> str:
    return '"' + re.sub(r'[\t\n\r"\\]', lambda found: "\\" + ESCAPES[found[0]], name) + '"'


def _unquoted(text: str) -> str:
    if not text.startswith('"'):
        return text
    if not (quoted := QUOTED.fullmatch(text)):
        # Some files leave quotes and backslashes in a label as they are.
        return text[1:].removesuffix('"')
    return re.sub(r'\\([tnr"\\ ])', lambda found: UNESCAPES.get(found[1], " "), quoted[1])


TEMPLATE = Template(
    label=lambda name: f" {_quoted(name)}" if name else "",
    writer=lambda name: (name if name.isalnum() else _quoted(name)) if name else "?",
    # Each set numbers its components from 0, so a sample need not know what came before.
    open=".START_SET {id}\n.WRITER_ID {writer}\n.COORD {timed}\n"
    ".SEGMENT CHARACTER 0-{last_stroke} ?{label}\n",
    timed=("X Y", "X Y T"),
    open_stroke=".PEN_DOWN\n",
    points=("{x} {y}\n", "{x} {y} {t}\n"),
    close_stroke=".PEN_UP\n",
)


class Unipen(Format):
    """Keywords and points as text, with y upward. A sample is a `.SEGMENT`."""

    writes = ("strokes",)

    def recognise(self, source: Source) -> bool:
        return not source.opening.startswith(("<", "{")) and bool(KNOWN.search(source.opening))

    def read(self, source: Source) -> Iterator[Sample]:
        return _Reader(source).read()

    def check(self, layout: Layout) -> None:
        layout.refuse("\0", "UNIPEN")

    def head(self, layout: Layout) -> Pieces:
        return _file(layout, HEAD)

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        assert isinstance(block.samples, Strokes)
        upward = block.samples.with_points(block.samples.points * (1, -1, 1))
        return _file(layout, TEMPLATE.print(replace(block, samples=upward), start))


def _file(layout: Layout, text: bytes) -> Pieces:
    return {f"{layout.stem('samples')}.unipen": text}


@dataclass
class Segment:
    place: str
    level: str
    ranges: str
    label: str | None
    writer: str | None
    following: int
    """The number of the first component after it."""


@dataclass
class _Reader:
    """The state of one file. A component is its points, or what is wrong with them."""

    source: Source
    coordinates: list[str] = field(default_factory=lambda: ["X", "Y"])
    resolutions: dict[str, float] = field(default_factory=dict)
    hierarchy: list[str] = field(default_factory=list)
    levels: dict[str, None] = field(default_factory=dict)
    level: str | None = None
    writer: str | None = None
    synthetic: bool = False
    missing: str = ""
    includes: int = 0
    segments: list[Segment] = field(default_factory=list)
    components: list[tuple[bool, Floats | str]] = field(default_factory=list)

    def read(self) -> Iterator[Sample]:
        source = self.source
        self.level = source.options.level and source.options.level.upper()
        for place, keyword, text in self._statements(source, ()):
            if keyword == "START_SET":
                if self.components:
                    yield from self._samples()
                    self.segments, self.components = [], []
                self.synthetic = is_synthetic(text)
            else:
                self._note(place, keyword, text)
        yield from self._samples()
        if self.levels and self.level not in self.levels:
            source.warn(f"left out, having no {self.level}. Try --level {next(iter(self.levels))}.")
        elif not self.levels and self.components and not source.set_aside(NO_SEGMENTS):
            self.segments = [Segment("", self.level or "", "?", None, self.writer, 0)]
            yield from self._samples()

    def _statements(self, file: Source, within: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
        """The place, keyword and arguments of each statement, those of included files too."""
        for number, keyword, text in _statements(file):
            place = f"{file.name}, line {number}" if within else f"line {number}"
            if keyword != "INCLUDE":
                yield place, keyword, text
            elif entry := self.source.resolve(_unquoted(text), place, also_in="include"):
                self.includes += 1
                if entry.name in (*within, file.name) or self.includes > _limits.NESTING:
                    cause = "its includes run in a circle, or are too many. Remove this one."
                    raise self.source.error(cause, place)
                with self.source.other(entry) as included:
                    yield from self._statements(included, (*within, file.name))
            else:
                self.missing = f" It includes {text!r:.60}, which is missing: put that beside it."

    def _note(self, place: str, keyword: str, text: str) -> None:
        if keyword in ("PEN_DOWN", "PEN_UP"):
            if text:
                self.components.append((keyword == "PEN_DOWN", self._points(place, text)))
        elif keyword == "SEGMENT":
            level, ranges, rest = [*text.split(None, 2), "?", "?", "?"][:3]
            tail = rest if rest.startswith('"') else "".join(rest.split(None, 1)[1:])
            label = None if tail == "?" else _unquoted(tail)
            self.levels[level.upper()] = None
            self.segments.append(
                Segment(place, level.upper(), ranges, label, self.writer, len(self.components))
            )
        elif keyword == "WRITER_ID":
            self.writer = _unquoted(text) if text.strip("?") else None
        elif keyword == "COORD":
            self.coordinates = text.upper().split()
        elif keyword == "HIERARCHY":
            self.hierarchy = text.upper().split()
        elif unit := re.fullmatch(r"([XY])_POINTS_PER_(MM|INCH)", keyword):
            if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{0,9})?", text) and float(text):
                self.resolutions[unit[1]] = float(text) * (25.4 if unit[2] == "MM" else 1)
        elif keyword == "COMMENT" and self.segments and not self.segments[-1].writer:
            self._pendigits_writer(text.split(), self.segments[-1])

    def _pendigits_writer(self, fields: list[str], segment: Segment) -> None:
        """UCI's pen digits give class, writer and index in a comment, and count anew per file."""
        numbers = len(fields) == 3 and all(map(str.isdecimal, fields))
        if numbers and segment.level == "DIGIT" and fields[0] == segment.label:
            suffix = suffix_of(self.source.name)
            segment.writer = (suffix[1:] if suffix in ENDINGS else "") + fields[1].zfill(2)

    def _points(self, place: str, text: str) -> Floats | str:
        names, cells = self.coordinates, text.split()
        if not {"X", "Y"} <= set(names):
            raise self.source.error("its .COORD lacks X or Y. Declare both.", place)
        if len(cells) % len(names):
            return f"the stroke at {place} does not have {len(names)} numbers a point. Repair it."
        try:
            table = as_numbers(cells).reshape(-1, len(names))
        except ValueError as error:
            return f"in the stroke at {place}, {error}"
        scale = self.resolutions["X"] / self.resolutions["Y"] if len(self.resolutions) == 2 else 1
        points: Floats = table.take([names.index(name) for name in "XYT" if name in names], axis=1)
        points[:, 1] = 0.0 - points[:, 1] * scale
        return points

    def _samples(self) -> Iterator[Sample]:
        """The samples of the set that has just ended."""
        if not self.level and self.segments:
            inward = [*reversed(self.hierarchy), *self.levels]
            choices = [*CHARACTERS, *(level for level in inward if level != "STROKE"), *inward]
            self.level = next((level for level in choices if level in self.levels), "")
        chosen = [segment for segment in self.segments if segment.level == self.level]
        ends = [segment.following for segment in chosen[1:]] + [len(self.components)]
        for segment, end in zip(chosen, ends, strict=False):
            try:
                ink = Ink.of(list(self._strokes(segment, end)))
            except ValueError as error:
                self.source.reject(f"{error}{self.missing}", segment.place)
            else:
                writer = segment.writer or (self.writer if not segment.following else None)
                yield Sample(segment.place, ink, segment.label, writer, None, self.synthetic)

    def _strokes(self, segment: Segment, end: int) -> Iterator[Floats]:
        ranges = segment.ranges
        if ranges == "?":
            ranges = f"{segment.following}-{end - 1}" if end > segment.following else ""
        for item in filter(None, ranges.split(",")):
            if not (span := SPAN.fullmatch(item)):
                raise ValueError(f"{item!r:.40} is not a range. Write it as 3, 3-5 or 3:10-5:2.")
            first, last = int(span[1]), int(span[3] or span[1])
            if not first <= last < len(self.components):
                count = len(self.components)
                raise ValueError(f"the range {item} is not within {count} components. Correct it.")
            for number in range(first, last + 1):
                down, points = self.components[number]
                if isinstance(points, str):
                    raise ValueError(points)
                start = int(span[2] or 0) if number == first else 0
                stop = int(span[4]) + 1 if number == last and span[4] else len(points)
                if not start < stop <= len(points):
                    raise ValueError(f"the range {item} is not within its points. Correct it.")
                self.source.spend(stop - start)
                if down:
                    yield points[start:stop]


def _statements(file: Source) -> Iterator[tuple[int, str, str]]:
    """Each keyword, with its line's number and its arguments, which may run over lines."""
    start, keyword, arguments, lines = 0, "", [], 0
    for passage in chain(file.passages(), [".END"]):
        # Here a line starts with its break, and does not end with it.
        passage = "\n" + passage.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
        rest, *parts = KEYWORD.split(passage)
        arguments.append(rest)
        lines += rest.count("\n")
        if lines > 2 * _limits.POINTS:
            raise file.error(TOO_LONG, f"line {start}")
        for following, text in zip(parts[::2], parts[1::2], strict=True):
            yield start, keyword, _decoded("".join(arguments).strip())
            start, keyword, arguments = start + lines + 1, following.upper(), [text]
            lines = text.count("\n")


def _decoded(text: str) -> str:
    if text.isascii():
        return text
    data = text.encode(errors="surrogateescape")
    try:
        return data.decode()
    except UnicodeError:
        return data.decode("latin-1")  # The format is older than UTF-8.
