"""The strokes inside images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import tracing
from synthgen.samples import Images, Ints, joined_offsets, offsets
from synthgen.strategies.images._framing import Framing, Singles
from synthgen.strategies.images._skeleton import thin

WORKING_SIDE = 80
"""Images are enlarged to at least this, so that skeletons lie between their pixels."""
STEPS_PER_SIDE = 14
INK = 0.4
"""The edge of a stroke, as a share of the brightest ink; under half, so thin lines hold."""


@dataclass(frozen=True, eq=False)
class Traces:
    """Each image's skeleton, as branches that meet at nodes.

    `points` is (p, 3): x, y and the pen's radius, in pixels. Branch b has the points from
    `branch_offsets[b]`, and `branches[b]` is its first node, its last, and whether each is a free
    end. Image i has the branches from `image_offsets[i]`, and numbers its nodes from 0.
    """

    points: Singles
    branch_offsets: Ints
    branches: NDArray[np.int32]
    image_offsets: Ints
    peaks: NDArray[np.uint8]
    """Each image's brightest ink."""

    @cached_property
    def counts(self) -> Ints:
        """How many points each image has."""
        return np.diff(self.branch_offsets[self.image_offsets])

    @cached_property
    def longest(self) -> int:
        return int(self.counts.max())

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.points for part in parts]),
            joined_offsets([part.branch_offsets for part in parts]),
            np.concatenate([part.branches for part in parts]),
            joined_offsets([part.image_offsets for part in parts]),
            np.concatenate([part.peaks for part in parts]),
        )

    @classmethod
    def of(cls, images: Images) -> Self:
        """Trace a batch, which takes some ten bytes for each pixel of the enlarged images."""
        import cv2

        zoom, peaks = zoom_for(images), images.rows.max(axis=1)
        # With a border of paper each, the images are worked on as one tall picture.
        padded = np.pad(images.pixels, ((0, 0), (1, 1), (1, 1)))
        tall = cv2.resize(padded.reshape(-1, padded.shape[2]), None, fx=zoom, fy=zoom)
        large = tall.reshape(len(images), -1, tall.shape[1])
        ink = large > (INK * peaks).astype(np.uint8)[:, None, None]
        depths = cv2.distanceTransform(ink.view(np.uint8).reshape(tall.shape), cv2.DIST_L2, 5)
        steps = np.maximum(1, Framing.of(images).places[:, 0] * zoom / STEPS_PER_SIDE)
        tracer = tracing.Tracer(thin(ink).view(np.uint8))
        points, branches, ends = tracer.trace(depths.reshape(ink.shape), steps)
        points[:, :2] += 0.5 - 1.5 * zoom
        return cls(points / zoom, offsets(branches[:, 0]), branches[:, 1:].copy(), ends, peaks)


def zoom_for(images: Images) -> int:
    return math.ceil(WORKING_SIDE / max(images.shape))
