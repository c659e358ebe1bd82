"""synthgen recipes."""

from typing import Annotated

from typer import Argument, Option

from synthgen.cli.report import print_json
from synthgen.errors import UsageError, nearest


def command(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="The recipe to print.")] = None,
    schema: Annotated[
        bool, Option("--schema", help="Print the JSON Schema of recipes, for an editor.")
    ] = False,
) -> None:
    """List the built-in recipes, or print one to start from.

    \b
    Example:
      synthgen recipes strokes > mine.yaml
    """
    from synthgen.recipe import built_in
    from synthgen.recipe.reference import json_schema

    texts = {name: text.decode() for name, text in built_in().items()}
    if schema:
        print_json(json_schema())
    elif name is None:
        for each, text in texts.items():
            print(f"{each:18} {text.splitlines()[0].removeprefix('# ')}")
    elif name.lower() in texts:
        print(texts[name.lower()], end="")
    else:
        raise UsageError(f"there is no built-in recipe '{name}'. {nearest(name, texts)}")
