"""Digests of all that decides an output's bytes: the program and the input."""

import hashlib
import platform
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

import synthgen
from synthgen.dataset import Dataset
from synthgen.samples import Images, Strokes

LIBRARIES = (
    "numpy",
    "opencv-contrib-python",
    "opencv-contrib-python-headless",
    "opencv-python",
    "opencv-python-headless",
    "orjson",
    "pyarrow",
    "scikit-image",
    "scipy",
)


def fingerprint(plugins: Iterable[str] = ()) -> dict[str, str]:
    """Our code, these modules of plugins, the libraries' versions and the CPU's features."""
    parts = dict(_program())
    for name in sorted(plugins):
        __import__(name)
        top = sys.modules[name.partition(".")[0]]
        parts[name] = _code(Path(next(iter(getattr(top, "__path__", [top.__file__])))))
    return parts


@cache
def _program() -> dict[str, str]:
    features = np.show_config(mode="dicts")["SIMD Extensions"]
    parts = {
        "synthgen": _code(Path(synthgen.__file__).parent),
        "python": ".".join(platform.python_version_tuple()[:2]),
        "cpu": " ".join([platform.machine(), *features.get("found", [])]),
    }
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            parts[name] = metadata.version(name)
    return parts


def _code(root: Path) -> str:
    """A digest of a module's file, or of a package's sources and kernels."""
    digest = hashlib.sha256()
    for path in sorted([root, *root.rglob("*.py"), *root.rglob("*.so")]):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class Content:
    """A running digest of samples as they were read, whatever held them."""

    def __init__(self) -> None:
        self.samples = 0
        self._digest = hashlib.sha256()

    def add(self, block: Dataset) -> Dataset:
        samples, update = block.samples, self._digest.update
        arrays: list[NDArray[np.generic]]
        if isinstance(samples, Strokes):
            arrays = [samples.points, samples.stroke_offsets, samples.sample_offsets]
        elif isinstance(samples, Images):
            arrays = [samples.pixels]
        else:
            arrays = list(samples.images)
        for array in (*arrays, block.labels.codes, block.writers.codes):
            update(repr(array.shape).encode())
            update(np.ascontiguousarray(array).data)
        update(repr((block.labels.names, block.writers.names, block.synthetic)).encode())
        update(orjson.dumps(block.extras, default=repr))
        self.samples += len(block)
        return block

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()
