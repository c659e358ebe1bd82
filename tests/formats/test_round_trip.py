"""Whatever is written is read back."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthgen.dataset import Column, Dataset
from synthgen.errors import UsageError
from synthgen.formats import FORMATS, folder_names
from synthgen.samples import Images, Strokes

from files import EVERY, IMAGE_FORMATS, STROKE_FORMATS, dataset, pixels, read, rows, write
from helpers import run

AWKWARD = [
    *[
        "/",
        "<",
        "..",
        ".",
        "a",
        "A",
        "ก",
        "=1+1",
        "no",
        "007",
        "7",
        "-1",
        "?",
        '"',
        "'",
        "'=",
        "''",
    ],
    *[" ", " a ", "a,b;c", "a\nb", "\r", "\t", "\\", "\\n", "%41", "&amp;", "]]>", "{x}", "$x$"],
    *["test", "train", "manifest.json", "CON", "é", "e\u0301", "É", "😀", "nan", "x" * 900],
    *["label", "1.0", "Segmentation", "\n.PEN_DOWN", "\u2028", "\ufeff"],
]
WITHOUT_WRITERS = ("idx", "png")

names = st.none() | st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"]), min_size=1
)
numbers = st.floats(-1e30, 1e30) | st.integers(-9999, 9999).map(lambda n: n / 100)
inks = st.sampled_from([2, 3]).flatmap(
    lambda width: st.lists(
        st.lists(st.tuples(*[numbers] * width), min_size=1, max_size=4), min_size=1, max_size=3
    )
)


def expected(data, format):
    lost = format in WITHOUT_WRITERS
    return rows(replace(data, writers=Column.missing(len(data))) if lost else data)


def assert_survives(data, format, **options):
    with tempfile.TemporaryDirectory() as scratch:
        back = read(write(data, Path(scratch, "out"), format, **options))
    assert (back.format, back.synthetic) == (format, False)
    found, wanted = rows(back), expected(data, format)
    if format == "png":  # It comes back class by class.
        found, wanted = sorted(found, key=repr), sorted(wanted, key=repr)
    assert found == wanted


@pytest.mark.parametrize("format", STROKE_FORMATS)
@settings(max_examples=25)
@given(st.lists(st.tuples(inks, names, names), min_size=1, max_size=4))
def test_any_strokes(format, samples):
    strokes, labels, writers = zip(*samples, strict=True)
    assert_survives(Dataset(Strokes.of(strokes), Column.of(labels), Column.of(writers)), format)


@pytest.mark.parametrize("format", IMAGE_FORMATS)
@settings(max_examples=25)
@given(st.lists(st.tuples(names, names), min_size=1, max_size=4), *[st.integers(1, 9)] * 2)
def test_any_images(format, samples, height, width):
    labels, writers = zip(*samples, strict=True)
    if format == "idx":
        labels = [label or "none" for label in labels]
    images = Images(pixels(len(samples), (height, width)))
    assert_survives(Dataset(images, Column.of(labels), Column.of(writers)), format)


@pytest.mark.parametrize(("kind", "format"), EVERY)
def test_awkward_names(kind, format):
    assert_survives(dataset(kind, AWKWARD, AWKWARD[::-1]), format)


@pytest.mark.parametrize(("kind", "format"), EVERY)
def test_shards_no_labels_and_sparse_numbers(kind, format):
    assert_survives(dataset(kind, ["0", "2", "10"] * 4), format, shard_size=5)
    assert_survives(dataset(kind, [None] * 3), format)


@pytest.mark.parametrize(("kind", "format"), EVERY)
def test_more_than_256_classes(kind, format, tmp_path):
    data = dataset(kind, [f"c{i}" for i in range(300)])
    if format != "idx":
        assert_survives(data, format)
        return
    with pytest.raises(UsageError, match="256 classes"):
        write(data, tmp_path / "out", format)
    assert not list(tmp_path.iterdir())


def test_xml_refuses_control_characters(tmp_path):
    with pytest.raises(UsageError, match="XML cannot hold"):
        write(dataset("strokes", ["\x07"]), tmp_path / "out", "inkml")


def test_numbers_are_printed_exactly_and_briefly(tmp_path):
    rng = np.random.default_rng(0)
    values = rng.standard_normal(6000) * 10.0 ** rng.integers(-25, 25, 6000)
    values = np.concatenate([values, *(values[:600].round(places) for places in range(9))])
    strokes = Strokes.of([[values.reshape(-1, 3)], [[[0.1, -2], [1.25, 1e3]]]])
    data = Dataset(strokes, Column.missing(2), Column.missing(2))
    folder = write(data, tmp_path / "out", "jsonl")
    assert rows(read(folder)) == rows(data)
    assert (folder / "samples.jsonl").read_text().endswith('{"strokes":[[[0.1,-2],[1.25,1000]]]}\n')


@pytest.mark.parametrize(("kind", "format"), EVERY)
def test_synthetic_files_are_known_and_their_bytes_stable(kind, format, tmp_path):
    data = replace(dataset(kind, ["a", "b"]), synthetic=True)
    first, second = (write(data, tmp_path / name, format) for name in ("one", "two"))
    files = [p for p in sorted(first.rglob("*")) if p.is_file() and p.name != "manifest.json"]
    assert all(p.read_bytes() == (second / p.relative_to(first)).read_bytes() for p in files)
    inside = read(files[0])
    assert (inside.synthetic, inside.labels[0]) == (True, "a")
    copy = read(shutil.copy(files[0], tmp_path))
    assert copy.synthetic == ((kind, format) not in (("images", "idx"), ("images", "csv")))


@pytest.mark.parametrize(("kind", "format"), EVERY)
def test_generated_folders_and_pipes(kind, format, tmp_path):
    source = dataset(kind, ["x", "test"] * 2, ["w/1", "w/1", "test", "test"])
    write(source, tmp_path / "real", "npz")
    step = "slant" if kind == "strokes" else "warp"
    (tmp_path / "r.yaml").write_text(f"steps: [{{use: {step}}}]")
    command = ["generate", "-r", "r.yaml", "-i", "real", "-n", 3, "-f", format, "--by-writer"]
    run(*command, "-o", "out", "--test", "real", "--set", "output.split_by=writer", cwd=tmp_path)
    made, test = read(tmp_path / "out"), read(tmp_path / "out", split="test")
    assert made.synthetic and made.labels.counts() == {"test": 6, "x": 6}
    assert made.writers.counts() == {"test": 6, "w/1": 6}
    assert not test.synthetic and sorted(rows(test)) == sorted(rows(source))
    assert read(tmp_path / "out" / "w%2F1").writers.counts() == {"w/1": 6}
    if not FORMATS.load(format).no_stream:
        piped = run(*command, "-o", "-", cwd=tmp_path, text=False).stdout
        second = ["generate", "-r", "r.yaml", "-i", "-", "-n", 2, "-o", "again"]
        run(*second, cwd=tmp_path, text=False, input=piped)
        assert read(tmp_path / "again").labels.counts() == {"test": 2, "x": 2}


def test_folder_names_differ_on_any_file_system():
    folders = folder_names(AWKWARD)
    assert len({folder.casefold() for folder in folders}) == len(AWKWARD)
    assert all(len(f.encode()) <= 255 and not set(f) & set('./\\<>:"|?* \n') for f in folders)
    assert folder_names(["7", "B", "a", "A", "ก", "a b"]) == ["7", "B", "a", "%41", "ก", "a%20b"]
