"""The two dynamic programs, against their definitions."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from synthgen.errors import UsageError
from synthgen.samples import offsets
from synthgen.strategies.strokes._proportion import GAP, ad, ads, distance, solve

AD = ad().astype(int)
SYMBOLS, DIRECTIONS, ANCHORS = np.arange(22), np.arange(1, 17), np.arange(17, 22)
SEEDS = pytest.mark.parametrize("seed", range(25))


def sequences(seed, count, longest):
    """Over all symbols, or over a few so that some are equal."""
    rng = np.random.default_rng(seed)
    alphabet = rng.choice(SYMBOLS[1:], rng.choice([3, 21]), replace=False)
    return [tuple(rng.choice(alphabet, rng.integers(longest + 1)).tolist()) for _ in range(count)]


@cache
def by_definition(*four):
    """The least cost over every way to begin an alignment."""
    beginnings = product(*([(GAP, s), (s[0], s[1:])] if s else [(GAP, s)] for s in four))
    options = [zip(*beginning, strict=True) for beginning in beginnings][1:]
    return min((AD[column] + by_definition(*rest) for column, rest in options), default=0)


def k_best(u, v, w, k=1, radius=10_000):
    """(x, cost, columns) for each."""
    symbols = np.array([*u, *v, *w] * k, np.uint8)
    found = solve(symbols, offsets([len(u), len(v), len(w)] * k), np.arange(k), np.full(k, radius))
    alignments = np.split(found.columns, found.offsets[1:])[:k]
    return [
        (tuple(columns[columns[:, 1] != GAP, 1].tolist()), cost, columns)
        for columns, cost in zip(alignments, found.costs, strict=True)
    ]


def test_trivial_proportions_cost_nothing_for_any_symbols():
    a, b = np.ix_(SYMBOLS, SYMBOLS)
    assert not AD[a, a, b, b].any()
    assert not AD[a, b, a, b].any()
    assert np.array_equal(AD[a, a, b] == 0, np.broadcast_to(np.eye(22), (22, 22, 22)))


def test_directions_are_compared_around_the_circle():
    assert AD[3, 5, 12, 14] == AD[15, 1, 4, 6] == 0
    assert AD[1, 1, 1, 16] == 1
    assert AD[3, 5, 12, 10] == 4


def test_ad_has_the_properties_of_section_4_1():
    for order in [(2, 3, 0, 1), (1, 0, 3, 2), (0, 2, 1, 3)]:
        assert np.array_equal(AD, AD.transpose(order))
    assert not np.array_equal(AD, AD.transpose(1, 0, 2, 3))
    u, v, w, x, z, t = np.random.default_rng(0).choice(DIRECTIONS, (6, 10_000))
    assert (AD[u, v, z, t] <= AD[u, v, w, x] + AD[w, x, z, t]).all()


def test_distances_rank_as_in_section_4_3():
    anchors = distance(*np.ix_(ANCHORS, ANCHORS))[~np.eye(5, dtype=bool)]
    assert distance(*np.ix_(DIRECTIONS, DIRECTIONS)).max() < anchors.min()
    assert anchors.max() < distance(*np.ix_(DIRECTIONS, ANCHORS)).min()


@SEEDS
def test_ads_is_the_cheapest_alignment(seed):
    four = sequences(seed, 4, 4)
    assert ads(*four) == by_definition(*four)


@SEEDS
def test_ads_has_the_properties_of_section_4_1(seed):
    u, v, w, x = sequences(seed, 4, 9)
    assert ads(u, u, v, v) == ads(u, v, u, v) == 0
    assert ads(u, v, w, x) == ads(w, x, u, v) == ads(v, u, x, w) == ads(u, w, v, x)


@SEEDS
def test_each_solution_costs_its_ads(seed):
    u, v, w = sequences(seed, 3, 8)
    found = k_best(u, v, w, 12)
    assert len({x for x, _, _ in found}) == 12
    costs = [cost for _, cost, _ in found]
    assert costs == sorted(costs) == [ads(u, v, w, x) for x, _, _ in found]


@pytest.mark.parametrize("seed", range(6))
def test_the_k_best_are_the_cheapest_of_all_sequences(seed):
    u, v, w = sequences(seed, 3, 3)
    v, w = v[: 1 + seed % 2], w[: 1 - seed % 2]
    every = (x for length in range(4) for x in product(range(1, 22), repeat=length))
    costs = sorted(ads(u, v, w, x) for x in every)
    found = k_best(u, v, w, 60)
    short = [cost for x, cost, _ in found if len(x) <= 3]
    assert short == costs[: len(short)]
    assert found[-1][1] <= costs[len(short)]


@SEEDS
def test_b_solves_a_a_b_x_and_a_b_a_x(seed):
    a, b = sequences(seed, 2, 12)
    assert k_best(a, a, b)[0][:2] == k_best(a, b, a)[0][:2] == (b, 0)


def test_like_is_aligned_with_like():
    down, up, low = 13, 5, 21
    u, v = [down] * 3 + [low] + [up] * 3, [down] * 5 + [low] + [up - 1] * 3
    w = [down + 1] * 3 + [low] + [up] * 2
    x, cost, _ = k_best(u, v, w)[0]
    assert cost == 0
    assert x.index(low) == 5
    assert set(x[:5]) <= {down, down + 1}
    assert x[6:] in {(up - 1,) * 2, (up - 1, up), (up, up - 1)}


@SEEDS
def test_a_band_gives_a_whole_alignment_that_is_never_cheaper(seed):
    three = sequences(seed, 3, 30)
    ((_, cost, columns),) = k_best(*three, radius=1)
    table = np.zeros((3, len(columns)), int)
    for bit, sequence in enumerate(three):
        table[bit, columns[:, 0] >> bit & 1 == 1] = sequence
    assert AD[*table, columns[:, 1]].sum() == cost >= k_best(*three)[0][1]


def test_long_sequences_need_a_band():
    a, b = np.random.default_rng(0).choice(DIRECTIONS, (2, 5000)).tolist()
    assert k_best(a, a, b, radius=3)[0][1] == 0
    assert k_best(a, a, b)[0][:2] == ((), -1)
    with pytest.raises(UsageError, match="too long"):
        ads(a, a, b, b)
