"""The first samples that a plan makes, beside their originals."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from PIL.Image import Image

from synthgen.dataset import Dataset
from synthgen.engine.plan import Plan
from synthgen.errors import UsageError, some
from synthgen.evaluation.sheets import COLUMNS, ROWS, Row, sheet
from synthgen.executor import in_order, threads
from synthgen.samples import Ints

MOST_ORIGINALS = 6


def preview(
    plan: Plan,
    rows: int = ROWS,
    columns: int = COLUMNS,
    only: Sequence[str] = (),
) -> Image:
    """A sheet with a row for each group, or for `rows` drawn by lot; `only` names the labels."""
    labels = plan.group_labels
    if unknown := [repr(name) for name in only if name not in labels.counts()]:
        known = some([repr(name) for name in labels.counts()])
        raise UsageError(f"there is no class {some(unknown)}. Choose from: {known}.")
    wanted = np.flatnonzero(labels.recode(tuple(only)).codes >= 0) if only else plan.groups
    shown = np.sort(np.random.default_rng(plan.recipe.seed).permutation(wanted)[:rows])
    made, groups = _first_samples(plan, shown, columns)
    lines = []
    for group in shown:
        start, end = plan.offsets[group : group + 2]
        real = plan.prepare(plan.real.take(range(start, end)[:MOST_ORIGINALS]))
        title = " · ".join(filter(None, (plan.group_writers[group], labels[group])))
        own = made.samples.take(np.flatnonzero(groups == group))
        lines.append(Row(title, real.samples, own))
    note = f"{len(shown):,} of {len(plan.groups):,} groups; choose with --rows and --only"
    return sheet(lines, note=note if len(shown) < len(plan.groups) else "")


def _first_samples(plan: Plan, shown: Ints, count: int) -> tuple[Dataset, Ints]:
    """Each shown group's first samples, from the very chunks of `generate`, and their groups."""
    spans = [
        span
        for part in plan.parts().values()
        if np.isin(part, shown).any()
        for span in takewhile(lambda span: span.start < count * len(span.groups), plan.spans(part))
    ]
    blocks, numbers = [], []
    with threads(plan.make) as executor:
        for span, (block, _) in zip(spans, in_order(executor, spans), strict=True):
            rounds, places = np.divmod(span.start + np.arange(span.size), len(span.groups))
            groups = span.groups.start + places
            if len(kept := np.flatnonzero((rounds < count) & np.isin(groups, shown))):
                blocks.append(block.take(kept))
                numbers.append(groups[kept])
    return Dataset.join(blocks), np.concatenate(numbers)
