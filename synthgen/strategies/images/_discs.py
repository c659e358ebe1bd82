"""Characters as skeletons, with what it takes to dilate them back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import discs as kernel
from synthgen.executor import spread
from synthgen.samples import Images, Ints, joined_offsets, offsets
from synthgen.strategies.images._skeleton import thin

PIXELS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Skeletons:
    """Skeleton i is `nodes[starts[i]:starts[i + 1]]`, as x and y in half pixels; none if blank.

    Each node has a disc of ink (x, y and radius, in pixels). `links[link_starts[i]:...]` are the
    pairs of neighbours, numbered within their skeleton. ext/canvas.pxi names the `traits`.
    """

    nodes: NDArray[np.int32]
    discs: NDArray[np.float32]
    starts: Ints
    links: NDArray[np.int32]
    link_starts: Ints
    traits: NDArray[np.float32]

    @cached_property
    def most_nodes(self) -> int:
        return int(np.diff(self.starts).max())

    @classmethod
    def of(cls, images: Images) -> Self:
        parts = spread(cls._trace, images.split(PIXELS_AT_ONCE))
        return cls(
            np.concatenate([part.nodes for part in parts]),
            np.concatenate([part.discs for part in parts]),
            joined_offsets([part.starts for part in parts]),
            np.concatenate([part.links for part in parts]),
            joined_offsets([part.link_starts for part in parts]),
            np.concatenate([part.traits for part in parts]),
        )

    @classmethod
    def _trace(cls, images: Images) -> Self:
        count, height, width = (pixels := images.pixels).shape
        traits = np.zeros((count, kernel.TRAIT_COUNT), np.float32)
        masks = np.empty((count, 2 * height - 1, 2 * width - 1), np.uint8)
        kernel.binarise(pixels, traits, masks)
        lines = thin(masks.view(np.bool_))
        starts = offsets(list(map(np.count_nonzero, lines)))
        nodes = np.empty((starts[-1], 2), np.int32)
        links = np.empty((4 * starts[-1], 2), np.int32)
        link_counts = np.empty(count, np.int64)
        kernel.trace(lines.view(np.uint8), nodes, links, link_counts)
        link_starts = offsets(link_counts)
        discs = np.empty((starts[-1], 3), np.float32)
        kernel.fit(pixels, masks, nodes, starts, links, link_starts, discs, traits)
        return cls(nodes, discs, starts, links[: link_starts[-1]].copy(), link_starts, traits)
