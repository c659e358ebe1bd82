"""The system calls that make a commit atomic and lasting."""

import ctypes
import errno
import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from synthgen.errors import BusyError

LIBC = ctypes.CDLL(None, use_errno=True)
AT_FDCWD, RENAME_EXCHANGE = -100, 2
CACHED = 64 << 20
"""The bytes of a file that stay in memory for whoever reads it next."""


@contextmanager
def lock(path: Path, name: str) -> Iterator[None]:
    """Hold a lock file, or refuse at once. The system frees it when its holder dies."""
    with ExitStack() as stack:
        for folder in reversed(path.parents):
            if not folder.exists():
                folder.mkdir(exist_ok=True)
                stack.callback(_remove_if_empty, folder)
        while True:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BusyError(f"{name}: another run is writing it. Try again later.") from None
            # The last holder may have removed this file between our opening and our locking it.
            if os.fstat(descriptor).st_nlink:
                break
        stack.callback(path.unlink, missing_ok=True)
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def sync(path: Path, everything: bool = False) -> None:
    """Put a file, or a folder's entries, on the disk; or `everything` on the same file system."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        if not everything:
            os.fsync(descriptor)
        elif not hasattr(LIBC, "syncfs"):
            os.sync()
        elif LIBC.syncfs(descriptor):
            raise _failure(path)
    finally:
        os.close(descriptor)


def uncache(path: Path) -> None:
    """Let the system forget a synced file past its start, and use those pages for what follows."""
    if hasattr(os, "posix_fadvise"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), CACHED, 0, os.POSIX_FADV_DONTNEED)


def exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step. False where the system cannot."""
    if not hasattr(LIBC, "renameat2"):
        return False
    if not LIBC.renameat2(AT_FDCWD, bytes(one), AT_FDCWD, bytes(other), RENAME_EXCHANGE):
        return True
    if ctypes.get_errno() in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):
        return False
    raise _failure(other)


def _failure(path: Path) -> OSError:
    return OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))


def walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Every entry and its path within `folder`, each folder after what it holds.

    Links are not followed, and no listing is held in memory.
    """
    with os.scandir(folder / prefix) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from walk(folder, f"{prefix}{entry.name}/")
            yield prefix + entry.name, entry


def remove(folder: Path) -> None:
    """Delete a folder of ours, if it is there, however many files it holds."""
    if folder.exists():
        for _, entry in walk(folder):
            (os.rmdir if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
        folder.rmdir()
