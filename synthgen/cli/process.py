"""How the process ends: messages, exit statuses and signals."""

import ctypes
import gc
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable

from synthgen.errors import SynthgenError, log, printable

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


class _Warnings(logging.Handler):
    """Prints each warning once."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._seen:
            self._seen.add(message)
            say(f"synthgen: warning: {message}")


def say(message: str) -> None:
    """Print to standard error."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def _stop_on_signals() -> None:
    """End at once, even inside a kernel. That is safe: a build survives a kill at any moment."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: os._exit(128 + number))
    threading.Thread(target=lambda: os._exit(128 + os.read(reader, 1)[0]), daemon=True).start()


def _keep_freed_memory() -> None:
    """Have glibc use a chunk's arrays again for the next, and not fetch fresh pages for each."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_MMAP_THRESHOLD, 16 << 20)
        mallopt(M_TRIM_THRESHOLD, 64 << 20)


def run(command: Callable[[], object]) -> None:
    # Our own threads use the cores; NumPy's and OpenCV's pools would only get in their way.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    _keep_freed_memory()
    _stop_on_signals()
    log.addHandler(_Warnings())
    try:
        try:
            command()
        finally:
            gc.freeze()  # Spares the last collections, at exit.
            sys.stdout.flush()
    except SystemExit as stop:
        # Typer answers a closed pipe with status 1. Shells expect that of SIGPIPE.
        if isinstance(stop.__context__, BrokenPipeError):
            os._exit(128 + signal.SIGPIPE)
        raise
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except SynthgenError as error:
        say(f"synthgen: {error}")
        sys.exit(error.status)
    except MemoryError:
        say("synthgen: out of memory. Use --take, or fewer --jobs.")
        sys.exit(1)
    except OSError as error:
        say(f"synthgen: {error.filename or 'standard output'}: {error.strerror or error}.")
        os._exit(1)
