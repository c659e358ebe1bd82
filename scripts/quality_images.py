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
from synthgen.samples import Floats, Images, Pixels

TAKES = (1, 10, 100)
GENERATED = 20_000
SVM = JUDGES["images"]["svm"]

REDRAW, THICKNESS, WARP = "steps.0.one_of.0", "steps.0.one_of.1", "steps.1"
ABLATIONS: dict[str, dict[str, Any]] = {
    "no `redraw`": {"steps.0": {"use": "thickness", "ratio": [0.65, 1.35]}},
    "no change of pen": {f"{REDRAW}.pen": 1, f"{REDRAW}.typical": 0, f"{THICKNESS}.ratio": 1},
    "no change of ends": {f"{REDRAW}.ends": 0},
    "no `typical`": {f"{REDRAW}.typical": 0, f"{WARP}.typical": 0},
    "no `frame: originals`": {f"{WARP}.frame": "free"},
    "no `elastic` or `bend`": {f"{WARP}.elastic": 0, f"{WARP}.bend": 0},
    "no `sharpen`": {f"{WARP}.sharpen": 0},
    "no `taper`": {f"{REDRAW}.taper": 0, f"{WARP}.taper": 0},
    "no `guard`": {"steps.2.margin": 1},
}

Method = Callable[[Dataset, int], Dataset]


def pixels(data: Dataset) -> Pixels:
    assert isinstance(data.samples, Images)
    return data.samples.pixels


def read(name: str) -> Dataset:
    path = Path(os.environ["SYNTHGEN_DATA"], "mnist", f"{name}-images-idx3-ubyte.gz")
    return Dataset.join(list(read_blocks([str(path)], ReadOptions())))


def by_peer(strength: tuple[int, int], originals: Dataset, seed: int) -> Dataset:
    parents = originals.take(np.arange(GENERATED) % len(originals))
    made = Images(augment(pixels(parents), strength, seed))
    return Dataset(made, parents.labels, parents.writers)


def by_recipe(changes: dict[str, Any], originals: Dataset, seed: int) -> Dataset:
    recipe = load_recipe("images", changes | {"seed": seed, "output.per_class": GENERATED // 10})
    return Plan(recipe, originals).generate(1)


class Bench:
    """Errors in %, as (take, judge) means over draws. Every method gets the same originals."""

    def __init__(self, draws: int, judges: list[str], cache: Path | None) -> None:
        self.draws, self.judges, self.cache = draws, judges, cache
        self.train, self.test = read("train"), read("t10k")
        self.features = SVM.features(self.test.samples)
        self.known = json.loads(cache.read_text()) if cache and cache.exists() else {}

    def ours(self, changes: dict[str, Any]) -> Floats:
        steps = load_recipe("images", changes).to_dict()["steps"]
        return self.errors(steps, partial(by_recipe, changes))

    def errors(self, key: object, method: Method) -> Floats:
        draws = range(self.draws)
        cells = [[self.cell(key, method, take, draw) for take in TAKES] for draw in draws]
        return np.asarray(np.mean(cells, axis=0))

    def cell(self, key: object, method: Method, take: int, draw: int) -> list[float]:
        known = self.known.setdefault(json.dumps([key, take, draw]), {})
        if missing := [judge for judge in self.judges if judge not in known]:
            rng, codes = np.random.default_rng([take, draw]), self.train.labels.codes
            rows = [rng.choice(np.flatnonzero(codes == c), take, replace=False) for c in range(10)]
            made = method(self.train.take(np.concatenate(rows)), draw)
            known.update({judge: self.error(judge, made, draw) for judge in missing})
            if self.cache:
                self.cache.write_text(json.dumps(self.known))
        return [known[judge] for judge in self.judges]

    def error(self, judge: str, made: Dataset, seed: int) -> float:
        labels, truth = made.labels.recode(self.test.labels.names).codes, self.test.labels.codes
        if judge == "cnn":
            return cnn_error(pixels(made), labels, pixels(self.test), truth, seed)
        guesses = SVM.predict(SVM.features(made.samples), labels, self.features)
        return 100 * float(np.mean(guesses != truth))


def row(name: str, errors: Floats, peer: Floats) -> None:
    cells = " | ".join(" / ".join(f"{error:.2f}" for error in cell) for cell in errors)
    print(f"| {name} | {cells} | {np.exp(np.log(errors / peer).mean()):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--draws", type=int, default=3, help="draws of originals for each cell")
    parser.add_argument("--judges", nargs="+", choices=["svm", "cnn"], default=["svm", "cnn"])
    parser.add_argument("--ablation", action="store_true", help="also leave out each part in turn")
    parser.add_argument(
        "--cache", type=Path, help="a JSON file of finished cells; delete it when the code changes"
    )
    asked = parser.parse_args()
    bench = Bench(asked.draws, asked.judges, asked.cache)
    peers = {strength: bench.errors(strength, partial(by_peer, strength)) for strength in STRENGTHS}
    best = np.min(list(peers.values()), axis=0)
    print(f"| Originals per class | {' | '.join(map(str, TAKES))} | Ratio |")
    print("|---" * (len(TAKES) + 2) + "|")
    row("No synthesis", bench.errors("none", lambda originals, _: originals), best)
    for strength, errors in peers.items():
        row(f"Albumentations {strength}", errors, best)
    row("Albumentations, best in each cell", best, best)
    row("`images`", bench.ours({}), best)
    if asked.ablation:
        for name, changes in ABLATIONS.items():
            row(name, bench.ours(changes), best)


if __name__ == "__main__":
    main()
