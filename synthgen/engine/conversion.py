"""Write real or synthetic samples in another format, as they are or prepared."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from synthgen.dataset import Dataset, Scans
from synthgen.engine.build import How, Summary, write_dataset
from synthgen.engine.manifest import Manifest
from synthgen.engine.preparation import Ink, Preparation
from synthgen.errors import InputError, UsageError, log, some
from synthgen.formats import FORMATS, ReadOptions, read_blocks, writers_of
from synthgen.imaging import MNIST_SIDE
from synthgen.labels import LabelMap
from synthgen.recipe import DEFAULT_FORMATS
from synthgen.strategies.strokes.render import Render


def convert(
    paths: Sequence[str],
    output: str,
    format: str | None = None,
    *,
    like: str | None = None,
    size: int | None = None,
    ink: Ink = "auto",
    reading: ReadOptions | None = None,
    how: How | None = None,
) -> Summary:
    """Write the samples in `paths` to an output folder, or to `-`.

    `like` names an output folder whose preparation, label map and format are used. `size` asks
    for MNIST-style images. With neither, samples change only where the format needs it.
    """
    if like and (size or ink != "auto"):
        raise UsageError("--like settles the size and the ink. Leave out --size and --ink.")
    model = Manifest.read(Path(like).expanduser()) if like else None
    format = format.lower() if format else model.format if model else None
    writes = FORMATS.load(format).writes if format else tuple(DEFAULT_FORMATS)
    data = Dataset.join(list(read_blocks(paths, reading)))
    if model:
        if (preparation := model.preparation) is None:
            raise InputError(f"{like}: no preparation. Give a folder that `generate` wrote.")
        data = replace(data, samples=preparation.apply(data.samples))
    else:
        data, preparation = _fitted(data, writes, size, ink)
    format = format or DEFAULT_FORMATS[data.kind]
    if data.kind not in writes:
        able = ", ".join(writers_of(data.kind))
        raise UsageError(f"'{format}' cannot be written from {data.kind}. Choose from: {able}.")

    used = data.labels.counts().keys()
    if model and (unknown := sorted(used - set(model.labels.values()))):
        raise InputError(
            f"{some(paths, 3)}: {like} has no class {some([repr(name) for name in unknown])}. "
            "Remove those samples, or generate with every label listed in output.labels."
        )
    # One of our own folders keeps its numbering.
    source = model or (Manifest.find(Path(paths[0]).expanduser()) if len(paths) == 1 else None)
    labels = source.label_map if source else LabelMap.of(used)
    return write_dataset(
        data,
        output,
        format,
        labels=labels if used and used <= set(labels.names) else None,
        preparation=preparation,
        inputs=[*paths, like] if like else paths,
        how=how,
    )


def _fitted(
    data: Dataset, writes: Sequence[str], size: int | None, ink: Ink
) -> tuple[Dataset, Preparation]:
    """The samples as the format can hold them, and the preparation that treats others alike."""
    if data.kind == "strokes":
        render = Render(size=size or MNIST_SIDE) if size or "strokes" not in writes else None
        preparation = Preparation.choose(data.samples, render=render)
    elif size or isinstance(data.samples, Scans):
        if not size:
            log.warning("the images are of mixed sizes, so they are framed like MNIST.")
        preparation = Preparation.choose(data.samples, "frame", size, ink)
    else:
        return data, Preparation.choose(data.samples, "keep", ink=ink)
    return replace(data, samples=preparation.apply(data.samples)), preparation
