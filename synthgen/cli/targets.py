"""Single files that commands write: sheets, charts and recipes."""

import glob
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from synthgen.errors import UsageError


def check_target(target: Path, inputs: Iterable[str | None], suffixes: Sequence[str] = ()) -> None:
    """Before any work, refuse a file that cannot be written, or that would alter an input."""
    if suffixes and target.suffix.lower() not in suffixes:
        raise UsageError(f"{target}: give a name that ends in {' or '.join(suffixes)}.")
    if target.is_dir():
        raise UsageError(f"{target}: this is a folder. Name a file.")
    folder = next(parent for parent in target.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(f"{target}: cannot write in {folder}. Choose another place.")
    places = [place for place in (target, *target.resolve().parents) if place.exists()]
    for pattern in map(os.path.expanduser, filter(None, inputs)):
        for path in map(Path, [pattern, *glob.glob(pattern, recursive=True)]):  # noqa: PTH207
            if path.exists() and any(map(path.samefile, places)) and not _ignores(path, target):
                cause = f"it is the input {path}, or lies inside it"
                raise UsageError(f"{target}: {cause}. Choose another place.")


def write_target(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def _ignores(folder: Path, target: Path) -> bool:
    """One of our own folders can hold a picture beside its samples, unless those are pictures."""
    from synthgen.engine.manifest import Manifest

    manifest = Manifest.find(folder)
    return manifest is not None and manifest.format != "png" and target.suffix.lower() == ".png"
