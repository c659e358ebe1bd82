"""synthgen preview."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from synthgen.cli import options
from synthgen.cli.process import say
from synthgen.cli.targets import check_target


def command(
    recipe: options.RecipeName = None,
    input: options.Input = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="F", help="The PNG file to write.")
    ] = Path("sheet.png"),
    per_class: options.PerClass = None,
    take: options.Take = None,
    by_writer: options.ByWriter = False,
    seed: options.Seed = None,
    rows: Annotated[int, Option(min=1, max=500, metavar="N", help="The most rows.")] = 40,
    columns: Annotated[int, Option(min=1, max=100, metavar="N", help="Samples in a row.")] = 16,
    only: Annotated[
        list[str] | None, Option(metavar="LABEL", help="Show only this class. May repeat.")
    ] = None,
    label: options.Label = None,
    level: options.Level = None,
    skip_invalid: options.SkipInvalid = False,
    set: options.Set = None,
    jobs: options.Jobs = None,
) -> None:
    """Draw originals beside what `generate` would make from them.

    \b
    Example:
      synthgen preview --input my-letters --take 4 --output sheet.png
    """
    from synthgen.engine.job import Job
    from synthgen.evaluation.preview import preview
    from synthgen.evaluation.sheets import save
    from synthgen.executor import using

    job = Job(
        recipe,
        options.overrides(
            set,
            input=input,
            per_class=per_class,
            take=take,
            by_writer=by_writer,
            seed=seed,
            label=label,
            level=level,
            skip_invalid=skip_invalid,
        ),
    )
    check_target(output, [*job.settings.input.path, *job.settings.output.test], [".png"])
    with using(jobs):
        save(preview(job.plan, rows, columns, only or ()), output)
    if sys.stderr.isatty():
        say(f"Wrote {output}")
