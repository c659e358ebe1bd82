"""Time whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SYNTHGEN = str(Path(sys.executable).with_name("synthgen"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def measure(*command: object, cores: int | None = None) -> Cost:
    """Run a command on the first `cores` cores, and take its time and its peak memory."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.TemporaryFile("w+") as printed:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=printed,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        printed.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024, printed.read())
