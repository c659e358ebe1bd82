"""The numbers of a recipe that `tune` may turn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from pydantic.fields import FieldInfo

from synthgen.recipe import Step
from synthgen.strategies.base import Within

WEAKEST, STRONGEST = 1 / 16, 4.0


@dataclass(frozen=True)
class Knob:
    """`value` turns a setting into what the recipe has at `key`; `start` is the recipe's own.

    A `strength` is a factor on the distance from no change. A `p` or a `weight` lies in 0 to 1.
    """

    step: str
    name: str
    role: Literal["strength", "p", "weight"]
    start: float
    value: Callable[[float], Any]

    @property
    def key(self) -> str:
        return f"{self.step}.{self.name}"


def find_knobs(parent: Step) -> Iterator[Knob]:
    """Steps that render are left alone, since they prepare the test samples too."""
    heaviest = max((step.weight for step in parent.children), default=1)
    for step in parent.children:
        strategies = [strategy for _, strategy in step.leaves()]
        branch = parent.name == "one_of"
        if branch and len(parent.children) > 1:
            weight = partial(_rounded, unit=heaviest)
            yield Knob(step.place, "weight", "weight", step.weight / heaviest, weight)
        optional = step.p < 1 or (not branch and len(parent.children) > 1)
        if optional and any(s.changes for s in strategies) and not any(s.gives for s in strategies):
            yield Knob(step.place, "p", "p", step.p, _rounded)
        if (strategy := step.strategy) is not None and strategy.changes and not strategy.gives:
            for name, field in type(strategy).model_fields.items():
                if scale := _scaling(field, getattr(strategy, name)):
                    yield Knob(step.place, name, "strength", 1, scale)
        yield from find_knobs(step)


def _scaling(field: FieldInfo, value: object) -> Callable[[float], Any] | None:
    """A range has a strength about its neutral value, and so has a number that may fall to 0."""
    for rule in field.metadata:
        if isinstance(rule, Within) and isinstance(value, tuple):
            varies = rule.neutral is not None and set(value) != {rule.neutral}
            return partial(_scale_range, value, rule) if varies else None
    limits = {
        end: getattr(r, end) for r in field.metadata for end in ("ge", "le") if hasattr(r, end)
    }
    if isinstance(value, float) and value > 0 and limits.get("ge") == 0:
        return partial(_scale, value, Within(0, limits.get("le", value * STRONGEST), 0))
    return None


def _scale_range(ends: tuple[float, ...], within: Within, strength: float) -> float | list[float]:
    low, high = (_scale(end, within, strength) for end in ends)
    return low if low == high else [low, high]


def _scale(value: float, within: Within, strength: float) -> float:
    """Factors scale by their logarithms, so that [1/2, 2] doubled is [1/4, 4]."""
    neutral = within.neutral or 0
    if neutral > 0 and within.low > 0:
        scaled = neutral * (value / neutral) ** strength
    else:
        scaled = neutral + (value - neutral) * strength
    return min(max(_rounded(scaled), within.low), within.high)


def _rounded(value: float, unit: float = 1) -> float:
    number = float(f"{value * unit:.3g}")
    return int(number) if number.is_integer() else number
