import os
from pathlib import Path

import pytest
from hypothesis import settings

from helpers import write_strokes

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real handwriting."""
    if not os.environ.get("SYNTHGEN_DATA"):
        pytest.skip("needs real handwriting: set SYNTHGEN_DATA to its folder")
    return Path(os.environ["SYNTHGEN_DATA"]).resolve()


@pytest.fixture
def ink(tmp_path):
    """Three originals of each of three classes."""
    return write_strokes(tmp_path / "ink.jsonl")
