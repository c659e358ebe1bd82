"""Files and folders, on a disk or in a zip, behind one interface."""

import os
import sys
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import IO

import orjson

from synthgen.errors import InputError
from synthgen.formats import _limits
from synthgen.formats._names import MANIFEST

CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "@eadir", "icon\r"}


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER


def member_parts(name: str, archive: str) -> list[str]:
    """The folders and the name of an archive's member, which must stay inside the archive."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if name.startswith(("/", "\\")) or ".." in parts or (":" in name and _has_drive(name)):
        raise InputError(
            f"{archive}, member {name!r}: its path leaves the archive. "
            "Pack it again with relative paths."
        )
    return parts


def _has_drive(name: str) -> bool:
    path = PureWindowsPath(name)
    return path.is_absolute() and path.drive[0].isalpha()


@dataclass
class Meter:
    """Stops compressed input that grows out of all proportion."""

    title: str
    packed: int = 0
    unpacked: int = 0

    def grow(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > max(_limits.UNPACKED, _limits.RATIO * self.packed):
            raise InputError(
                f"{self.title}: it unpacks to over {_limits.RATIO} times its size, as a "
                "compression bomb does. If you trust it, give it uncompressed."
            )


def open_zip(file: IO[bytes], meter: Meter) -> zipfile.ZipFile:
    """Open a zip whose members are safe to read."""
    archive = zipfile.ZipFile(file)
    for member in archive.infolist():
        member_parts(member.filename, meter.title)
        meter.grow(member.file_size)
        # The standard library unpacks the other methods with no bound on memory.
        plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if member.flag_bits & 1 or not plain:
            raise InputError(
                f"{meter.title}, member {member.filename!r}: it is encrypted, or packed by "
                "another method than deflate. Unpack it first."
            )
    return archive


@dataclass(frozen=True)
class Output:
    """What the manifest of one of our output folders tells a reader."""

    folder: "Entry"
    format: str
    synthetic: bool
    labels: dict[str, str]
    """By stored value."""
    writers: dict[str, str]
    """By subfolder."""


def _table(stored: object) -> dict[str, str]:
    return {key: str(value) for key, value in stored.items()} if isinstance(stored, dict) else {}


class Entry:
    """A file or a folder. `title` is its name in messages."""

    name: str
    title: str
    is_folder = False
    meter: Meter | None = None
    """That of the archive which holds it."""

    def open(self) -> IO[bytes]:
        raise NotImplementedError

    @cached_property
    def parent(self) -> "Entry | None":
        return None

    @cached_property
    def children(self) -> "dict[str, Entry]":
        """What a folder holds, hidden entries aside."""
        return {}

    def child(self, name: str) -> "Entry | None":
        return self.children.get(name)

    @cached_property
    def output(self) -> Output | None:
        """The nearest output folder of ours that this is, or is in."""
        manifest = self.child(MANIFEST) if self.is_folder else None
        if manifest and not manifest.is_folder:
            try:
                with manifest.open() as file:
                    stored = orjson.loads(file.read(_limits.WHOLE))
            except (orjson.JSONDecodeError, PermissionError):
                stored = None  # Other programs write files of this name too.
            if isinstance(stored, dict) and {"format_version", "synthetic"} <= stored.keys():
                writers = {part: name for name, part in _table(stored.get("parts")).items()}
                format_, labels = str(stored.get("format")), _table(stored.get("labels"))
                return Output(self, format_, bool(stored["synthetic"]), labels, writers)
        return self.parent.output if self.parent else None

    @cached_property
    def folders(self) -> list[str]:
        """The names of the folders in it, ours aside."""
        inner = self.children.items()
        return [name for name, entry in inner if entry.is_folder and not entry.is_output]

    @property
    def is_output(self) -> bool:
        return self.output is not None and self.output.folder is self


class Disk:
    """Hands out one entry for each path, so that a folder is listed once."""

    def __init__(self) -> None:
        self._entries: dict[str, DiskEntry] = {}

    def entry(self, path: str) -> "DiskEntry":
        real = os.path.abspath(path)  # noqa: PTH100  A link keeps its own name and neighbours.
        if real not in self._entries:
            self._entries[real] = DiskEntry(self, path, Path(path).is_dir())
        return self._entries[real]


class DiskEntry(Entry):
    def __init__(self, disk: Disk, path: str, is_folder: bool) -> None:
        self.disk, self.title, self.is_folder = disk, path, is_folder
        self.name = os.path.split(path)[1]

    def open(self) -> IO[bytes]:
        return open(self.title, "rb")  # noqa: PTH123  Path() costs more than reading a small file.

    @cached_property
    def parent(self) -> Entry | None:
        path = Path(self.title)
        path = path.resolve() if path.name in ("", "..") else path
        return self.disk.entry(str(path.parent)) if path.name else None

    @cached_property
    def children(self) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        with os.scandir(self.title) as items:
            for item in items:
                if not is_hidden(item.name) and (item.is_file() or item.is_dir() or _dangles(item)):
                    found[item.name] = DiskEntry(self.disk, item.path, item.is_dir())
                    found[item.name].parent = self
        return found

    def child(self, name: str) -> Entry | None:
        path = Path(self.title, name)
        return self.disk.entry(str(path)) if path.is_file() or path.is_dir() else None


def _dangles(item: os.DirEntry[str]) -> bool:
    return item.is_symlink() and not Path(item.path).exists()


class StandardInput(Entry):
    name = ""
    title = "standard input"

    def open(self) -> IO[bytes]:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("standard input: nothing is piped in. Pipe samples, or name a file.")
        return os.fdopen(os.dup(sys.stdin.fileno()), "rb")


class ZipEntry(Entry):
    def __init__(self, archive: zipfile.ZipFile, meter: Meter, title: str, name: str = "") -> None:
        self.archive, self.meter, self.title, self.name = archive, meter, title, name
        self.is_folder = True
        self.member = zipfile.ZipInfo()

    @classmethod
    def tree(cls, archive: zipfile.ZipFile, meter: Meter) -> Entry:
        """The zip as a folder; one that holds a single folder stands for that folder."""
        root = cls(archive, meter, meter.title)
        for member in archive.infolist():
            parts = member_parts(member.filename, meter.title)
            if member.is_dir() or not parts or any(map(is_hidden, parts)):
                continue
            folder: Entry = root
            for part in parts[: _limits.NESTING + 3]:
                if part not in folder.children:
                    folder.children[part] = cls(archive, meter, f"{folder.title}/{part}", part)
                    folder.children[part].parent = folder
                folder = folder.children[part]
            assert isinstance(folder, ZipEntry)
            folder.is_folder, folder.member = False, member
        tops = list(root.children.values())
        return tops[0] if len(tops) == 1 and tops[0].is_folder else root

    def open(self) -> IO[bytes]:
        return self.archive.open(self.member)
