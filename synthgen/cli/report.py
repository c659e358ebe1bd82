"""What commands print when they are done."""

import json
import shlex
import sys
from typing import TYPE_CHECKING

from synthgen.cli.process import say

if TYPE_CHECKING:
    from synthgen.engine.build import Summary


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2))


def tell_written(summary: "Summary") -> None:
    """On a terminal, say what was written, where, and what to try next."""
    if not sys.stderr.isatty() or summary.path == "-":
        return
    manifest, counts = summary.manifest, summary.manifest.counts
    what = f"{counts.samples:,} samples in {len(counts.classes):,} classes, as {manifest.format}"
    if summary.status == "up to date":
        say(f"{summary.path} is up to date: {what}. --force builds it again.")
        return
    say(f"Wrote {what}, to {summary.path}")
    say(f"Look at them:  synthgen inspect {shlex.quote(summary.path)} --sheet sheet.png")
    paths = manifest.recipe["input"]["path"] if manifest.recipe else []
    if paths and "-" not in paths:
        say(f"Do they help?  synthgen evaluate {shlex.join(f'--input={path}' for path in paths)}")
