import shutil
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from synthgen.dataset import Scans

from files import picture, pixels, put, read, refusal

IMAGE = pixels(1)[0]
PNG = picture(IMAGE)


def folder(root, *names):
    for name in names:
        put(root / name, PNG)
    return root


def decoded(tmp_path, content):
    return read(put(tmp_path / "a", content)).samples[0]


def test_numbers_clutter_and_case(tmp_path, caplog):
    root = folder(tmp_path / "in", "0/a.png", "10/a.PNG", "2/a", ".ipynb_checkpoints/a.png")
    for clutter in ("0/._a.png", "0/Thumbs.db", ".DS_Store", "__MACOSX/0/a.png"):
        put(root / clutter, b"junk")
    archive = shutil.make_archive(tmp_path / "in", "zip", tmp_path, "in")
    for path in (root, archive, f"{root}/*/*"):
        assert read(path).labels.tolist() == ["0", "2", "10"]
    assert not caplog.messages


def test_splits_and_loose_pictures(tmp_path, caplog):
    root = folder(tmp_path / "a", "train/x/1.png", "train/test/1.png", "test/y/1.png")
    assert read(root).labels.tolist() == ["test", "x"]
    assert read(root, split="test").labels.tolist() == ["y"]
    assert read(root / "train/x").labels.tolist() == [None]
    assert read(folder(tmp_path / "b", "train/1.png", "test/1.png")).labels.tolist() == [None]
    root = folder(tmp_path / "c", "train/1.png", "car/1.png", "sheet.png")
    assert read(root).labels.tolist() == ["car", "train"] and "sheet.png: left out" in caplog.text


def test_nested_folders(tmp_path, caplog):
    folder(tmp_path, "ann/a/1.png", "bo/a/1.png")
    assert read(tmp_path).labels.tolist() == ["ann", "bo"] and "--level inner" in caplog.text
    data = read(tmp_path, level="inner")
    assert (data.labels.tolist(), data.writers.tolist()) == (["a", "a"], ["ann", "bo"])
    assert read(tmp_path, level="path").labels.tolist() == ["ann/a", "bo/a"]


def test_hugging_face_metadata(tmp_path):
    put(tmp_path / "metadata.csv", "file_name,label\nimages/1.png,/\nimages/2.png,A\n")
    assert read(folder(tmp_path, "images/1.png", "images/2.png")).labels.tolist() == ["/", "A"]


@pytest.mark.parametrize("codec", ["BMP", "GIF", "TIFF", "PPM", "WEBP"])
def test_other_codecs(tmp_path, codec):
    assert np.array_equal(decoded(tmp_path, picture(IMAGE, codec, lossless=True)), IMAGE)


@pytest.mark.parametrize(("ink", "result"), [(0, [255, 127, 0]), (255, [0, 128, 255])])
def test_ink_on_a_transparent_ground(tmp_path, ink, result):
    rgba = np.array([[[ink, ink, ink, alpha] for alpha in (0, 128, 255)]], np.uint8)
    assert decoded(tmp_path, picture(rgba)).tolist() == [result]


@pytest.mark.parametrize("shift", [4, 8])
def test_12_and_16_bits(tmp_path, shift):
    assert np.array_equal(decoded(tmp_path, picture(IMAGE.astype(np.uint16) << shift)), IMAGE)


def test_exif_rotation(tmp_path):
    exif = Image.Exif()
    exif[0x112] = 6
    upright = np.kron([[0, 255, 255], [255, 255, 255]], np.ones((8, 8))).astype(np.uint8)
    for codec in ("PNG", "JPEG"):
        back = decoded(tmp_path, picture(np.rot90(upright), codec, exif=exif))
        assert np.abs(back.astype(int) - upright).max() < 4


def test_mixed_sizes_and_huge_photos(tmp_path):
    put(tmp_path / "1.png", PNG)
    put(tmp_path / "2.jpg", picture(np.full((3000, 4000), 200, np.uint8), "JPEG"))
    scans = read(tmp_path).samples
    assert isinstance(scans, Scans) and [image.shape for image in scans] == [(6, 5), (384, 512)]


@pytest.mark.parametrize("side", [10_000, 100_000])
def test_a_header_that_claims_gigabytes(tmp_path, side):
    header = b"IHDR" + struct.pack(">2I", side, side) + PNG[24:29]
    forged = PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]
    assert "pixels. Scale it down" in refusal(put(tmp_path / "a", forged))


@pytest.mark.parametrize("content", [b"", b"junk", PNG[:50]])
def test_a_broken_picture_is_named_or_skipped(tmp_path, content):
    put(folder(tmp_path, "a/1.png") / "a/2.png", content)
    assert "2.png: " in refusal(tmp_path)
    assert len(read(tmp_path, skip_invalid=True)) == 1
