"""Which originals a sample looks most like, at a cost that does not grow with their number."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from synthgen._ext import descriptors, nearest
from synthgen.samples import Floats, Ints, Samples, Strokes, offsets

Descriptors = NDArray[np.uint8]

BUDGET = 320
"""Distances that one search measures. Among this many originals or fewer, it is exact."""
LEAF = 48
BRANCHES = 16
ROUNDS = 4


def describe(samples: Samples, blind: bool = False) -> Descriptors:
    """A row of bytes for each sample. Like shapes get like rows, whatever their size and place.

    `blind` leaves out the order and direction of strokes.
    """
    rows = np.empty((len(samples), descriptors.WIDTH), np.uint8)
    if isinstance(samples, Strokes):
        descriptors.strokes(samples.points, samples.stroke_offsets, samples.sample_offsets, rows)
        if blind:
            rows[:, descriptors.WIDTH // 2 :] = 0
    else:
        descriptors.images(samples.pixels, rows)
    return rows


def _cluster(rows: Descriptors) -> tuple[Ints, Ints, Descriptors]:
    """k-means: an order for the rows, where to cut it, and the centre of each part."""
    count = min(BRANCHES, 2 * len(rows) // LEAF)
    centres = rows[np.arange(count) * len(rows) // count]
    cells = np.empty(len(rows), np.int64)
    for _ in range(ROUNDS):
        sums = np.zeros(centres.shape, np.int64)
        nearest.assign(rows, centres, cells, sums)
        sizes = np.bincount(cells, minlength=count)
        centres = (sums // np.maximum(sizes, 1)[:, None]).astype(np.uint8)
    cuts = offsets(sizes)
    if sizes.max() > 0.9 * len(rows):
        # Equal rows never part, so halve them: the tree must stay shallow.
        cuts = np.append(cuts, len(rows) // 2)
    order, cuts = np.argsort(cells, kind="stable"), np.unique(cuts)
    return order, cuts, centres[cells[order[cuts[:-1]]]]


@dataclass(frozen=True, eq=False)
class Index:
    """Labelled samples in k-means trees, a tree for each scope within which they are compared."""

    rows: Descriptors
    labels: Ints
    centres: Descriptors
    nodes: Ints
    """(n, 3): first, end, and whether those count rows (a leaf) or nodes."""
    roots: Ints
    """Each sample's tree."""
    places: Ints
    """Each sample's row."""
    blind: bool

    @classmethod
    def of(cls, samples: Samples, labels: Ints, scopes: Ints, blind: bool = False) -> Self:
        rows = describe(samples, blind)
        _, roots, sizes = np.unique(scopes, return_inverse=True, return_counts=True)
        order = np.argsort(roots, kind="stable")
        nodes = [(first, end, True) for first, end in pairwise(offsets(sizes).tolist())]
        centres = [np.zeros((len(nodes), rows.shape[1]), np.uint8)]
        for node, (first, end, _) in enumerate(nodes):  # The list grows as leaves are split.
            if end - first > (BUDGET if node < len(sizes) else LEAF):
                within, cuts, means = _cluster(rows[order[first:end]])
                order[first:end] = order[first:end][within]
                nodes[node] = (len(nodes), len(nodes) + len(means), False)
                nodes.extend((a, b, True) for a, b in pairwise((first + cuts).tolist()))
                centres.append(means)
        tree = np.concatenate(centres), np.array(nodes, np.int64)
        return cls(rows[order], labels[order], *tree, roots, np.argsort(order), blind)

    def distances(self, samples: Samples, parents: Ints) -> tuple[Floats, Floats]:
        """How far each sample is from its parent's class, and from any other in that scope.

        The parent itself is always measured. With no other class in reach, the second is huge.
        """
        found = np.empty((len(samples), 2), np.int32)
        tree = self.rows, self.labels, self.centres, self.nodes
        queries = describe(samples, self.blind), self.roots[parents], self.places[parents]
        nearest.search(*tree, *queries, BUDGET, found)
        own, other = found.T.astype(np.float64)
        return own, other
