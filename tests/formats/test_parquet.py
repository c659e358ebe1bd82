import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from files import dataset, listed, picture, pixels, put, read, refusal, write

IMAGE = pixels(1)[0]


def saved(path, columns, features=None):
    metadata = features and {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.table(columns, metadata=metadata), path)
    return path


def test_other_column_names_and_pictures_beside_it(tmp_path):
    put(tmp_path / "b.png", picture(IMAGE))
    cells = [{"bytes": picture(IMAGE), "path": None}, {"bytes": None, "path": "b.png"}]
    features = {"kind": {"names": ["x", "y"], "_type": "ClassLabel"}}
    data = read(saved(tmp_path / "a", {"img": cells, "kind": [1, -1]}, features))
    assert data.labels.tolist() == ["y", None] and np.array_equal(data.samples.pixels, [IMAGE] * 2)
    cells[1]["path"] = "../b.png"
    assert "leaves the input's folder" in refusal(saved(tmp_path / "a", {"img": cells}))


def test_broken_strokes_are_named_or_skipped(tmp_path):
    strokes = [[[[1, 2]]], None, [[[1]]], [[[1, None]]], [[]], [[[3, 4, 5]]]]
    path = saved(tmp_path / "a", {"strokes": strokes})
    assert "row 1: " in refusal(path)
    assert listed(read(path, skip_invalid=True)) == [[[[1, 2]]], [[[3, 4, 5]]]]


def test_other_tables_and_cut_files(tmp_path):
    path = saved(tmp_path / "a", {"age": [1]})
    assert "no column of pictures" in refusal(path)
    assert "cut short" in refusal(put(path, path.read_bytes()[:-5]))


def test_the_types_that_hugging_face_needs(tmp_path):
    out = write(dataset("images", ["2", "0"]), tmp_path / "out", "parquet")
    table = pq.read_table(out / "data/train-00000-of-00001.parquet")
    assert table.schema.types == [
        pa.struct({"bytes": pa.binary(), "path": pa.string()}),
        pa.int64(),
    ]
    assert table["label"].to_pylist() == [2, 0]
    assert b'"names":["0","1","2"]' in table.schema.metadata[b"huggingface"]
