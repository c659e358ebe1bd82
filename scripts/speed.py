"""synthgen beside its peers, in one run. Prints the table of docs/speed.md.

SYNTHGEN_DATA=... scripts/bench scripts/speed.py [--repeats 3]
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from timing import SYNTHGEN, measure

DATA = Path(os.environ["SYNTHGEN_DATA"])
DIGITS, LETTERS = DATA / "mnist/train-images-idx3-ubyte.gz", DATA / "strokes/letters.jsonl.gz"
PEER = (sys.executable, Path(__file__).with_name("peer_speed.py"))
# Each recipe's input, originals per class, and enough samples for 10 to 15 seconds of one core.
RECIPES = {
    "elastic": (DIGITS, 100, 2_500_000),
    "images": (DIGITS, 100, 500_000),
    "crossover": (DIGITS, 100, 500_000),
    "strokes-to-images": (LETTERS, 4, 520_000),
    "strokes": (LETTERS, 4, 1_040_000),
    "mouchere-analogy": (LETTERS, 4, 910_000),
}
PEERS = {"PyTorch": 200_000, "Kornia": 30_000, "Albumentations": 10_000, "AVC": 39_000}
AGAINST = [
    ("elastic", "PyTorch", 2),
    ("elastic", "Kornia", None),
    ("elastic", "Albumentations", None),
    ("images", "Albumentations", 5),
    ("crossover", "Albumentations", 5),
    ("strokes-to-images", "Albumentations", 5),
    ("strokes", "AVC", 5),
    ("mouchere-analogy", "AVC", 3),
]
BARE_TYPER = "import typer\ndef main(name: str = ''): pass\ntyper.run(main)"


def generate(recipe: str, output: Path, count: int) -> tuple[object, ...]:
    path, take, _ = RECIPES[recipe]
    options = ("--take", take, "--per-class", count // (10 if path == DIGITS else 26))
    return (SYNTHGEN, "generate", "--recipe", recipe, "--input", path, *options, "--output", output)


def rate(count: int, out: Path, *command: object, cores: int) -> float:
    cost = measure(*command, cores=cores)
    shutil.rmtree(out / "ours")
    return count / cost.seconds


def ours(recipe: str, out: Path, cores: int, count: int | None = None) -> float:
    """Samples a second through the whole command."""
    count = count or RECIPES[recipe][2]
    return rate(count, out, *generate(recipe, out / "ours", count), cores=cores)


def halves(recipe: str, out: Path) -> float:
    """The same from two commands that share nothing: what the machine allows on two cores."""
    count = RECIPES[recipe][2]
    first, second = (
        shlex.join(map(str, (*generate(recipe, out / "ours" / half, count // 2), "--jobs", 1)))
        for half in "ab"
    )
    return rate(count, out, "sh", "-c", f"{first} & {second} && wait $!", cores=2)


def peer(name: str, out: Path) -> float:
    path = LETTERS if name == "AVC" else DIGITS
    return float(measure(*PEER, name, path, PEERS[name], out / "peer", cores=1).printed)


def seconds(*command: object, times: int = 1) -> float:
    return median(measure(*command, cores=1).seconds for _ in range(times))


def contestants(out: Path) -> dict[str, Callable[[], float]]:
    return {
        **{name: partial(peer, name, out) for name in PEERS},
        **{f"{r} on {n}": partial(ours, r, out, n) for r in RECIPES for n in (1, 2)},
        "halves": partial(halves, "elastic", out),
        "job": lambda: 60_000 / ours("crossover", out, 1, 60_000),
        "their job": partial(seconds, *PEER, "Albumentations", DIGITS, 60_000, out / "peer"),
        "help": partial(seconds, SYNTHGEN, "--help", times=5),
        "bare help": partial(seconds, sys.executable, "-c", BARE_TYPER, "--help", times=5),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    with tempfile.TemporaryDirectory() as folder:
        runs = contestants(Path(folder))
        rounds = [{n: run() for n, run in runs.items()} for _ in range(parser.parse_args().repeats)]
    got = {name: median(figures[name] for figures in rounds) for name in runs}

    print("| Ours | | Peer | | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    for recipe, name, target in AGAINST:
        mine, theirs, wanted = got[f"{recipe} on 1"], got[name], f"{target}×" if target else ""
        figures = f"{round(mine, -2):,.0f}/s | {name} | {round(theirs, -2):,.0f}/s"
        print(f"| `{recipe}` | {figures} | {mine / theirs:.1f}× | {wanted} |")
    for recipe in RECIPES:
        two, one = got[f"{recipe} on 2"], got[f"{recipe} on 1"]
        print(
            f"| `{recipe}`, two cores | {round(two, -2):,.0f}/s | One | | {two / one:.2f}× | 1.7× |"
        )
    two, one = got["halves"], got["elastic on 1"]
    figures = f"{round(two, -2):,.0f}/s | One | | {two / one:.2f}×"
    print(f"| Control: `elastic` as two separate halves | {figures} | |")
    mine, theirs = got["job"], got["their job"]
    figures = f"{mine:.1f} s | An Albumentations script | {theirs:.1f} s | {theirs / mine:.1f}×"
    print(f"| 60,000 digits by `crossover` | {figures} | 5× |")
    mine, theirs = got["help"], got["bare help"]
    figures = f"{mine:.2f} s | Bare Typer | {theirs:.2f} s | {mine / theirs:.1f} of its time"
    print(f"| `synthgen --help` | {figures} | at most 1.5 |")


if __name__ == "__main__":
    main()
