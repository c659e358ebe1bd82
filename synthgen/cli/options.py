"""Options that several commands share, and the recipe keys that they override."""

from typing import Annotated, Any

from typer import Argument, BadParameter, Option

RecipeName = Annotated[
    str | None,
    Option(
        "--recipe",
        "-r",
        metavar="R",
        help="A recipe file or a built-in name. Default: `strokes` or `images`, as the input is.",
    ),
]
Input = Annotated[
    list[str] | None,
    Option(
        "--input", "-i", metavar="P", help="A file, folder, zip, quoted glob or `-`. May repeat."
    ),
]
Paths = Annotated[list[str], Argument(metavar="P", help="Files, folders, zips, globs or `-`.")]
TestSplit = Annotated[
    bool, Option("--test-split", help="Read the test split, where there is one beside training.")
]
Test = Annotated[
    list[str] | None, Option("--test", metavar="P", help="Real test samples, prepared alike.")
]
FormatName = Annotated[
    str | None,
    Option(
        "--format",
        "-f",
        metavar="F",
        help="Strokes: jsonl (default), inkml, unipen, csv, npz, parquet. "
        "Images: idx (default), png, npz, csv, parquet, webdataset.",
    ),
]
PerClass = Annotated[
    int | None,
    Option("--per-class", "-n", metavar="N", help="Synthetic samples per group. Default: 300."),
]
Take = Annotated[
    int | None, Option("--take", metavar="N", help="Originals drawn per group. Default: all.")
]
ByWriter = Annotated[bool, Option("--by-writer", help="Make a group of each writer and label.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Default: 0.")]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, metavar="N", help="Cores to use. Default: all.")
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Override any key of the recipe. May repeat."),
]
Label = Annotated[
    str | None, Option("--label", metavar="TEXT", help="The label of samples that have none.")
]
Level = Annotated[
    str | None,
    Option("--level", metavar="NAME", help="Which level to read, where a file has several."),
]
SkipInvalid = Annotated[
    bool, Option("--skip-invalid", help="Leave out broken samples, and count them.")
]
Force = Annotated[bool, Option("--force", help="Rebuild, even if up to date or edited.")]
Json = Annotated[bool, Option("--json", help="Print the report as JSON.")]


def overrides(assignments: list[str] | None, **options: object) -> dict[str, Any]:
    """The recipe keys for `--set` and for those of the options in `KEYS` that were given."""
    from synthgen.recipe import Typed
    from synthgen.recipe.settings import KEYS

    given: dict[str, Any] = {}
    for assignment in assignments or []:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise BadParameter(f"{assignment!r} has no '='. Write it as output.format=npz.")
        given[key.strip()] = Typed(value)
    for name, option in options.items():
        if option is not None and option is not False and option != []:
            given.pop(KEYS[name], None)
            given[KEYS[name]] = option
    return given
