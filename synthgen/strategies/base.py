"""What every strategy offers, built in or from another package."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from synthgen.samples import Floats, Images, Ints, Kind, Mask, Samples, Strokes

S = TypeVar("S", bound=Samples, covariant=True)


def _as_pair(value: object) -> object:
    pair = value if isinstance(value, list | tuple) else (value, value)
    if len(pair) != 2 or any(isinstance(end, bool | list | dict | None) for end in pair):
        raise ValueError("give a number or a range [low, high]")
    return pair


Range = Annotated[tuple[float, float], BeforeValidator(_as_pair)]
"""A parameter that is drawn anew for each sample; a recipe gives a number or `[low, high]`."""


@dataclass(frozen=True)
class Within:
    """The limits of a `Range`, and the value that changes nothing, about which `tune` scales it."""

    low: float
    high: float
    neutral: float | None = None

    def _check(self, pair: tuple[float, float]) -> tuple[float, float]:
        if pair[0] > pair[1]:
            raise ValueError(f"the range runs backwards; write [{pair[1]:g}, {pair[0]:g}]")
        if pair[0] < self.low or pair[1] > self.high:
            raise ValueError(f"must lie between {self.low:g} and {self.high:g}")
        return pair

    def __get_pydantic_core_schema__(self, of: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self._check, handler(of))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: Any) -> dict[str, Any]:
        number = {"type": "number", "minimum": self.low, "maximum": self.high}
        return {"anyOf": [number, {"type": "array", "items": number, "minItems": 2, "maxItems": 2}]}


@dataclass(frozen=True, eq=False)
class Originals(Generic[S]):
    """The real samples, sorted by group: group g is `offsets[g]` up to `offsets[g + 1]`.

    A group is a label, or a writer and a label. `labels` and `writers` number each group's own;
    all writers are 0 when groups are labels alone.
    """

    samples: S
    offsets: Ints
    labels: Ints
    writers: Ints

    @cached_property
    def sizes(self) -> Ints:
        """How many originals each group has."""
        return np.diff(self.offsets)

    @cached_property
    def groups(self) -> Ints:
        """Each original's group."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


@dataclass(frozen=True, eq=False)
class Draw(Generic[S]):
    """What a strategy knows while it works on one batch."""

    rng: np.random.Generator
    """The only source of chance."""
    parents: Ints
    """For each sample, the original that it started from."""
    originals: Originals[S]
    prepared: Any
    """What `Strategy.prepare` returned. Threads share it: read it only."""

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def groups(self) -> Ints:
        """Each sample's group."""
        return self.originals.groups[self.parents]

    def uniform(self, between: tuple[float, float]) -> Floats:
        """One value for each sample."""
        return self.rng.uniform(*between, len(self))

    def ratio(self, between: tuple[float, float]) -> Floats:
        """One positive factor for each sample, as likely to halve as to double."""
        low, high = between
        return low * (high / low) ** self.rng.random(len(self))


@dataclass(frozen=True, eq=False)
class Outcome:
    """A batch, with one sample for each that came in, and what else became of them."""

    samples: Samples
    rejected: Mask | None = None
    """Bad samples, to be drawn again. Any valid sample may stand in their place."""
    partners: Ints | None = None
    """(n, k): the other originals that each was made from, -1 where there are fewer."""


class Strategy(BaseModel):
    """A step of a recipe. Its fields are its parameters, and its docstring is its help."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True, defer_build=True
    )

    takes: ClassVar[Kind | None] = None
    """The kind of sample that it works on; None for either."""
    gives: ClassVar[Kind | None] = None
    """The kind that it returns, where that is another."""
    partners: ClassVar[int] = 0
    """The most other originals that go into one sample."""
    needs_originals: ClassVar[bool] = False
    """Whether it builds on `Draw.parents` and ignores the batch, so no change may come before."""
    changes: ClassVar[bool] = True
    """False for a step that only rejects."""
    least_originals: ClassVar[int] = 1
    """The smallest group that it can serve."""

    def prepare(self, originals: Originals[Any]) -> Any:
        """Work that is done once per run. The result must pickle, and depend on nothing else."""
        return None

    def serves(self, originals: Originals[Any], prepared: Any) -> Mask:
        """Which groups it can work on."""
        return originals.sizes >= self.least_originals

    def apply(self, samples: Any, draw: Draw[Any]) -> Samples | Outcome:
        """Make one sample from each in the batch, which is never empty and must not be changed."""
        raise NotImplementedError

    def convert(self, samples: Any) -> Samples:
        """For a strategy that `gives` another kind: real samples as that kind, with no chance."""
        raise NotImplementedError


class StrokeStrategy(Strategy):
    """A step on pen strokes."""

    takes: ClassVar[Kind | None] = "strokes"

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Samples | Outcome:
        raise NotImplementedError


class ImageStrategy(Strategy):
    """A step on images: light ink on a ground of 0, of any height and width."""

    takes: ClassVar[Kind | None] = "images"

    def apply(self, samples: Images, draw: Draw[Images]) -> Samples | Outcome:
        raise NotImplementedError
