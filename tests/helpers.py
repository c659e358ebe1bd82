"""What tests share: the real command, and a way to call one strategy."""

import hashlib
import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import yaml

from synthgen.samples import offsets
from synthgen.strategies.base import Draw, Originals, Outcome

COMMAND = str(Path(sys.executable).with_name("synthgen"))


def run(*arguments, status=0, text=True, **options):
    """Run the installed command, and check its exit status."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=text, timeout=600, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in str(done.stderr)
    return done


def apply(strategy, samples, *, each=1, sizes=None, seed=0):
    """Apply a strategy `each` times to every sample. `sizes` splits them into classes."""
    sizes = [len(samples)] if sizes is None else sizes
    classes = np.arange(len(sizes))
    originals = Originals(samples, offsets(sizes), classes, np.zeros_like(classes))
    parents = np.repeat(np.arange(len(samples)), each)
    draw = Draw(np.random.default_rng(seed), parents, originals, strategy.prepare(originals))
    made = strategy.apply(samples.take(parents), draw)
    return made if isinstance(made, Outcome) else Outcome(made)


def write_strokes(path, labels="abc", each=3, writers=(None,)):
    """A small JSON Lines file of wavy, two-stroke characters, all different."""
    rng, along = np.random.default_rng(0), np.linspace(0, 1, 20)
    lines = []
    for writer, (number, label), _ in product(writers, enumerate(labels), range(each)):
        wave = np.stack([60 * along, 40 * np.sin((2 + number % 7) * along + number)], axis=1)
        strokes = [(wave + rng.normal(0, 0.6, wave.shape)).round(1).tolist(), [[30, -60]]]
        named = {} if writer is None else {"writer": writer}
        lines.append(json.dumps({"label": label, **named, "strokes": strokes}) + "\n")
    path.write_text("".join(lines))
    return path


def write_recipe(path, *steps, **sections):
    path.write_text(yaml.safe_dump({"steps": list(steps), **sections}))
    return path


def read_lines(folder):
    return [json.loads(line) for line in (folder / "samples.jsonl").read_text().splitlines()]


def read_manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def contents(folder):
    """A digest of each file but the manifests, which hold times."""
    files = (p for p in folder.rglob("*") if p.is_file() and not p.name.startswith("manifest"))
    return {str(p.relative_to(folder)): hashlib.sha256(p.read_bytes()).hexdigest() for p in files}
