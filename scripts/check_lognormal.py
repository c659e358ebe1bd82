"""How well `lognormal` fits real strokes.

    SYNTHGEN_DATA=FOLDER scripts/bench scripts/check_lognormal.py

The folder holds strokes/NAME.jsonl.gz. Samples of dots alone have nothing to fit, and are left out.
"""

import os
from pathlib import Path

import numpy as np

from synthgen.dataset import Dataset
from synthgen.formats import ReadOptions, read_blocks
from synthgen.samples import Floats, Strokes
from synthgen.strategies.strokes._clock import clocks
from synthgen.strategies.strokes._kinematics import Model
from synthgen.strategies.strokes.lognormal import Lognormal


def raw_fit(samples: Strokes, model: Model) -> Floats:
    """Decibels against the velocity from each point to the next, with no smoothing."""
    waits = np.diff(model.clocks, prepend=0)  # Not positive at the start of a stroke.
    weights = np.divide(1, waits, out=np.zeros_like(waits), where=waits > 0)

    def energy(points: Floats) -> Floats:
        squares = (np.diff(points[:, :2], axis=0, prepend=0) ** 2).sum(axis=1)
        return np.add.reduceat(squares * weights, samples.point_offsets[:-1])

    return 10 * np.log10(energy(samples.points) / energy(model.residual.points))


def path_error(samples: Strokes, model: Model) -> Floats:
    """The root mean square of the residual about each stroke's mean, over the sample's size."""
    starts, errors = samples.stroke_offsets, model.residual.points[:, :2]
    means = np.add.reduceat(errors, starts[:-1]) / np.diff(starts)[:, None]
    squares = ((errors - np.repeat(means, np.diff(starts), axis=0)) ** 2).sum(axis=1)
    sums = np.add.reduceat(squares, samples.point_offsets[:-1])
    return np.asarray(np.sqrt(sums / np.diff(samples.point_offsets)) / samples.sizes)


def main() -> None:
    print("| Data | `decibels` | Impulses | Fit | At 25 dB or more | Unsmoothed fit | Path error |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in ("gestures", "multistroke", "letters", "digits"):
        path = Path(os.environ["SYNTHGEN_DATA"], "strokes", f"{name}.jsonl.gz")
        read = Dataset.join(list(read_blocks([str(path)], ReadOptions()))).samples
        assert isinstance(read, Strokes)
        moving = np.maximum.reduceat(clocks(read), read.point_offsets[:-1]) > 0
        samples = read.take(np.flatnonzero(moving)).tidy()
        for decibels in (Lognormal().decibels, 0):
            model = Model.fit(samples, decibels)
            fit = 10 * np.log10(model.energies[:, 0] / model.energies[:, 1])
            print(
                f"| {name} | {decibels:g} | {np.median(model.counts):g} | {np.median(fit):.1f} dB "
                f"| {np.mean(fit >= 25):.0%} | {np.median(raw_fit(samples, model)):.1f} dB "
                f"| {np.median(path_error(samples, model)):.1%} |"
            )


if __name__ == "__main__":
    main()
