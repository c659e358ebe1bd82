"""Contact sheets: a labelled row of samples for each class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

from synthgen.dataset import Raw
from synthgen.errors import printable
from synthgen.evaluation.inspection import Report
from synthgen.imaging.drawing import draw_strokes
from synthgen.samples import Strokes

ROWS, COLUMNS = 40, 16
CELL = 56
GAP = 2
PITCH = CELL + GAP
MARGIN = 10
LINE = 24
"""The height of a line of text."""
LONGEST_TITLE = 24
GROUND, TEXT, REAL = (232, 232, 232), (40, 40, 40), (240, 160, 40)


@dataclass(frozen=True)
class Row:
    """A title, samples that are set apart as originals, and other samples."""

    title: str
    originals: Raw | None = None
    samples: Raw | None = None


def sheet(rows: Sequence[Row], heading: str = "made from them", note: str = "") -> Image.Image:
    """Draw the rows, with `heading` over the samples and `note` under everything."""
    titles = [_lettered(row.title) for row in rows]
    left = 2 * MARGIN + max(int(font.getlength(text)) for text, font in titles)
    real = max(len(row.originals or ()) for row in rows)
    second = left + real * PITCH + (MARGIN + GAP if real else 0)
    others = max(len(row.samples or ()) for row in rows)
    font, bottom = _font(""), LINE + MARGIN + len(rows) * PITCH
    assert font is not None
    right = max(second + max(others * PITCH, font.getlength(heading)), left + font.getlength(note))
    page = Image.new("RGB", (int(right) + MARGIN, bottom + LINE * bool(note) + MARGIN), GROUND)
    pen = ImageDraw.Draw(page)
    if real:
        pen.rectangle((left - 2 * GAP, MARGIN // 2, left + real * PITCH + 1, bottom + 1), REAL)
        pen.text((left, MARGIN), "originals" if real > 1 else "real", TEXT, font)
    pen.text((second, MARGIN), heading, TEXT, font)
    pen.text((left, bottom + MARGIN), note, TEXT, font)
    for number, (row, (title, title_font)) in enumerate(zip(rows, titles, strict=True)):
        top = LINE + MARGIN + number * PITCH
        pen.text((left - MARGIN, top + CELL // 2), title, TEXT, title_font, anchor="rm")
        for start, samples in (left, row.originals), (second, row.samples):
            for column, tile in enumerate(_tiles(samples) if samples else ()):
                x, y = (CELL - tile.width) // 2, (CELL - tile.height) // 2
                page.paste(tile, (start + column * PITCH + x, top + y))
    return page


def examples_sheet(report: Report) -> Image.Image:
    """The examples that an inspection kept."""
    rows = [
        Row(label or "(no label)", samples=samples.take(range(len(samples))[start:][:COLUMNS]))
        for label, samples in report.examples.items()
        for start in range(0, len(samples), COLUMNS)
    ]
    shown, classes = len(report.examples.keys() - {None}), len(report.classes)
    note = f"{shown:,} of {classes:,} classes" if shown < classes else ""
    return sheet(rows, "synthetic samples" if report.synthetic else "samples", note)


def save(picture: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, "PNG", compress_level=3)


def _tiles(samples: Raw) -> Iterator[Image.Image]:
    if isinstance(samples, Strokes):
        yield from map(Image.fromarray, ~draw_strokes(samples, CELL, 0.86, 0.035))
        return
    for i in range(len(samples)):
        pixels = samples[i]
        if zoom := CELL // max(pixels.shape):
            yield Image.fromarray(np.kron(pixels, np.ones((zoom, zoom), np.uint8)))
        else:
            tile = Image.fromarray(pixels)
            tile.thumbnail((CELL, CELL))
            yield tile


def _lettered(title: str) -> tuple[str, ImageFont.FreeTypeFont]:
    """A title and a font for it. Letters that no installed font has become code points."""
    text = printable(title)
    if len(text) > LONGEST_TITLE:
        text = f"{text[: LONGEST_TITLE // 2]}…{text[1 - LONGEST_TITLE // 2 :]}"
    if font := _font(text):
        return text, font
    return _lettered("".join(c if c.isascii() else f" U+{ord(c):04X}" for c in text).strip())


def _font(text: str) -> ImageFont.FreeTypeFont | None:
    for path in _font_files():
        if all(ord(letter) in _letters(path) for letter in text):
            return ImageFont.truetype(path, 15)
    return None


def _font_files() -> Iterator[str]:
    """The font that comes with Matplotlib, and only then the search for the system's."""
    yield str(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))
    from matplotlib.font_manager import fontManager

    # "Last Resort" claims every letter, and draws a box for it.
    files = {font.fname for font in fontManager.ttflist if "Last Resort" not in font.name}
    yield from sorted(files)


@cache
def _letters(path: str) -> frozenset[int]:
    return frozenset(FT2Font(path).get_charmap())
