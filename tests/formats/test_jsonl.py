import json

import pytest

from files import put, read, refusal, rows, write

CLEAN = '{"label": "ก", "writer": 7, "strokes": [[[1, 2, 9], [1, 2, 3]], [[4, 5.5, 3]]]}\n'


@pytest.mark.parametrize(
    "content",
    [CLEAN, f"\ufeff\r\n{CLEAN.strip()}\r\n \r\n", CLEAN.encode("utf-16"), CLEAN.strip()],
)
def test_boms_line_ends_dots_repeats_and_backward_times(tmp_path, content):
    strokes = [[[1, 2, 9], [1, 2, 3]], [[4, 5.5, 3]]]
    assert rows(read(put(tmp_path / "a", content))) == [(strokes, "ก", "7")]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('{"strokes": [[[1, NaN]]]}', "NaN"),
        ('{"strokes": [[[1, 1e99]]]}', "finite numbers"),
        ('{"strokes": [[[1, 2]], []]}', "stroke 2 is empty"),
        ('{"strokes": []}', "no strokes"),
        ('{"strokes": [[1, 2]]}', "not a point"),
        ('{"strokes": [[[1, 2, 3, 4]]]}', "not a point"),
        ('{"strokes": [[[1, "2"]]]}', "not a number"),
        ('{"strokes": [[[1, true]]]}', "not a number"),
        ('{"strokes": [[[1, 2], [1, 2, 3]]]}', "only some points"),
        ('{"strokes": [[[1, 2]]], "label": [1]}', "neither text"),
        ('{"stroke": [[[1, 2]]]}', 'no "strokes"'),
        ('{"strokes": [[[1, 2], [3', "cut short"),
        ("[1]", "not a JSON object"),
        (b'{"strokes": [[[1, 2]]], "label": "\xe9"}', "not UTF-8"),
    ],
)
def test_a_broken_line_is_named_or_skipped(tmp_path, broken, cause):
    content = CLEAN.encode() + (broken.encode() if isinstance(broken, str) else broken)
    message = refusal(put(tmp_path / "a.jsonl", content))
    assert "a.jsonl, line 2: " in message and cause in message
    assert len(read(tmp_path / "a.jsonl", skip_invalid=True)) == 1


def test_one_json_document_is_explained(tmp_path):
    text = json.dumps([json.loads(CLEAN)], indent=2)
    assert "one object a line" in refusal(put(tmp_path / "a.json", text))


def test_other_keys_are_kept(tmp_path):
    record = {"id": 3, "pen": {"kind": [1]}, "label": "a", "strokes": [[[1, 2]]]}
    out = write(read(put(tmp_path / "a", json.dumps(record))), tmp_path / "out", "jsonl")
    assert json.loads((out / "samples.jsonl").read_text()) == record
