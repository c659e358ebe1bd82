import subprocess
import sys

import pytest

import synthgen
from synthgen.cli import app

from helpers import run


@pytest.mark.parametrize("name", [command.name for command in app.registered_commands])
def test_each_help_has_an_example(name):
    assert f"synthgen {name} " in run(name, "--help").stdout.partition("Example")[2]


def test_version():
    assert run("--version").stdout == f"synthgen {synthgen.__version__}\n"


def test_a_shell_can_complete_commands():
    asking = {"_SYNTHGEN_COMPLETE": "complete_bash", "COMP_WORDS": "synthgen ge", "COMP_CWORD": "1"}
    assert run(env=asking).stdout.split() == ["generate"]


def test_help_imports_nothing_heavy():
    code = "import sys, synthgen.cli; print({'numpy', 'pydantic', 'yaml'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_users_text_cannot_steer_the_terminal():
    message = run("generate", "--recipe", "\x1b]0;x\x07", status=2).stderr
    assert "\x1b" not in message and "\\x1b" in message
