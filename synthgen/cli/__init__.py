"""The command line. Each command imports what is heavy only when it runs."""

from typing import Annotated

import typer

from synthgen.cli import (
    convert,
    evaluate,
    generate,
    inspect,
    preview,
    recipes,
    strategies,
    tune,
    verify,
)
from synthgen.cli.process import run
from synthgen.version import VERSION

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)
COMMANDS = (
    generate,
    evaluate,
    tune,
    preview,
    inspect,
    convert,
    verify,
    recipes,
    strategies,
)
for module in COMMANDS:
    app.command(module.__name__.rpartition(".")[2])(module.command)


def _version(asked: bool) -> None:
    if asked:
        print(f"synthgen {VERSION}")
        raise typer.Exit


@app.callback()
def _synthgen(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn a few handwritten characters into a large training set.

    \b
    Example:
      synthgen generate --recipe starter
    """


def main() -> None:
    run(lambda: app(prog_name="synthgen"))
