"""What the formats' tests share: small data sets, and ways to write and read them."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from synthgen.dataset import Column, Dataset
from synthgen.engine.build import How, write_dataset
from synthgen.errors import InputError
from synthgen.formats import ReadOptions, read_blocks
from synthgen.samples import Images, Strokes

STROKE_FORMATS = ["jsonl", "inkml", "unipen", "csv", "npz", "parquet"]
IMAGE_FORMATS = ["idx", "png", "npz", "csv", "parquet", "webdataset"]
EVERY = [*(("strokes", f) for f in STROKE_FORMATS), *(("images", f) for f in IMAGE_FORMATS)]


def pixels(count, shape=(6, 5)):
    return np.random.default_rng(count).integers(0, 256, (count, *shape), np.uint8)


def dataset(kind, labels, writers=None):
    """A different sample for each label."""
    count = len(labels)
    strokes = [[[[i, 0.5], [i + 1, 9]], [[-3, i]]] for i in range(count)]
    samples = Images(pixels(count)) if kind == "images" else Strokes.of(strokes)
    return Dataset(samples, Column.of(labels), Column.of(writers or [None] * count))


def write(data, folder, format, **options):
    write_dataset(data, str(folder), format, how=How(jobs=1), **options)
    return folder


def read(*paths, **options):
    return Dataset.join(list(read_blocks(list(map(str, paths)), ReadOptions(**options))))


def refusal(*paths, **options):
    """The message with which this input is refused."""
    with pytest.raises(InputError) as caught:
        read(*paths, **options)
    return str(caught.value)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def listed(data):
    """Each sample as nested lists."""
    return [[part.tolist() for part in data.samples[i]] for i in range(len(data))]


def rows(data):
    """Each sample with its label and writer."""
    return list(zip(listed(data), data.labels.tolist(), data.writers.tolist(), strict=True))


def idx(array, code=0x08):
    array = np.asarray(array, {0x08: "u1", 0x0C: ">i4", 0x0D: ">f4"}[code])
    return struct.pack(f">2xBB{array.ndim}I", code, array.ndim, *array.shape) + array.tobytes()


def picture(array, format="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(array).save(file, format, **options)
    return file.getvalue()
