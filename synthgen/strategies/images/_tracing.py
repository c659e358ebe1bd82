"""The strokes inside images."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import tracing
from synthgen.samples import Images, Ints, offsets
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
    def of(cls, images: Images) -> Self:
        import cv2

        zoom = math.ceil(WORKING_SIDE / max(images.shape))
        sizes, peaks = Framing.of(images).places[:, 0], images.rows.max(axis=1)
        padded = np.zeros(np.add(images.shape, 4), np.uint8)
        tracer = tracing.Tracer(*np.multiply(padded.shape, zoom))
        traced = []
        for image, size, peak in zip(images.pixels, sizes, peaks.tolist(), strict=True):
            padded[2:-2, 2:-2] = image
            large = cv2.resize(padded, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
            ink = large > int(INK * peak)
            depths = cv2.distanceTransform(ink.view(np.uint8), cv2.DIST_L2, 5)
            step = max(1, size * zoom / STEPS_PER_SIDE)
            traced.append(tracer.trace(thin(ink[None])[0].view(np.uint8), depths, step))
        points, branches = (np.concatenate(part) for part in zip(*traced, strict=True))
        points[:, :2] += 0.5 - 2.5 * zoom
        return cls(
            points / zoom,
            offsets(branches[:, 0]),
            branches[:, 1:].copy(),
            offsets([len(part) for _, part in traced]),
            peaks,
        )
