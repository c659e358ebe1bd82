"""Load generated data with the real clients, by the very lines that docs/formats.md gives.

Each case there is a `synthgen` command and then Python that leaves the first sample in `image` or
`strokes`, and its class's name in `name`. Run: scripts/clients
"""

import contextlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from synthgen.dataset import Dataset
from synthgen.engine.build import write_dataset
from synthgen.engine.preparation import Preparation
from synthgen.formats import read_blocks
from synthgen.starter import starter_set
from synthgen.strategies.strokes.render import Render

PAGE = Path(__file__).resolve().parents[1] / "docs/formats.md"
CASE = re.compile(r"^### ([^\n]+)\n[^#]*?```sh\n(.+?)\n```\s+```python\n(.+?)```", re.M | re.S)


def cases() -> dict[str, tuple[str, str]]:
    """The command and the code under each heading of the page's section on loading."""
    section = PAGE.read_text().split("\n## Load")[1].split("\n## ")[0]
    return {title: (command, code) for title, command, code in CASE.findall(section)}


def write_inputs() -> None:
    """The inputs that the commands name, from the starter set."""
    pen = starter_set()
    pictures = Preparation.choose(pen.samples, render=Render()).apply(pen.samples)
    digits = Dataset(pictures, pen.labels, pen.writers)
    write_dataset(pen, "pen", "jsonl")
    write_dataset(digits.take(range(0, len(pen), 2)), "real", "idx")
    write_dataset(digits.take(range(1, len(pen), 2)), "held-out", "idx")


def check(command: str, code: str) -> None:
    """Run a case in the working directory, and compare its sample with what synthgen reads."""
    program, *arguments = shlex.split(command)
    subprocess.run([Path(sys.executable).with_name(program), *arguments, "--jobs=1"], check=True)
    ours = Dataset.join(list(read_blocks([arguments[arguments.index("--output") + 1]])))
    found: dict[str, Any] = {}
    exec(code, found)
    if ours.kind == "images":
        image = np.atleast_3d(found["image"])[..., 0]
        same = [i for i in range(len(ours)) if np.array_equal(ours.samples[i], image)]
    else:
        strokes = [np.asarray(stroke).tolist() for stroke in found["strokes"]]
        same = [i for i in range(len(ours)) if [s.tolist() for s in ours.samples[i]] == strokes]
    assert same, "the client's sample is not among ours"
    assert ours.labels[same[0]] == found["name"], "the client's label differs"
    if hasattr(found.get("train"), "__len__"):
        assert len(found["train"]) == len(ours), "the client counts other samples"


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", HF_HOME=cache)
        for title, (command, code) in cases().items():
            with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
                write_inputs()
                check(command, code)
            print(f"{title}: loads")


if __name__ == "__main__":
    main()
