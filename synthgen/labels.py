"""The numbers under which labels are stored."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from synthgen.dataset import Column, natural
from synthgen.errors import InputError, some
from synthgen.samples import Ints


@dataclass(frozen=True)
class LabelMap:
    """Label `names[i]` is stored as `values[i]`; the values ascend."""

    names: tuple[str, ...]
    values: tuple[int, ...]

    @classmethod
    def of(cls, labels: Iterable[str], order: Sequence[str] | None = None) -> Self:
        """Number labels in `order`; without one, bytes keep their values and others are sorted."""
        names = tuple(sorted(set(labels), key=natural))
        if order is not None:
            if unlisted := [repr(name) for name in sorted(set(names) - set(order), key=natural)]:
                raise InputError(f"output.labels lacks {some(unlisted)}. List every label.")
            return cls(tuple(order), tuple(range(len(order))))
        if all(re.fullmatch(r"0|[1-9][0-9]{0,2}", name) and int(name) < 256 for name in names):
            return cls(names, tuple(map(int, names)))
        return cls(names, tuple(range(len(names))))

    @classmethod
    def from_json(cls, stored: Mapping[str, str]) -> Self:
        return cls(tuple(stored.values()), tuple(map(int, stored)))

    def to_json(self) -> dict[str, str]:
        """Each stored value and its name, as the manifest has them."""
        return dict(zip(map(str, self.values), self.names, strict=True))

    def encode(self, labels: Column) -> Ints:
        """Each sample's stored value; -1 where it has no label, or one that is not in the map."""
        return np.array([*self.values, -1], np.int64)[labels.recode(self.names).codes]
