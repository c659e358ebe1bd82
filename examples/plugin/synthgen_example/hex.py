"""An example format."""

import json
from collections.abc import Iterator

import numpy as np

from synthgen import Dataset, Format, Layout, Pieces, Sample, Source

TITLE = "# hex images\n"


class Hex(Format):
    """An image a line, as JSON: its label, and each row of pixels in hexadecimal."""

    writes = ("images",)

    def recognise(self, source: Source) -> bool:
        return source.opening.startswith(TITLE)

    def read(self, source: Source) -> Iterator[Sample]:
        for number, line in source.lines():
            if line.startswith("#"):
                continue
            try:
                label, rows = json.loads(line)
                pixels = np.array([list(bytes.fromhex(row)) for row in rows], np.uint8)
            except (ValueError, TypeError):
                source.reject("not a label and rows of pixels. Repair it.", f"line {number}")
            else:
                yield Sample(f"line {number}", pixels, label)

    def head(self, layout: Layout) -> Pieces:
        return {f"{layout.stem()}.hex": TITLE.encode()}

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        lines = (
            json.dumps([block.labels[i], [row.tobytes().hex() for row in block.samples[i]]]) + "\n"
            for i in range(len(block))
        )
        return {f"{layout.stem()}.hex": "".join(lines).encode()}
