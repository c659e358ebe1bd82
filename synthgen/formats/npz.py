"""NumPy's `.npz`, and `.npy` for reading."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from synthgen.dataset import Dataset
from synthgen.formats import _npz_reading
from synthgen.formats._arrays import Array, names_by_value
from synthgen.formats._npy import MAGIC
from synthgen.formats._sample import Sample
from synthgen.formats._source import Source
from synthgen.formats.base import SPOOL, Format, Layout, Pieces
from synthgen.samples import Images, Strokes


class Npz(Format):
    """`images`, or `points`, `stroke_lengths` and `stroke_counts`; and `labels`, with names."""

    writes = ("strokes", "images")
    no_stream = "a .npz file holds its arrays one after another"

    def recognise(self, source: Source) -> bool:
        names = source.archive.namelist() if source.archive else []
        flat = all(name.endswith(".npy") and "/" not in name for name in names)
        return source.head.startswith(MAGIC) or (bool(names) and flat)

    def read(self, source: Source) -> Iterator[Sample | Dataset]:
        try:
            yield from _npz_reading.read(source)
        except ValueError as error:
            raise source.error(error) from error

    def check(self, layout: Layout) -> None:
        layout.refuse("\0$", "NumPy's text")

    def head(self, layout: Layout) -> Pieces:
        return {_spool(layout, name): b"" for name in _growing(layout)}

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        samples = block.samples
        arrays: dict[str, Array] = {"labels": layout.labels.encode(block.labels)}
        if layout.writers:
            arrays["writers"] = block.writers.recode(layout.writers).codes
        if isinstance(samples, Images):
            arrays["images"] = samples.pixels
        elif isinstance(samples, Strokes):
            arrays["points"] = samples.points[:, : 2 + layout.timed]
            arrays["stroke_lengths"] = np.diff(samples.stroke_offsets)
            arrays["stroke_counts"] = samples.stroke_counts
        return {_spool(layout, name): array.tobytes() for name, array in arrays.items()}

    def pack(self, folder: Path, layout: Layout) -> list[str]:
        small = {
            "label_names": np.array(names_by_value(layout.labels), str),
            "synthetic": np.array(layout.synthetic),
        }
        if layout.writers:
            small["writer_names"] = np.array(layout.writers, str)
        file_name = f"{layout.stem()}.npz"
        with zipfile.ZipFile(folder / file_name, "w") as archive:
            for name, row in _growing(layout).items():
                spool = folder / _spool(layout, name)
                header = npy.header_data_from_array_1_0(row)
                header["shape"] = (spool.stat().st_size // row.nbytes, *row.shape)
                with _member(archive, name) as member, spool.open("rb") as data:
                    npy.write_array_header_1_0(member, header)
                    shutil.copyfileobj(data, member, 1 << 20)
            for name, array in small.items():
                with _member(archive, name) as member:
                    np.save(member, array)
        return [file_name]


def _growing(layout: Layout) -> dict[str, Array]:
    """A row of each array that grows with the samples."""
    number = np.zeros((), np.int64)
    rows: dict[str, Array] = {"labels": number, **({"writers": number} if layout.writers else {})}
    if layout.shape:
        return {"images": np.zeros(layout.shape, np.uint8), **rows}
    point = np.zeros(2 + layout.timed)
    return {"points": point, "stroke_lengths": number, "stroke_counts": number, **rows}


def _spool(layout: Layout, name: str) -> str:
    return f"{layout.stem()}-{name}{SPOOL}"


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """A new member, dated 1980."""
    return archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True)
