"""A real Dask scheduler and workers, on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from distributed import Client

from helpers import COMMAND, contents, run

DASK = [sys.executable, "-m", "dask"]
QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and a function that adds a worker."""
    with ExitStack() as stack:

        def spawn(*arguments, **options):
            process = subprocess.Popen(
                [*DASK, *arguments, *QUIET], stderr=subprocess.DEVNULL, cwd=tmp_path, **options
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        def add_worker(**options):
            count = len(client.nthreads())
            worker = spawn("worker", address, "--nthreads", "1", "--no-nanny", **options)
            client.wait_for_workers(count + 1, timeout=120)
            return worker

        spawn("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        client = stack.enter_context(
            Client(scheduler_file=tmp_path / "scheduler.json", timeout=120)
        )
        address = client.scheduler.address
        yield address, add_worker


def test_a_cluster_writes_the_local_bytes_though_a_worker_dies(tmp_path, ink, cluster):
    address, add_worker = cluster
    doomed, _ = add_worker(), add_worker()
    command = ["generate", "-r", "strokes-to-images", "-i", str(ink), "-n", "80000", "-o"]
    remote = [COMMAND, *command, tmp_path / "far", "--scheduler", address, "--json"]
    with subprocess.Popen(remote, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while not list(tmp_path.glob(".far*/new/provenance.bin")) and process.poll() is None:
            time.sleep(0.01)
        doomed.kill()
        assert process.poll() is None
        summary, errors = process.communicate()
    assert errors == b"" and json.loads(summary)["samples"] == 240_000
    run(*command, tmp_path / "near")
    assert contents(tmp_path / "far") == contents(tmp_path / "near")


def test_a_worker_with_other_libraries_is_refused(tmp_path, ink, cluster):
    address, add_worker = cluster
    (record := tmp_path / "site/orjson-1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: orjson\nVersion: 1.0\n")
    add_worker(env={**os.environ, "PYTHONPATH": str(tmp_path / "site")})
    done = run("generate", "-i", ink, "-o", tmp_path / "out", "--scheduler", address, status=2)
    assert "another fingerprint" in done.stderr and "orjson is 1.0 there" in done.stderr
    assert not (tmp_path / "out").exists()
