"""synthgen generate."""

from typing import Annotated

from typer import BadParameter, Option

from synthgen.cli import options
from synthgen.cli.report import print_json, tell_written


def command(
    recipe: options.RecipeName = None,
    input: options.Input = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="P", help="A folder, or `-`. Default: out/RECIPE."),
    ] = None,
    format: options.FormatName = None,
    per_class: options.PerClass = None,
    take: options.Take = None,
    by_writer: options.ByWriter = False,
    seed: options.Seed = None,
    test: options.Test = None,
    label: options.Label = None,
    level: options.Level = None,
    skip_invalid: options.SkipInvalid = False,
    set: options.Set = None,
    jobs: options.Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="URL", help="Run on this Dask scheduler's workers.")
    ] = None,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Make a large data set from a few originals.

    \b
    Example:
      synthgen generate --input my-letters --per-class 1000 --output out/letters
    """
    from synthgen.api.synthesis import write

    if json and output == "-":
        raise BadParameter("--json and --output - both need standard output. Choose one.")
    settings = options.overrides(
        set,
        input=input,
        output=output,
        format=format,
        per_class=per_class,
        take=take,
        by_writer=by_writer,
        seed=seed,
        test=test,
        label=label,
        level=level,
        skip_invalid=skip_invalid,
    )
    summary = write(
        recipe=recipe, settings=settings, jobs=jobs, scheduler=scheduler, force=force, progress=True
    )
    if json and summary.path != "-":
        shown = {"kind", "format", "counts", "branches"}
        facts = summary.manifest.model_dump(include=shown)
        head = {"status": summary.status, "output": summary.path, "resumed": summary.resumed}
        print_json({**head, "samples": summary.manifest.counts.samples, **facts})
    else:
        tell_written(summary)
