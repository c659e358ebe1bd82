"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import os
import re
import subprocess
import sys
from pathlib import Path

import make_docs
import pytest
from manual import ROOT, examples, furnish

from helpers import COMMAND

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Scripts outside CI run these: they need heavy clients, or take long.
ELSEWHERE = re.compile(r"torch|import (webdataset|datasets)|from datasets|scripts/|pip install")


def runnable(page):
    if page.name == "formats.md":  # Its loading lines have a test of their own.
        return []
    blocks = ((kind, text) for kind, text in examples(page) if not ELSEWHERE.search(text))
    return [block for block in blocks if block[0] in ("sh", "python", "yaml", "make", "crontab")]


@pytest.mark.parametrize("page", [p for p in PAGES if runnable(p)], ids=lambda page: page.name)
def test_examples_run(tmp_path, page):
    (folder := tmp_path / "handwriting").mkdir()
    furnish(folder)
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    for kind, text in runnable(page):
        (tmp_path / "handwriting/example").write_text(text)
        command = {
            "sh": ["sh", "-e", "example"],
            "python": [sys.executable, "example"],
            "yaml": [COMMAND, "generate", "--recipe", "example"],
            "make": ["make", "-f", "example"],
            "crontab": ["sh", "-c", text.split(maxsplit=5)[-1]],
        }[kind]
        environment = {**os.environ, "PATH": path, "HOME": str(tmp_path)}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, text + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_generated_pages_are_current():
    for name, text in make_docs.pages().items():
        assert (ROOT / "docs" / name).read_text() == text, "run scripts/make_docs.py"
