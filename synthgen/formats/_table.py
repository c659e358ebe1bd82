"""Rows of a CSV file, however a spreadsheet saved it."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from synthgen._ext import tables
from synthgen.formats._source import Source

Row = tuple[int, list[str]]
"""The number of its line, and its cells."""

DELIMITERS = ",;\t|"
TITLE_LINES = 20
"""How far down the header may be."""
FLOAT = re.compile(r"[0-9]{1,15}\.0+|[0-9](\.[0-9]+)?[eE]\+0?[0-9]")
"""How a whole number looks once it has been in a table of floats."""
UNSAFE = re.compile(rf"'*([=+\-@\s].*|.*\s|{FLOAT.pattern})", re.DOTALL)
"""Text that a spreadsheet would run as a formula, or that `from_cell` would tidy."""
SAMPLE = ("sample", "sampleid", "sampleno", "keyid", "gestureid", "charid", "drawingid", "id")
COLUMNS = {
    "x": ("x", "xpos", "posx", "xcoord"),
    "y": ("y", "ypos", "posy", "ycoord"),
    "t": ("t", "time", "timestamp", "ms", "tms", "timems", "timestampms"),
    "label": ("label", "class", "target", "character", "char", "letter", "digit", "symbol", "word"),
    "writer": ("writer", "writerid", "subject", "user", "userid", "author", "participant"),
    "sample": SAMPLE,
    "stroke": ("stroke", "strokeid", "strokeno", "strokeindex", "strokeidx", "trace"),
    "point": ("point", "pointid", "pointindex", "idx", "index"),
    "down": ("pendown", "down"),
    "lift": ("penup", "lift", "eos", "endofstroke"),
}
PIXEL = re.compile(r"[0-9]{1,5}x[0-9]{1,5}|(pixel|pix|px|p)[0-9]+")
NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+(e[-+]?[0-9]+)?", re.IGNORECASE)
FEWEST_PIXELS = 64
"""A row of fewer bare numbers is not taken for an image."""


def as_cell(name: str | None) -> str:
    """A name as a field. An apostrophe goes before what is unsafe, as in a spreadsheet."""
    text = f"'{name}" if name and UNSAFE.fullmatch(name) else name or ""
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text


@lru_cache(maxsize=4096)
def from_cell(cell: str) -> str:
    if cell.startswith("'") and UNSAFE.fullmatch(cell[1:]):
        return cell[1:]
    cell = cell.strip()
    return str(int(float(cell))) if FLOAT.fullmatch(cell) and float(cell).is_integer() else cell


def plain(cell: str) -> str:
    """A column's title, without case, punctuation or a unit in brackets."""
    return re.sub(r"[(\[].*|[\W_]", "", cell.lower())


def kind_of(line: str) -> tuple[str, str] | None:
    """Whether a line starts a table of `points`, `pixels` or `bare` numbers; and its delimiter."""
    delimiter = ";" if ";" in line else max(DELIMITERS, key=line.count)
    cells = [cell.strip('" \r\n') for cell in line[:8192].split(delimiter)]
    titles = list(map(plain, cells))
    if all(set(titles) & set(COLUMNS[axis]) for axis in "xy"):
        return "points", delimiter
    if "1x1" in titles or sum(map(bool, map(PIXEL.fullmatch, titles))) >= 4:
        return "pixels", delimiter
    if len(cells) >= FEWEST_PIXELS and all(map(NUMBER.fullmatch, cells[1:FEWEST_PIXELS])):
        counting = any(cells[2:18] == list(map(str, range(n, n + 16))) for n in range(4))
        return "pixels" if counting else "bare", delimiter
    return None


class Table:
    """`header` is the first row that `kind_of` knows; `columns` are the ones that it names."""

    def __init__(self, source: Source) -> None:
        self.source, lines = source, source.bare_lines()
        for above, line in enumerate(islice(lines, TITLE_LINES)):
            if found := kind_of(line):
                self._above = above
                break
        else:
            raise source.error(
                "it has no header with the columns x and y, and no rows of pixels. "
                "Add a header such as sample,label,stroke,x,y."
            )
        self.kind, self.delimiter = found
        text = chain([line], lines)
        self._reader = csv.reader(text, delimiter=self.delimiter, skipinitialspace=True)
        self.first_line, self.header = next(self._read([]))
        self.titles = list(map(plain, self.header))
        self.columns = {
            column: self.titles.index(present[0])
            for column, names in COLUMNS.items()
            if (present := [name for name in names if name in self.titles])
        }

    def _read(self, unwanted: list[str]) -> Iterator[Row]:
        try:
            yield from tables.filled(self._reader, self._above, unwanted)
        except csv.Error as error:
            place = f"line {self._above + self._reader.line_num}"
            cause = f"it is not valid CSV ({error}). Look for a quote that is never closed."
            raise self.source.error(cause, place) from error

    def rows(self) -> Iterator[Row]:
        """Each row that is neither blank nor a header."""
        if self.kind == "bare":
            return chain([(self.first_line, self.header)], self._read([]))
        return self._read(self.header)

    def name(self, row: list[str], column: str) -> str | None:
        at = self.columns.get(column)
        return None if at is None else from_cell(row[at])

    def fit(self, row: list[str]) -> None:
        """Check the row's width, and give it the blank cells that it leaves off at its end."""
        width = len(self.header)
        if any(row[width:]) or any(self.header[len(row) :]):
            raise ValueError(f"it has {len(row):,} fields, not {width:,}. Repair the row.")
        row += [""] * (width - len(row))
