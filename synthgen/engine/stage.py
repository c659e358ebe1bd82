"""Write a build in the stage, with a journal from which a broken run goes on."""

import hashlib
import os
import time
from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from synthgen.engine import disk
from synthgen.engine.chunk import Tally
from synthgen.engine.manifest import (
    MOST_FILES,
    File,
    Manifest,
    folder_times,
    listed,
)
from synthgen.engine.order import Order
from synthgen.engine.work import Result
from synthgen.errors import PluginError
from synthgen.formats import LISTING, MANIFEST, PROVENANCE
from synthgen.formats.base import SPOOL, Layout

CHECKPOINT_SECONDS = 0.5


class Growing:
    """A file that is being appended to, and its digest so far."""

    def __init__(self, path: Path, size: int = 0) -> None:
        """Start the file, or go on from its first `size` bytes."""
        self.file = path.open("r+b" if size else "w+b")
        self.file.truncate(size)
        self.digest = hashlib.file_digest(self.file, "sha256") if size else hashlib.sha256()

    def append(self, data: bytes | memoryview) -> None:
        self.digest.update(data)
        self.file.write(data)

    def state(self) -> tuple[int, str]:
        self.file.flush()
        return self.file.tell(), self.digest.hexdigest()


class Stage:
    """`tasks` and `samples` count what is written; on resuming they start above 0."""

    def __init__(self, stage: Path, order: Order) -> None:
        self.order, self.work = order, order.work
        self.root, self._journal = stage / "new", stage / "journal.json"
        self.tasks = self.samples = 0
        self._tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._growing: dict[str, Growing] = {}
        self._folders: set[str] = set()
        self._unsynced: list[str] = []
        self._spent: list[str] = []
        self._syncer = ThreadPoolExecutor(1)
        self._saving: Future[None] | None = None
        self._saved_at = 0.0
        if not self._resume():
            self._journal.unlink(missing_ok=True)
            disk.remove(self.root)
            self.root.mkdir(parents=True)

    def add(self, result: Result) -> None:
        run = self.work.runs[result.task.run]
        prefix = f"{run.folder}/" if run.folder else ""
        for batch in result.batches:
            for name, data in batch.pieces.items():
                if self.work.writer.file_per_sample:
                    self._write_whole(prefix, name, data)
                else:
                    self._append(prefix + name, data)
            if batch.ends_shard:
                self._end_shard(prefix, batch.layout)
        if result.provenance is not None:
            self._append(prefix + PROVENANCE, result.provenance)
        self._tallies[run.folder].update(result.tally)
        self.tasks, self.samples = self.tasks + 1, self.samples + result.task.size
        later = self.work.runs[result.task.run + 1 : result.task.run + 2]
        ends_run = result.task.start + result.task.size == run.layout.count
        if ends_run and not (later and later[0].folder == run.folder):
            self._end_folder(prefix)
        due = time.monotonic() - self._saved_at > CHECKPOINT_SECONDS
        if due and (self._saving is None or self._saving.done()):
            self._checkpoint()

    def finish(self) -> None:
        """Write the manifests, and put everything on the disk."""
        self._checkpoint().result()
        parts = [folder for folder in self.order.manifests if folder]
        manifests = {folder: self._describe(folder, self._tallies[folder], []) for folder in parts}
        inner = [File.of(self.root, f"{folder}/{MANIFEST}") for folder in parts]
        manifests[""] = self._describe("", sum(self._tallies.values(), Tally()), inner)
        self._journal.unlink()
        for folder, manifest in manifests.items():
            if LISTING not in manifest.files:
                (self.root / folder / LISTING).unlink(missing_ok=True)
            disk.sync(self.root / folder / MANIFEST)
            disk.sync(self.root / folder)

    def close(self) -> None:
        self._syncer.shutdown()
        self._close_all()

    def _close_all(self) -> None:
        while self._growing:
            self._growing.popitem()[1].file.close()

    def _place(self, name: str) -> str:
        """Where a file goes, with its folder made."""
        if (folder := name.rpartition("/")[0]) not in self._folders:
            if name.startswith("/") or ".." in folder.split("/"):
                cause = f"the format '{self.work.format}' writes {name!r}, outside the output"
                raise PluginError(f"{cause}. Repair it, or choose another format.")
            (self.root / folder).mkdir(parents=True, exist_ok=True)
            self._folders.add(folder)
        return f"{self.root}/{name}"

    def _append(self, name: str, data: bytes | memoryview) -> None:
        if name not in self._growing:
            self._growing[name] = Growing(Path(self._place(name)))
        self._growing[name].append(data)

    def _write_whole(self, prefix: str, name: str, data: bytes | memoryview) -> None:
        with open(self._place(prefix + name), "wb") as file:  # noqa: PTH123  Path() is slow.
            size = file.write(data)
        written = os.stat(file.name).st_mtime_ns  # noqa: PTH116
        self._list(prefix, File(name, size, hashlib.sha256(data).hexdigest(), written))

    def _list(self, prefix: str, file: File) -> None:
        self._append(prefix + LISTING, orjson.dumps(tuple(file)) + b"\n")

    def _close(self, prefix: str, name: str) -> None:
        growing = self._growing.pop(prefix + name)
        growing.file.close()
        if name.endswith(SPOOL):
            self._spent.append(prefix + name)
            return
        self._unsynced.append(prefix + name)
        if name != LISTING:
            self._list(prefix, File.of(self.root / prefix, name, growing.digest.hexdigest()))

    def _end_shard(self, prefix: str, layout: Layout) -> None:
        for name in [name.removeprefix(prefix) for name in self._growing]:
            if name not in (PROVENANCE, LISTING):
                self._close(prefix, name)
        for name in self.work.writer.pack(self.root / prefix, layout):
            self._unsynced.append(prefix + name)
            self._list(prefix, File.of(self.root / prefix, name))

    def _end_folder(self, prefix: str) -> None:
        for name in (PROVENANCE, LISTING):
            if prefix + name in self._growing:
                self._close(prefix, name)

    def _describe(self, folder: str, tally: Tally, files: list[File]) -> Manifest:
        place, times = self.root / folder, {}
        files = files or list(islice(listed(place / LISTING), MOST_FILES + 1))
        if len(files) > MOST_FILES and (place / LISTING).exists():
            files, holders = [File.of(place, LISTING)], set()
            for file in listed(place / LISTING):
                if holder := file.name.rpartition("/")[0]:
                    holders.add(holder)
                else:
                    files.append(file)
            times = folder_times(place, sorted(holders))
        facts = {file.name: file.facts for file in files}
        manifest = self.order.tallied(folder, tally)
        manifest = manifest.model_copy(update={"files": facts, "folders": times})
        manifest.write(place)
        return manifest

    def _checkpoint(self) -> Future[None]:
        """Record the present state, on another thread, once the disk has all that it speaks of."""
        if self._saving is not None:
            self._saving.result()
        journal = {
            "key": self.order.manifest.key,
            "tasks": self.tasks,
            "samples": self.samples,
            "tallies": self._tallies,
            "growing": {name: growing.state() for name, growing in self._growing.items()},
            "spent": self._spent,
        }
        names = [*self._unsynced, *self._growing]
        self._saving = self._syncer.submit(self._save, orjson.dumps(journal), names, self._spent)
        self._unsynced, self._spent, self._saved_at = [], [], time.monotonic()
        return self._saving

    def _save(self, journal: bytes, names: list[str], spent: list[str]) -> None:
        if self.work.writer.file_per_sample:
            disk.sync(self.root, everything=True)
        for name in {*names, *(name.rpartition("/")[0] for name in names)}:
            disk.sync(self.root / name)
        for name in names:
            if not name.endswith(SPOOL):
                disk.uncache(self.root / name)
        draft = self._journal.with_suffix(".draft")
        draft.write_bytes(journal)
        disk.sync(draft)
        draft.replace(self._journal)
        self._discard(spent)

    def _discard(self, spools: list[str]) -> None:
        for name in spools:
            (self.root / name).unlink(missing_ok=True)

    def _resume(self) -> bool:
        """Take up the journal's state, if it is of this very build and its files are sound."""
        try:
            journal: dict[str, Any] = orjson.loads(self._journal.read_bytes())
            if journal["key"] != self.order.manifest.key or not self.root.is_dir():
                return False
            for name, (size, digest) in journal["growing"].items():
                self._growing[name] = Growing(self.root / name, size)
                if self._growing[name].state() != (size, digest):
                    raise ValueError(name)
        except (OSError, ValueError, KeyError, TypeError):
            self._close_all()
            return False
        self._discard(journal["spent"])
        self.tasks, self.samples = journal["tasks"], journal["samples"]
        self._tallies.update({name: Tally(tally) for name, tally in journal["tallies"].items()})
        return True
