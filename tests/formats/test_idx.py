import gzip
import struct

import numpy as np
import pytest

from files import idx, pixels, put, read, refusal

IMAGES = pixels(3)


@pytest.mark.parametrize(
    ("images", "labels"),
    [
        ("train-images-idx3-ubyte", "train-labels-idx1-ubyte.gz"),
        ("train-images.idx3-ubyte", "train-labels-idx1-ubyte"),
        ("X_train-idx3-ubyte", "y_train-idx1-ubyte"),
        ("digits.idx3-ubyte", "digits.idx1-ubyte"),
        ("train-images-idx3-ubyte/train-images.idx3-ubyte", "train-labels-idx1-ubyte/train-labels"),
    ],
)
def test_the_labels_are_found(tmp_path, images, labels):
    put(tmp_path / "t10k-labels-idx1-ubyte", idx([9, 9, 9]))
    put(tmp_path / labels, gzip.compress(idx([0, 2, 10])))
    for path in (put(tmp_path / images, idx(IMAGES)), tmp_path):
        data = read(path)
        assert data.labels.tolist() == ["0", "2", "10"]
        assert np.array_equal(data.samples.pixels, IMAGES)


@pytest.mark.parametrize(
    ("split", "values", "labels"),
    [("letters", [1, 2, 26], "abz"), ("balanced", [0, 10, 46], "0At")],
)
def test_emnist_is_upright_and_named(tmp_path, split, values, labels):
    put(tmp_path / f"emnist-{split}-train-images-idx3-ubyte", idx(IMAGES.transpose(0, 2, 1)))
    put(tmp_path / f"emnist-{split}-train-labels-idx1-ubyte", idx(values))
    data = read(tmp_path)
    assert data.labels.tolist() == list(labels)
    assert np.array_equal(data.samples.pixels, IMAGES)


def test_qmnist_has_writers(tmp_path):
    put(tmp_path / "qmnist-train-images-idx3-ubyte", idx(IMAGES))
    table = [[label, 0, 2000 + label, 0, 0, 0, 0, 0] for label in range(3)]
    put(tmp_path / "qmnist-train-labels-idx2-int", idx(table, 0x0C))
    assert read(tmp_path).writers.tolist() == ["2000", "2001", "2002"]


def test_floats_and_no_labels(tmp_path, caplog):
    data = read(put(tmp_path / "images", idx(IMAGES / 255, 0x0D)))
    assert np.array_equal(data.samples.pixels, IMAGES)
    assert data.labels.tolist() == [None] * 3 and "no labels file" in caplog.text


@pytest.mark.parametrize(
    ("images", "labels", "cause"),
    [
        (idx(IMAGES)[:-1], idx([1, 2, 3]), "claims 3 samples, but it holds 2"),
        (idx(IMAGES)[:9], idx([1, 2, 3]), "within its header"),
        (idx(IMAGES) + b"\0", idx([1, 2, 3]), "more than the 3"),
        (idx(IMAGES), idx([1, 2]), "3 images, but"),
        (idx(IMAGES), idx([1, 2, 3])[:-1], "labels: it is cut short"),
        (idx(IMAGES), b"<html>", "not an IDX file"),
        (struct.pack(">4I", 0x803, 1, 1 << 31, 1 << 31), idx([1]), "header claims"),
        (struct.pack(">4I", 0x803, 1 << 31, 28, 28), struct.pack(">2I", 0x801, 1 << 31), "holds 0"),
    ],
)
def test_faults(tmp_path, images, labels, cause):
    put(tmp_path / "labels", labels)
    assert cause in refusal(put(tmp_path / "images", images))


def test_labels_alone_point_to_the_images(tmp_path):
    labels = put(tmp_path / "labels", idx([1, 2, 3]))
    images = put(tmp_path / "images", idx(IMAGES))
    assert "images file" in refusal(labels)
    assert len(read(labels, images)) == 3


def test_mnist(data):
    digits = read(data / "mnist", split="test")
    assert digits.samples.pixels.shape == (10_000, 28, 28)
    assert digits.labels.tolist()[:5] == list("72104")
