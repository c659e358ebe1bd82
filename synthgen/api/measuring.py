"""Evaluate recipes."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

from synthgen.api.data import Data, Options, as_dataset, job
from synthgen.dataset import Dataset
from synthgen.recipe import RecipeSource

if TYPE_CHECKING:
    from synthgen.evaluation.report import Report


def evaluate(
    data: Data | None = None,
    recipe: RecipeSource | Sequence[RecipeSource] | None = None,
    *,
    test: Data | None = None,
    takes: Sequence[int] = (),
    draws: int | None = None,
    judges: Sequence[str] = (),
    synthetic_only: bool = False,
    across_writers: bool = False,
    jobs: int | None = None,
    progress: bool = False,
    **options: Unpack[Options],
) -> "Report":
    """Measure one recipe, or several, against no synthesis: this is `synthgen evaluate`."""
    from synthgen.evaluation import comparison

    sources = [recipe] if isinstance(recipe, str | os.PathLike | Mapping | None) else recipe
    asked = [job(data, source, options) for source in sources or [None]]
    recipes = [each.recipe for each in asked]
    comparison.require_agreement(recipes, "path", "label", "level")
    return comparison.evaluate(
        Dataset.join(list(asked[0].blocks)),
        recipes,
        test=asked[0].test if test is None else as_dataset(test, "test"),
        takes=takes,
        draws=draws,
        judges=judges,
        synthetic_only=synthetic_only,
        across_writers=across_writers,
        jobs=jobs,
        progress=progress,
    )
