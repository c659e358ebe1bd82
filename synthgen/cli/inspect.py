"""synthgen inspect."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from synthgen.cli import options
from synthgen.cli.report import print_json
from synthgen.cli.targets import check_target
from synthgen.errors import printable, some

if TYPE_CHECKING:
    from synthgen.evaluation.inspection import Report

MOST_LISTED = 64


def command(
    input: options.Paths,
    sheet: Annotated[
        Path | None, Option(metavar="F", help="Draw each class's first samples to this PNG file.")
    ] = None,
    sample: Annotated[
        int | None,
        Option(metavar="N", help="Show where a generated sample came from. The first is 0."),
    ] = None,
    test_split: options.TestSplit = False,
    label: options.Label = None,
    level: options.Level = None,
    skip_invalid: options.SkipInvalid = False,
    json: options.Json = False,
) -> None:
    """Say what a data set holds, and what looks wrong.

    \b
    Examples:
      synthgen inspect my-letters --sheet sheet.png
      synthgen inspect out/letters --sample 17
    """
    if sample is not None:
        if sheet or test_split or len(input) > 1:
            raise BadParameter("--sample takes one output folder, and no --sheet or --test-split.")
        _show_origin(Path(input[0]).expanduser(), sample, json)
        return

    from synthgen.evaluation.inspection import inspect
    from synthgen.formats import ReadOptions, read_blocks

    reading = ReadOptions(label, level, skip_invalid, "test" if test_split else "train")
    if sheet:
        from synthgen.evaluation import sheets

        check_target(sheet, input, [".png"])
        report = inspect(read_blocks(input, reading), sheets.ROWS, sheets.COLUMNS)
        sheets.save(sheets.examples_sheet(report), sheet)
    else:
        report = inspect(read_blocks(input, reading))
    if json:
        facts = asdict(replace(report, examples={}))
        del facts["examples"]
        print_json(facts)
    else:
        _print_table(_describe(report))


def _describe(report: "Report") -> list[tuple[str, str]]:
    sizes = (
        f"{name} {low:g}" + (f" to {high:g}" if high > low else "")
        for name, (low, high) in report.sizes.items()
    )
    samples = [f"{report.samples:,}", "synthetic" if report.synthetic else ""]
    samples += [f"{report.timed:,} with times" if report.timed else ""]
    samples += [f"{report.skipped:,} more skipped as invalid" if report.skipped else ""]
    return [
        ("kind", report.kind),
        ("format", report.format),
        ("samples", ", ".join(filter(None, samples))),
        ("sizes", ", ".join(sizes)),
        ("classes", _counted(report.classes)),
        ("writers", _counted(report.writers)),
        *(("check", problem.message) for problem in report.problems),
    ]


def _counted(counts: Mapping[str, int]) -> str:
    each = [f"{name} ({count:,})" for name, count in counts.items()]
    return f"{len(each):,}: {some(each, MOST_LISTED)}" if each else "none"


def _show_origin(folder: Path, sample: int, json: bool) -> None:
    from synthgen.engine.manifest import Manifest
    from synthgen.engine.provenance import origin

    found, recipe = origin(folder, sample), Manifest.read(folder).recipe
    paths = recipe["input"]["path"] if recipe else []
    if json:
        steps = [{"step": step, "use": use} for step, use in found.steps]
        print_json({"sample": sample, **asdict(found), "steps": steps, "input": paths})
        return
    steps_text = ", ".join(f"{use} ({step})" for step, use in found.steps)
    _print_table(
        [
            ("sample", str(sample)),
            ("label", found.label),
            ("input", some(paths) or "the starter set, or samples given from Python"),
            ("parents", f"{', '.join(map(str, found.parents))} (counted from 0, in the input)"),
            ("steps", steps_text or "none: it is an original"),
        ]
    )


def _print_table(lines: list[tuple[str, str]]) -> None:
    for name, text in lines:
        print(f"{name:9}{printable(text)}")
