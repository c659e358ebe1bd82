"""Generate to memory, to disk, or without end."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Unpack

from synthgen.api.data import Data, Options, PathName, Paths, as_dataset, job
from synthgen.dataset import Dataset, Raw
from synthgen.engine import build
from synthgen.engine.manifest import Manifest
from synthgen.engine.plan import Plan, Span
from synthgen.engine.preparation import Preparation
from synthgen.errors import UsageError
from synthgen.executor import using
from synthgen.labels import LabelMap
from synthgen.recipe import RecipeSource
from synthgen.samples import Images, Ints, Pixels, Strokes


class Arrays(NamedTuple):
    """`x` is (n, h, w) bytes, or `Strokes`. `y` has the labels' numbers; -1 for none or unknown."""

    x: Pixels | Strokes
    y: Ints


@dataclass(frozen=True, eq=False)
class Generated:
    """`x` and `y` are as in `Arrays`; `data` has the same samples with label names and writers."""

    x: Pixels | Strokes
    y: Ints
    data: Dataset
    labels: LabelMap
    preparation: Preparation


class Stream:
    """Batches without end. `stream[i]` is batch i, the same in any process; all others differ."""

    def __init__(self, plan: Plan, batch_size: int) -> None:
        if batch_size < 1:
            raise UsageError(f"batch_size is {batch_size}. Give 1 or more.")
        self.labels, self.preparation = plan.labels, plan.preparation
        self._plan, self._size = plan, batch_size
        # Prepare the originals now, so that worker processes inherit that work.
        self[0]

    def __getitem__(self, number: int) -> Arrays:
        span = Span(self._plan.groups, number * self._size, self._size)
        made, _ = self._plan.make(span, stream=(1,))
        return _arrays(made.samples, made, self.labels)

    def __iter__(self) -> Iterator[Arrays]:
        return map(self.__getitem__, itertools.count())

    def epochs(self, batches: int) -> "Epochs":
        """A sampler for PyTorch's `DataLoader`, with this many fresh batches on each pass."""
        return Epochs(batches)


@dataclass
class Epochs:
    """Each pass gives the next `batches` batch numbers. Set `start` to go on from a checkpoint."""

    batches: int
    start: int = 0

    def __len__(self) -> int:
        return self.batches

    def __iter__(self) -> Iterator[int]:
        first, self.start = self.start, self.start + self.batches
        yield from range(first, first + self.batches)


def generate(
    data: Data | None = None,
    recipe: RecipeSource | None = None,
    *,
    jobs: int | None = None,
    **options: Unpack[Options],
) -> Generated:
    """What `synthgen generate` would write, in memory."""
    with using(jobs):
        plan = job(data, recipe, options).plan
        made = plan.generate()
    return Generated(*_arrays(made.samples, made, plan.labels), made, plan.labels, plan.preparation)


def write(
    data: Data | None = None,
    recipe: RecipeSource | None = None,
    *,
    output: PathName | None = None,
    format: str | None = None,
    test: Paths | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: bool = False,
    **options: Unpack[Options],
) -> build.Summary:
    """Generate to an output folder: this is `synthgen generate`."""
    asked = job(data, recipe, options, output=output, format=format, test=test)
    return build.generate(asked, build.How(jobs, scheduler, force, progress))


def stream(
    data: Data | None = None,
    recipe: RecipeSource | None = None,
    *,
    batch_size: int = 128,
    **options: Unpack[Options],
) -> Stream:
    """Fresh batches for a training loop, with no files."""
    return Stream(job(data, recipe, options).plan, batch_size)


def prepare(data: Data, like: Generated | Stream | PathName) -> Arrays:
    """Real samples, labelled or not, treated and numbered as `like` or that output folder was."""
    real = as_dataset(data, "test")
    if isinstance(like, str | os.PathLike):
        manifest = Manifest.read(Path(like))
        preparation, labels = manifest.preparation, manifest.label_map
    else:
        preparation, labels = like.preparation, like.labels
    return _arrays(preparation.apply(real.samples) if preparation else real.samples, real, labels)


def _arrays(samples: Raw, data: Dataset, labels: LabelMap) -> Arrays:
    assert isinstance(samples, Images | Strokes)
    x = samples.pixels if isinstance(samples, Images) else samples
    return Arrays(x, labels.encode(data.labels))
