"""Kill builds at random moments; check that the output is old or new, and that resuming is exact.

scripts/bench scripts/kill_builds.py [--kills 200]
"""

import argparse
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from synthgen.engine import disk
from synthgen.engine.manifest import Manifest, file_digest

SYNTHGEN = str(Path(sys.executable).with_name("synthgen"))
# Each is sized to write several chunks, so that kills fall between checkpoints too.
BUILDS = {
    "idx": ("starter", 4_800),
    "png": ("starter", 500),
    "npz": ("starter", 4_000),
    "parquet": ("starter", 1_200),
    "webdataset": ("starter", 1_200),
    "jsonl": ("mouchere-online", 6_000),
    "inkml": ("mouchere-online", 6_000),
    "unipen": ("mouchere-online", 6_000),
    "csv": ("mouchere-online", 2_400),
}


def command(format: str, seed: int, out: Path) -> list[str]:
    recipe, each = BUILDS[format]
    return [
        *(SYNTHGEN, "generate", "--recipe", recipe, "--set", "input.starter=true", "--json"),
        *("--format", format, "--per-class", str(each), "--set", f"output.shard_size={3 * each}"),
        *("--seed", str(seed), "--output", str(out)),
    ]


def digests(out: Path) -> dict[str, str]:
    """What the folder really holds, which must be what its manifest says."""
    found = {name: file_digest(out / name) for name, entry in disk.walk(out) if entry.is_file()}
    del found["manifest.json"]
    claimed = {file.name: file.sha256 for file in Manifest.read(out).all_files(out)}
    if found != claimed:
        sys.exit(f"{out} differs from its manifest")
    return found


def torture(format: str, kills: int, out: Path, rng: random.Random) -> Counter[str]:
    builds, seen = [], Counter[str]()
    for seed in (0, 1):
        start = time.monotonic()
        subprocess.run(command(format, seed, out), check=True, capture_output=True)
        seconds = time.monotonic() - start
        builds.append(digests(out))
    seed = 1
    while seen["kills"] < kills:
        seed = 1 - seed
        with subprocess.Popen(command(format, seed, out), stdout=subprocess.DEVNULL) as process:
            start = time.monotonic()
            try:
                process.wait(rng.uniform(0.2, 1.05) * seconds)
                seconds = time.monotonic() - start
            except subprocess.TimeoutExpired:
                process.send_signal(rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
        if (left := digests(out)) not in builds:
            sys.exit(f"{format}: the output is neither build")
        again = subprocess.run(command(format, seed, out), check=True, capture_output=True)
        if digests(out) != builds[seed] or list(out.parent.iterdir()) != [out]:
            sys.exit(f"{format}: resuming gave other bytes, or left something behind")
        if process.returncode in (1, 2, 75):
            sys.exit(f"{format}: a run failed by itself")
        if process.returncode:
            seen.update(["kills", "left the new" if left == builds[seed] else "left the old"])
            seen["resumed"] += json.loads(again.stdout)["resumed"] > 0
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills, rng, total = parser.parse_args().kills, random.Random(0), Counter[str]()
    for number, format in enumerate(BUILDS):
        with tempfile.TemporaryDirectory() as folder:
            share = len(range(number, kills, len(BUILDS)))
            total.update(seen := torture(format, share, Path(folder, "out"), rng))
        print(format, dict(seen), flush=True)
    print("all whole, and the same after resuming:", dict(total))


if __name__ == "__main__":
    main()
