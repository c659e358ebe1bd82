import json

import numpy as np
import pytest
from photos import SHAPES, likeness, load, marks_and_loops, picture, save_classes, small

from synthgen.engine.preparation import Preparation
from synthgen.samples import Images

from helpers import run


def generate(tmp_path, source, *options, status=0):
    recipe = ("--recipe", "elastic", "--per-class", 40, "--jobs", 1)
    done = run("generate", *recipe, "-i", source, "-o", tmp_path / "out", *options, status=status)
    return done if status else load(tmp_path / "out").samples.pixels


def corners(images):
    return images[:, [0, 0, -1, -1], [0, -1, 0, -1]].astype(float)


def test_dark_ink_on_white_keeps_its_size_and_polarity(tmp_path):
    clean = {name: [small(name, paper=255, tone=0, grain=0)] for name in "80"}
    made = generate(tmp_path, save_classes(tmp_path / "in", clean))
    assert made.shape == (80, 32, 24)
    assert corners(made).min() > 245 and made.min(axis=(1, 2)).max() < 80


def test_what_a_warp_uncovers_is_the_originals_paper(tmp_path):
    grey = [small("0", paper=paper, grain=4, seed=paper) for paper in (140, 180, 230)]
    made = generate(tmp_path, save_classes(tmp_path / "in", {"0": grey, "o": grey[::-1]}))
    papers = np.median(made[:, 0], axis=1)
    assert set((papers / 10).round() * 10) == {140, 180, 230}
    assert np.abs(corners(made) - papers[:, None]).max() < 16
    assert np.median(made[:, 0].std(axis=1)) == pytest.approx(4, abs=1)
    assert made.min(axis=(1, 2)).max() < 90


def test_photos_are_framed_and_so_is_their_test_split(tmp_path):
    photos = {name: [picture(name, "hard shadow"), picture(name, "tight crop")] for name in "87"}
    test = save_classes(tmp_path / "test", {name: [picture(name, "chalk")] for name in "87"})
    source = save_classes(tmp_path / "in", photos, ".jpg")
    made = generate(tmp_path, source, "--test", test, "--set", "input.size=32")
    assert made.shape == (80, 32, 32) and not corners(made).any()
    real = load(tmp_path / "out", "test").samples.pixels
    assert [marks_and_loops(image) for image in real] == [(1, 0), (1, 2)]
    stored = json.loads((tmp_path / "out/manifest.json").read_text())["preparation"]
    assert (stored["treatment"], stored["shape"], stored["ink"]) == ("frame", [32, 32], "dark")


def test_a_thin_pen_on_a_large_page_survives_the_reader(tmp_path):
    photos = {name: [picture(name, "thin pen, large page")] for name in "8i"}
    run("convert", save_classes(tmp_path / "in", photos, ".jpg"), tmp_path / "out", "--size", 28)
    assert list(map(marks_and_loops, load(tmp_path / "out").samples.pixels)) == [(1, 2), (2, 0)]


def test_mixed_sizes_cannot_be_kept(tmp_path):
    source = save_classes(tmp_path / "in", {"0": [small("0"), small("0", page=(30, 30))]})
    done = generate(tmp_path, source, "--set", "input.prepare=keep", status=2)
    assert "mixed sizes" in done.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("side", "asked", "expected"),
    [
        (128, {}, ("keep", (128, 128))),
        (129, {}, ("frame", (28, 28))),
        (129, {"treatment": "keep"}, ("keep", (129, 129))),
        (40, {"treatment": "frame"}, ("frame", (28, 28))),
        (40, {"size": 40}, ("keep", (40, 40))),
        (40, {"size": 20}, ("frame", (20, 20))),
    ],
)
def test_the_treatment(side, asked, expected):
    chosen = Preparation.choose(Images(small("7", page=(side, side))[None]), **asked)
    assert (chosen.treatment, chosen.shape) == expected
    assert Preparation.model_validate_json(chosen.model_dump_json()) == chosen


def test_real_images_are_brought_to_the_originals_polarity_size_and_framing():
    pixels = np.stack([small(name) for name in SHAPES])
    chosen = Preparation.choose(Images(pixels))
    assert np.array_equal(chosen.apply(Images(pixels)).pixels, pixels)
    assert np.array_equal(chosen.apply(Images(~pixels)).pixels, pixels)
    mixed = np.concatenate([pixels[:5], ~pixels[5:]])
    assert np.array_equal(chosen.apply(Images(mixed)).pixels, pixels)
    photo = chosen.apply(Images(picture("0", "marker")[None]))[0]
    assert photo.shape == (32, 24) and abs(np.median(photo) - 215) < 6
    heights = [(image < 128).any(axis=1).sum() for image in (photo, small("0"))]
    assert abs(heights[0] - heights[1]) <= 4


def test_a_given_ink_is_believed():
    pixels = small("0", paper=255, tone=0, grain=0)[None]
    chosen = Preparation.choose(Images(pixels), ink="light")
    assert chosen.ink == "light"
    assert np.array_equal(chosen.apply(Images(~pixels)).pixels, ~pixels)


@pytest.mark.parametrize("peak", [1, 16, 90])
def test_faint_ink_is_full_for_the_steps_and_faint_again_after(peak):
    pixels = (small("8", grain=0)[None] < 128) * np.uint8(peak)
    chosen = Preparation.choose(Images(pixels))
    lifted = chosen.for_steps(Images(pixels))
    assert np.array_equal(lifted.pixels > 250, pixels > 0)
    assert np.array_equal(chosen.from_steps(lifted).pixels, pixels)


def test_uneven_light_is_not_ink():
    lit, even = (Images(small("4", shadow=shadow)[None]) for shadow in ("slope", None))
    one, other = (Preparation.choose(each).for_steps(each)[0] for each in (lit, even))
    assert likeness(one, other) > 0.95 and corners(one[None]).max() < 30


def test_mnist_is_left_alone(data):
    digits = load(data / "mnist", "test").samples
    chosen = Preparation.choose(digits)
    for stage in (chosen.apply, chosen.for_steps, chosen.from_steps):
        assert np.array_equal(stage(digits).pixels, digits.pixels)
