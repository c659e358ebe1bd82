"""How well recognisers learn from the `strokes` and `strokes-to-images` recipes.

SYNTHGEN_DATA names the folder that holds strokes/*.jsonl.gz. Tables go to standard output.
"""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from peer_strokes import variants

from synthgen.dataset import Column, Dataset
from synthgen.engine.plan import Plan
from synthgen.engine.selection import draw
from synthgen.evaluation.judges import JUDGES
from synthgen.formats import ReadOptions, read_blocks
from synthgen.recipe import load_recipe
from synthgen.samples import Floats, Strokes
from synthgen.strategies.strokes.render import Render

SETS = ("letters", "digits", "multistroke", "gestures")
UNTUNED = "gestures"
"""The recipes were not tuned on this set, nor on every second writer of the others."""
PER_CLASS = 100
IMAGES_PER_CLASS = 200
MOST_IMAGE_TESTS = 60

app = typer.Typer(help=__doc__, add_completion=False)


class Writers(StrEnum):
    HELD_OUT = "held-out"
    TUNING = "tuning"
    ALL = "all"


@dataclass(frozen=True)
class Trial:
    """One draw of originals, and the real samples on which what they teach is tested."""

    name: str
    seed: int
    originals: Dataset
    test: Dataset


Method = Callable[[Trial], list[float]]
"""The error of each judge, in %."""


@cache
def read(name: str) -> Dataset:
    path = Path(os.environ["SYNTHGEN_DATA"], "strokes", f"{name}.jsonl.gz")
    return replace(Dataset.join(list(read_blocks([str(path)], ReadOptions()))), extras=None)


def trials(name: str, writers: Writers, across: bool, take: int, draws: int) -> Iterator[Trial]:
    """A trial for each writer, or one whose originals and tests come from different writers."""
    data = read(name)
    codes = np.argsort(data.writers.names)
    if name != UNTUNED and writers != Writers.ALL:
        codes = codes[writers == Writers.HELD_OUT :: 2]

    def written_by(some: Any) -> Dataset:
        return data.take(np.flatnonzero(np.isin(data.writers.codes, some)))

    for number in range(draws):
        if across:
            pool, test = np.array_split(np.random.default_rng(number).permutation(codes), 2)
            originals = draw([written_by(pool)], take, False, number).originals
            yield Trial(f"{name} {writers} {take} {number}", number, originals, written_by(test))
            continue
        for code in codes.tolist():
            own, seed = written_by(code), 1000 * number + code
            originals, rows = draw([own], take, False, seed)
            rest = own.take(np.setdiff1d(np.arange(len(own)), rows))
            yield Trial(f"{name} {code} {take} {number}", seed, originals, rest)


def errors(train: Dataset, test: Dataset) -> list[float]:
    judges = JUDGES[train.kind].values()
    labels = train.labels.recode(test.labels.names).codes
    seen = {
        features: (features(train.samples), features(test.samples))
        for features in {judge.features for judge in judges}
    }
    guesses = [j.predict(seen[j.features][0], labels, seen[j.features][1]) for j in judges]
    return [100 * float(np.mean(guess != test.labels.codes)) for guess in guesses]


def generate(recipe: Any, originals: Dataset, per_class: int, seed: int) -> Dataset:
    checked = load_recipe(recipe, {"output.per_class": per_class, "seed": seed})
    return Plan(checked, originals).generate(1)


def no_synthesis(trial: Trial) -> list[float]:
    return errors(trial.originals, trial.test)


def with_avc(trial: Trial) -> list[float]:
    real = trial.originals
    strokes: Any = [real.samples[i] for i in range(len(real))]
    names = [str(label) for label in real.labels.tolist()]
    labels, paths = zip(*variants(strokes, names, PER_CLASS, trial.seed), strict=True)
    samples = Strokes.of([path] for path in paths)
    made = Dataset(samples, Column.of(labels), Column.missing(len(labels)))
    return errors(Dataset.join([real, made]), trial.test)


def with_recipe(recipe: Any, trial: Trial) -> list[float]:
    made = generate(recipe, trial.originals, PER_CLASS, trial.seed)
    return errors(Dataset.join([trial.originals, made]), trial.test)


def rendered(data: Dataset) -> Dataset:
    assert isinstance(data.samples, Strokes)
    return replace(data, samples=Render().convert(data.samples))


def as_images(recipe: Any, trial: Trial) -> list[float]:
    """Image judges learn from the generated samples alone, or with no recipe from the originals."""
    train = rendered(trial.originals) if recipe in (None, "images") else trial.originals
    if recipe:
        train = generate(recipe, train, IMAGES_PER_CLASS, trial.seed)
    return errors(train, rendered(draw([trial.test], MOST_IMAGE_TESTS, False, 0).originals))


def remembered(method: Method, path: Path) -> Method:
    """The method, with its results kept in a file."""
    known = json.loads(path.read_text()) if path.exists() else {}

    def recall(trial: Trial) -> list[float]:
        if trial.name not in known:
            known[trial.name] = method(trial)
            path.write_text(json.dumps(known))
        return list(known[trial.name])

    return recall


def geometric_mean(values: Floats) -> float:
    return float(np.exp(np.log(values).mean()))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


@dataclass(frozen=True)
class Protocol:
    takes: list[int]
    draws: int
    writers: Writers
    across: bool
    cache: Path | None

    def cell(self, method: Method, name: str, take: int) -> Floats:
        """Each judge's mean error. No error at all counts as half of one, so that ratios exist."""
        cases = list(trials(name, self.writers, self.across, take, self.draws))
        least = 50 / sum(len(trial.test) for trial in cases)
        return np.asarray(np.maximum(np.mean([method(trial) for trial in cases], axis=0), least))

    def compare(self, methods: Mapping[str, Method], sets: tuple[str, ...]) -> None:
        """Print each method's errors, and the last one's as a ratio to each of the others'."""
        heading("Set", "Originals", *methods)
        cells = []
        for name in sets:
            for take in self.takes:
                cells.append([self.cell(method, name, take) for method in methods.values()])
                row(name, take, *(" / ".join(f"{e:.2f}" for e in pair) for pair in cells[-1]))
        table = np.reshape(cells, (len(sets), len(self.takes), len(methods), -1))
        *others, last = methods
        print()
        heading(f"{last} against", "All", "First judge", "Second judge", *sets)
        for column, other in enumerate(others):
            ratios = table[:, :, -1] / table[:, :, column]
            parts = (ratios, ratios[..., 0], ratios[..., 1], *ratios)
            row(other, *(f"{geometric_mean(part):.3f}" for part in parts))

    def baseline(self, name: str, method: Method) -> Method:
        return remembered(method, self.cache / f"{name}.json") if self.cache else method


@app.callback()
def options(
    context: typer.Context,
    take: Annotated[str, typer.Option(help="Originals of each class.")] = "1,2,4",
    draws: Annotated[int, typer.Option(help="Draws of the originals.")] = 3,
    writers: Annotated[Writers, typer.Option(help="Whose samples to use.")] = Writers.HELD_OUT,
    across: Annotated[
        bool, typer.Option(help="Test on other writers than the originals'.")
    ] = False,
    cache: Annotated[Path | None, typer.Option(help="A folder for the baselines' results.")] = None,
) -> None:
    context.obj = Protocol([int(count) for count in take.split(",")], draws, writers, across, cache)


def tested(protocol: Protocol) -> tuple[str, ...]:
    return tuple(name for name in SETS if name != UNTUNED or protocol.writers != Writers.TUNING)


@app.command()
def strokes(context: typer.Context, recipe: str = "strokes") -> None:
    """A recipe against no synthesis and AVC. Errors in %: SVM / nearest neighbour."""
    protocol: Protocol = context.obj
    methods: dict[str, Method] = {
        "No synthesis": protocol.baseline("none", no_synthesis),
        "AVC": protocol.baseline("avc", with_avc),
        f"`{recipe}`": partial(with_recipe, recipe),
    }
    protocol.compare(methods, tested(protocol))


@app.command()
def ablation(
    context: typer.Context,
    add: Annotated[
        list[str] | None, typer.Option(help="Try this as half of the first step.")
    ] = None,
) -> None:
    """The error with each step of `strokes` left out, as a ratio to the whole recipe's."""
    protocol: Protocol = context.obj
    sets, steps = tested(protocol), load_recipe("strokes").to_dict()["steps"]

    def table(chosen: list[Any]) -> Floats:
        method = partial(with_recipe, {"steps": chosen})
        return np.array([[protocol.cell(method, s, take) for take in protocol.takes] for s in sets])

    changes = {f"Without `{s['use']}`": [t for t in steps if t is not s] for s in steps}
    for name in add or []:
        changes[f"With `{name}`"] = [{"one_of": [{"use": name}, steps[0]]}, *steps[1:]]
    whole = table(steps)
    heading("Recipe", "All", "SVM", "Nearest", *sets)
    for title, chosen in changes.items():
        ratios = table(chosen) / whole
        parts = (ratios, ratios[..., 0], ratios[..., 1], *ratios)
        row(title, *(f"{geometric_mean(part):.2f}" for part in parts))


@app.command()
def images(context: typer.Context, recipe: str = "strokes-to-images") -> None:
    """A recipe against rendering and then `images`. Errors in %: linear SVM / Gaussian kernel."""
    protocol: Protocol = context.obj
    methods = {
        "No synthesis": partial(as_images, None),
        "Rendered, then `images`": partial(as_images, "images"),
        f"`{recipe}`": partial(as_images, recipe),
    }
    protocol.compare(methods, ("letters", "digits"))


if __name__ == "__main__":
    app()
