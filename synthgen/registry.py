"""Find strategies and formats by name: ours by file name, other packages' by entry point."""

import importlib
import pkgutil
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from synthgen.errors import PluginError, UsageError, log, nearest


class Registry:
    """The subclasses of `base`, each imported when it is first asked for.

    A module in one of `packages` holds the class of its own name, capitalised. `base.py` and names
    that start with an underscore are shared code.
    """

    def __init__(self, noun: str, base: type, packages: Sequence[str], group: str) -> None:
        self.noun, self.base, self.packages, self.group = noun, base, packages, group
        self._loaded: dict[str, Any] = {}

    @cached_property
    def built_in(self) -> dict[str, str]:
        """Each name's module."""
        return {
            module.name: f"{package}.{module.name}"
            for package in self.packages
            for module in pkgutil.iter_modules(importlib.import_module(package).__path__)
            if not (module.ispkg or module.name.startswith("_") or module.name == "base")
        }

    @cached_property
    def plugins(self) -> dict[str, list[EntryPoint]]:
        found: dict[str, list[EntryPoint]] = {}
        for point in entry_points(group=self.group):
            found.setdefault(point.name, []).append(point)
        return found

    def names(self) -> list[str]:
        return sorted({*self.built_in, *self.plugins})

    def load(self, name: str) -> Any:
        """The class of that name."""
        if name not in self._loaded:
            self._loaded[name] = self._import(name)
        return self._loaded[name]

    def working(self) -> dict[str, Any]:
        """Every class that loads, with a warning for each plugin that does not."""
        classes = {}
        for name in self.names():
            try:
                classes[name] = self.load(name)
            except PluginError as error:
                log.warning("%s", error)
        return classes

    def _import(self, name: str) -> Any:
        points = self.plugins.get(name, [])
        title = f"the {self.noun} plugin '{name}' ({', '.join(point.value for point in points)})"
        if name in self.built_in:
            if points:
                log.warning("%s is ignored: a built-in %s has that name.", title, self.noun)
            return getattr(importlib.import_module(self.built_in[name]), name.capitalize())
        if not points:
            raise UsageError(f"there is no {self.noun} '{name}'. {nearest(name, self.names())}")
        if len(points) > 1:
            raise PluginError(f"{title} comes from several packages. Uninstall all but one.")
        try:
            loaded = points[0].load()
        except Exception as error:
            raise PluginError(f"{title} does not load: {error!r}. Repair or remove it.") from error
        if not (isinstance(loaded, type) and issubclass(loaded, self.base)):
            raise PluginError(f"{title} is not a subclass of synthgen.{self.base.__name__}.")
        return loaded
