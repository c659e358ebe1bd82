import pytest

from files import put, read, refusal, rows

POINT = '<Point X="1.5" Y="2" T="7"/>'


@pytest.mark.parametrize(
    ("name", "label"), [("arrow01", "arrow"), ("7~01", "7"), ("line-1", "line"), ("5", "5")]
)
def test_names_lose_their_repetition(tmp_path, name, label):
    path = put(tmp_path / "a", f'<Gesture Name="{name}" Subject="2">{POINT}</Gesture>')
    assert rows(read(path)) == [([[[1.5, 2, 7]]], label, "2")]


def test_strokes_and_a_missing_coordinate(tmp_path):
    stroke = '<Stroke><Point X="1" Y="2"/></Stroke>'
    path = put(tmp_path / "a", f"<Gesture>{stroke * 2}</Gesture>")
    assert rows(read(path)) == [([[[1, 2]], [[1, 2]]], None, None)]
    assert "nan" in refusal(put(path, '<Gesture><Point X="1"/></Gesture>'))


def test_real_logs(data):
    gestures = read(data / "samples/dollar")
    assert gestures.labels.tolist()[:3] == ["D", "H", "exclamation_point"]
    assert gestures.labels.counts()["arrow"] == 2
    assert gestures.samples[0][0][0].tolist() == [68, 55, 1302126477123]
