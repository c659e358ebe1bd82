"""synthgen verify."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from synthgen.cli.process import say
from synthgen.errors import RunError

MOST_SHOWN = 50


def command(folder: Annotated[Path, Argument(metavar="DIR", help="An output folder.")]) -> None:
    """Check an output folder's sizes, digests and counts.

    Names what is damaged, and then exits with 1.

    \b
    Example:
      synthgen verify out/letters
    """
    from synthgen.engine.verify import verify

    if faults := verify(folder):
        rest = [f"and {len(faults) - MOST_SHOWN:,} more"] if len(faults) > MOST_SHOWN else []
        head = f"{folder} is damaged. Build it again with --force."
        raise RunError("\n  ".join([head, *faults[:MOST_SHOWN], *rest]))
    if sys.stderr.isatty():
        say(f"{folder} is sound.")
