"""Do costly work on a picture once, though `evaluate` and `--test` prepare it many times."""

import hashlib
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar

import numpy as np

from synthgen.samples import Pixels

REMEMBERED = 1 << 15
Result = TypeVar("Result")


def remembered(work: Callable[..., Result]) -> Callable[..., Result]:
    """Keep the latest results of a pure function of a picture, but not the pictures.

    Callers share a result, and must not change it.
    """

    @lru_cache(REMEMBERED)
    def shelf(*key: Hashable) -> list[Result]:
        return []

    @wraps(work)
    def recall(image: Pixels, *arguments: Hashable) -> Result:
        digest = hashlib.sha256(np.ascontiguousarray(image).data).digest()
        if not (found := shelf(digest, image.shape, *arguments)):
            found.append(work(image, *arguments))
        return found[0]

    return recall
