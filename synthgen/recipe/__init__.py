"""From YAML and overrides to a checked, frozen recipe."""

import copy
import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from synthgen.errors import RecipeError, UsageError, nearest
from synthgen.formats import FORMATS, writers_of
from synthgen.recipe.document import MOST_BYTES, Document, Typed
from synthgen.recipe.settings import Input, Output, Top
from synthgen.recipe.steps import Flow, Step, follow, parse_steps
from synthgen.samples import Kind
from synthgen.strategies.base import Strategy

__all__ = ["Recipe", "RecipeSource", "Step", "Typed", "built_in", "load_recipe", "load_settings"]

RecipeSource = str | os.PathLike[str] | Mapping[str, Any]
"""A built-in recipe's name, a file, or the same keys in a mapping."""

DEFAULT_FORMATS = {"strokes": "jsonl", "images": "idx"}
SECTIONS = ("input", "steps", "output")


@dataclass(frozen=True, eq=False)
class Settings:
    """All of a recipe but its steps."""

    seed: int
    input: Input
    output: Output


@dataclass(frozen=True, eq=False)
class Recipe(Settings):
    """`steps` is the whole list as one step, with the listed ones as its children."""

    steps: Step
    document: Document

    @property
    def name(self) -> str:
        return self.document.name

    def gives(self, kind: Kind) -> Kind:
        """The kind of the output for this kind of input, or an error if the steps do not fit."""
        return follow(self.document, self.steps, Flow(kind), {}).kind

    def stages(self, kind: Kind) -> list[tuple[Step, Strategy, Kind]]:
        """Each strategy in order, with the kind that reaches it from this kind of input."""
        kinds: dict[Step, Kind] = {}
        follow(self.document, self.steps, Flow(kind), kinds)
        return [(step, strategy, kinds[step]) for step, strategy in self.steps.leaves()]

    def format(self, kind: Kind) -> str:
        """The output's format for this kind of input."""
        made = self.gives(kind)
        name = self.output.format or DEFAULT_FORMATS[made]
        if made not in FORMATS.load(name).writes:
            able = ", ".join(writers_of(made))
            cause = f"'{name}' cannot be written from the {made} that this recipe makes"
            other = "Use the recipe strokes-to-images, or choose" if made == "strokes" else "Choose"
            self.document.fail(("output", "format"), f"{cause}. {other} from: {able}.")
        return name

    def to_dict(self) -> dict[str, Any]:
        """The resolved recipe, as plain values that `load_recipe` takes again."""
        return {
            "seed": self.seed,
            "input": self.input.model_dump(mode="json"),
            **self.steps.to_dict(),
            "output": self.output.model_dump(mode="json"),
        }


def built_in() -> dict[str, bytes]:
    """Each built-in recipe's name and text."""
    found = (file for file in files("synthgen.configs").iterdir() if file.name.endswith(".yaml"))
    return dict(sorted((file.name.removesuffix(".yaml"), file.read_bytes()) for file in found))


def load_recipe(source: RecipeSource, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """Read a recipe and check it whole. `overrides` has dotted keys, such as `output.per_class`."""
    document = _open(source)
    settings = _settings(document, overrides or {})
    steps = parse_steps(document, document.values.get("steps"))
    recipe = Recipe(settings.seed, settings.input, settings.output, steps, document)
    if kind := next((strategy.takes for _, strategy in steps.leaves() if strategy.takes), None):
        recipe.format(kind)
    return recipe


def load_settings(overrides: Mapping[str, Any]) -> Settings:
    """What the overrides alone settle, before the input has picked a recipe."""
    outer = {key: value for key, value in overrides.items() if not key.lower().startswith("steps")}
    return _settings(Document("recipe", {}), outer)


def _open(source: RecipeSource) -> Document:
    if isinstance(source, Mapping):
        return Document("recipe", copy.deepcopy(dict(source)))
    path, name, ours = Path(source), os.fspath(source), built_in()
    if name.lower() in ours and not path.is_file():
        return Document.parse(ours[name.lower()], name.lower())
    try:
        with path.open("rb") as file:
            document = Document.parse(file.read(MOST_BYTES + 1), name)
    except OSError as error:
        cause = f"not a built-in recipe, nor a file that can be read ({error.strerror})"
        raise RecipeError(f"{name}: {cause}. {nearest(name, ours)}") from error
    document.values = document.mapping(document.values, (), "'steps: [{use: rotate}]'")
    for section, key in (("input", "path"), ("output", "path"), ("output", "test")):
        values = document.values.get(section)
        if isinstance(values, dict) and key in values:
            values[key] = _beside(path.parent, values[key])
    return document


def _beside(folder: Path, path: object) -> object:
    """A recipe file's paths are relative to that file."""
    if isinstance(path, list):
        return [_beside(folder, item) for item in path]
    if isinstance(path, str) and path not in ("", "-"):
        return str(folder / Path(path).expanduser())
    return path


def _settings(document: Document, overrides: Mapping[str, Any]) -> Settings:
    for name, value in overrides.items():
        document.set(name, value)
    values = document.values
    top = document.check(Top, {k: v for k, v in values.items() if k not in SECTIONS}, (), *SECTIONS)
    reading = document.mapping(values.get("input") or {}, ("input",), "{path: letters.jsonl}")
    writing = document.mapping(values.get("output") or {}, ("output",), "{path: out/letters}")
    output = document.check(Output, writing, ("output",))
    if output.split_by:
        reading["by_writer"] = True
    if output.format:
        try:
            FORMATS.load(output.format)
        except UsageError as error:
            document.fail(("output", "format"), str(error))
    return Settings(top.seed, document.check(Input, reading, ("input",)), output)
