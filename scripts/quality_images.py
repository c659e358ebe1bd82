"""How good `images` is as training data, against no synthesis and against Albumentations.

    SYNTHGEN_DATA=FOLDER scripts/bench scripts/quality_images.py [--ablation] [--cache FILE]

The folder holds mnist/ with MNIST's four gzipped files. Originals come from the training file, and
errors are on the 10,000 test digits.
"""

import argparse
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from cnn import cnn_error
from peer_images import STRENGTHS, augment

from synthgen.dataset import Dataset
from synthgen.engine.plan import Plan
from synthgen.evaluation.judges import JUDGES
from synthgen.formats import ReadOptions, read_blocks
from synthgen.recipe import load_recipe
from synthgen.samples import Floats, Images

TAKES = (1, 10, 100)
GENERATED = 20_000
SVM = JUDGES["images"]["svm"]

Steps = list[dict[str, Any]]
Method = Callable[[Dataset, int], Dataset]


def pixels(data: Dataset) -> Any:
    assert isinstance(data.samples, Images)
    return data.samples.pixels


def read(name: str) -> Dataset:
    path = Path(os.environ["SYNTHGEN_DATA"], "mnist", f"{name}-images-idx3-ubyte.gz")
    return Dataset.join(list(read_blocks([str(path)], ReadOptions())))


def by_peer(strength: tuple[int, int], originals: Dataset, seed: int) -> Dataset:
    parents = originals.take(np.arange(GENERATED) % len(originals))
    made = Images(augment(pixels(parents), strength, seed))
    return Dataset(made, parents.labels, parents.writers)


def by_recipe(steps: Steps, originals: Dataset, seed: int) -> Dataset:
    recipe = load_recipe({"seed": seed, "steps": steps, "output": {"per_class": GENERATED // 10}})
    return Plan(recipe, originals).generate(1)


class Bench:
    """Errors in %, as (take, judge) means over draws. Every method gets the same originals."""

    def __init__(self, draws: int, cache: Path | None) -> None:
        self.draws, self.cache = draws, cache
        self.train, self.test = read("train"), read("t10k")
        self.features = SVM.features(self.test.samples)
        self.known = json.loads(cache.read_text()) if cache and cache.exists() else {}

    def errors(self, key: object, method: Method) -> Floats:
        draws = range(self.draws)
        cells = [[self.cell(key, method, take, draw) for take in TAKES] for draw in draws]
        return np.asarray(np.mean(cells, axis=0))

    def cell(self, key: object, method: Method, take: int, draw: int) -> list[float]:
        name = json.dumps([key, take, draw])
        if name not in self.known:
            rng, codes = np.random.default_rng([take, draw]), self.train.labels.codes
            rows = [rng.choice(np.flatnonzero(codes == c), take, replace=False) for c in range(10)]
            made = method(self.train.take(np.concatenate(rows)), draw)
            labels, truth = made.labels.recode(self.test.labels.names).codes, self.test.labels.codes
            guesses = SVM.predict(SVM.features(made.samples), labels, self.features)
            self.known[name] = [
                100 * float(np.mean(guesses != truth)),
                cnn_error(pixels(made), labels, pixels(self.test), truth, draw),
            ]
            if self.cache:
                self.cache.write_text(json.dumps(self.known))
        return list(self.known[name])
