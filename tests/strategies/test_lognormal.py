import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthgen.dataset import Dataset
from synthgen.formats import ReadOptions, read_blocks
from synthgen.samples import Strokes
from synthgen.strategies.strokes._clock import TICK, clocks
from synthgen.strategies.strokes._kinematics import Model
from synthgen.strategies.strokes.lognormal import Lognormal

from helpers import apply, run

STILL = dict.fromkeys(["length", "onset", "delay", "spread", "angle"], 0)
# D, t0, μ, σ, θs and θe, in seconds and radians.
DASH = [(100, 0, -1.2, 0.25, 0, 0)]
HOOK = [(100, 0, -1.2, 0.25, 1.2, 1.8), (60, 0.3, -1.3, 0.2, 0.3, -1.5)]


def written(components):
    """The model's equations, integrated step by step: a point every 10 ms."""
    t, velocity = np.arange(1, 10_001) / 10_000, 0
    for length, start, mu, sigma, first, last in components:
        u = np.maximum(t - start, 1e-9)
        z = (np.log(u) - mu) / sigma
        speed = length * np.exp(-(z**2) / 2) / (sigma * u * math.sqrt(2 * math.pi))
        done = (1 + np.vectorize(math.erf)(z / math.sqrt(2))) / 2
        velocity = velocity + speed * np.exp(1j * (first + (last - first) * done))
    path = np.cumsum(velocity) / 10_000
    return np.column_stack([path.real, path.imag, 1000 * t])[::100]


def vary(sample, each=1, **settings):
    return apply(Lognormal(**settings), Strokes.of([sample]), each=each).samples


def decibels(model):
    return 10 * np.log10(model.energies[:, 0] / model.energies[:, 1])


def test_the_fit_recovers_known_components():
    model = Model.fit(Strokes.of([[written(HOOK)]]), 25)
    assert decibels(model) > 30
    assert model.residual.sizes < 2
    for found, (length, start, mu, sigma, first, last) in zip(model.components, HOOK, strict=True):
        middle, width = 1000 * (start + math.exp(mu)) / TICK, 1000 * sigma * math.exp(mu) / TICK
        assert found[:3] == pytest.approx([length, middle, width], rel=0.06)
        assert found[3:] == pytest.approx([sigma, (first + last) / 2, last - first], abs=0.1)


@pytest.mark.parametrize(
    ("column", "changed"),
    [
        (0, (100 * math.exp(0.2), 0, -1.2, 0.25, 1.2, 1.8)),
        (1, (100, 0.2 * 0.25 * math.exp(-1.2), -1.2, 0.25, 1.2, 1.8)),
        (2, (100, 0, -1.2 + 0.2 * 0.25, 0.25, 1.2, 1.8)),
        (3, (100, 0, -1.2, 0.25 * math.exp(0.2), 1.2, 1.8)),
        (4, (100, 0, -1.2, 0.25, 1.4, 1.8)),
        (5, (100, 0, -1.2, 0.25, 1.2, 2.0)),
    ],
)
def test_each_perturbation_follows_the_equations(column, changed):
    before, after = written(HOOK[:1]), written([changed])
    noise = np.eye(6, dtype=np.float32)[[column]]
    traced = Model.fit(Strokes.of([[before]]), 0).trace(np.array([0]), noise, np.full((1, 5), 0.2))
    assert np.abs(traced - after).max() < 0.1 * np.abs(before - after).max()


def test_deviations_are_as_asked():
    made = vary([written(DASH)], 3000, **STILL | {"length": 0.2, "angle": 0.1})
    x, y, _ = (made.points[99::100] - made.points[::100]).T
    assert np.log(np.hypot(x, y)).std() == pytest.approx(0.2, rel=0.05)
    # The chord turns by the mean of the two headings' changes.
    assert np.arctan2(y, x).std() == pytest.approx(0.1 / math.sqrt(2), rel=0.05)


def test_without_noise_even_a_poor_fit_gives_the_original():
    scribble = np.random.default_rng(0).random((2000, 2))
    assert vary([scribble], **STILL)[0][0] == pytest.approx(scribble, abs=1e-9)


@pytest.mark.parametrize("columns", [2, 3])
def test_scale_place_and_times_are_the_parents(columns):
    stroke = written(HOOK)[:, :columns]
    scale, shift = np.array([1024, 1024, 1])[:columns], np.array([1e6, -1e6, 5e8])[:columns]
    small, large = vary([stroke])[0][0], vary([stroke * scale + shift])[0][0]
    assert (large - shift) / scale == pytest.approx(small, abs=0.05)
    assert (small[:, 2:] == stroke[:, 2:]).all()
    assert 1 < np.abs(small - stroke).max() < 40


def test_without_times_the_speed_follows_the_power_law():
    turn = np.linspace(0, 3 * np.pi, 601)
    ellipse = np.column_stack([2 * np.cos(turn), np.sin(turn)])
    speeds = np.hypot(*np.diff(ellipse, axis=0).T) / np.diff(clocks(Strokes.of([[ellipse]])))
    # The sides of this ellipse are curved an eighth as much as its tips.
    assert speeds[300] / speeds[200] == pytest.approx(8 ** (1 / 3), rel=0.2)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: t // 32 * 32,
        lambda t: t - 25 * (np.arange(len(t)) % 9 == 4),
        lambda t: t * 0,
        lambda t: t[::-1],
        lambda t: t / 1000,
        lambda t: t * 1000,
        lambda t: t + 1e7 * (t > 500),
    ],
    ids=["repeats", "steps back", "all equal", "backwards", "seconds", "microseconds", "pause"],
)
def test_bad_times_still_give_a_smooth_variation(spoil):
    stroke = written(HOOK)
    stroke[:, 2] = spoil(stroke[:, 2])
    moves = vary([stroke], 50).points.reshape(50, -1, 3) - stroke
    assert 1 < np.abs(moves[..., :2]).mean() < 12
    assert np.abs(np.diff(moves[..., :2], 2, axis=1)).mean() < 0.3


def test_a_dot_stays_a_dot_above_its_stem():
    made = vary([written(HOOK)[:, :2], [[0, -25]]], 100)
    for stem, dot in (made[i] for i in range(100)):
        assert (dot - stem[0]).tolist() == [pytest.approx([0, -25], abs=3)]


POINT = st.tuples(st.integers(-3, 3), st.integers(-3, 3), st.integers(0, 300))
SAMPLE = st.lists(st.lists(POINT, min_size=1, max_size=9), min_size=1, max_size=3)


@given(st.lists(SAMPLE, min_size=1, max_size=3), st.sampled_from([2, 3]))
def test_any_ink_at_the_greatest_strength_gives_finite_points(samples, columns):
    batch = Strokes.of([[np.array(stroke)[:, :columns] for stroke in one] for one in samples])
    made = apply(Lognormal(**dict.fromkeys(STILL, 1), decibels=40), batch).samples
    assert np.isfinite(made.points[:, :columns]).all()
    assert (made.stroke_offsets == batch.stroke_offsets).all()


def test_the_command_writes_the_same_new_samples_for_any_jobs(tmp_path):
    shapes = {"j": [written(HOOK).tolist()], "-": [[[0, 0], [9, 0]]], ".": [[[4, 4]]]}
    lines = [json.dumps({"label": label, "strokes": ink}) for label, ink in shapes.items()]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    (tmp_path / "recipe.yaml").write_text("steps: [{use: lognormal}]")
    options = ["--recipe", "recipe.yaml", "--input", "in.jsonl", "--output", "-", "--jobs"]
    one, two = (run("generate", *options, jobs, cwd=tmp_path).stdout for jobs in (1, 2))
    assert one == two
    assert len(set(one.splitlines())) > 590


def test_real_gestures_are_fitted_to_25_decibels(data):
    blocks = read_blocks([str(data / "strokes" / "gestures.jsonl.gz")], ReadOptions())
    samples = Dataset.join(list(blocks)).samples
    model = Model.fit(samples.take(np.arange(0, len(samples), 17)), Lognormal().decibels)
    assert np.median(decibels(model)) > 25
    assert np.median(model.counts) < 15
