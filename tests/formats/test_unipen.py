import pytest

from files import listed, put, read, refusal, rows

INK = ".PEN_DOWN\n0 1\n1 2\n.PEN_UP\n5 5\n.PEN_UP\n.DT 9\n.PEN_DOWN 2 3 3\n4 4 5\n.PEN_DOWN 6 7\n"
WORD = (
    '.VERSION 1.0\n.HIERARCHY WORD CHAR STROKE\n.WRITER_ID w 1\n.SEGMENT WORD 0-3 OK "a b"\n'
    '.SEGMENT CHAR 0:1-2:1 BAD "\\""\n.SEGMENT CHAR 2:2-2,3 ? "é"\n.START_SET\n' + INK
)
LETTERS = [([[[1, -2]], [[2, -3], [3, -4]]], '"', "w 1"), ([[[4, -5]], [[6, -7]]], "é", "w 1")]


@pytest.mark.parametrize("content", [WORD, WORD.replace("\n", "\r\n ").encode("latin-1")])
def test_ranges_hover_and_y_upward(tmp_path, content):
    assert rows(read(put(tmp_path / "a", content))) == LETTERS


def test_levels(tmp_path):
    assert read(put(tmp_path / "a", WORD), level="word").labels.tolist() == ["a b"]
    assert "--level WORD" in refusal(tmp_path / "a", level="line")


def test_coordinates_resolutions_and_segments_without_ranges(tmp_path):
    text = (
        ".COORD T Y P X\n.X_POINTS_PER_MM 20\n.Y_POINTS_PER_MM 10\n"
        '.SEGMENT CHARACTER ? ? "a"\n.PEN_DOWN 9 1 0 2\n.SEGMENT CHARACTER\n.PEN_DOWN 8 3 0 4\n'
    )
    data = read(put(tmp_path / "a", text))
    assert rows(data) == [([[[2, -2, 9]]], "a", None), ([[[4, -6, 8]]], None, None)]


def test_a_segment_with_no_arguments(tmp_path):
    assert listed(read(put(tmp_path / "a", ".SEGMENT\n.PEN_DOWN 1 2\n"))) == [[[[1, -2]]]]


def test_includes(tmp_path):
    path = put(tmp_path / "data/a", '.INCLUDE set/ink\n.SEGMENT CHARACTER 3 ? "a"\n')
    assert "'set/ink', which is missing" in refusal(path)
    put(tmp_path / "include/set/ink", INK)
    assert listed(read(tmp_path)) == [[[[6, -7]]]]
    for outside in ("../include/set/ink", tmp_path / "include/set/ink"):
        assert "leaves the input's folder" in refusal(put(path, f".INCLUDE {outside}\n"))
    assert "circle" in refusal(put(path, ".INCLUDE a\n"))


@pytest.mark.parametrize(
    ("ranges", "ink", "cause"),
    [
        ("0-99999999999", "1 2", "not within 1 components"),
        ("0:0-0:5", "1 2", "not within its points"),
        ("x", "1 2", "not a range"),
        ("0", "1 2 3", "2 numbers a point"),
        ("0", "1 x", "not a number"),
    ],
)
def test_faults(tmp_path, ranges, ink, cause):
    message = refusal(put(tmp_path / "a", f'.SEGMENT CHAR {ranges} ? "a"\n.PEN_DOWN\n{ink}\n'))
    assert "line 1: " in message and cause in message


def test_pen_digits_equal_their_json_lines(data):
    digits = read(data / "samples/unipen-pendigits", split="test")
    assert rows(digits) == rows(read(data / "strokes/digits.jsonl.gz").take(range(7494, 10_992)))
