"""What `evaluate` and `tune` share."""

import glob
import os
import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from synthgen.errors import UsageError

Judges = Annotated[
    list[str] | None,
    Option(
        "--judge",
        metavar="NAME",
        help="Strokes: svm, nearest. Images: svm, rbf. May repeat. Default: both.",
    ),
]
SyntheticOnly = Annotated[
    bool, Option("--synthetic-only", help="Train on the generated samples, without the originals.")
]


def unwind_on_signals() -> None:
    """End by an exception instead of at once, so that the worker processes end too."""
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: sys.exit(128 + number))


def check_target(target: Path, inputs: Iterable[str | None]) -> None:
    """Before any work, refuse a file that cannot be written, or that would alter an input."""
    if target.is_dir():
        raise UsageError(f"{target}: this is a folder. Name a file.")
    folder = next(parent for parent in target.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(f"{target}: cannot write in {folder}. Choose another place.")
    places = [place for place in (target, *target.resolve().parents) if place.exists()]
    for pattern in map(os.path.expanduser, filter(None, inputs)):
        for path in map(Path, [pattern, *glob.glob(pattern, recursive=True)]):  # noqa: PTH207
            if path.exists() and any(map(path.samefile, places)):
                cause = f"it is {path}, which this command reads, or lies inside it"
                raise UsageError(f"{target}: {cause}. Choose another place.")


def write_target(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
