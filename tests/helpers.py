"""What tests share: the real command, and a way to call one strategy."""

import subprocess
import sys
from pathlib import Path

import numpy as np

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
