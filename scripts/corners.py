"""Time and peak memory of every strategy, format and command, on small, large and odd inputs.

SYNTHGEN_DATA=... scripts/bench scripts/corners.py [WORD...]

Only the cases whose titles hold one of the words are run. Cases that start with "floor" show what
the usual library, or a plain copy, costs.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from timing import SYNTHGEN, measure

DATA = Path(os.environ["SYNTHGEN_DATA"]).resolve()
DIGITS, LETTERS = DATA / "mnist/train-images-idx3-ubyte.gz", DATA / "strokes/letters.jsonl.gz"
FORMATS = {
    "elastic": ("idx", "png", "npz", "csv", "parquet", "webdataset"),
    "mouchere-image": ("jsonl", "inkml", "unipen", "csv", "npz", "parquet"),
}
PILLOW = "import glob, io, tarfile, PIL.Image\ndef load(file): PIL.Image.open(file).load()\n"
ARROW_CSV = "import pyarrow.csv; pyarrow.csv.read_csv('out/samples.csv')"
PYTHON_CSV = "import csv\nfor row in csv.reader(open('out/samples.csv')): pass"
FLOORS = {
    "elastic idx": {"NumPy": "import numpy; numpy.fromfile('out/train-images-idx3-ubyte', 'u1')"},
    "elastic png": {
        "Pillow": PILLOW + "for path in glob.glob('out/*/*/*'): load(path)",
        "cp and sync": "import os; os.system('cp -r out copy; sync')",
    },
    "elastic csv": {"Arrow": ARROW_CSV, "csv": PYTHON_CSV},
    "elastic parquet": {
        "Arrow and Pillow": PILLOW + "import pyarrow.parquet as pq\n"
        "for cell in pq.read_table('out/data')['image'].to_pylist():\n"
        "    load(io.BytesIO(cell['bytes']))"
    },
    "elastic webdataset": {
        "tarfile and Pillow": PILLOW + "tar = tarfile.open('out/train-000000.tar', 'r|')\n"
        "for member in tar:\n"
        "    content = tar.extractfile(member).read()\n"
        "    if member.name.endswith('png'): load(io.BytesIO(content))"
    },
    "mouchere-image jsonl": {
        "orjson": "import orjson\nfor line in open('out/samples.jsonl'): orjson.loads(line)"
    },
    "mouchere-image inkml": {
        "ElementTree and float": "import xml.etree.ElementTree as xml\n"
        "for trace in xml.parse('out/samples.inkml').iterfind('.//{*}trace'):\n"
        "    [list(map(float, point.split())) for point in trace.text.split(',')]"
    },
    "mouchere-image unipen": {
        "float": "for line in open('out/samples.unipen'):\n"
        "    if line[0] != '.': list(map(float, line.split()))"
    },
    "mouchere-image csv": {"Arrow": ARROW_CSV, "csv": PYTHON_CSV},
}
Case = tuple[str, tuple[object, ...]]


def write_inputs() -> None:
    """In a process of its own, whose memory the measured ones do not inherit."""
    import cv2
    import numpy as np

    import synthgen
    from synthgen.strategies import STRATEGIES

    def save(name: str, samples: Iterator[tuple[str, object]]) -> None:
        lines = (json.dumps({"label": label, "strokes": strokes}) for label, strokes in samples)
        Path(name).write_text("\n".join(lines))

    ink = synthgen.read(DATA / "strokes/multistroke.jsonl.gz")
    named = [(str(ink.labels[i]), ink.samples[i]) for i in range(0, len(ink), 5)]
    save("ten.jsonl", ((label, [s.tolist() for s in strokes]) for label, strokes in named[:60:6]))
    dense = [(label, cv2.resize(np.vstack(s), (3, 2000))) for label, s in named[:200]]
    save("long.jsonl", ((label, [points.round(2).tolist()]) for label, points in dense))
    drawings = synthgen.read(DATA / "samples/sketch-rnn/omniglot.npz", label="any").samples
    many = ((f"c{i // 3}", [s.tolist() for s in drawings[i]]) for i in range(9000))
    save("classes.jsonl", many)
    lines = map(json.loads, Path("classes.jsonl").read_text().splitlines()[:6000])
    hands = ({**line, "label": "ab"[i % 2], "writer": i // 4} for i, line in enumerate(lines))
    Path("writers.jsonl").write_text("\n".join(map(json.dumps, hands)))
    for side in (28, 64, 128):
        recipe = {"steps": [{"use": "slant"}, {"use": "render", "size": side}]}
        synthgen.write(LETTERS, recipe, output=f"px{side}", per_class=10)
    synthgen.write(
        "classes.jsonl", "strokes-to-images", output="classes", per_class=3, format="npz"
    )
    large = synthgen.read("px128")
    for i in range(100):
        (folder := Path("photos", str(large.labels[i]))).mkdir(parents=True, exist_ok=True)
        page = cv2.resize(230 - large.samples[i] // 4 * 3, (2000, 2000)) * np.linspace(0.6, 1, 2000)
        cv2.imwrite(str(folder / f"{i}.jpg"), page.astype(np.uint8))
    rng = np.random.default_rng(0)
    for i in range(5200):
        (folder := Path("scans", str(large.labels[i % 260]))).mkdir(parents=True, exist_ok=True)
        drawn = cv2.resize(large.samples[i % 260], rng.integers(40, 100, 2).tolist())
        page = 225 - 0.7 * drawn + rng.normal(0, 4, drawn.shape)
        cv2.imwrite(str(folder / f"{i}.png"), page.clip(0, 255).astype(np.uint8))
    for name, strategy in STRATEGIES.working().items():
        for kind in [strategy.takes] if strategy.takes else ["strokes", "images"]:
            # These two leave most characters as they are, so alone they would only copy.
            helped = name in ("guard", "reorder")
            before = [{"use": "slant" if kind == "strokes" else "warp"}] * helped
            Path(f"{kind}-{name}.yaml").write_text(json.dumps({"steps": [*before, {"use": name}]}))


def generate(*options: object) -> tuple[object, ...]:
    return (SYNTHGEN, "generate", "--output", "out", *options)


def python(code: str) -> tuple[object, ...]:
    return (sys.executable, "-c", code)


def cases() -> Iterator[Case]:
    yield "floor: importing the libraries", python("import numpy, pydantic, typer, yaml, orjson")
    for recipe in sorted(Path().glob("*.yaml")):
        path = "px28" if recipe.name.startswith("images") else LETTERS
        yield (
            f"strategy {recipe.stem}, 26,000",
            generate("-r", recipe, "-i", path, "--take", 10, "-n", 1000),
        )
    for title, path, each, more in (
        ("ten samples", "ten.jsonl", 300, ()),
        ("2,000-point strokes", "long.jsonl", 1000, ("mouchere-analogy", "strokes-to-images")),
        ("3,000 stroke classes", "classes.jsonl", 10, ("mouchere-analogy",)),
        ("3,000 image classes", "classes", 10, ("crossover",)),
        ("64 pixels", "px64", 400, ("crossover", "elastic")),
        ("128 pixels", "px128", 100, ("crossover", "elastic")),
        ("100 photos", "photos", 100, ()),
        ("5,200 scans of mixed sizes", "scans", 100, ()),
        ("60,000 originals", DIGITS, 6000, ("crossover", "elastic")),
    ):
        command = generate("-i", path, "-n", each, *["-f", "npz"] * (path == "classes"))
        yield f"input {title}", command
        for name in more:
            yield f"input {title}, {name}", (*command, "-r", name)
    yield "floor: 100 photos", python(PILLOW + "for path in glob.glob('photos/*/*'): load(path)")
    apart = ("--by-writer", "--set", "output.split_by=writer")
    yield "input 1,500 writers, a folder each", generate("-i", "writers.jsonl", "-n", 10, *apart)
    yield "command convert MNIST, framed", (SYNTHGEN, "convert", DIGITS, "out", "--size", 32)
    for name, formats in FORMATS.items():
        path = "px28" if name == "elastic" else LETTERS
        for format in formats:
            command = generate("-r", name, "-i", path, "--take", 4, "-n", 2000, "-f", format)
            title = f"format {name} {format}"
            yield f"{title}: write 52,000", command
            yield f"{title}: up to date", (*command, "--json")
            yield f"{title}: verify", (SYNTHGEN, "verify", "out")
            yield f"{title}: inspect", (SYNTHGEN, "inspect", "out")
            for library, code in FLOORS.get(f"{name} {format}", {}).items():
                yield f"floor: {title}: {library}", python(code)
    for title, path in (("MNIST", DIGITS), ("letters", LETTERS), ("ten samples", "ten.jsonl")):
        yield f"command preview {title}", (SYNTHGEN, "preview", "-i", path, "-o", "sheet.png")
        yield f"command convert {title}", (SYNTHGEN, "convert", path, "out", "-f", "npz")
        yield f"python read {title}", python(f"import synthgen; synthgen.read({str(path)!r})")
    for title, path in (("images", "px28"), ("strokes", LETTERS)):
        start = f"import synthgen; synthgen.%s({str(path)!r}, take=4, %s)"
        yield f"python generate 26,000 {title}", python(start % ("generate", "per_class=1000"))
        batches = start % ("stream", "batch_size=130")
        loop = batches.replace("; ", "; s = ") + "; [s[i] for i in range(200)]"
        yield f"python stream 26,000 {title}", python(loop)
    for title, path in (("MNIST", DIGITS), ("letters", LETTERS), ("100 photos", "photos")):
        yield f"command evaluate {title}", (SYNTHGEN, "evaluate", "-i", path)


def main() -> None:
    if sys.argv[1:] == ["--inputs"]:
        return write_inputs()
    script = Path(__file__).resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        measure(sys.executable, script, "--inputs")
        for title, command in cases():
            if sys.argv[1:] and not any(word in title for word in sys.argv[1:]):
                continue
            if command[1] in ("generate", "convert") and "--json" not in command:
                shutil.rmtree("out", ignore_errors=True)
            cost = measure(*command)
            print(f"{title:58} {cost.seconds:7.2f} s {cost.megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
