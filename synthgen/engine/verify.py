"""Check an output folder against its manifest."""

from pathlib import Path

from synthgen.engine.chunk import Tally
from synthgen.engine.manifest import Manifest
from synthgen.errors import InputError
from synthgen.formats import MANIFEST, ReadOptions, read_blocks
from synthgen.formats.base import Split


def verify(folder: Path) -> list[str]:
    """What is wrong with the files' sizes and digests, or else with the counts. Empty if sound."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Give a folder that synthgen wrote.")
    if (manifest := Manifest.find(folder)) is None:
        return [f"{MANIFEST}: missing or damaged"]
    try:
        damage = ((file.name, file.damage(folder, True)) for file in manifest.all_files(folder))
        if faults := [f"{name}: {how}" for name, how in damage if how]:
            return faults
        counts = manifest.counts
        samples, classes = _count(folder, "train")
        tested = _count(folder, "test")[0] if counts.test else 0
    except InputError as error:
        return [str(error)]
    compared = {"samples": (samples, counts.samples), "test samples": (tested, counts.test)}
    for label in {**classes, **counts.classes}:
        compared[f"samples of {label!r}"] = classes[label], counts.classes.get(label, 0)
    return [
        f"{MANIFEST}: counts {claimed:,} {what}, but the files hold {found:,}"
        for what, (found, claimed) in compared.items()
        if found != claimed
    ]


def _count(folder: Path, split: Split) -> tuple[int, Tally]:
    samples, classes = 0, Tally()
    for block in read_blocks([str(folder)], ReadOptions(split=split)):
        samples += len(block)
        classes.update(block.labels.counts())
    return samples, classes
