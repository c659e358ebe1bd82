"""Try the readers' limits, and ten times MNIST, under caps on memory and processor time.

Prints each run's status and peak memory. The status is 1 if any run ends otherwise than expected.
Needs SYNTHGEN_DATA, and about 2 GB of temporary space.
"""

import argparse
import gzip
import os
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from PIL import Image

MEMORY, SECONDS = 2 << 30, 300
MIB = 1 << 20
LINE = b'{"label":"a","strokes":[[%b[0,0]]]}\n'


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def attempt(title: str, expected: int, *arguments: object) -> bool:
    """Run the command under the caps, and say whether it ended as expected."""
    command = [str(part) for part in (Path(sys.executable).with_name("synthgen"), *arguments)]
    one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile("w+") as said:
        child = subprocess.Popen(command, stdout=said, stderr=said, preexec_fn=cap, env=one_thread)
        _, waited, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(waited)
        said.seek(0)
        message = said.read()
    seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024
    print(f"{title:44} status {child.returncode} {peak:5} MB {seconds:6.1f} s of CPU", flush=True)
    sound = child.returncode == expected and "fit in memory" not in message
    if not sound:
        print(message[-1000:])
    return sound


def repeated(start: bytes, filler: bytes) -> bytes:
    """A small gzip file that unpacks to four gigabytes."""
    return gzip.compress(start) + gzip.compress(filler * (MIB // len(filler))) * 4096


def try_limits(folder: Path) -> list[bool]:
    view = '<traceView traceDataRef="{}"/>'.format
    views = "".join(f'<traceGroup id="{n + 1}">{view(n) * 9}</traceGroup>' for n in range(14))
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    sound = {"1,000,000 points": LINE % (b"[1,2]," * 999_999)}
    refused = {
        "1,000,001 points": LINE % (b"[1,2]," * 1_000_000),
        "a header that claims 3 TB": struct.pack(">4I", 0x803, 0xFFFFFFFF, 28, 28),
        "gzip bomb: IDX": repeated(struct.pack(">4I", 0x803, 5_000_000, 28, 28), b"\0"),
        "gzip bomb: one line": repeated(LINE[:25], b"[1,2],"),
        "gzip bomb: blank lines": repeated(LINE % b"", b"\n"),
        "gzip bomb: XML elements": repeated(b"<ink>", b"<a/>"),
        "gzip bomb: XML nesting": repeated(b"<ink>", b"<a>"),
        "gzip bomb: one XML attribute": repeated(b'<ink a="', b"a"),
        "gzip bomb: UNIPEN": repeated(b".PEN_DOWN\n", b"1 2\n"),
        "gzip bomb: CSV": repeated(b"x,y\n", b"1,2\n"),
        "entity bomb": f'<!DOCTYPE ink [<!ENTITY e0 "a">{entities}]><ink>&e12;</ink>'.encode(),
        "views of views": f'<ink><trace id="0">1 1</trace>{views}</ink>'.encode(),
    }
    for title, content in {**sound, **refused}.items():
        (folder / title).write_bytes(content)
    for title, side in (("49,000,000 pixels", 7000), ("64,000,000 pixels", 8000)):
        with (folder / title).open("wb") as file:
            Image.new("1", (side, side)).save(file, "PNG")
    with zipfile.ZipFile(folder / "zip bomb", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(100):
            archive.writestr(f"{number}.jsonl", b" " * MIB)
    good = [*sound, "49,000,000 pixels"]
    return [
        attempt(path.name, 0 if path.name in good else 2, "inspect", path)
        for path in sorted(folder.iterdir())
    ]


def try_scale(folder: Path, formats: list[str]) -> list[bool]:
    data, results = Path(os.environ["SYNTHGEN_DATA"]), []
    for name in formats:
        pen = name in ("jsonl", "inkml", "unipen")
        source = data / ("strokes/digits.jsonl.gz" if pen else "mnist")
        command = ["generate", "--recipe", "mouchere-image" if pen else "elastic", "--take", 100]
        for count in (60_000, 600_000):
            large, small = folder / "large", folder / "small"
            steps = {
                "write": ["-i", source, "-n", count // 10, "-f", name, "-o", large],
                "read": ["-i", large, "-n", 10, "-o", small],
            }
            for verb, more in steps.items():
                results.append(attempt(f"{verb} {count:,} as {name}", 0, *command, "-j", 1, *more))
            for output in (large, small):
                shutil.rmtree(output, ignore_errors=True)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", nargs="*", default=["idx", "npz", "csv", "parquet", "jsonl"])
    with tempfile.TemporaryDirectory() as scratch:
        results = try_limits(Path(scratch)) + try_scale(Path(scratch), parser.parse_args().formats)
    return 0 if all(results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
