"""One file as a reader sees it: unpacked, bounded, and with a way to report its faults."""

import bz2
import codecs
import gzip
import io
import lzma
import posixpath
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from pathlib import PureWindowsPath
from typing import IO, Any, Literal

from synthgen.errors import InputError, printable
from synthgen.formats import _limits
from synthgen.formats._entries import DiskEntry, Entry, Meter, open_zip
from synthgen.formats._walk import Found

HEAD, PIECE = 1 << 16, 1 << 20
UNPACKERS: list[tuple[re.Pattern[bytes], Callable[[IO[bytes]], Any]]] = [
    (re.compile(rb"\x1f\x8b"), gzip.open),
    (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
    (re.compile(rb"\xfd7zXZ\x00"), lzma.open),
]
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)


@dataclass(frozen=True)
class ReadOptions:
    """How to read."""

    label: str | None = None
    """The label of samples that have none."""
    level: str | None = None
    """Which level to take from a file that has several, such as words and their letters."""
    skip_invalid: bool = False
    """Whether to go on after a broken sample."""
    split: Literal["train", "test"] = "train"
    """Which split to take where there are both."""


@dataclass
class Tally:
    """What the files of one input share."""

    options: ReadOptions
    skipped: int = 0
    first_skipped: str = ""
    notes: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For each warning, how many files it is about, and the first of them."""
    set_aside: list[tuple[Found, str]] = field(default_factory=list)
    """Files to read only if the others hold nothing, each with the warning for when they do."""

    def note(self, warning: str, title: str) -> None:
        count, first = self.notes.get(warning, (0, title))
        self.notes[warning] = count + 1, first


@contextmanager
def reporting(title: str) -> Iterator[None]:
    """Turn what the system and the decompressors raise into an error about this file."""
    try:
        yield
    except MemoryError as error:
        raise InputError(f"{title}: it does not fit in memory. Split it into parts.") from error
    except (OSError, UnicodeError, *DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            cause = f"{error.filename or title}: {error.strerror}. Check the path and its rights."
        else:
            cause = f"{title}: it is damaged or cut short ({error}). Get a whole copy."
        raise InputError(printable(cause)) from error


def _breaks(text: str) -> int:
    return max(text.count("\r"), text.count("\n"))


class _Resumed(io.RawIOBase):
    """A stream of which some pieces were already read; `more` gives the next."""

    def __init__(self, pieces: list[bytes], more: Callable[[int], bytes]) -> None:
        self.ahead, self.more = io.BytesIO(b"".join(pieces)), more

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), PIECE)
        data = self.ahead.read(size) or self.more(size)
        buffer[: len(data)] = data
        return len(data)


class Source:
    """An open file. Take its content once, through `stream`, `lines`, `whole`, `file` or `archive`.

    `head` is its first 64 KiB, and `folders` lead to it from the folder that was given.
    """

    def __init__(self, found: Found, tally: Tally, stack: ExitStack) -> None:
        self.found, self.tally, self._stack = found, tally, stack
        self.entry, self.folders, self.options = found.entry, found.folders, tally.options
        self.name, self.title = self.entry.name, printable(self.entry.title)
        self.meter = self.entry.meter or Meter(self.title)
        self._file = stack.enter_context(self.entry.open())
        self._more = partial(self._read, self._file, False)
        self._packed, self._spent, self._seen = False, 0, 0
        self._ahead = [self._more(HEAD)]
        for magic, unpack in UNPACKERS:
            if magic.match(self._ahead[0]):
                unpacked = stack.enter_context(unpack(self._resume()))
                self._more, self._packed = partial(self._read, unpacked, True), True
                self._ahead = [self._more(HEAD)]
                # Read far enough for a bomb to show itself before any of it is parsed.
                while self._ahead[-1] and self.meter.packed * _limits.RATIO < _limits.UNPACKED:
                    self._ahead.append(self._more(PIECE))
                break
        self.head = self._ahead[0]

    def _read(self, file: IO[bytes], unpacked: bool, size: int) -> bytes:
        data = file.read(size)
        self._seen += len(data)
        if unpacked:
            self.meter.grow(len(data))
        elif not self.entry.meter:
            self.meter.packed += len(data)
        return data

    def _resume(self) -> IO[bytes]:
        ahead, self._ahead = self._ahead, []
        return io.BufferedReader(_Resumed(ahead, self._more), HEAD)

    @cached_property
    def stream(self) -> IO[bytes]:
        """The bytes, from the first."""
        return self._resume()

    @cached_property
    def encoding(self) -> str:
        wide = self.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return "utf-16" if wide else "utf-8-sig"

    @cached_property
    def opening(self) -> str:
        """The head as text, without leading space; empty if it is not text."""
        text = self.head.decode(self.encoding, "replace")
        return "" if "\0" in text[:512] else text.lstrip()

    def passages(self) -> Iterator[str]:
        """The text, many whole lines at a time. Bytes that are not UTF-8 are lone surrogates."""
        text = io.TextIOWrapper(self.stream, self.encoding, "surrogateescape", newline="")
        breaks = 0
        while passage := text.read(HEAD):
            room = _limits.LINE - (len(passage) - 1 - max(map(passage.rfind, "\r\n")))
            if len(rest := text.readline(room)) == room:
                cause = f"it has over {_limits.LINE:,} characters. Put each sample on its own line."
                raise self.error(cause, f"line {breaks + _breaks(passage) + 1}")
            passage += rest
            breaks += _breaks(passage)
            yield passage

    def bare_lines(self) -> Iterator[str]:
        """Each line, with its ending."""
        return chain.from_iterable(io.StringIO(passage, newline="") for passage in self.passages())

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number."""
        return enumerate(self.bare_lines(), 1)

    def whole(self) -> bytes:
        """All the bytes."""
        if len(self.head) < HEAD:
            return self.head
        data = io.BytesIO()
        while piece := self.stream.read(PIECE):
            if data.write(piece) and data.tell() > _limits.WHOLE:
                raise self.error(f"it has over {_limits.WHOLE:,} bytes. Split it into parts.")
        return data.getvalue()

    @cached_property
    def file(self) -> IO[bytes]:
        """The bytes with random access: the file itself, or else a temporary copy."""
        if isinstance(self.entry, DiskEntry) and not self._packed and self._file.seekable():
            self.meter.packed = self._file.seek(0, io.SEEK_END)
            file = self._file
        else:
            file = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(self.stream, file)
        file.seek(0)
        return file

    @cached_property
    def archive(self) -> zipfile.ZipFile | None:
        """The file as a zip, if it is one."""
        is_zip = self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        return open_zip(self.file, self.meter) if is_zip else None

    @property
    def neighbours(self) -> dict[str, Entry]:
        """What its folder holds."""
        return self.entry.parent.children if self.entry.parent else {}

    @contextmanager
    def other(self, entry: Entry) -> Iterator["Source"]:
        """Open a file that belongs with this one."""
        with reporting(entry.title), ExitStack() as stack:
            yield Source(Found(entry), self.tally, stack)

    def resolve(self, path: str, place: str, also_in: str = "") -> Entry | None:
        """The file that this one refers to, which must lie within the folder that was given.

        It is sought from this file's folder, then from each outer one and its folder `also_in`.
        """
        parts = posixpath.normpath(path.replace("\\", "/")).split("/")
        climbs = parts.count("..")
        if climbs > self.found.depth or PureWindowsPath(path).anchor or "\0" in path:
            cause = f"the path {path!r:.80} leaves the input's folder. Move that file into it."
            raise self.error(cause, place)
        for folder in self.outer_folders[climbs:]:
            for entry in (folder, folder.child(also_in) if also_in else None):
                for part in parts[climbs:]:
                    entry = entry.children.get(part) if entry and entry.is_folder else None
                if entry and not entry.is_folder:
                    return entry
        return None

    @property
    def outer_folders(self) -> list[Entry]:
        """Its folder, and those around it up to the one that was given."""
        folders: list[Entry] = []
        entry = self.entry
        while entry.parent and len(folders) <= self.found.depth:
            folders.append(entry := entry.parent)
        return folders

    def error(self, cause: object, place: str = "") -> InputError:
        """The error for a fault of this file; `cause` ends with the remedy."""
        return InputError(printable(f"{self.title}{place and ', '}{place}: {cause}"))

    def reject(self, cause: object, place: str = "") -> None:
        """Stop at a broken sample, or count it if the user asked to skip those."""
        if not self.options.skip_invalid:
            raise self.error(f"{cause} To go on without it, use --skip-invalid.", place)
        self.tally.skipped += 1
        self.tally.first_skipped = self.tally.first_skipped or str(self.error(cause, place))

    def spend(self, points: int) -> None:
        """Count what references lead to, so that a small file cannot stand for a vast one."""
        self._spent += points
        if self._spent > max(_limits.POINTS, self._seen):
            raise self.error("it refers to the same ink over and over. Remove the repeats.")

    def warn(self, warning: str) -> None:
        """Warn once, when all is read, with the count of files that said the same."""
        self.tally.note(warning, self.title)

    def set_aside(self, warning: str) -> bool:
        """Ask to be read only if the rest of the folder holds nothing; False when it is time."""
        if not self.found.named:
            self.tally.set_aside.append((self.found, warning))
        return not self.found.named
