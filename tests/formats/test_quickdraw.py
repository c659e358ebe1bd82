from files import put, read, refusal, rows


def test_parallel_arrays(tmp_path):
    text = '{"word": "cat", "key_id": "5", "drawing": [[[1, 2], [3, 4], [0, 8]], [[5], [6], [9]]]}'
    data = read(put(tmp_path / "a", text))
    assert rows(data) == [([[[1, 3, 0], [2, 4, 8]], [[5, 6, 9]]], "cat", None)]
    assert data.extras == [{"key_id": "5"}]
    assert "equal lengths" in refusal(put(tmp_path / "a", '{"drawing": [[[1, 2], [3]]]}'))


def test_real_drawings(data):
    drawings = read(data / "samples/quickdraw")
    assert drawings.labels.counts() == {"cat": 50, "circle": 44}
    assert drawings.samples.timed.sum() == 69
