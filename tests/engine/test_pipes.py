import hashlib
import os
import pty
import subprocess
import termios
from contextlib import suppress

import pytest

from helpers import COMMAND, contents, read_manifest, run


def on_terminal(*arguments):
    """The exit status, and all that the command shows on a terminal."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    process = subprocess.Popen([COMMAND, *map(str, arguments)], stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
        while more := screen.read(65536):
            shown += more
    return process.wait(), shown.decode()


@pytest.mark.parametrize(
    ("recipe", "format"),
    [("strokes", f) for f in ("jsonl", "inkml", "unipen", "csv")]
    + [("strokes-to-images", f) for f in ("csv", "webdataset")],
)
def test_one_synthgen_feeds_another(tmp_path, ink, recipe, format):
    command = ["generate", "-r", recipe, "-i", ink, "-n", 4, "-f", format, "-o"]
    piped = run(*command, "-", text=False).stdout
    run(*command, tmp_path / "first")
    assert hashlib.sha256(piped).hexdigest() in contents(tmp_path / "first").values()
    run("generate", "-i", "-", "-n", 2, "-o", tmp_path / "second", input=piped, text=False)
    assert read_manifest(tmp_path / "second")["counts"]["classes"] == dict.fromkeys("abc", 2)


@pytest.mark.parametrize("format", ["idx", "png", "npz", "parquet"])
def test_the_other_formats_say_why_not(format):
    done = run("generate", "-r", "starter", "-f", format, "-o", "-", status=2)
    assert "webdataset" in done.stderr and done.stdout == ""


def test_the_first_samples_come_at_once_and_head_ends_it_quietly(ink):
    command = [COMMAND, "generate", "-i", ink, "-n", "1000000000", "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b'"a"' in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_a_terminal_gets_progress_and_a_summary_but_no_binary(tmp_path):
    status, shown = on_terminal("generate", "-r", "starter", "-o", tmp_path / "out")
    assert status == 0 and "samples/s" in shown and "Wrote 3,000 samples" in shown
    status, shown = on_terminal("generate", "-r", "starter", "-f", "webdataset", "-o", "-")
    assert status == 2 and "binary" in shown and "\0" not in shown
