"""Pictures in a folder per class."""

import csv
from collections.abc import Iterator
from functools import lru_cache

from synthgen.dataset import Dataset
from synthgen.formats import _pictures
from synthgen.formats._entries import Entry, Output
from synthgen.formats._names import folder_names, id_prefix, is_synthetic, name_of_folder, role_of
from synthgen.formats._sample import Sample
from synthgen.formats._source import Source
from synthgen.formats.base import Format, Layout, Pieces

LEVELS = ("outer", "inner", "path")
NESTED = (
    "folders nest, and the outer ones are taken as the classes. Say --level outer, "
    "--level inner (for writer/class/) or --level path."
)
Names = tuple[str | None, str | None]
"""A label and a writer."""


class Png(Format):
    """Reads PNG, JPEG, BMP, GIF, TIFF, WebP and PNM; writes `train/CLASS/NAME.png`."""

    writes = ("images",)
    no_stream = "each picture is a file of its own"
    file_per_sample = True
    suffixes = _pictures.SUFFIXES

    def __init__(self) -> None:
        self._classes: dict[Entry, dict[str, str]] = {}
        self._metadata: dict[Entry, dict[str, Names]] = {}

    def recognise(self, source: Source) -> bool:
        return _pictures.CODECS.match(source.head) is not None

    def read(self, source: Source) -> Iterator[Sample]:
        parent, output = source.entry.parent, source.entry.output
        if parent and output and output.format == "png":
            names: Names = self._own_class(parent, output), None
        elif listed := self._listed(source):
            names = listed
        elif parent and not source.found.named and not source.folders and len(parent.folders) > 1:
            source.warn("left out, lying beside the classes' folders and not in one.")
            return
        else:
            names = _by_folders(source)
        try:
            pixels = _pictures.decode(source.whole(), source)
        except ValueError as error:
            source.reject(error)
        else:
            yield Sample("", pixels, *names, None, is_synthetic(source.name))

    def _own_class(self, folder: Entry, output: Output) -> str | None:
        """The manifest has the names that are too long for a folder."""
        if output.folder not in self._classes:
            labels = list(output.labels.values())
            self._classes[output.folder] = dict(zip(folder_names(labels), labels, strict=True))
        if output.folder in (folder, folder.parent):
            return None
        return self._classes[output.folder].get(folder.name) or name_of_folder(folder.name)

    def _listed(self, source: Source) -> Names | None:
        """What a Hugging Face `metadata.csv` says of this file."""
        path = source.name
        for folder in source.outer_folders:
            if folder not in self._metadata:
                self._metadata[folder] = _read_metadata(source, folder)
            if path in self._metadata[folder]:
                return self._metadata[folder][path]
            path = f"{folder.name}/{path}"
        return None

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        folders, codes = _folders(layout.labels.names), block.labels.recode(layout.labels.names)
        pictures = zip(codes.codes.tolist(), _pictures.encode(block), strict=True)
        return {
            f"{layout.split}/{folders[code]}{id_prefix(block.synthetic)}{number:08}.png": picture
            for number, (code, picture) in enumerate(pictures, start)
        }


@lru_cache(maxsize=4)
def _folders(names: tuple[str, ...]) -> list[str]:
    return [*(f"{folder}/" for folder in folder_names(names)), ""]


def _read_metadata(source: Source, folder: Entry) -> dict[str, Names]:
    entry = folder.child("metadata.csv")
    if entry is None or entry.is_folder:
        return {}
    with source.other(entry) as table:
        try:
            return {
                row["file_name"]: (row["label"], row.get("writer"))
                for row in csv.DictReader(table.bare_lines())
                if "file_name" in row and "label" in row
            }
        except csv.Error as error:
            raise table.error(f"it is not valid CSV ({error}). Repair it.") from error


def _by_folders(source: Source) -> Names:
    level, folders = source.options.level, list(source.folders)
    if level not in (None, *LEVELS):
        raise source.error(f"pictures have no level {level!r}. Choose from: {', '.join(LEVELS)}.")
    splits = [name for name in folders if role_of(name)]
    if splits and (len(folders) > 1 or _among_splits(source.entry.parent)):
        folders.remove(splits[0])
    folders = list(map(name_of_folder, folders))
    if len(folders) > 1 and level == "inner":
        return folders[-1], "/".join(folders[:-1])
    if len(folders) > 1 and level is None:
        source.warn(NESTED)
    return "/".join(folders if level == "path" else folders[:1]), None


def _among_splits(folder: Entry | None) -> bool:
    """Whether a folder such as `train` is a split, and not a class among others."""
    return bool(folder and folder.parent and all(map(role_of, folder.parent.folders)))
