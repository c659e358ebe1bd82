"""An output folder: always the last whole build or the new one, with the user's files kept.

Beside the folder NAME lies `.NAME.synthgen-stage`, which holds the build as `new` while it is
written, as `ready` once it is whole, and the one that it replaced as `old` until that is deleted.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from glob import iglob
from itertools import chain
from pathlib import Path

import numpy as np

from synthgen.engine import disk
from synthgen.engine.manifest import Manifest
from synthgen.errors import UsageError, some
from synthgen.formats import MANIFEST


class Folder:
    def __init__(self, name: str) -> None:
        self.name = name
        # Through a symbolic link, the folder that it names is replaced, and the link stays.
        self.path = Path(os.path.realpath(Path(name).expanduser()))
        if Path.cwd().is_relative_to(self.path) or self.path.is_mount():
            cause = "the working directory and mount points cannot be swapped for a new build"
            raise UsageError(
                f"{name}: {cause}. Give a folder inside, such as {Path(name, 'data')}."
            )
        self.stage = self.path.with_name(f".{self.path.name}.synthgen-stage")
        self._ready, self._old = self.stage / "ready", self.stage / "old"

    @contextmanager
    def hold(self) -> Iterator[None]:
        """Take the lock, and put right whatever a dead run left."""
        if blocked := [p for p in self.path.parents if p.exists() and not p.is_dir()]:
            raise UsageError(f"{self.name}: {blocked[0]} is a file. Give another --output.")
        with disk.lock(self.path.with_name(f".{self.path.name}.synthgen-lock"), self.name):
            if self.stage.is_symlink() or self.stage.is_file():
                raise UsageError(f"{self.stage}: not a folder of ours. Move it away.")
            if self._old.exists() and self._ready.exists() and self._is_vacant():
                self._ready.rename(self.path)
            self._retire()
            yield

    def refuse_inputs(self, paths: Sequence[str]) -> None:
        for path in chain(paths, *(iglob(path, recursive=True) for path in paths)):  # noqa: PTH207
            if path != "-" and Path(os.path.realpath(path)).is_relative_to(self.path):
                cause = f"the input {path} is the output, or lies inside it"
                raise UsageError(f"{self.name}: {cause}. Give another --output.")

    def manifest(self) -> Manifest | None:
        """The last build's manifest; None when there is nothing yet. Refuses what is not ours."""
        if os.path.lexists(self.path) and not self.path.is_dir():
            raise UsageError(f"{self.name}: a file, but the output is a folder. Give another name.")
        manifest = Manifest.find(self.path)
        if manifest is None and not self._is_vacant():
            raise UsageError(
                f"{self.name}: not empty, and has no {MANIFEST} of ours, so it is never replaced. "
                "Give a new or empty folder."
            )
        return manifest

    def is_current(self, key: str) -> bool:
        """Whether it holds the whole build with this key, untouched."""
        return _is_whole(self.path, key)

    def is_ready(self, key: str) -> bool:
        """Whether that build waits in the stage. Any other that waits there is cleared away."""
        if self._ready.exists() and not _is_whole(self._ready, key):
            self._ready.rename(self._old)
            self._retire()
        return self._ready.exists()

    def refuse_edits(self) -> None:
        if manifest := self.manifest():
            files = manifest.all_files(self.path)
            damage = ((file.name, file.damage(self.path, thorough=False)) for file in files)
            if edited := [name for name, how in damage if how not in (None, "missing")]:
                cause = f"changed since it was written: {some(edited)}"
                raise UsageError(f"{self.name}: {cause}. Save what you need, then use --force.")

    def accept(self, built: Path) -> None:
        """Take a whole, synced build into the stage."""
        built.rename(self._ready)

    def commit(self) -> None:
        """Swap the waiting build in."""
        if self.path.exists():
            self._carry_over()
            shutil.copymode(self.path, self._ready)
        disk.sync(self._ready)
        if not self.path.exists():
            self._ready.rename(self.path)
        elif not disk.exchange(self._ready, self.path):
            self.path.rename(self._old)
            self._ready.rename(self.path)
        disk.sync(self.path.parent)
        self.clear()

    def clear(self) -> None:
        """Remove the stage."""
        if self._ready.exists():
            self._ready.rename(self._old)
        self._retire()
        disk.remove(self.stage)

    def _is_vacant(self) -> bool:
        return not (self.path.exists() and any(self.path.iterdir()))

    def _carry_over(self) -> None:
        """Link the user's own files into the new build, so that they are never absent."""
        written = _Names(self._ready)
        for name, entry in _foreign(self.path):
            target = self._ready / name
            if name in written:
                cause = f"your own {name} has the name of a file of the new build"
                raise UsageError(f"{self.name}: {cause}. Move it away, and run again.")
            target.parent.mkdir(parents=True, exist_ok=True)
            if entry.is_dir(follow_symlinks=False):
                target.mkdir(exist_ok=True)
                shutil.copymode(entry.path, target)
                continue
            target.unlink(missing_ok=True)
            try:
                os.link(entry.path, target, follow_symlinks=False)
            except OSError:
                shutil.copy2(entry.path, target, follow_symlinks=False)
                disk.sync(target.parent, everything=True)

    def _retire(self) -> None:
        """Delete the replaced build, but for what the user put there while it was swapped."""
        if not self._old.exists():
            return
        if (self._old / MANIFEST).exists() and self.path.exists():
            for name, entry in _foreign(self._old):
                target = self.path / name
                if entry.is_dir(follow_symlinks=False):
                    continue
                if not os.path.lexists(target) or (
                    entry.stat(follow_symlinks=False).st_mtime_ns > target.lstat().st_mtime_ns
                ):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    Path(entry.path).replace(target)
        # With the manifest gone, a later run knows that nothing here is left to rescue.
        (self._old / MANIFEST).unlink(missing_ok=True)
        disk.remove(self._old)


def _is_whole(folder: Path, key: str) -> bool:
    manifest = Manifest.find(folder)
    if manifest is None or manifest.key != key:
        return False
    return not any(f.damage(folder, thorough=False) for f in manifest.all_files(folder, quick=True))


class _Names:
    """The paths of a build's files and of their folders, at eight bytes each."""

    def __init__(self, folder: Path) -> None:
        manifest = Manifest.find(folder)
        self.folders: set[str] = set()
        files = manifest.all_files(folder) if manifest else ()
        names = chain([MANIFEST], (file.name for file in files))
        self._hashes = np.fromiter(map(self._note, names), np.int64)
        self._hashes.sort()

    def _note(self, name: str) -> int:
        parent = name
        while (parent := parent.rpartition("/")[0]) and parent not in self.folders:
            self.folders.add(parent)
        return hash(name)

    def __contains__(self, name: str) -> bool:
        at = self._hashes.searchsorted(hash(name))
        return bool(at < len(self._hashes) and self._hashes[at] == hash(name))


def _foreign(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """What a build's folder holds that we did not write."""
    ours = _Names(folder)
    for name, entry in disk.walk(folder):
        if name not in (ours.folders if entry.is_dir(follow_symlinks=False) else ours):
            yield name, entry
