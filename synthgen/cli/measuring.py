"""What `evaluate` and `tune` share."""

import signal
import sys
from typing import Annotated

from typer import Option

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
