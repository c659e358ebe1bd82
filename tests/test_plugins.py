"""Other packages' strategies and formats, found through real entry points."""

import os
import tomllib
from pathlib import Path

import pytest

from helpers import contents, read_manifest, run, write_recipe

EXAMPLE = Path(__file__).parents[1] / "examples/plugin"
FAULTY = """
import numpy as np
from synthgen import Format, Images, ImageStrategy, StrokeStrategy

class Short(ImageStrategy):
    def apply(self, samples, draw):
        return samples.take([0])

class Cropped(ImageStrategy):
    def apply(self, samples, draw):
        return Images(samples.pixels[:, 1:].copy())

class Bare(ImageStrategy):
    def apply(self, samples, draw):
        return samples.pixels

class Floating(ImageStrategy):
    def apply(self, samples, draw):
        return Images(samples.pixels / 2)

class Lost(StrokeStrategy):
    def apply(self, samples, draw):
        return samples.with_points(samples.points * np.nan)

class Raising(ImageStrategy):
    def prepare(self, originals):
        return 1 / 0

class Listing(Format):
    writes = ("images",)
    def encode(self, block, start, layout):
        return [b"x"]
"""


@pytest.fixture
def plugins(tmp_path):
    """The environment in which the example and some faulty plugins are installed."""
    example = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    names = ["Short", "Cropped", "Bare", "Floating", "Lost", "Raising"]
    strategies = {name.lower(): f"faulty:{name}" for name in names}
    strategies |= {"absent": "nowhere:X", "plain": "os:getcwd", "rotate": "faulty:Lost"}
    faulty = {
        "synthgen.strategies": {**strategies, "twice": "faulty:Bare"},
        "synthgen.formats": {"listing": "faulty:Listing", "gone": "nowhere:Y"},
    }
    rival = {"synthgen.strategies": {"twice": "faulty:Short"}}
    for name, groups in {"example": example, "faulty": faulty, "rival": rival}.items():
        (record := tmp_path / f"site/{name}-1.0.dist-info").mkdir(parents=True)
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        sections = [[f"[{g}]", *map(" = ".join, points.items())] for g, points in groups.items()]
        (record / "entry_points.txt").write_text("\n".join(map("\n".join, sections)))
    (tmp_path / "site/faulty.py").write_text(FAULTY)
    paths = [tmp_path / "site", EXAMPLE, *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}


def test_the_example_gets_validation_help_previews_threads_and_determinism(tmp_path, plugins):
    recipe = ["--recipe", EXAMPLE / "recipe.yaml"]
    for jobs in "12":
        done = run("generate", *recipe, "-n", 900, "-j", jobs, "-o", tmp_path / jobs, env=plugins)
        assert done.stderr == ""
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    assert "synthgen_example.fade" in read_manifest(tmp_path / "1")["fingerprint"]
    run("verify", tmp_path / "1", env=plugins)
    run("preview", *recipe, "-o", tmp_path / "sheet.png", env=plugins)
    assert (tmp_path / "sheet.png").stat().st_size > 1000
    assert "share of the ink" in run("strategies", "fade", env=plugins).stdout
    done = run("generate", *recipe, "--set", "steps.2.ink=3", env=plugins, status=2)
    assert "between 0.1 and 1" in done.stderr


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("short", "1 samples for 3000"),
        ("cropped", "shape (27, 28)"),
        ("bare", "ndarray"),
        ("floating", "float64"),
        ("lost", "finite"),
        ("raising", "ZeroDivisionError"),
        ("absent", "does not load"),
        ("plain", "not a subclass"),
        ("twice", "several packages"),
    ],
)
def test_a_faulty_strategy_is_named(tmp_path, plugins, name, words):
    steps = [{"use": "render"}, {"use": name}][:: -1 if name == "lost" else 1]
    recipe = write_recipe(tmp_path / "r.yaml", *steps, input={"starter": True})
    done = run("generate", "-r", recipe, "-o", tmp_path / "out", env=plugins, status=2)
    assert f"plugin '{name}'" in done.stderr and words in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["listing", "gone"])
def test_a_faulty_format_is_named(tmp_path, plugins, name):
    done = run("generate", "-r", "starter", "-f", name, cwd=tmp_path, env=plugins, status=2)
    assert f"plugin '{name}'" in done.stderr


def test_faulty_plugins_break_nothing_else(tmp_path, plugins, ink):
    recipe = write_recipe(tmp_path / "r.yaml", {"use": "rotate"})
    done = run("generate", "-r", recipe, "-i", ink, "-o", tmp_path / "out", env=plugins)
    assert "'rotate' (faulty:Lost) is ignored" in done.stderr
    listing = run("strategies", env=plugins)
    assert "fade" in listing.stdout and "'absent'" in listing.stderr
