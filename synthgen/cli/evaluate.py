"""synthgen evaluate."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from synthgen.cli import measuring, options
from synthgen.cli.report import print_json
from synthgen.cli.targets import check_target, write_target


def command(
    recipe: Annotated[
        list[str] | None,
        Option(
            "--recipe",
            "-r",
            metavar="R",
            help="A recipe file or a built-in name. May repeat. Default: as the input is.",
        ),
    ] = None,
    input: options.Input = None,
    test: options.Test = None,
    take: Annotated[
        str | None,
        Option(
            metavar="N,N",
            help="Numbers of originals per group to try. Default: all, or 10 from a large input.",
        ),
    ] = None,
    per_class: options.PerClass = None,
    by_writer: Annotated[bool, Option("--by-writer", help="A recogniser for each writer.")] = False,
    across_writers: Annotated[
        bool, Option("--across-writers", help="Test on writers who were not trained on.")
    ] = False,
    synthetic_only: measuring.SyntheticOnly = False,
    judge: measuring.Judges = None,
    draws: Annotated[
        int | None,
        Option(min=1, max=1000, metavar="N", help="Repeats with other originals. Default: 3 or 5."),
    ] = None,
    seed: options.Seed = None,
    label: options.Label = None,
    level: options.Level = None,
    skip_invalid: options.SkipInvalid = False,
    set: options.Set = None,
    jobs: options.Jobs = None,
    plot: Annotated[
        Path | None,
        Option(metavar="F", help="Chart error against originals, as .png, .svg or .pdf."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Measure whether synthetic samples make a recogniser better.

    Trains standard recognisers with and without them, and tests on real samples: those of --test,
    or else those that were not drawn, or else the originals by cross-validation.

    \b
    Example:
      synthgen evaluate --input my-letters --take 1,2,4 --plot errors.png
    """
    from synthgen.api.measuring import evaluate
    from synthgen.engine.job import Job
    from synthgen.evaluation import plots

    takes = _numbers(take)
    overrides = options.overrides(
        set,
        input=input,
        test=test,
        per_class=per_class,
        by_writer=by_writer,
        seed=seed,
        label=label,
        level=level,
        skip_invalid=skip_invalid,
    )
    if plot:
        asked = Job(recipe[0] if recipe else None, overrides).settings
        check_target(plot, [*(recipe or []), *asked.input.path, *asked.output.test], plots.SUFFIXES)
    measuring.unwind_on_signals()
    report = evaluate(
        recipe=recipe,
        settings=overrides,
        takes=takes,
        draws=draws,
        judges=judge or (),
        synthetic_only=synthetic_only,
        across_writers=across_writers,
        jobs=jobs,
        progress=True,
    )
    if json:
        print_json(report.to_dict())
    else:
        print(report)
    if plot:
        write_target(plot, plots.plot(report, plot.suffix.lower()))


def _numbers(text: str | None) -> list[int]:
    try:
        return [] if text is None else [int(part) for part in text.split(",")]
    except ValueError:
        raise BadParameter(f"--take {text!r}: give whole numbers, as in 1,2,4.") from None
