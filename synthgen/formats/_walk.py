"""From the paths that a user gives to the files to read."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from synthgen.dataset import natural
from synthgen.errors import InputError
from synthgen.formats import _limits
from synthgen.formats._entries import Disk, Entry, StandardInput, is_hidden
from synthgen.formats._names import LISTING, MANIFEST, PACKED, PROVENANCE, Role, preferred, role_of

BOOKKEEPING = {MANIFEST, LISTING, PROVENANCE}
NOTES = re.compile(
    r"(readme|licen[cs]e|copying|emnist-.*-mapping)(\.(txt|rst))?|metadata\.csv"
    r"|.*\.(md|ya?ml|py|ipynb)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Found:
    """A file to read. `folders` lead to it from the folder that was given."""

    entry: Entry
    folders: tuple[str, ...] = ()
    depth: int = 0
    """How many folders there are, counting the outer ones that all files share."""
    named: bool = False
    """Whether the user named this very file."""

    @cached_property
    def role(self) -> Role | None:
        """The split that it belongs to: the outermost name that speaks of one decides."""
        if output := self.entry.output:
            entry = self.entry
            while entry.parent and entry.parent is not output.folder:
                entry = entry.parent
            return role_of(entry.name) or role_of(self.entry.name) or "train"
        return next(filter(None, map(role_of, [*self.folders, self.entry.name])), None)


def find(path: str, disk: Disk) -> list[Found]:
    """The files that a path, a pattern or `-` stands for, in natural order."""
    if path == "-":
        return [Found(StandardInput(), named=True)]
    path = os.path.expanduser(path)  # noqa: PTH111  It leaves an unknown ~name as it is.
    if path and Path(path).exists():
        entry = disk.entry(str(Path(path)))
        return walk(entry) if entry.is_folder else [Found(entry, named=True)]
    if not glob.has_magic(path):
        raise InputError(f"{path or repr(path)}: there is no such file or folder. Check the path.")
    return _match(path, disk)


def walk(folder: Entry) -> list[Found]:
    """The files under a folder."""
    return _unwrapped(list(_descend(folder, ())))


def _descend(entry: Entry, path: tuple[str, ...]) -> Iterator[Found]:
    if not entry.is_folder:
        if entry.name not in BOOKKEEPING and not NOTES.fullmatch(entry.name):
            yield Found(entry, path[:-1], len(path) - 1)
        return
    if len(path) > _limits.NESTING:
        raise InputError(
            f"{entry.title}: folders nest more than {_limits.NESTING} deep. "
            "Remove the link that leads in a circle, or give an inner folder."
        )
    children = entry.children
    for name in sorted(children, key=natural):
        child = children[name]
        if child.is_folder and child.is_output and not entry.is_output:
            continue  # Last night's output must not become tonight's originals.
        if not (PACKED.search(name) and PACKED.sub("", name) in children):
            yield from _descend(child, (*path, name))


def _match(pattern: str, disk: Disk) -> list[Found]:
    fixed = len(list(takewhile(lambda part: not glob.has_magic(part), Path(pattern).parts)))
    root = disk.entry(str(Path(*Path(pattern).parts[:fixed])))
    matches = {str(Path(match)) for match in glob.iglob(pattern, recursive=True)}  # noqa: PTH207
    found: list[Found] = []
    for match in sorted(matches, key=natural):
        path = Path(match)
        repeated = str(path.parent) in matches or (
            PACKED.search(match) and PACKED.sub("", match) in matches
        )
        if not repeated and not any(is_hidden(part) for part in path.parts[fixed:]):
            found += _descend(disk.entry(match), path.parts[fixed:])
    if not found:
        raise InputError(f"{pattern}: no file matches. Check the pattern.")
    own = [file for file in found if root.output or not file.entry.output]
    return _unwrapped(own or found)


def _unwrapped(files: list[Found]) -> list[Found]:
    """Drop outer folders that all files share, down to the last, which may be a class."""
    nested = [file.folders for file in files]
    same = takewhile(lambda names: len(set(names)) == 1, zip(*nested, strict=False))
    shared = min(len(list(same)), max(map(len, nested), default=0) - 1)
    if shared <= 0:
        return files
    return [replace(file, folders=file.folders[shared:]) for file in files]


def by_split(files: list[Found], split: str) -> list[list[Found]]:
    """The files of a split; then, should those hold no samples, the next best."""
    groups = ([f for f in files if (f.role or "train") == role] for role in preferred(split))
    return list(filter(None, groups))
