"""Output folders of each format version, as they were written, still open whole."""

import json
from pathlib import Path

import pytest

import synthgen
from synthgen.engine.provenance import origin
from synthgen.engine.verify import verify

from files import listed

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("stored/*/*/manifest.json"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_stored_folder_opens_whole(folder):
    data = synthgen.read(folder)
    expected = json.loads((folder.parent / "samples.json").read_text())[data.kind]
    assert list(map(list, zip(data.labels.tolist(), listed(data), strict=True))) == expected
    assert verify(folder) == []
    assert origin(folder, 0).label == data.labels[0]
    assert len(synthgen.prepare(data, like=folder).y) == len(data)
