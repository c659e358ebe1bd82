"""Made-up handwriting on which a recogniser makes mistakes, and rotation puts many right."""

import json
from itertools import product

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.recipe import load_recipe
from synthgen.samples import Strokes

TURNS = {"use": "rotate", "degrees": [-50, 50]}


def records(labels="abcd", each=12, writers=("w",), seed=0):
    """Each label is a bent line of its own, written at any angle within ±50°."""
    rng, along = np.random.default_rng(seed), np.linspace(-1, 1, 12)
    made = []
    for writer, label, _ in product(writers, labels, range(each)):
        bend = 0.7 * (ord(label) - ord("b"))
        line = np.cumsum(np.exp(1j * (bend * along + rng.normal(0, 0.08, len(along)))))
        line *= 10 * np.exp(1j * np.radians(rng.uniform(-50, 50)))
        points = np.stack([line.real, line.imag], axis=1).round(1).tolist()
        made.append({"label": label, "writer": writer, "strokes": [points]})
    return made


def dataset(made):
    return Dataset(
        Strokes.of(record["strokes"] for record in made),
        Column.of(record["label"] for record in made),
        Column.of(record["writer"] for record in made),
    )


def save(path, made):
    path.write_text("".join(json.dumps(record) + "\n" for record in made))
    return path


def recipe(*steps, per_class=30, **input):
    sections = {"input": input, "output": {"per_class": per_class}}
    return load_recipe({"steps": list(steps or [TURNS]), **sections})
