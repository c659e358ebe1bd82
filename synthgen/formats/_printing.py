"""Print blocks as text, through the kernel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from synthgen._ext import text
from synthgen.dataset import Dataset
from synthgen.formats._names import id_prefix
from synthgen.samples import Images, Ints, Strokes, offsets

Spelling = Callable[[str | None], str]
"""How a format writes a label or a writer, or the lack of one."""
CODES = {name: chr(code) for code, name in enumerate(text.CODES)}


def _compiled(template: str, **values: str) -> bytes:
    return template.format(**CODES, **values).encode()


def _packed(words: Sequence[bytes]) -> tuple[bytes, Ints]:
    ends = offsets([len(word) for word in words])
    return b"".join(words), np.stack([ends[:-1], ends[1:]], axis=1)


@lru_cache(maxsize=16)
def _spelt(names: tuple[str, ...], spelling: Spelling) -> tuple[bytes, Ints]:
    return _packed([spelling(name).encode() for name in (*names, None)])


@dataclass(frozen=True)
class Template:
    """The text of a sample, in parts for `str.format`.

    Any part may hold {label}, {writer}, {extra}, {id}, {stroke} and {last_stroke}; a point
    also {x}, {y} and {t}. {timed} stands for the first or second of `timed`, as the sample lacks or
    has times. An image is `open`, then its pixels with commas between, on one line.
    """

    label: Spelling
    writer: Spelling
    open: str = ""
    open_stroke: str = ""
    points: tuple[str, str] = ("", "")
    """A point without a time, and one with."""
    between_points: str = ""
    close_stroke: str = ""
    between_strokes: str = ""
    close: str = ""
    timed: tuple[str, str] = ("", "")

    def print(self, block: Dataset, start: int, extras: Sequence[bytes] = ()) -> bytes:
        """The block as text. `extras` has each sample's {extra}."""
        labels, label_spans = _spelt(block.labels.names, self.label)
        writers, writer_spans = _spelt(block.writers.names, self.writer)
        spans = np.zeros((3, len(block), 2), np.int64)
        spans[0] = label_spans[block.labels.codes]
        spans[1] = writer_spans[block.writers.codes] + len(labels)
        words = labels + writers
        if extras:
            others, other_spans = _packed(extras)
            spans[2] = other_spans + len(words)
            words += others
        printer, samples = text.Printer(words, spans, start), block.samples
        if isinstance(samples, Images):
            return bytes(printer.pixels(samples.rows, _compiled(self.open)))
        assert isinstance(samples, Strokes)
        sample_id = id_prefix(block.synthetic) + CODES["number"]
        parts = tuple(
            _compiled(part, timed=timed, id=sample_id)
            for point, timed in zip(self.points, self.timed, strict=True)
            for part in (
                self.open,
                self.open_stroke,
                point,
                self.between_points + point,
                self.close_stroke,
                self.between_strokes + self.open_stroke,
                self.close,
            )
        )
        ends = samples.stroke_offsets, samples.sample_offsets
        return bytes(printer.strokes(samples.points, *ends, parts))
