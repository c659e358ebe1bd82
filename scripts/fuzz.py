"""Feed the readers damaged files: every outcome must be sound samples or a clear error.

The seeds are small files in every format, and the real ones under SYNTHGEN_DATA if it is set.
A case that crashes, warns, or exceeds the caps on time and memory is kept, and the status is 1.
"""

import argparse
import gzip
import io
import os
import random
import re
import resource
import shutil
import signal
import tempfile
import traceback
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.engine.build import How, write_dataset
from synthgen.errors import InputError
from synthgen.formats import FORMATS, ReadOptions, read_blocks
from synthgen.samples import Images, Samples, Strokes

SECONDS, MEMORY = 5, 3 << 30
TOKENS = [
    *b"0 -1 1e999 nan inf 99999999999999999999 4294967295 - . * ? ! ' \" # : , ; / .. \\".split(),
    *b"null true [] {} [[ < > &a; .PEN_DOWN .START_SET .INCLUDE .SEGMENT .COORD".split(),
    *[b"", b" ", b"\n", b"\r", b"\0", b"\xff", b"\xff\xff\xff\x7f", "²".encode(), "٣".encode()],
]
TEXTS = {
    "views.inkml": """<ink><definitions><traceFormat id="f"><channel name="X"/><channel name="Y"/>
<channel name="T" units="s"/></traceFormat><context id="c" traceFormatRef="#f"/></definitions>
<traceGroup id="g" contextRef="#c"><trace id="0" timeOffset="5">1 2 3,'1'1'1,"1"#A*</trace>
<trace continuation="end">4 5 6</trace></traceGroup><traceGroup><annotation type="truth">a
</annotation><traceView traceDataRef="g" from="1:2" to="2:1"/></traceGroup></ink>""",
    "words.unipen": """.HIERARCHY WORD CHAR\n.X_POINTS_PER_MM 2\n.Y_POINTS_PER_MM 3\n.INCLUDE x
.WRITER_ID w\n.SEGMENT WORD ? ? "a\\"b"\n.SEGMENT CHAR 0:1-2:0,2 OK "a"
.PEN_DOWN\n1 2\n3 4\n.PEN_UP\n5 6\n.PEN_DOWN\n7 8\n""",
    "gesture.xml": '<Gesture Name="a~01"><Stroke><Point X="1" Y="2" T="3"/></Stroke></Gesture>',
    "cat.ndjson": '{"word": "cat", "drawing": [[[1, 2], [3, 4], [0, 9]]]}\n' * 2,
    "pen.csv": "A title\nid;idx;x;y;pen_down;pen_up\n1;0;1,5;2;1;0\n1;1;3;4;0;1\n2;0;5;6;1;0\n",
    "bare.csv": ("7" + ",0.5" * 64 + "\n") * 2,
}


def seeds(folder: Path) -> Iterator[Path]:
    """Write sound files, and name them."""
    batches: list[Samples] = [
        Strokes.of([[np.eye(2) * 1.5, np.ones((1, 2))], [np.eye(3)]]),
        Images(np.arange(32, dtype=np.uint8).reshape(2, 4, 4)),
    ]
    for samples in batches:
        data = Dataset(samples, Column.of(["a", "<"]), Column.of(["w", None]))
        for name, format_ in FORMATS.working().items():
            if samples.kind in format_.writes:
                write_dataset(data, str(folder / f"{samples.kind}-{name}"), name, how=How(jobs=1))
    for name, text in TEXTS.items():
        (folder / name).mkdir()
        (folder / name / name).write_text(text)
    drawings = np.array([np.ones((2, 3), np.int16), np.ones((1, 3), np.int16)], object)
    (folder / "stroke-3").mkdir()
    np.savez(folder / "stroke-3/cat.npz", train=drawings)
    (folder / "zip").mkdir()
    shutil.make_archive(str(folder / "zip/set"), "zip", folder / "images-idx")
    if root := os.environ.get("SYNTHGEN_DATA"):
        for path in sorted(Path(root, "samples").glob("*/*")):
            if path.stat().st_size < 30_000 and path.suffix:
                (folder / path.name).mkdir()
                shutil.copyfile(path, folder / path.name / path.name)
    yield from (path for path in sorted(folder.rglob("*")) if path.is_file())


def mutate(data: bytes, chance: random.Random) -> bytes:
    """A few small changes; often inside a zip's member, past its checksums."""
    if data.startswith(b"PK") and chance.random() < 0.7:
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
            victim = chance.choice(old.namelist())
            for name in old.namelist():
                content = old.read(name)
                new.writestr(name, mutate(content, chance) if name == victim else content)
        return packed.getvalue()
    for _ in range(chance.choice([1, 1, 2, 5])):
        words = [word.span() for word in re.finditer(rb"[\w.]+", data)] or [(0, 0)]
        at, (start, end) = chance.randint(0, len(data)), chance.choice(words)
        data = chance.choice(
            [
                data[:at],
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at] + chance.choice(TOKENS) + data[at:],
                data[:at] + data[at + chance.randint(1, 30) :],
                data[:at]
                + data[at : at + chance.randint(1, 80)] * chance.choice([2, 99])
                + data[at:],
                data[:start] + chance.choice(TOKENS) + data[end:],
                data[:start] + data[slice(*chance.choice(words))] + data[end:],
            ]
        )
    return gzip.compress(data, 1) if chance.random() < 0.05 else data


def read(path: Path, options: ReadOptions) -> str:
    """Read a case, and check what comes out."""
    try:
        for block in read_blocks([str(path)], options):
            assert len(block) == len(block.labels) == len(block.writers) > 0
            "".join((*block.labels.names, *block.writers.names)).encode()
            if isinstance(samples := block.samples, Strokes):
                assert np.isfinite(samples.points[:, :2]).all()
                assert samples.stroke_offsets[-1] == len(samples.points)
                assert min(np.diff(samples.stroke_offsets).min(), samples.stroke_counts.min()) > 0
            else:
                assert samples[0].dtype == np.uint8 and samples[0].ndim == 2 and samples[0].size
    except InputError as error:
        assert str(error).isprintable() and tempfile.gettempdir() in str(error), error
        assert "fit in memory" not in str(error), error
        return "refused"
    return "read"


class Overtime(BaseException):
    """Not an `Exception`, so that no reader can take it for a damaged file."""


def overtime(*_: object) -> None:
    raise Overtime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("out/fuzz"), help="where failures go")
    arguments = parser.parse_args()
    chance, outcomes, places = random.Random(arguments.seed), Counter[str](), set()
    with tempfile.TemporaryDirectory() as scratch:
        files = list(seeds(Path(scratch)))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        signal.signal(signal.SIGPROF, overtime)
        warnings.simplefilter("error")
        for case in range(arguments.cases):
            file = chance.choice(files)
            folder, sound = Path(scratch, file.relative_to(scratch).parts[0]), file.read_bytes()
            file.write_bytes(mutate(sound, chance))
            level = chance.choice([None, None, None, "word", "file"])
            options = ReadOptions(level=level, skip_invalid=chance.random() < 0.3)
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            try:
                outcomes[read(chance.choice([file, folder]), options)] += 1
            except (Exception, Overtime) as error:
                outcomes["failed"] += 1
                frame = traceback.extract_tb(error.__traceback__)[-1]
                if (place := (frame.filename, frame.lineno)) not in places:
                    places.add(place)
                    kept = shutil.copytree(folder, arguments.keep / str(case), dirs_exist_ok=True)
                    print(kept, options, *traceback.format_exception(error, limit=-4, chain=False))
            signal.setitimer(signal.ITIMER_PROF, 0)
            file.write_bytes(sound)
    print(f"{len(files)} seeds: {dict(outcomes)}")
    return 1 if outcomes["failed"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
