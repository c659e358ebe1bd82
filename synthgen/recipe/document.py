"""A recipe's YAML as plain values, each with the place that it came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn, Self, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from synthgen.errors import RecipeError, nearest

Key = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)

MOST_BYTES = 4 << 20
MOST_VALUES = 200_000
MOST_DEPTH = 40
# YAML would read the label `no` as false, and `007` as 7.
TEXT = {
    ("input", "path"),
    ("input", "label"),
    ("input", "level"),
    ("output", "path"),
    ("output", "labels"),
    ("output", "test"),
}
# A first line of plain words, unless it is a key that lost its colon.
TITLE = re.compile(rb"\A((?:\xef\xbb\xbf)?\s*)(?!seed|input|steps|output)(\w[^:\n]*\n)", re.I)


class Typed(str):
    """A value as typed after `--set`, still to be read as YAML."""


def dotted(key: Key) -> str:
    return ".".join(map(str, key))


@dataclass
class Document:
    """`values` as read, with keys in lower case; `places` says where each was written."""

    name: str
    values: Any = None
    places: dict[Key, str] = field(default_factory=dict)
    _count: int = 0

    @classmethod
    def parse(cls, text: bytes, name: str) -> Self:
        document = cls(name)
        if len(text) > MOST_BYTES:
            document.fail((), f"larger than any recipe ({MOST_BYTES >> 20} MB). Is it the input?")
        document.values = document._read(TITLE.sub(rb"\1# \2", text), (), None)
        return document

    def fail(self, key: Key, message: str) -> NoReturn:
        known = (key[:length] for length in range(len(key), -1, -1))
        place = next((self.places[part] for part in known if part in self.places), self.name)
        if key and place != f"option {dotted(key)}":
            place += f": {dotted(key)}"
        raise RecipeError(f"{place}: {message}")

    def mapping(self, value: object, key: Key, example: str) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            self.fail(key, f"expected keys and values, as in {example}.")
        return dict(value)

    def check(self, model: type[Model], values: object, key: Key, *others: str) -> Model:
        """Validate `values`; `others` are the keys that may stand beside the model's own."""
        try:
            return model.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
        where = (*key, *first["loc"][:1])
        if first["type"] == "extra_forbidden":
            self.fail(where, f"unknown key. {nearest(where[-1], [*model.model_fields, *others])}")
        cause = first["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
        self.fail(where, f"{cause} (got {first['input']!r:.60})." if first["loc"] else f"{cause}.")

    def set(self, name: str, value: object) -> None:
        """Override the value at a dotted key, in which numbers count a list's items from 0."""
        place, parts = f"option {name}", name.lower().split(".")
        key: Key = ()
        holder = self.values
        for depth, part in enumerate(parts, 1):
            if isinstance(holder, list) and part in map(str, range(len(holder))):
                key = (*key, int(part))
            elif isinstance(holder, dict):
                key = (*key, part)
                if holder.get(part) is None:
                    holder[part], self.places[key] = {}, place
            else:
                items = f"items 0 to {len(holder) - 1}" if isinstance(holder, list) else "no keys"
                raise RecipeError(f"{place}: {dotted(key)} has {items}, so '{part}' is not there.")
            if depth < len(parts):
                holder = holder[key[-1]]
        self.places = {k: where for k, where in self.places.items() if k[: len(key)] != key}
        self.places[key] = place
        holder[key[-1]] = self._read(str(value), key, place) if isinstance(value, Typed) else value

    def _read(self, text: bytes | str, key: Key, place: str | None) -> Any:
        try:
            loader = yaml.SafeLoader(text)
            node = loader.get_single_node()
            return None if node is None else self._value(loader, node, key, place)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            where = place or (f"{self.name}, line {mark.line + 1}" if mark else self.name)
            cause = f"{error.problem}. Check the indentation (spaces), colons and brackets"
        except yaml.YAMLError:
            where, cause = place or self.name, "it is not UTF-8 text. Save it as UTF-8"
        except (RecursionError, ValueError) as error:
            where, cause = place or self.name, str(error)
        raise RecipeError(f"{where}: not valid YAML: {cause}.")

    def _value(self, loader: yaml.SafeLoader, node: yaml.Node, key: Key, place: str | None) -> Any:
        self._count += 1
        if self._count > MOST_VALUES or len(key) > MOST_DEPTH:
            self.fail((), "nested too deeply, or too many values. Does an alias hold itself?")
        self._note(key, node, place)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(loader, n, (*key, i), place) for i, n in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            absent = node.tag.endswith(":null") and len(key) == 2
            return node.value if key[:2] in TEXT and not absent else loader.construct_object(node)
        values: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for name_node, child in node.value:
            if not isinstance(name_node, yaml.ScalarNode):
                self.fail(key, "a key must be a plain word.")
            name = name_node.value.lower()
            if name == "<<":
                merged |= self.mapping(self._value(loader, child, key, place), key, "<<: *name")
                continue
            self._note((*key, name), name_node, place, again=True)
            if name in values:
                self.fail((*key, name), "this key is repeated. Keep one.")
            values[name] = self._value(loader, child, (*key, name), place)
        return merged | values

    def _note(self, key: Key, node: yaml.Node, place: str | None, again: bool = False) -> None:
        if key and (again or key not in self.places):
            self.places[key] = place or f"{self.name}, line {node.start_mark.line + 1}"
