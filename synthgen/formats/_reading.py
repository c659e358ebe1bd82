"""Read any input as blocks of samples."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.errors import InputError, UsageError, log, printable, some
from synthgen.formats import _limits
from synthgen.formats._entries import Disk, ZipEntry
from synthgen.formats._names import Role, suffix_of
from synthgen.formats._sample import Ink, Sample, as_name, gather
from synthgen.formats._source import ReadOptions, Source, Tally, reporting
from synthgen.formats._walk import Found, by_split, find, walk
from synthgen.formats.base import Format
from synthgen.registry import Registry
from synthgen.samples import Kind

FORMATS = Registry("format", Format, ["synthgen.formats"], "synthgen.formats")
HELD_OUT = "left out, being named as test data. To use such a file, name it as an input."
NOT_HELD_OUT = "left out, since other files are named as test data. To use all, rename those."


class Origin(NamedTuple):
    """What holds for all samples of a file. A block never mixes two origins."""

    format: str
    synthetic: bool
    writer: str | None


Item = tuple[Origin, Sample | Dataset]
Items = Generator[Item, None, bool]
"""What was read; the result says whether there was anything."""


class Reading(Iterator[Dataset]):
    """Blocks of samples, in order. `skipped` counts the invalid samples passed over so far."""

    def __init__(self, paths: Sequence[str], options: ReadOptions) -> None:
        try:
            self._label = as_name(options.label, "label")
        except ValueError as error:
            raise UsageError(f"--label: {error}") from error
        self._tally = Tally(options)
        self._likely = ["jsonl", "idx"]
        self._reader: Callable[[str], Format] = cache(lambda name: FORMATS.load(name)())
        self._first_of_kind: dict[str, str] = {}
        self._blocks = self._gather([str(path) for path in paths])

    def __next__(self) -> Dataset:
        return next(self._blocks)

    @property
    def skipped(self) -> int:
        return self._tally.skipped

    def _gather(self, paths: list[str]) -> Iterator[Dataset]:
        waiting: list[Sample] = []
        size, current = 0, Origin("", False, None)
        for origin, item in self._read_paths(paths):
            full = size >= _limits.BLOCK_BYTES or len(waiting) >= _limits.BLOCK_SAMPLES
            if waiting and (full or origin != current or isinstance(item, Dataset)):
                yield self._finish(gather(waiting), current)
                waiting, size = [], 0
            current = origin
            if isinstance(item, Dataset):
                yield self._finish(item, origin)
            else:
                waiting.append(item)
                size += item.size
        if waiting:
            yield self._finish(gather(waiting), current)
        self._warn()

    def _finish(self, block: Dataset, origin: Origin) -> Dataset:
        return replace(
            block,
            labels=_filled(block.labels, self._label),
            writers=_filled(block.writers, origin.writer),
            format=origin.format,
            synthetic=block.synthetic or origin.synthetic,
        )

    def _warn(self) -> None:
        tally = self._tally
        for warning, (count, first) in tally.notes.items():
            others = f" and {count - 1:,} more" if count > 1 else ""
            log.warning("%s%s: %s", first, others, printable(warning))
        if tally.skipped:
            noun = "sample" if tally.skipped == 1 else "samples"
            count_text = f"{tally.skipped:,} invalid {noun}"
            log.warning("skipped %s. The first: %s", count_text, tally.first_skipped)

    def _read_paths(self, paths: list[str]) -> Items:
        disk, anything = Disk(), False
        for path in dict.fromkeys(paths):
            with reporting(path):
                files = find(path, disk)
                found = yield from self._read_split(files)
            if not found and not (files and files[0].named):
                raise self._empty([path], in_folder=True)
            anything |= found
        if not anything:
            raise self._empty(paths, in_folder=False)
        return True

    def _empty(self, paths: list[str], in_folder: bool) -> InputError:
        title = some(["standard input" if path == "-" else path for path in paths]) or "the input"
        remedy = "Give a file with handwriting (where labels have their own, the images file)."
        if self.skipped:
            remedy = f"All {self.skipped:,} are invalid. The first: {self._tally.first_skipped}"
        elif self._tally.notes:
            warning, (_, first) = next(iter(self._tally.notes.items()))
            remedy = f"{first}: {warning}"
        elif in_folder:
            remedy = "Hidden entries and synthgen's output folders are read only when named."
        return InputError(printable(f"{title}: it holds no samples. {remedy}"))

    def _read_split(self, files: list[Found]) -> Items:
        tally, skipped = self._tally, self.skipped
        for group in by_split(files, tally.options.split):
            fruitful = yield from self._read_each(group)
            aside, tally.set_aside = tally.set_aside, []
            if fruitful:
                for file, warning in aside:
                    tally.note(warning, printable(file.entry.title))
            else:
                fruitful = yield from self._read_each([replace(f, named=True) for f, _ in aside])
            if fruitful:
                self._note_doubtful(files, fruitful)
            if fruitful or self.skipped > skipped:
                return bool(fruitful)
        return False

    def _note_doubtful(self, files: list[Found], taken: set[Role | None]) -> None:
        """Beside files of no split, a name such as "test" may mean something else."""
        if None in taken and self._tally.options.split == "train":
            left, warning = [file for file in files if file.role in ("test", "valid")], HELD_OUT
        elif taken & {"test", "valid"} and self._tally.options.split == "test":
            unsure = not any(file.role == "train" or file.entry.output for file in files)
            left, warning = [file for file in files if unsure and file.role is None], NOT_HELD_OUT
        else:
            return
        for file in left:
            self._tally.note(warning, printable(file.entry.title))

    def _read_each(self, files: list[Found]) -> Generator[Item, None, set[Role | None]]:
        """The result has the split of each file that held samples."""
        fruitful = set()
        for file in files:
            with reporting(file.entry.title), ExitStack() as stack:
                if (yield from self._read_file(Source(file, self._tally, stack))):
                    fruitful.add(file.role)
        return fruitful

    def _read_file(self, source: Source) -> Items:
        name, output = self._recognise(source), source.entry.output
        if name is None:
            return (yield from self._read_unknown(source))
        origin = Origin(name, False, None)
        if output and output.format == name:
            outer = output.folder.parent
            writer = (
                outer.output.writers.get(output.folder.name) if outer and outer.output else None
            )
            origin = Origin(name, output.synthetic and source.found.role != "test", writer)
        elif output and not source.found.named and output.folder in source.outer_folders:
            return False  # Something that was put there later, such as a contact sheet.
        anything = False
        for item in self._reader(name).read(source):
            if isinstance(item, Sample):
                try:
                    item = item.checked()
                except ValueError as error:
                    source.reject(error, item.place)
                    continue
                self._check_kind("strokes" if isinstance(item.data, Ink) else "images", source)
            elif len(item):
                self._check_kind(item.kind, source)
            else:
                continue
            anything = True
            yield origin, item
        return anything

    def _check_kind(self, kind: str, source: Source) -> None:
        if kind not in self._first_of_kind:
            for other, title in self._first_of_kind.items():
                raise source.error(f"it holds {kind}, but {title} holds {other}. Give one kind.")
            self._first_of_kind[kind] = source.title

    def _read_unknown(self, source: Source) -> Items:
        named = source.found.named
        if source.archive and named:
            return (yield from self._read_split(walk(ZipEntry.tree(source.archive, source.meter))))
        if source.archive:
            source.warn("left out: a zip is read only when it is named as an input.")
        elif not named:
            if not source.entry.output:
                source.warn("left out, being in no format that synthgen reads.")
        elif not source.head.strip():
            raise source.error("it is empty. Give a file that holds samples.")
        else:
            known = ", ".join(FORMATS.names())
            raise source.error(f"its format is not recognised. Convert it to one of: {known}.")
        return False

    @cached_property
    def _names(self) -> list[str]:
        """Every format that loads, ours first."""
        return list(dict.fromkeys([*FORMATS.built_in, *FORMATS.working()]))

    def _recognise(self, source: Source) -> str | None:
        """Try the likely formats before importing the others."""
        for name in self._likely:
            if self._reader(name).recognise(source):
                return name
        for name in self._names:
            if self._reader(name).recognise(source):
                self._likely = [name]
                return name
        suffix = suffix_of(source.name)
        return next((name for name in self._names if suffix in self._reader(name).suffixes), None)


def _filled(column: Column, name: str | None) -> Column:
    """The column, with `name` wherever it has none."""
    if name is None or column.codes.min() >= 0:
        return column
    names = column.names if name in column.names else (*column.names, name)
    return Column(np.where(column.codes < 0, names.index(name), column.codes), names)


def writers_of(kind: Kind) -> dict[str, type[Format]]:
    """The formats that can be written from this kind of sample."""
    return {name: form for name, form in FORMATS.working().items() if kind in form.writes}


def read_blocks(paths: Sequence[str], options: ReadOptions | None = None) -> Reading:
    """Read files, folders, patterns, zips or `-`, a few megabytes at a time.

    There is at least one block, and none is empty; all are strokes, or all are images.
    """
    return Reading(paths, options or ReadOptions())
