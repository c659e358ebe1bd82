import numpy as np

from synthgen.evaluation.gains import paired_gain

DRAWS, SAMPLES = np.indices((5, 200)).reshape(2, -1)


def test_the_interval_covers_the_truth_when_draws_and_samples_both_vary():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        chance = 0.4 + rng.normal(0, 0.05, 5)[DRAWS] + rng.uniform(-0.25, 0.25, 200)[SAMPLES]
        saved = (rng.random(len(DRAWS)) < chance) * 1.0 - (rng.random(len(DRAWS)) < 0.1)
        gain = paired_gain(saved, DRAWS, SAMPLES)
        covered += gain.low < 30 < gain.high
        assert gain.verdict == "better"
    assert 0.94 < covered / 400 < 0.999


def test_verdicts():
    assert paired_gain(np.zeros(1000), DRAWS, SAMPLES).verdict == "within the noise"
    assert paired_gain(-1.0 * (SAMPLES < 40), DRAWS, SAMPLES).verdict == "worse"


def test_a_few_samples_prove_nothing_however_often_they_are_tested():
    draws, samples = np.indices((50, 2)).reshape(2, -1)
    assert paired_gain(np.ones(100), draws, samples).verdict == "within the noise"


def test_a_gain_for_one_writer_of_two_is_within_the_noise():
    writers = SAMPLES // 100
    assert paired_gain(1.0 * writers, DRAWS, writers).verdict == "within the noise"
