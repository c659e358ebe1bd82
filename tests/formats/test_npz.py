import io
import pickle
import zipfile

import numpy as np
import pytest
from numpy.lib import format as npy

from files import listed, pixels, read, refusal

IMAGES, LABELS = pixels(3, (4, 4)), np.array([0, 2, 1])


def saved(path, **arrays):
    np.savez_compressed(path, **arrays)
    return path


def objects(*items):
    array = np.empty(len(items), object)
    array[:] = list(items)
    return array


def forged(path, descr, shape, data):
    member = io.BytesIO()
    npy.write_array_header_1_0(member, {"descr": descr, "fortran_order": False, "shape": shape})
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("train.npy", member.getvalue() + data)
    return path


@pytest.mark.parametrize(
    "arrays",
    [
        {"x_train": IMAGES, "y_train": LABELS, "x_test": IMAGES[:1], "y_test": LABELS[:1]},
        {"x": IMAGES, "y": LABELS, "x_test": IMAGES[:1], "y_test": LABELS[:1]},
        {"X": IMAGES.reshape(3, 16) / 255, "y": LABELS.astype(float)},
        {"images": IMAGES[..., None], "labels": np.eye(3)[LABELS]},
        {"data": np.asfortranarray(IMAGES), "target": objects("0", "2", "1")},
        {"arr_0": IMAGES[:, None].repeat(3, axis=1), "arr_1": LABELS[:, None]},
        {"images": IMAGES, "labels": [2, 0, 1], "class_names": ["2", "1", "0"]},
    ],
)
def test_images_under_the_usual_keys(tmp_path, arrays):
    data = read(saved(tmp_path / "a.npz", **arrays))
    assert np.array_equal(data.samples.pixels, IMAGES) and data.labels.tolist() == ["0", "2", "1"]


def test_labels_in_a_file_of_their_own(tmp_path):
    saved(tmp_path / "k49-train-imgs.npz", arr_0=IMAGES)
    saved(tmp_path / "k49-train-labels.npz", arr_0=LABELS)
    np.save(tmp_path / "x_test.npy", IMAGES[:2])
    np.save(tmp_path / "y_test.npy", LABELS[:2])
    assert read(tmp_path).labels.tolist() == ["0", "2", "1"]
    assert read(tmp_path, split="test").labels.tolist() == ["0", "2"]


def test_stroke_3_and_stroke_5(tmp_path):
    three = np.array([[30000, 2, 0], [30000, 0, 1], [0, 5, 0]], np.int16)
    five = np.array([[1, 2, 0, 1, 0], [1, 1, 1, 0, 0], [0, 0, 0, 0, 1]], np.float32)
    path = saved(tmp_path / "cat.npz", train=objects(three, five), test=objects(five))
    data = read(path)
    assert listed(data) == [[[[30000, 2], [60000, 2]], [[60000, 7]]], [[[1, 2]], [[2, 3]]]]
    assert not data.labels.counts() and len(read(path, split="test")) == 1
    saved(tmp_path / "dog.npz", train=objects(three))
    assert read(tmp_path).labels.tolist() == ["cat", "cat", "dog"]


def test_a_pickle_runs_no_code(tmp_path):
    class Code:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    assert "could run code" in refusal(forged(tmp_path / "a.npz", "|O", (1,), pickle.dumps(Code())))
    assert not (tmp_path / "ran").exists()


def test_faults(tmp_path):
    path = tmp_path / "a.npz"
    assert "but it holds 0" in refusal(forged(path, "|u1", (1 << 40, 28, 28), b""))
    assert "3 samples, but 2 labels" in refusal(saved(path, x=IMAGES, y=LABELS[:2]))
    assert "several arrays" in refusal(saved(path, a=IMAGES, b=IMAGES))
    assert "Scale them" in refusal(saved(path, x=IMAGES * -2.0))
    points = {"points": np.zeros((3, 2)), "stroke_lengths": [4], "stroke_counts": [1]}
    assert "disagree" in refusal(saved(path, **points))


def test_omniglot(data):
    path = data / "samples/sketch-rnn/omniglot.npz"
    drawings = read(path, split="test")
    assert len(drawings) == 1000 and drawings.samples.sizes.min() > 0


def test_labels_that_are_not_unicode_are_refused(tmp_path):
    damaged = np.array([97, 0x7FFFFFFF, 98], "<u4").view("<U1")
    assert "damaged" in refusal(saved(tmp_path / "a.npz", images=IMAGES, labels=damaged))
    swapped = saved(tmp_path / "b.npz", images=IMAGES, labels=np.array(list("aé๑"), ">U1"))
    assert read(swapped).labels.tolist() == list("aé๑")
