"""The lines in docs/formats.md that need no heavy client; scripts/clients.py runs them all."""

import runpy
from pathlib import Path

import pytest

CLIENTS = runpy.run_path(str(Path(__file__).parents[2] / "scripts/clients.py"))


@pytest.mark.parametrize("title", ["NumPy: images", "NumPy: strokes", "JSON Lines"])
def test_the_documented_lines_load_the_output(title, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CLIENTS["write_inputs"]()
    CLIENTS["check"](*CLIENTS["cases"]()[title])
