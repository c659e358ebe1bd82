"""The real command, killed just before its Nth change to a name on the disk.

Usage: faults.py N exchange|renames ARGUMENTS...
"""

import itertools
import os
import signal
import sys

from synthgen.cli import main
from synthgen.engine import disk

CHANGES = {"os.rename", "os.link", "os.remove", "os.rmdir"}

fatal, swap = int(sys.argv.pop(1)), sys.argv.pop(1)
calls = itertools.count()


def count(event, arguments):
    if event in CHANGES and next(calls) == fatal:
        os.kill(os.getpid(), signal.SIGKILL)


if swap == "renames":
    disk.exchange = lambda one, other: False
sys.addaudithook(count)
main()
