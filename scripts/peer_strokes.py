"""The stroke peer: the All Variability Chain (AVC) of Maslych et al., CHI 2023, in NumPy.

The steps and their settings are those of the authors' reference code. Like it, the chain works on
one sample at a time, and takes a gesture as one path with no pen lifts and no times.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

Points = NDArray[np.float64]

NOISE = 0.08
SKIP = 0.3
SPACING_VARIANCE = 0.5
FEWEST_POINTS = 16
TILT = math.radians(30)
TURN = math.radians(20)
SCALE = 0.2


def avc(points: Points, rng: np.random.Generator) -> Points:
    """One variant of an (n, 2) path: noise, skipped points, resampling, tilt, turn and scale."""
    noisy = points + rng.standard_normal(points.shape) * (NOISE * np.ptp(points, axis=0))
    kept = noisy[rng.random(len(noisy)) > SKIP]
    if len(kept) < 2:
        kept = noisy

    fewest = max(len(kept) // 3, FEWEST_POINTS)
    weights = 1 + math.sqrt(12 * SPACING_VARIANCE) * rng.random(
        rng.integers(fewest, max(2 * len(kept), fewest + 1))
    )
    weights[0] = 0
    goals = weights.cumsum()
    path = kept.view(np.complex128)[:, 0]
    ways = np.zeros(len(path))
    np.abs(path[1:] - path[:-1]).cumsum(out=ways[1:])
    spaced = np.interp(goals * (ways[-1] / goals[-1]), ways, path)

    about_x, about_y, turn, wide, tall = rng.uniform(-1, 1, 5).tolist()
    about_x, about_y, turn = about_x * TILT, about_y * TILT, turn * TURN
    tilt = [[math.cos(about_y), 0], [math.sin(about_x) * math.sin(about_y), math.cos(about_x)]]
    rotation = [[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]]
    matrix = np.dot(tilt, rotation) * (1 + wide * SCALE, 1 + tall * SCALE)
    centre = spaced.mean()
    around = (spaced - centre).view(np.float64).reshape(-1, 2)
    moved: Points = around @ matrix + (centre.real, centre.imag)
    return moved


def variants(
    originals: Sequence[Sequence[Points]], labels: Sequence[str], per_class: int, seed: int = 0
) -> Iterator[tuple[str, Points]]:
    """`per_class` labelled paths for each label, spread evenly over its originals' strokes."""
    rng = np.random.default_rng(seed)
    classes: dict[str, list[Points]] = {}
    for strokes, label in zip(originals, labels, strict=True):
        classes.setdefault(label, []).append(np.concatenate(strokes)[:, :2])
    for number in range(per_class):
        for label, paths in classes.items():
            yield label, avc(paths[number % len(paths)], rng)


def write_jsonl(samples: Iterator[tuple[str, Points]], path: Path) -> None:
    """Write what `variants` yields as JSON Lines, to one decimal."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    with path.open("wb") as file:
        for label, points in samples:
            file.write(orjson.dumps({"label": label, "strokes": [points.round(1)]}, option=options))
