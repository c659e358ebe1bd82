"""A strategy at its place in a recipe: prepared, and held to the interface."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from synthgen.errors import PluginError, SynthgenError
from synthgen.recipe import Step
from synthgen.samples import Images, Ints, Samples, Strokes
from synthgen.strategies import STRATEGIES
from synthgen.strategies.base import Draw, Originals, Outcome, Strategy


class Station:
    """`originals` are the real samples, of the kind that reaches this step."""

    def __init__(self, step: Step, strategy: Strategy, originals: Originals[Any]) -> None:
        self.step, self.strategy, self.originals = step, strategy, originals
        self.is_plugin = step.name not in STRATEGIES.built_in
        with self._blame():
            self.prepared = strategy.prepare(originals)
            served = strategy.serves(originals, self.prepared)
            self.served = np.asarray(served, bool).reshape(len(originals.sizes))

    def apply(self, samples: Samples, parents: Ints, rng: np.random.Generator) -> Outcome:
        with self._blame():
            made = self.strategy.apply(samples, Draw(rng, parents, self.originals, self.prepared))
            outcome = made if isinstance(made, Outcome) else Outcome(made)
            if self.is_plugin:
                self._check(samples, outcome)
        return outcome

    @contextmanager
    def _blame(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self.is_plugin or isinstance(error, SynthgenError):
                raise
            raise self._fault(f"raised {error!r}") from error

    def _fault(self, cause: str) -> PluginError:
        name = f"the strategy plugin '{self.step.name}' ({type(self.strategy).__module__})"
        return PluginError(f"{self.step.place}: {name} {cause}. Repair it, or leave the step out.")

    def _check(self, given: Samples, outcome: Outcome) -> None:
        """The kernels trust their input, so a plugin's result is checked before they see it."""
        made, count = outcome.samples, len(given)
        kind = self.strategy.gives or given.kind
        if not isinstance(made, Strokes | Images) or made.kind != kind:
            raise self._fault(f"returned {type(made).__name__}, not {kind.capitalize()}")
        if len(made) != count:
            raise self._fault(f"returned {len(made)} samples for {count}")
        if fault := made.fault():
            raise self._fault(f"returned {fault}")
        if isinstance(given, Images) and isinstance(made, Images) and made.shape != given.shape:
            raise self._fault(f"returned images of shape {made.shape} for {given.shape}")
        rejected, partners = outcome.rejected, outcome.partners
        if rejected is not None and (rejected.shape != (count,) or rejected.dtype != bool):
            raise self._fault("returned a `rejected` that is not one boolean for each sample")
        if partners is not None and partners.shape != (count, self.strategy.partners):
            raise self._fault(f"returned partners of shape {partners.shape}")
