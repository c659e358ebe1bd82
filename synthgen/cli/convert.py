"""synthgen convert."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from synthgen.cli import options
from synthgen.cli.report import tell_written


class Ink(StrEnum):
    auto = "auto"
    light = "light"
    dark = "dark"


def command(
    input: options.Paths,
    output: Annotated[str, Argument(metavar="DIR", help="The output folder, or `-`.")],
    format: options.FormatName = None,
    like: Annotated[
        str | None,
        Option(metavar="DIR", help="Use this output folder's preparation, labels and format."),
    ] = None,
    size: Annotated[
        int | None,
        Option(min=8, max=128, metavar="N", help="Make MNIST-style images with this side."),
    ] = None,
    ink: Annotated[Ink, Option(help="Whether images have light or dark ink.")] = Ink.auto,
    test_split: options.TestSplit = False,
    label: options.Label = None,
    level: options.Level = None,
    skip_invalid: options.SkipInvalid = False,
    jobs: options.Jobs = None,
    force: options.Force = False,
) -> None:
    """Write samples in another format, or prepared as a generated set was.

    Strokes are drawn when the format holds only images.

    \b
    Examples:
      synthgen convert letters.inkml out/letters --format jsonl
      synthgen convert new-photos out/new --like out/digits
    """
    from synthgen.engine.build import How
    from synthgen.engine.conversion import convert
    from synthgen.executor import using
    from synthgen.formats import ReadOptions

    reading = ReadOptions(label, level, skip_invalid, "test" if test_split else "train")
    how = How(jobs, force=force, progress=True)
    with using(jobs):
        summary = convert(
            input, output, format, like=like, size=size, ink=ink.value, reading=reading, how=how
        )
    tell_written(summary)
