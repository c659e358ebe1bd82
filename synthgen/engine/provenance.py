"""provenance.bin: for each sample, the originals and the steps that made it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.manifest import Manifest
from synthgen.errors import InputError, UsageError
from synthgen.formats import PROVENANCE
from synthgen.labels import LabelMap
from synthgen.samples import Ints, Mask


def record_type(width: int, steps: int) -> np.dtype[np.void]:
    """The stored label, the parents' numbers in the input (then -1), and a bit for each step."""
    return np.dtype(
        [("label", "<i4"), ("parents", "<i4", (width,)), ("steps", "u1", (-(-steps // 8),))]
    )


def encode(block: Dataset, labels: LabelMap, parents: Ints, routes: Mask) -> bytes:
    records = np.empty(len(block), record_type(parents.shape[1], routes.shape[1]))
    records["label"], records["parents"] = labels.encode(block.labels), parents
    records["steps"] = np.packbits(routes, axis=1, bitorder="little")
    return records.tobytes()


@dataclass(frozen=True)
class Origin:
    """Where one sample came from."""

    label: str
    parents: list[int]
    """The originals' numbers in the input, from 0."""
    steps: list[tuple[str, str]]
    """Each step's key in the recipe, and its strategy; none for an original."""


def origin(folder: Path, sample: int) -> Origin:
    """The origin of a folder's training sample, counted from 0."""
    manifest = Manifest.read(folder)
    if not 0 <= sample < manifest.counts.samples:
        last = manifest.counts.samples - 1
        raise UsageError(f"{folder}: no sample {sample}. Give a number from 0 to {last}.")
    for writer, part in manifest.parts.items():
        if sample < manifest.counts.writers[writer]:
            return origin(folder / part, sample)
        sample -= manifest.counts.writers[writer]
    if PROVENANCE not in manifest.files:
        raise InputError(f"{folder}: no provenance. Give a folder that `generate` wrote.")
    if damage := next(f for f in manifest.all_files(folder) if f.name == PROVENANCE).damage(
        folder, thorough=False
    ):
        raise InputError(f"{folder / PROVENANCE}: {damage}. Build it again with --force.")
    shape = record_type(manifest.provenance_width, len(manifest.branches))
    record = np.fromfile(folder / PROVENANCE, shape, count=1, offset=sample * shape.itemsize)[0]
    used = np.unpackbits(record["steps"], bitorder="little")
    return Origin(
        manifest.labels[str(record["label"])],
        [parent for parent in record["parents"].tolist() if parent >= 0],
        [(b.step, b.use) for b, bit in zip(manifest.branches, used, strict=False) if bit],
    )
