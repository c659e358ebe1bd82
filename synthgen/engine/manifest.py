"""manifest.json: what an output folder holds, and how it was made."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self

import orjson
from pydantic import BaseModel, ConfigDict, ValidationError
from typing_extensions import TypedDict

from synthgen.engine.preparation import Preparation
from synthgen.errors import InputError, UsageError
from synthgen.formats import LISTING, MANIFEST
from synthgen.labels import LabelMap
from synthgen.samples import Kind
from synthgen.version import VERSION

FORMAT_VERSION = 1
MOST_FILES = 50_000
"""More files than this are listed in `LISTING`, so that the manifest stays quick to read."""


class Facts(TypedDict):
    size: int
    sha256: str
    mtime_ns: int


class File(NamedTuple):
    """One of our files, by its path within the folder."""

    name: str
    size: int
    sha256: str
    mtime_ns: int

    @classmethod
    def of(cls, folder: Path, name: str, sha256: str | None = None) -> Self:
        found = (folder / name).stat()
        return cls(name, found.st_size, sha256 or file_digest(folder / name), found.st_mtime_ns)

    @property
    def facts(self) -> Facts:
        return Facts(size=self.size, sha256=self.sha256, mtime_ns=self.mtime_ns)

    def damage(self, folder: Path, thorough: bool) -> str | None:
        """How the file differs. Unless `thorough`, the same size and time mean the same bytes."""
        path = f"{folder}/{self.name}"
        try:
            found = os.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            return "missing"
        if not stat.S_ISREG(found.st_mode):
            return "not a plain file"
        if found.st_size != self.size:
            return f"{found.st_size:,} bytes, not {self.size:,}"
        doubted = thorough or found.st_mtime_ns != self.mtime_ns
        if doubted and file_digest(path) != self.sha256:
            return "other content (SHA-256 differs)"
        return None


def file_digest(path: Path | str) -> str:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123  Path() is slow.
        return hashlib.file_digest(file, "sha256").hexdigest()


def listed(path: Path) -> Iterator[File]:
    """The files in a listing."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield File(*orjson.loads(line))
            except (ValueError, TypeError) as error:
                raise InputError(f"{path}, line {number}: damaged. Build it again.") from error


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Counts(Record):
    samples: int
    """All of the training split: `synthetic` and `originals`."""
    synthetic: int = 0
    originals: int = 0
    test: int = 0
    classes: dict[str, int] = {}
    writers: dict[str, int] = {}
    rejected: int = 0
    """Tries that a step dropped."""
    copies: int = 0
    """Tries that equalled an original."""
    repeats: int = 0
    """Samples that equal another of their chunk."""


class Share(Record):
    """How one strategy of the recipe fared; `step` is its key."""

    step: str
    use: str
    samples: int
    share: float
    rejected: int


class Manifest(Record):
    format_version: int = FORMAT_VERSION
    program: str = "synthgen"
    version: str = VERSION
    synthetic: bool
    kind: Kind
    format: str
    counts: Counts
    branches: list[Share] = []
    recipe: dict[str, Any] | None = None
    input: dict[str, Any] = {}
    preparation: Preparation | None = None
    fingerprint: dict[str, str] = {}
    key: str = ""
    """A digest of all that decides the bytes."""
    provenance_width: int = 0
    """How many parents each record of provenance has room for."""
    labels: dict[str, str]
    parts: dict[str, str] = {}
    """Under `split_by`: each writer's folder, which has a manifest of its own."""
    files: dict[str, Facts] = {}
    folders: dict[str, int] = {}
    """With a `LISTING`: the time of each folder that holds listed files."""

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        """The folder's manifest, if it has one of ours."""
        try:
            values = orjson.loads((folder / MANIFEST).read_bytes())
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
            return None
        if not isinstance(values, dict) or values.get("program") != "synthgen":
            return None
        if isinstance(version := values.get("format_version"), int) and version > FORMAT_VERSION:
            raise UsageError(f"{folder}: written by a later synthgen. Upgrade this one.")
        try:
            return cls.model_validate(values)
        except ValidationError:
            return None

    @classmethod
    def read(cls, folder: Path) -> Self:
        if (manifest := cls.find(folder)) is None:
            raise InputError(
                f"{folder}: no readable {MANIFEST}. Give a folder that synthgen wrote."
            )
        return manifest

    def write(self, folder: Path) -> None:
        text = orjson.dumps(self.model_dump(), option=orjson.OPT_INDENT_2)
        (folder / MANIFEST).write_bytes(text + b"\n")

    @property
    def label_map(self) -> LabelMap:
        return LabelMap.from_json(self.labels)

    def all_files(self, folder: Path, quick: bool = False) -> Iterator[File]:
        """Every file that we wrote. If `quick`, listed ones only where a folder changed."""
        for file in self._own_files(folder, quick):
            if PurePosixPath(file.name).is_absolute() or ".." in file.name.split("/"):
                raise InputError(f"{folder / MANIFEST}: {file.name!r} lies outside the folder.")
            yield file
        for part in self.parts.values():
            if f"{part}/{MANIFEST}" in self.files and (inner := self.find(folder / part)):
                for file in inner.all_files(folder / part, quick):
                    yield file._replace(name=f"{part}/{file.name}")

    def _own_files(self, folder: Path, quick: bool) -> Iterator[File]:
        yield from (File(name, **facts) for name, facts in self.files.items())
        if LISTING not in self.files or not (folder / LISTING).is_file():
            return
        if not (quick and self.folders and self.folders == folder_times(folder, self.folders)):
            yield from listed(folder / LISTING)


def folder_times(folder: Path, names: Iterable[str]) -> dict[str, int]:
    """A folder's time changes when a file in it is added, renamed or removed."""
    return {name: (folder / name).stat().st_mtime_ns for name in names if (folder / name).is_dir()}
