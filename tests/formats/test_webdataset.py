import io
import tarfile

import pytest

from files import dataset, picture, pixels, put, read, refusal, write

PNG = picture(pixels(1)[0])


def shard(path, members):
    with tarfile.open(path, "w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


def test_class_numbers_and_other_fields(tmp_path):
    members = {
        "d/a.cls": b"3\n",
        "d/a.input.PNG": PNG,
        "__meta__": b"",
        "b.png": PNG,
        "b.txt": b"x",
    }
    assert read(shard(tmp_path / "a", members)).labels.tolist() == ["3", "x"]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"../a.png": PNG}, "leaves the archive"),
        ({"7/a.png": PNG}, "tar of folders"),
        ({"a.cls": b"1", "b.cls": b"1", "a.png": PNG}, "sample a: it has no picture"),
        ({"a.png": PNG, "a.json": b"{"}, "not valid"),
    ],
)
def test_faults(tmp_path, members, cause):
    assert cause in refusal(shard(tmp_path / "a", members))


def test_a_stream_that_breaks_between_samples_is_noticed(tmp_path):
    out = write(dataset("images", ["a", "b"]), tmp_path / "out", "webdataset")
    whole = (out / "train-000000.tar").read_bytes()
    assert "cut short" in refusal(put(tmp_path / "a", whole[: 6 * 512]))
