"""Strength that falls as the originals grow in number and bring their own variety."""

from typing import Annotated

import numpy as np
from pydantic import Field

from synthgen.samples import Floats, Images
from synthgen.strategies.base import Draw

Taper = Annotated[
    float,
    Field(
        ge=0,
        le=0.9,
        description="The share of its strength that the step loses for each tenfold of originals "
        "in a group.",
    ),
]


def tapered(draw: Draw[Images], taper: float) -> Floats:
    """Each sample's strength: 1 in a group of one."""
    return np.asarray(((1 - taper) ** np.log10(draw.originals.sizes))[draw.groups])
