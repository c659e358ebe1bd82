"""Files, folders, patterns and archives; splits; and what must not be read."""

import bz2
import gzip
import lzma
import shutil
import zipfile

import pytest

from synthgen.formats import FORMATS, Format, Ink, ReadOptions, Sample, read_blocks
from synthgen.formats._sample import as_numbers

from files import EVERY, dataset, picture, pixels, put, read, refusal, rows, write


def line(label):
    return f'{{"label": "{label}", "strokes": [[[0, 0], [1, 2]]]}}\n'


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(("kind", "format"), EVERY)
def test_content_decides_whatever_the_name_and_packing(kind, format, tmp_path):
    data = dataset(kind, ["a"])
    folder = write(data, tmp_path / "out", format)
    file = min(p for p in folder.rglob("*") if p.is_file() and p.name != "manifest.json")
    for compress in (bytes, gzip.compress, bz2.compress, lzma.compress):
        back = read(put(tmp_path / "thing.dat", compress(file.read_bytes())), label="a")
        assert (back.format, rows(back)) == (format, rows(data))
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "out")
    assert rows(read(archive)) == rows(data)


def test_folders_lists_and_patterns_are_in_natural_order(tmp_path):
    files = [put(tmp_path / "in" / f"w{n}.jsonl", line(n)) for n in (1, 2, 10)]
    put(tmp_path / "in/w2.jsonl.gz", gzip.compress(line(2).encode()))
    put(tmp_path / "in/.staging/w3.jsonl", line(3))
    put(tmp_path / "in/README.md", line(4))
    for paths in ([tmp_path / "in"], files, [f"{tmp_path}/in/w*"], [f"{tmp_path}/**"]):
        assert read(*paths).labels.tolist() == ["1", "2", "10"]


@pytest.mark.parametrize(
    ("train", "test"),
    [("train.jsonl", "test.jsonl"), ("Training/a", "Testing/a"), ("d.tra", "d.tes")],
)
def test_the_test_split_is_never_an_original(tmp_path, caplog, train, test):
    for name, label in ((train, "train"), (test, "test"), ("val/a", "valid")):
        put(tmp_path / "test_data" / name, line(label))
    for path in (tmp_path, tmp_path / "test_data", f"{tmp_path}/test_data/*"):
        assert read(path).labels.tolist() == ["train"]
        assert read(path, split="test").labels.tolist() == ["test"]
    assert read(tmp_path / "test_data" / test).labels.tolist() == ["test"]
    assert not caplog.messages


def test_test_files_beside_unnamed_ones_are_left_out_aloud(tmp_path, caplog):
    put(tmp_path / "test.jsonl", line("test"))
    put(tmp_path / "notes.txt", "some words")
    assert read(tmp_path).labels.tolist() == ["test"]
    put(tmp_path / "samples.jsonl", line("a"))
    assert read(tmp_path).labels.tolist() == ["a"]
    assert "test.jsonl: left out" in caplog.text
    assert read(tmp_path, split="test").labels.tolist() == ["test"]
    assert "and 1 more: left out, since other files are named as test data" in caplog.text


def test_last_nights_output_is_not_read_back(tmp_path):
    put(tmp_path / "real.jsonl", line("real"))
    out = write(dataset("strokes", ["made"]), tmp_path / "out", "jsonl")
    put(out / "sheet.png", picture(pixels(1)[0]))
    for path in (tmp_path, f"{tmp_path}/*", f"{tmp_path}/**/*.jsonl"):
        assert read(path).labels.tolist() == ["real"]
    assert read(out).labels.tolist() == ["made"]


def test_blocks_are_bounded(tmp_path):
    blocks = list(read_blocks([put(tmp_path / "a", line("a") * 20_000)]))
    assert [len(block) for block in blocks] == [8192, 8192, 3616]


def test_the_label_option_fills_gaps_only(tmp_path):
    path = put(tmp_path / "a", line("a") + line(""))
    assert read(path).labels.tolist() == ["a", None]
    assert read(path, label="b").labels.tolist() == ["a", "b"]


def test_skipping_counts_and_warns_once(tmp_path, caplog):
    path = put(tmp_path / "a.jsonl", line("a") + "{oops\n" + line("b") + '{"strokes": []}')
    assert "a.jsonl, line 2: " in refusal(path)
    reading = read_blocks([path], ReadOptions(skip_invalid=True))
    assert (sum(map(len, reading)), reading.skipped) == (2, 2)
    assert len(caplog.messages) == 1 and "skipped 2 invalid samples" in caplog.text


def test_what_is_not_input_is_explained(tmp_path):
    assert "no such file" in refusal(tmp_path / "none")
    assert "no file matches" in refusal(f"{tmp_path}/*.x")
    assert "holds no samples" in refusal(tmp_path)
    assert "it is empty" in refusal(put(tmp_path / "a", ""))
    assert "not recognised" in refusal(put(tmp_path / "a", "Dear diary"))
    cut = gzip.compress(line("a").encode() * 5000)[:-9]
    assert "cut short" in refusal(put(tmp_path / "a", cut), skip_invalid=True)
    both = put(tmp_path / "a", line("a")), put(tmp_path / "b", picture(pixels(1)[0]))
    assert "Give one kind" in refusal(*both)


def test_bombs_cycles_and_escapes_are_refused(tmp_path):
    blanks = line("a").encode() + (b" " * (1 << 20) + b"\n")
    assert "bomb" in refusal(put(tmp_path / "a.gz", gzip.compress(blanks) * 100))
    assert "bomb" in refusal(zipped(tmp_path / "a.zip", {f"{n}": blanks for n in range(70)}))
    for name in ("../a", "/etc/a", "C:\\a", "a/../../b"):
        assert "leaves the archive" in refusal(zipped(tmp_path / "a.zip", {name: line("a")}))
    assert "deflate" in refusal(zipped(tmp_path / "a.zip", {"a": line("a")}, zipfile.ZIP_BZIP2))
    assert "nest" in refusal(zipped(tmp_path / "a.zip", {"d/" * 2000 + "a": line("a")}))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert "circle" in refusal(tmp_path / "in")


def test_a_new_format_is_one_class(tmp_path, monkeypatch):
    class Dots(Format):
        def recognise(self, source):
            return source.opening.startswith("dots")

        def read(self, source):
            for number, text in list(source.lines())[1:]:
                label, *cells = text.split()
                yield Sample(f"line {number}", Ink.of([as_numbers(cells).reshape(-1, 2)]), label)

    monkeypatch.setitem(FORMATS.plugins, "dots", [])
    monkeypatch.setitem(FORMATS._loaded, "dots", Dots)
    data = read(put(tmp_path / "a", "dots\nv 1 2 3 4\n"))
    assert (data.format, rows(data)) == ("dots", [([[[1, 2], [3, 4]]], "v", None)])
    assert "line 2: point 1 holds inf" in refusal(put(tmp_path / "a", "dots\nv inf 2\n"))


@pytest.mark.parametrize("format", ["csv", "unipen", "jsonl"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_long_text_is_read_whole_and_its_lines_are_counted(tmp_path, format, ending):
    data = dataset("strokes", ["a", "b"] * 3000)
    text = (write(data, tmp_path / "out", format) / f"samples.{format}").read_text()
    # Each margin moves the places at which the text is cut into passages.
    for margin in range(3):
        saved = text.replace("\n", " " * margin + "\n", 1).replace("\n", ending)
        assert rows(read(put(tmp_path / f"a.{format}", saved))) == rows(data)
    broken = {"csv": "9,a,0,?,1", "unipen": ".SEGMENT CHARACTER 99", "jsonl": "{"}[format]
    place = f"line {len(text.splitlines()) + 1}:"
    assert place in refusal(put(tmp_path / f"a.{format}", saved + broken))
