"""A recipe's `steps`, as a checked tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from synthgen.errors import UsageError, nearest
from synthgen.recipe.document import Document, Key, dotted
from synthgen.recipe.settings import Chance
from synthgen.samples import Kind
from synthgen.strategies import STRATEGIES
from synthgen.strategies.base import Strategy

FORMS = ("use", "one_of", "steps")
MOST_STRATEGIES = 256


@dataclass(frozen=True, eq=False)
class Step:
    """One strategy, or `children`: one of them when `name` is `one_of`, else all in order."""

    key: Key
    name: str
    strategy: Strategy | None = None
    children: tuple["Step", ...] = ()
    p: float = 1
    weight: float = 1

    @property
    def place(self) -> str:
        """Its key, as `--set` takes it."""
        return dotted(self.key)

    def leaves(self) -> Iterator[tuple["Step", Strategy]]:
        """The steps that use a strategy, in order."""
        if self.strategy is not None:
            yield self, self.strategy
        for child in self.children:
            yield from child.leaves()

    def to_dict(self) -> dict[str, Any]:
        chance = {k: v for k, v in {"weight": self.weight, "p": self.p}.items() if v != 1}
        if self.strategy is not None:
            return {"use": self.name, **chance, **self.strategy.model_dump(mode="json")}
        return {**chance, self.name: [child.to_dict() for child in self.children]}


def parse_steps(document: Document, items: object) -> Step:
    """The whole list, as one step."""
    root = Step((), "steps", children=_children(document, items, ("steps",)))
    if len(list(root.leaves())) > MOST_STRATEGIES:
        document.fail(("steps",), f"more than {MOST_STRATEGIES} strategies. Use fewer.")
    return root


def _children(document: Document, items: object, key: Key) -> tuple[Step, ...]:
    if not (isinstance(items, list) and items):
        document.fail(key, "expected a list of one step or more, as in [{use: rotate}].")
    children = tuple(_step(document, item, (*key, i)) for i, item in enumerate(items))
    if not any(child.weight for child in children):
        document.fail(key, "every weight is 0. Give a branch some weight.")
    return children


def _step(document: Document, item: object, key: Key) -> Step:
    values = document.mapping(item, key, "{use: rotate, degrees: [-5, 5]}")
    if "weight" in values and key[-2] != "one_of":
        document.fail((*key, "weight"), "only a branch of one_of has a weight. Did you mean 'p'?")
    given = {name: values.pop(name) for name in Chance.model_fields if name in values}
    chance = document.check(Chance, given, key)
    form = next((form for form in FORMS if form in values), None)
    if form is None:
        first = next(iter(values), "use")
        document.fail(key, f"a step needs 'use', 'one_of' or 'steps'. {nearest(first, FORMS)}")
    body = values.pop(form)
    if form != "use":
        document.check(Chance, values, key)
        children = _children(document, body, (*key, form))
        return Step(key, form, None, children, chance.p, chance.weight)
    name = str(body).lower()
    try:
        model = STRATEGIES.load(name)
    except UsageError as error:
        document.fail((*key, "use"), str(error))
    strategy = document.check(model, values, key, *Chance.model_fields)
    return Step(key, name, strategy, (), chance.p, chance.weight)


class Flow(NamedTuple):
    """What reaches a point of the recipe: its kind, and a step that may have changed it."""

    kind: Kind
    changed_by: str | None = None


def follow(document: Document, step: Step, flow: Flow, kinds: dict[Step, Kind]) -> Flow:
    """What leaves `step`. Notes in `kinds` what reaches each step, and checks that it fits."""
    after, kinds[step] = flow, flow.kind
    if (strategy := step.strategy) is not None:
        if strategy.takes not in (None, flow.kind):
            remedy = "Put 'render' before it" if flow.kind == "strokes" else "Remove it"
            cause = f"'{step.name}' works on {strategy.takes}, but gets {flow.kind}"
            document.fail(step.key, f"{cause}. {remedy}, or use a recipe for {flow.kind}.")
        if strategy.needs_originals and flow.changed_by:
            cause = f"'{step.name}' builds on the originals, and would undo '{flow.changed_by}'"
            document.fail(step.key, f"{cause}. Put it first, or put both in one_of.")
        changes = strategy.changes and not strategy.gives
        after = Flow(strategy.gives or flow.kind, step.name if changes else flow.changed_by)
    elif step.name == "one_of":
        ends = [follow(document, child, flow, kinds) for child in step.children]
        if len({end.kind for end in ends}) > 1:
            document.fail(step.key, "only some branches give images. Put 'render' after one_of.")
        after = next((end for end in ends if end.changed_by), ends[0])
    else:
        for child in step.children:
            after = follow(document, child, after, kinds)
    if after.kind != flow.kind and step.p < 1:
        document.fail((*step.key, "p"), f"every sample must become {after.kind}. Remove 'p'.")
    return after
