"""Run the manual's PyTorch example, and check the stream under a real DataLoader.

scripts/bench scripts/check_loader.py
"""

import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any

import torch
from manual import ROOT, examples, furnish
from torch.utils.data import DataLoader

import synthgen


def two_epochs(seed: int, **options: Any) -> torch.Tensor:
    stream = synthgen.stream("my-letters", batch_size=64, seed=seed)
    loader = DataLoader(stream, batch_size=None, sampler=stream.epochs(10), **options)
    return torch.cat([images for _ in range(2) for images, _ in loader])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        furnish(Path(folder))
        (example,) = (text for _, text in examples(ROOT / "docs/python.md") if "torch" in text)
        exec(example, {})
        first = two_epochs(0, num_workers=2)
        spawned = {"multiprocessing_context": "spawn", "persistent_workers": True}
        checks = {
            "no image repeats, across workers and epochs": len(first.unique(dim=0)) == 1280,
            "a seed repeats the run": first.equal(two_epochs(0, num_workers=2)),
            "so it does with no workers": first.equal(two_epochs(0)),
            "and with spawned, lasting ones": first.equal(two_epochs(0, num_workers=2, **spawned)),
            "another seed gives another run": not first.equal(two_epochs(1, num_workers=2)),
        }
    for name, held in checks.items():
        print("ok  " if held else "FAIL", name)
    raise SystemExit(not all(checks.values()))


if __name__ == "__main__":
    main()
