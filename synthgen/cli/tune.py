"""synthgen tune."""

from pathlib import Path
from typing import Annotated

from typer import Option

from synthgen.cli import measuring, options
from synthgen.cli.report import print_json
from synthgen.cli.targets import check_target, write_target
from synthgen.errors import UsageError


def command(
    recipe: options.RecipeName = None,
    input: options.Input = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="F", help="The recipe to write.")
    ] = Path("tuned.yaml"),
    budget: Annotated[
        str, Option(metavar="N|TIME", help="For the search: trials, or a time such as 90s or 5m.")
    ] = "30",
    test: Annotated[
        list[str] | None,
        Option(metavar="P", help="Real samples for the check. Default: a third of the input."),
    ] = None,
    take: options.Take = None,
    per_class: options.PerClass = None,
    by_writer: options.ByWriter = False,
    synthetic_only: measuring.SyntheticOnly = False,
    judge: measuring.Judges = None,
    seed: options.Seed = None,
    label: options.Label = None,
    level: options.Level = None,
    skip_invalid: options.SkipInvalid = False,
    set: options.Set = None,
    jobs: options.Jobs = None,
    force: Annotated[bool, Option("--force", help="Replace an existing output file.")] = False,
    json: options.Json = False,
) -> None:
    """Fit a recipe's strengths and weights to your own samples.

    The best recipe found is checked on samples that the search never saw. It is written if it is
    better there, beyond the noise; otherwise the starting recipe is.

    \b
    Example:
      synthgen tune --input my-letters --budget 5m --output tuned.yaml
    """
    from synthgen.dataset import Dataset
    from synthgen.engine.job import Job
    from synthgen.evaluation.tuning import tune
    from synthgen.evaluation.writing import recipe_text

    overrides = options.overrides(
        set,
        input=input,
        take=take,
        per_class=per_class,
        by_writer=by_writer,
        seed=seed,
        label=label,
        level=level,
        skip_invalid=skip_invalid,
    )
    job = Job(recipe, overrides)
    read = [recipe, *job.settings.input.path, *job.settings.output.test, *(test or [])]
    check_target(output, read)
    if output.exists() and not force:
        raise UsageError(f"{output}: it exists already. Choose another name, or add --force.")

    start, data = job.recipe, Dataset.join(list(job.blocks))
    unseen = Job(start.to_dict(), {"output.test": test}).test
    measuring.unwind_on_signals()
    tuning = tune(
        data,
        start,
        test=unseen,
        budget=budget,
        judges=judge or (),
        synthetic_only=synthetic_only,
        jobs=jobs,
        progress=True,
    )
    text = recipe_text(tuning.recipe, output.parent, f"Tuned from {start.name}.\n{tuning}")
    write_target(output, text.encode())
    if json:
        print_json({**tuning.to_dict(), "output": str(output)})
    else:
        print(tuning)
