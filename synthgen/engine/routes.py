"""Decide which strategies each sample goes through."""

from collections.abc import Sequence

import numpy as np

from synthgen.recipe import Step
from synthgen.samples import Ints, Mask


class Router:
    """Draws routes: a row for each sample, true for each strategy of the recipe that it gets."""

    def __init__(self, root: Step, served: Sequence[Mask]) -> None:
        """`served` says, for each strategy in order, which groups it can work on."""
        self.root = root
        self.columns = {step: column for column, (step, _) in enumerate(root.leaves())}
        self._able: dict[Step, Mask] = {}
        self.fertile = self._survey(root, served)
        """The groups that some route can change."""

    def _survey(self, step: Step, served: Sequence[Mask]) -> Mask:
        """Note which groups can pass through `step`, and return those that it can change."""
        if step.strategy is not None:
            able = served[self.columns[step]]
            changes = able & step.strategy.changes
        else:
            changes = np.any([self._survey(child, served) for child in step.children], axis=0)
            if step.name == "one_of":
                able = np.any([self._able[c] & (c.weight > 0) for c in step.children], axis=0)
            else:
                able = np.all([self._able[c] | (c.p < 1) for c in step.children], axis=0)
        self._able[step] = able
        return np.asarray(able & changes & (step.p > 0 and step.weight > 0))

    def draw(self, groups: Ints, evenly: Mask, rng: np.random.Generator) -> Mask:
        """A route for each sample. Those marked `evenly` find every possible branch as likely."""
        routes = np.zeros((len(groups), len(self.columns)), bool)

        def visit(step: Step, rows: Ints) -> None:
            if step.p < 1:
                share = np.where(evenly[rows], 0.5 * (step.p > 0), step.p)
                rows = rows[(rng.random(len(rows)) < share) & self._able[step][groups[rows]]]
            if step.strategy is not None:
                routes[rows, self.columns[step]] = True
            elif step.name == "one_of":
                weights = np.array([[child.weight] for child in step.children], float)
                able = np.array([self._able[child][groups[rows]] for child in step.children])
                edges = np.cumsum(able * np.where(evenly[rows], weights > 0, weights), axis=0)
                chosen = (edges <= rng.random(len(rows)) * edges[-1]).sum(axis=0)
                for number, child in enumerate(step.children):
                    visit(child, rows[chosen == number])
            else:
                for child in step.children:
                    visit(child, rows)

        visit(self.root, np.arange(len(groups)))
        return routes
