"""Help, reference pages and the JSON Schema, all from the models' own fields."""

import inspect
import json
from typing import Any, NamedTuple

from pydantic import BaseModel

from synthgen.recipe.settings import Chance, Input, Output, Top
from synthgen.strategies import STRATEGIES
from synthgen.strategies.base import Strategy

Schema = dict[str, Any]


class Parameter(NamedTuple):
    name: str
    default: str
    allowed: str
    description: str


def about(strategy: type[Strategy]) -> str:
    return inspect.cleandoc(strategy.__doc__ or "")


def works_on(strategy: type[Strategy]) -> str:
    takes = strategy.takes or "strokes, images"
    return f"{takes} to {strategy.gives}" if strategy.gives else takes


def parameters(model: type[BaseModel]) -> list[Parameter]:
    return [
        Parameter(name, json.dumps(field.get("default")), _allowed(field), field["description"])
        for name, field in _fields(model).items()
    ]


def json_schema() -> Schema:
    """The schema of a recipe file, with the strategies that are installed."""
    steps = {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/step"}}
    chance = _fields(Chance)
    forms = [_closed({key: steps, **chance}, key) for key in ("one_of", "steps")]
    for name, strategy in STRATEGIES.working().items():
        use = {"const": name, "description": about(strategy)}
        forms.append(_closed({"use": use, **chance, **_fields(strategy)}, "use"))
    sections = {"input": _closed(_fields(Input)), "output": _closed(_fields(Output))}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A synthgen recipe",
        **_closed({**_fields(Top), **sections, "steps": steps}, "steps"),
        "$defs": {"step": {"anyOf": forms}},
    }


def _fields(model: type[BaseModel]) -> dict[str, Schema]:
    fields = model.model_json_schema()["properties"]
    return {name: {"description": "", **field} for name, field in fields.items()}


def _closed(fields: dict[str, Schema], *required: str) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(required),
        "additionalProperties": False,
    }


def _allowed(field: Schema) -> str:
    """What a field takes, in a few words."""
    first, *others = field.get("anyOf", [field])
    if choices := first.get("enum", [first["const"]] if "const" in first else None):
        return ", ".join(map(str, choices))
    words = {"string": "text", "boolean": "true, false", "array": "list"}
    kind: str = words.get(first.get("type"), first.get("type", "any"))
    if any(other.get("type") == "array" for other in others):
        kind += " or range" if kind == "number" else " or list"
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
    limits = [f"{sign} {first[key]:g}" for key, sign in signs.items() if key in first]
    return ", ".join([kind, *limits])
