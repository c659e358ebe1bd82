import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes.motor import Motor

from helpers import apply


def line(points):
    return Strokes.of([[np.linspace([0, 0, 0], [100, 0, 500], points)]])


def steps(samples):
    path = samples.points[:, 0] + 1j * samples.points[:, 1]
    return np.diff(path.reshape(len(samples), -1))


def test_no_noise_changes_nothing():
    samples = Strokes.of([[[[0, 0], [5, 9], [5, 9], [9, 0]], [[4, 12]]]])
    made = apply(Motor(length=0, heading=0), samples).samples
    np.testing.assert_allclose(made.points, samples.points, atol=1e-9)


def test_steps_vary_as_asked():
    made = apply(Motor(length=0.2, heading=0.1, hold=0), line(101), each=500).samples
    between_knots = np.sqrt(2 / 3)
    assert np.log(np.abs(steps(made))).std() == pytest.approx(0.2 * between_knots, rel=0.07)
    assert np.angle(steps(made)).std() == pytest.approx(0.1 * between_knots, rel=0.07)


def test_sampling_does_not_matter():
    dense, sparse = (apply(Motor(), line(points), each=20).samples for points in (101, 2))
    np.testing.assert_allclose(steps(dense).sum(axis=1), steps(sparse)[:, 0], atol=1e-4)


def test_full_hold_keeps_a_loop_closed():
    square = Strokes.of([[[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]]]])
    made = steps(apply(Motor(hold=1), square, each=20).samples)
    np.testing.assert_allclose(made.sum(axis=1), 0, atol=1e-9)
    assert np.abs(made).std() > 0.3
