import pickle

import numpy as np
import pytest

from synthgen.samples import Images, Strokes
from synthgen.strategies._nearest import BUDGET, Index, describe

HOOK = np.array([[0, 0], [0, 10], [3, 12], [6, 9]], float)


def apart(samples):
    """The distance from the first sample to each of the others."""
    rows = describe(samples).astype(int)
    return np.abs(rows[1:] - rows[0]).sum(axis=1)


def scribbles(points):
    count, length, _ = points.shape
    flat = np.column_stack([points.reshape(-1, 2), np.full(count * length, np.nan)])
    return Strokes(flat, np.arange(count + 1) * length, np.arange(count + 1))


def test_a_path_is_described_apart_from_size_place_and_sampling():
    dense = np.concatenate([np.linspace(HOOK[i], HOOK[i + 1], 700) for i in range(3)])
    alike = [[HOOK * 1e4 + 1e9], [HOOK * 1e-6], [dense]]
    distances = apart(Strokes.of([[HOOK], *alike, [HOOK[::-1]], [HOOK * [-1, 1]]]))
    assert distances[:3].max() < 10
    assert distances[3:].min() > 1000


def test_a_picture_is_described_apart_from_size_and_place():
    pixels = np.zeros((4, 96, 128), np.uint8)
    for image, (top, left, unit) in zip(pixels, [(5, 5, 4), (50, 91, 4), (9, 30, 9)], strict=False):
        image[top : top + 8 * unit, left : left + unit] = 255
        image[top + 7 * unit : top + 8 * unit, left : left + 6 * unit] = 255
    pixels[3] = pixels[0, ::-1]
    moved, larger, flipped = apart(Images(pixels))
    assert max(moved, larger) < flipped / 4


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (28, 28)])
def test_images_of_one_grey_have_no_edges(shape):
    pixels = np.stack([np.full(shape, grey, np.uint8) for grey in (0, 255)])
    assert not describe(Images(pixels)).any()


def test_a_small_scope_is_searched_exactly():
    rng = np.random.default_rng(0)
    samples, queries = (scribbles(rng.random((n, 5, 2))) for n in (2 * BUDGET, 100))
    labels, scopes = rng.integers(7, size=len(samples)), np.arange(len(samples)) % 2 * 5
    parents = rng.integers(len(samples), size=len(queries))
    own, other = Index.of(samples, labels, scopes).distances(queries, parents)
    table = np.abs(describe(queries).astype(int)[:, None] - describe(samples)).sum(axis=2)
    table = np.where(scopes == scopes[parents, None], table, np.inf)
    same = labels == labels[parents, None]
    assert (own == np.where(same, table, np.inf).min(axis=1)).all()
    assert (other == np.where(same, np.inf, table).min(axis=1)).all()


def test_a_near_copy_is_mostly_found_among_100_000_in_3_000_classes():
    rng = np.random.default_rng(0)
    points = rng.random((100_000, 5, 2))
    samples, labels = scribbles(points), np.arange(len(points)) % 3000
    index = pickle.loads(pickle.dumps(Index.of(samples, labels, np.zeros_like(labels))))
    queries = scribbles(points[:500] + rng.normal(0, 0.01, (500, 5, 2)))
    _, other = index.distances(queries, np.arange(500) + 1)
    to_source = np.abs(describe(queries).astype(int) - describe(samples)[:500]).sum(axis=1)
    assert np.mean(other <= to_source) > 0.85


def test_thousands_of_equal_samples_make_a_small_tree():
    samples, labels = Strokes.of([[HOOK]]).take([0] * 5000), np.arange(5000)
    index = Index.of(samples, labels, np.zeros_like(labels))
    assert len(index.nodes) < 500
    assert not np.any(index.distances(samples, labels))
