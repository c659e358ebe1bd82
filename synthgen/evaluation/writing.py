"""A recipe as a file that a person can read, with only what its author wrote."""

import json
import os
from pathlib import Path
from typing import Any

import yaml

from synthgen.errors import printable
from synthgen.recipe import Recipe

PATHS = (("input", "path"), ("output", "path"), ("output", "test"))


def as_written(recipe: Recipe) -> dict[str, Any]:
    """The keys that were given, with no defaults filled in and no value shared by two steps."""
    values = {
        "seed": recipe.seed,
        "input": recipe.input.model_dump(mode="json", exclude_defaults=True),
        "steps": json.loads(json.dumps(recipe.document.values["steps"], default=float)),
        "output": recipe.output.model_dump(mode="json", exclude_defaults=True),
    }
    return {key: value for key, value in values.items() if value}


def recipe_text(recipe: Recipe, folder: Path, comment: str) -> str:
    """YAML for a file in `folder`, from which its paths then lead."""
    values = as_written(recipe)
    for section, key in PATHS:
        if paths := values.get(section, {}).get(key):
            moved = [_from(folder, path) for path in ([paths] if isinstance(paths, str) else paths)]
            values[section][key] = moved if len(moved) > 1 else moved[0]
    text = yaml.safe_dump(values, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return "".join(f"# {printable(line)}\n" for line in comment.splitlines()) + text


def _from(folder: Path, path: str) -> str:
    if path == "-" or Path(path).expanduser().is_absolute():
        return path
    return os.path.relpath(path, folder.resolve())
