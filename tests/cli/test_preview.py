import cv2
import numpy as np
import pytest
from photos import load, save_classes, save_strokes, small

from synthgen.evaluation.sheets import PITCH, REAL, Row, sheet
from synthgen.samples import Images

from helpers import run

WARP = ("--recipe", "elastic", "--jobs", 1)


def place(page, image):
    """Where an image stands on a sheet, at twice its size."""
    tile = np.kron(image, np.ones((2, 2), np.uint8))
    y, x = np.divmod(cv2.matchTemplate(page, tile, cv2.TM_SQDIFF).argmin(), page.shape[1] - 55)
    assert np.array_equal(page[y : y + 56, x : x + 56], tile)
    return y, x


def test_a_row_has_its_originals_and_then_what_generate_makes(tmp_path):
    classes = {name: [small(name, page=(28, 28), seed=i) for i in (1, 2)] for name in "78"}
    given = (*WARP, "-i", save_classes(tmp_path / "in", classes), "--seed", 5)
    done = run("preview", *given, "--columns", 3, "-o", tmp_path / "new/sheet.png")
    assert done.stdout == done.stderr == ""
    run("generate", *given, "-o", tmp_path / "out")
    colours = cv2.imread(str(tmp_path / "new/sheet.png"))[..., ::-1]
    page, made = np.ascontiguousarray(colours[..., 0]), load(tmp_path / "out").samples.pixels
    for row, originals in enumerate(classes.values()):
        ys, xs = zip(*(place(page, image) for image in [*originals, *made[row:6:2]]), strict=True)
        assert len(set(ys)) == 1 and list(xs) == sorted(xs)
        assert [tuple(colours[ys[0], x - 1]) == REAL for x in xs] == [True] * 2 + [False] * 3


def test_thousands_of_groups_give_a_page_and_only_picks_among_them(tmp_path):
    samples = [{"label": chr(0x4E00 + i), "writer": w} for i in range(1500) for w in "ab"]
    source = save_strokes(tmp_path / "in.jsonl", samples)
    given = ("preview", "-r", "mouchere-image", "-i", source, "--by-writer", "--columns", 2)
    run(*given, "-o", tmp_path / "all.png")
    run(*given, "-o", tmp_path / "one.png", "--only", "丁", "--set", "output.split_by=writer")
    many, few = (len(cv2.imread(str(tmp_path / name))) for name in ("all.png", "one.png"))
    assert many - few == (40 - 2) * PITCH
    assert "no class 'x'" in run(*given, "--only", "x", status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize("target", ["in/0/0.png", "in/sheet.png", "link.png", "sheet.txt"])
def test_it_never_writes_over_or_among_its_input(tmp_path, target):
    save_classes(tmp_path / "in", {"0": [small("0")]})
    (tmp_path / "link.png").symlink_to("in/0/0.png")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    done = run("preview", *WARP, "-i", "i*", "-o", target, status=2, cwd=tmp_path)
    assert target in done.stderr
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}


def test_every_label_can_be_told_from_the_others():
    labels = ["ก", "ข", "漢", "字", "Ж", "\x1b", "\n", "a", "A", "$x$", "x" * 900 + "1", "x" * 900]
    blank = Images(np.zeros((1, 8, 8), np.uint8))
    pages = [sheet([Row(label, samples=blank)]) for label in labels]
    assert len({page.tobytes() for page in pages}) == len(labels)
    assert max(page.width for page in pages) < 500
