import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from synthgen.engine import stage
from synthgen.engine.build import How, generate
from synthgen.engine.job import Job
from synthgen.engine.verify import verify

from helpers import COMMAND, contents, read_manifest, run, write_strokes


@pytest.fixture
def out(tmp_path):
    return tmp_path / "sets" / "out"


@pytest.fixture
def command(ink, out):
    return ["generate", "-r", "mouchere-image", "-i", ink, "-o", out, "-n", 5]


def status(*command):
    return json.loads(run(*command, "--json").stdout)["status"]


def start(*arguments, **options):
    return subprocess.Popen([COMMAND, *map(str, arguments)], **options)


def wait_for(path):
    for _ in range(12_000):
        if path.exists():
            return
        time.sleep(0.01)
    pytest.fail(f"{path} never appeared")


def test_up_to_date_touches_nothing_and_each_change_rebuilds(command, ink, out):
    run(*command)
    before = {path: path.stat().st_mtime_ns for path in [out, *out.iterdir()]}
    assert status(*command, "--jobs", 1) == "up to date"
    assert before == {path: path.stat().st_mtime_ns for path in [out, *out.iterdir()]}
    assert status(*command, "--force") == "written"
    (out / "provenance.bin").unlink()
    assert status(*command) == "written"
    write_strokes(ink, each=4)
    assert status(*command) == "written"
    assert status(*command, "--set", "seed=1") == "written"
    assert list(out.parent.iterdir()) == [out]


def test_a_copied_folder_is_up_to_date(command, out, tmp_path):
    run(*command)
    shutil.copytree(out, tmp_path / "copy", copy_function=shutil.copyfile)
    assert status(*command, "-o", tmp_path / "copy") == "up to date"


def test_lost_classes_and_writers_are_warned_of(command, ink):
    write_strokes(ink, "abc", writers=["w1", "w2"])
    run(*command)
    write_strokes(ink, "ab", writers=["w1"])
    warnings = run(*command).stderr
    assert "'c'" in warnings and "'w2'" in warnings


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_that_is_not_ours_is_refused_even_with_force(command, out, name):
    out.mkdir(parents=True)
    (out / name).write_text('{"format_version": 1}')
    assert "never replaced" in run(*command, "--force", status=2).stderr
    assert [path.name for path in out.parent.rglob("*")] == ["out", name]


def test_own_files_are_kept_and_edits_need_force(command, out, tmp_path):
    run(*command)
    (out / "mine/empty").mkdir(parents=True)
    (out / "mine/notes.txt").write_text("mine")
    (tmp_path / "far").mkdir()
    (tmp_path / "far/kept").write_text("far")
    (out / "link").symlink_to(tmp_path / "far")
    text = (out / "samples.jsonl").read_text()
    (out / "samples.jsonl").write_text(text.replace('"a"', '"b"'))
    assert "samples.jsonl" in run(*command, status=2).stderr
    assert "samples.jsonl" in run("verify", out, status=1).stderr
    run(*command, "--force")
    assert (out / "samples.jsonl").read_text() == text
    run(*command, "--format", "csv")
    assert not (out / "samples.jsonl").exists()
    assert (out / "mine/notes.txt").read_text() == "mine" and (out / "mine/empty").is_dir()
    assert (out / "link").is_symlink() and (out / "link/kept").read_text() == "far"
    (out / "samples.jsonl").write_text("mine too")
    assert "your own samples.jsonl" in run(*command, "--force", status=2).stderr
    assert (out / "samples.jsonl").read_text() == "mine too"


def test_a_linked_output_stays_a_link(command, out, tmp_path):
    (tmp_path / "disk").mkdir()
    out.parent.mkdir()
    out.symlink_to(tmp_path / "disk")
    run(*command)
    run(*command, "--force")
    assert out.is_symlink() and verify(tmp_path / "disk") == []


def test_the_input_is_never_overwritten_and_an_output_inside_it_is_not_read(command, out):
    run(*command)
    for path in (out, out / "samples.jsonl", out / "*.jsonl"):
        assert "input" in run("generate", "-i", path, "-o", out, "--force", status=2).stderr
    write_strokes(out.parent / "more.jsonl")
    inside = ["generate", "-i", out.parent, "-o", out, "-n", 2]
    run(*inside)
    assert status(*inside) == "up to date"
    assert read_manifest(out)["input"]["samples"] == 9


def test_verify_names_what_is_damaged(command, out):
    run(*command)
    assert run("verify", out).stderr == ""
    manifest = read_manifest(out)
    manifest["counts"]["classes"]["b"] += 1
    (out / "manifest.json").write_text(json.dumps(manifest))
    assert "6 samples of 'b'" in run("verify", out, status=1).stderr
    was = (out / "provenance.bin").stat()
    (out / "provenance.bin").write_bytes(bytes(was.st_size))
    os.utime(out / "provenance.bin", ns=(was.st_atime_ns, was.st_mtime_ns))
    (out / "samples.jsonl").unlink()
    report = run("verify", out, status=1).stderr
    assert "provenance.bin: other content" in report and "samples.jsonl: missing" in report


def test_many_files_go_to_a_listing(ink, out, monkeypatch):
    monkeypatch.setattr(stage, "MOST_FILES", 5)
    settings = {
        "input.path": ink,
        "output.path": out,
        "output.format": "png",
        "output.per_class": 4,
    }

    def build():
        return generate(Job("strokes-to-images", settings), How()).status

    assert [build(), build()] == ["written", "up to date"]
    assert set(read_manifest(out)["files"]) == {"manifest-files.jsonl", "provenance.bin"}
    first, lost = contents(out), next(out.rglob("*.png"))
    lost.unlink()
    assert verify(out) == [f"{lost.relative_to(out)}: missing"]
    assert build() == "written" and contents(out) == first


def test_a_second_run_exits_75_at_once_and_a_dead_lock_needs_no_cleaning(command, out):
    run(*command)
    with start("generate", "-i", "-", "-o", out, stdin=subprocess.PIPE) as holder:
        wait_for(out.with_name(".out.synthgen-lock"))
        assert "another run" in run(*command, status=75).stderr
        holder.kill()
    assert status(*command) == "up to date"


@pytest.mark.parametrize("swap", ["exchange", "renames"])
def test_a_kill_at_each_stage_of_the_commit_leaves_old_or_new(command, ink, out, tmp_path, swap):
    def build(seed, path):
        settings = {"input.path": ink, "output.path": path, "output.per_class": 5, "seed": seed}
        generate(Job("mouchere-image", settings), How())
        (path / "mine").touch()
        return contents(path)

    new = build(1, tmp_path / "new")
    for fatal in itertools.count():
        old = build(0, out)
        (out / "mine").write_text("")
        arguments = [Path(__file__).with_name("faults.py"), fatal, swap, *command, "--seed", 1]
        code = subprocess.run([sys.executable, *map(str, arguments)]).returncode
        if out.exists() or swap == "exchange":
            assert contents(out) in (old, new) and verify(out) == []
        settings = {"input.path": ink, "output.path": out, "output.per_class": 5, "seed": 1}
        generate(Job("mouchere-image", settings), How())
        assert contents(out) == new and list(out.parent.iterdir()) == [out]
        if code == 0:
            break
        assert code == -signal.SIGKILL
    assert fatal > 8


@pytest.mark.parametrize(
    ("format", "number"),
    [("idx", signal.SIGINT), ("npz", signal.SIGTERM), ("png", signal.SIGKILL)],
)
def test_a_stopped_run_resumes_to_the_same_bytes(ink, out, tmp_path, format, number):
    each = 6_000 if format == "png" else 50_000
    command = ["generate", "-r", "strokes-to-images", "-i", ink, "-n", each, "-f", format, "-j", 1]
    with start(*command, "-o", out) as first:
        wait_for(out.with_name(".out.synthgen-stage") / "journal.json")
        first.send_signal(number)
    assert first.returncode == (-number if number == signal.SIGKILL else 128 + number)
    assert not out.exists()
    assert json.loads(run(*command, "-o", out, "--json").stdout)["resumed"] > 0
    run(*command, "-o", tmp_path / "unbroken", "-j", 2)
    assert contents(out) == contents(tmp_path / "unbroken")
    assert read_manifest(out)["counts"] == read_manifest(tmp_path / "unbroken")["counts"]


def test_a_failed_write_keeps_the_old_build_and_stale_work_is_cleared(command, out):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    run(*command)
    old = contents(out)
    assert "free space" in run(*command, "-n", 5000, preexec_fn=small_disk, status=1).stderr
    assert contents(out) == old
    assert json.loads(run(*command, "-n", 6, "--json").stdout)["resumed"] == 0
    assert verify(out) == [] and list(out.parent.iterdir()) == [out]


def test_it_runs_in_a_bare_environment(command, ink, out):
    write_strokes(ink, "กข")
    done = run(*command, env={"LANG": "C", "HOME": "/nonexistent"})
    assert done.stdout == done.stderr == ""
    assert read_manifest(out)["labels"] == {"0": "ก", "1": "ข"}
