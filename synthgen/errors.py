"""Expected failures and warnings.

A message reads "file, place: cause. Remedy." Warnings go to the `synthgen` logger, which is silent
until a program gives it a handler.
"""

import difflib
import importlib
import logging
from collections.abc import Iterable, Sequence
from types import ModuleType

log = logging.getLogger("synthgen")
log.addHandler(logging.NullHandler())


class SynthgenError(Exception):
    """Any expected failure. `status` is the command's exit status."""

    status = 1


class RunError(SynthgenError):
    """The run or the verification failed."""


class UsageError(SynthgenError):
    """A request that cannot be met, or a refusal."""

    status = 2


class RecipeError(UsageError):
    """The recipe is wrong."""


class InputError(UsageError):
    """The samples cannot be read or used."""


class PluginError(UsageError):
    """A plugin does not load, or breaks the interface."""


class BusyError(SynthgenError):
    """Another run holds this output."""

    status = 75


def nearest(word: object, choices: Iterable[str]) -> str:
    """The remedy for a misspelt name: the closest valid one, or else all of them."""
    valid = sorted(choices)
    close = difflib.get_close_matches(str(word).lower(), valid, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(valid)}."


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def printable(text: str) -> str:
    """Users' text, with whatever a terminal would obey written as an escape."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UsageError(
            f"this needs {module}, which is not installed. "
            f"Run: pip install 'synthgen-handwriting[{extra}]'"
        ) from error
