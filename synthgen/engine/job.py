"""What a command was asked for: a recipe, and the samples that it starts from."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from synthgen.dataset import Dataset
from synthgen.engine.fingerprint import Content
from synthgen.engine.plan import Plan
from synthgen.engine.selection import Selection, draw
from synthgen.errors import InputError, UsageError, some
from synthgen.formats import ReadOptions, read_blocks
from synthgen.formats.base import Split
from synthgen.recipe import Recipe, RecipeSource, Settings, load_recipe, load_settings
from synthgen.starter import starter_set


class Job:
    """The recipe is checked at once. Nothing is read until it is needed, and then only once.

    Without a `source`, the input's kind picks the recipe. `data` stands in for `input.path`.
    """

    def __init__(
        self,
        source: RecipeSource | None,
        overrides: Mapping[str, Any] | None = None,
        data: Dataset | None = None,
    ) -> None:
        self._overrides, self._data = overrides or {}, data
        self.settings: Settings = (
            load_settings(self._overrides) if source is None else load_recipe(source, overrides)
        )
        """The seed, input and output, as far as they are known before reading."""
        self.content = Content()
        """A digest of every sample that has been read."""

    @cached_property
    def recipe(self) -> Recipe:
        if isinstance(self.settings, Recipe):
            return self.settings
        first = next(self.blocks)
        self.blocks = chain([first], self.blocks)
        return load_recipe(first.kind, self._overrides)

    @property
    def name(self) -> str:
        """The input, for a message."""
        return some(self.settings.input.path, 3) or "the input"

    @cached_property
    def blocks(self) -> Iterator[Dataset]:
        """The whole input, a block at a time."""
        asked = self.settings.input
        if self._data is not None:
            return iter([self._data])
        if asked.path:
            return self._read(asked.path, "train")
        if asked.starter:
            return iter([starter_set()])
        raise UsageError("no input. Give --input, or try: synthgen generate --recipe starter")

    @cached_property
    def selection(self) -> Selection:
        seed, asked = self.recipe.seed, self.recipe.input
        blocks = map(self.content.add, self.blocks)
        return draw(blocks, asked.take, asked.by_writer, seed, self.name)

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.recipe, self.selection.originals)

    @cached_property
    def test(self) -> Dataset | None:
        """The real samples named by `output.test`, as read."""
        if not (paths := self.settings.output.test):
            return None
        test = Dataset.join(list(map(self.content.add, self._read(paths, "test"))))
        if test.synthetic:
            cause = "these samples were made by synthgen, and prove nothing as test data"
            raise InputError(f"{some(paths)}: {cause}. Give real samples.")
        return test

    def _read(self, paths: Sequence[str], split: Split) -> Iterator[Dataset]:
        asked = self.settings.input
        return read_blocks(paths, ReadOptions(asked.label, asked.level, asked.skip_invalid, split))
