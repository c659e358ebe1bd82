import gzip
import itertools

import cv2
import numpy as np
import pytest
from scipy import ndimage
from skimage.measure import euler_number

from synthgen._ext import crossing, discs
from synthgen.samples import Images
from synthgen.strategies.images._discs import Skeletons
from synthgen.strategies.images.crossover import Crossover

from helpers import apply, run

CHARACTERS = {
    "3": [[(3, 2), (7, 2), (7, 4), (4.5, 5), (7, 6), (7, 8), (3, 8)]],
    "i": [[(5, 4.5), (5, 8), (6, 8)], [(5, 1.8), (5, 1.8)]],
    "o": [[(5, 2), (7.5, 4), (7, 7), (5, 8), (3, 7), (2.5, 4), (5, 2)]],
    "t": [[(5, 2), (5, 8)], [(3, 4), (7, 4)]],
    "=": [[(2, 3.5), (8, 3.5)], [(2, 6.5), (8, 6.5)]],
}


def drawn(strokes, shape=(28, 28), pen=2.5, ink=255):
    """Strokes in a square of ten units, as an anti-aliased image."""
    large = np.zeros((8 * shape[0], 8 * shape[1]), np.uint8)
    lines = [(np.array(s) * large.shape[::-1] / 10).astype(np.int32) for s in strokes]
    cv2.polylines(large, lines, False, ink, round(8 * pen))
    return cv2.resize(large, shape[::-1], interpolation=cv2.INTER_AREA)


def written(name, count, **how):
    rng = np.random.default_rng(1)
    shaken = [
        [np.array(s) + 0.3 * np.sin(np.array(s) @ wave + phase) for s in CHARACTERS[name]]
        for wave, phase in zip(rng.normal(0, 0.7, (count, 2, 2)), range(count), strict=True)
    ]
    return Images(np.array([drawn(strokes, **how) for strokes in shaken]))


def children(parents, each=40, **settings):
    made = apply(Crossover(**settings), parents, each=each)
    assert made.rejected.mean() < 0.2
    return made.samples.pixels[~made.rejected]


def pieces(image):
    return ndimage.label(image > 102, np.ones((3, 3)))[1]


def fragments_by_brute_force(left, left_links, right, right_links):
    """Compare every node with every node, and every link with every link."""
    left, right = [tuple(p) for p in left], [tuple(p) for p in right]
    shared = set(left) & set(right)
    points = set(shared)
    for (a, b), (c, d) in itertools.product(left_links, right_links):
        ends = {left[a], left[b], right[c], right[d]}
        same_middle = np.array_equal(np.add(left[a], left[b]), np.add(right[c], right[d]))
        if same_middle and len(ends) == 4 and not ends & shared:
            points |= ends
    cells = left + right
    names = [None if cell in points else node for node, cell in enumerate(cells)]
    links = [*left_links, *(right_links + len(left))]
    for _, (a, b) in itertools.product(cells, links):
        if None not in (names[a], names[b]):
            names[a] = names[b] = min(names[a], names[b])
    firsts = sorted(set(names) - {None})
    return [-1 if name is None else firsts.index(name) for name in names]


@pytest.mark.parametrize("names", ["3o", "tt", "i=", "oo"])
def test_points_and_fragments_agree_with_brute_force_at_every_offset(names):
    left, right = (
        Skeletons.of(written(name, 2, shape=(14, 14), pen=1.3).take([k]))
        for k, name in enumerate(names)
    )
    met = 0
    for offset in itertools.product(range(2, 7), repeat=2):
        overlay = left.nodes + 4, left.links, right.nodes + offset, right.links
        expected = fragments_by_brute_force(*overlay)
        assert crossing.fragments(*overlay).tolist() == expected
        met += -1 in expected
    assert met > 10


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ([(0, 3), (1, 2), (2, 1), (3, 0)], [0, -1, -1, 1, 2, -1, -1, 3]),  # no cell in common
        ([(0, 1), (1, 1), (2, 2), (2, 3)], [0, -1, -1, 1, 2, -1, -1, 3]),  # a run is one point
        ([(1, 0), (2, 1), (3, 2), (4, 3)], [0, 0, 0, 0, 1, 1, 1, 1]),  # side by side
    ],
)
def test_ways_to_meet_a_diagonal(right, expected):
    diagonal, links = np.array([(k, k) for k in range(4)]), np.array([(0, 1), (1, 2), (2, 3)])
    assert crossing.fragments(diagonal, links, np.array(right), links).tolist() == expected


def test_both_children_of_two_crossed_lines_appear():
    parents = Images(np.array([drawn([[(5 - d, 1.5), (5 + d, 8.5)]]) for d in (1, -1)]))
    made = apply(Crossover(offset=0, align=0, framing=0), parents, each=30)
    bent = [drawn([[(5 + d, 1.5), (5, 5), (5 + d, 8.5)]]) for d in (1, -1)]
    shapes = np.array([*bent, *parents.pixels], float)
    closest = [((shapes - child) ** 2).sum(axis=(1, 2)).argmin() for child in made.samples.pixels]
    assert set(closest[:30]) == set(closest[30:]) == {0, 1}


@pytest.mark.parametrize(("shape", "pen"), [((28, 28), 2), ((40, 64), 4), ((128, 96), 1.5)])
@pytest.mark.parametrize("name", CHARACTERS)
def test_children_keep_their_parents_structure_pen_and_frame(name, shape, pen):
    parents = written(name, 3, shape=shape, pen=pen)
    made = children(parents, each=15, framing=1)
    assert {pieces(child) for child in made} == {pieces(parents[0])}
    for child in made:  # Level 102 is rounded from either side of the threshold.
        assert euler_number(parents[0] > 102) in (
            euler_number(child > 102),
            euler_number(child > 101),
        )
    assert made.mean() == pytest.approx(parents.pixels.mean(), rel=0.15)
    centres = np.array([ndimage.center_of_mass(image) for image in parents.pixels])
    for child in made:
        assert np.abs(ndimage.center_of_mass(child) - centres).min(axis=0).max() < max(shape) / 28
    assert len(np.unique(Images(made).digests())) > 0.95 * len(made)


@pytest.mark.parametrize("name", CHARACTERS)
def test_dilation_redraws_a_character_with_its_soft_edge(name):
    original = written(name, 1, shape=(40, 40), pen=3.5, ink=180)
    skeleton, redrawn = Skeletons.of(original), np.empty_like(original.pixels)
    discs.redraw(skeleton.discs, skeleton.starts, skeleton.traits, redrawn)
    assert np.abs(redrawn - original.pixels.astype(int)).sum() < 0.1 * original.pixels.sum()
    greys = [((image > 0) & (image < 180)).sum() for image in (redrawn, original.pixels)]
    assert redrawn.max() == 180
    assert greys[0] == pytest.approx(greys[1], rel=0.3)


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_the_pen_lies_where_it_is_asked_to(share):
    def width(images):
        return np.median(images[..., 16:32, :].sum(axis=-1)) / 255

    lines = [[(5 - d, 1.5), (5 + d, 8.5)] for d in (0.6, -0.6)]
    parents = np.array([drawn([s], (48, 48), pen) for s, pen in zip(lines, (2, 5), strict=True)])
    made = apply(Crossover(pen=share), Images(parents), each=20).samples.pixels[:20]
    assert width(made) == pytest.approx(np.interp(share, (0, 1), [*map(width, parents)]), abs=0.3)


@pytest.mark.parametrize(("share", "lean"), [(0, 0.3), (0.5, 0), (1, -0.3), (1.3, -0.48)])
def test_the_slant_lies_where_it_is_asked_to(share, lean):
    def lean_of(image):
        spread = np.cov(np.indices(image.shape).reshape(2, -1), aweights=image.ravel())
        return spread[0, 1] / spread[0, 0]

    stems = [[(5 - 3.5 * slant, 1.5), (5 + 3.5 * slant, 8.5)] for slant in (0.3, -0.3)]
    parents = Images(np.array([drawn([stem], (48, 48)) for stem in stems]))
    made = apply(Crossover(pose=share), parents, each=20).samples.pixels[:20]
    assert np.mean([lean_of(child) for child in made]) == pytest.approx(lean, abs=0.08)


def test_offset_and_gap_set_how_many_overlays_there_are():
    def shapes(**settings):
        made = children(written("3", 2), each=300, pen=0, pose=0, **settings)
        return len(np.unique(Images(made).digests()))

    assert shapes(offset=0) < shapes(offset=0.1, gap=0.1) < shapes(offset=0.1, gap=0.025)


def test_partners_are_others_of_the_same_group_and_never_blank():
    pixels = np.concatenate([written("3", 3).pixels, written("o", 3).pixels])
    pixels[4] = 0
    made = apply(Crossover(), Images(pixels), each=30, sizes=[3, 3])
    found = [set(row) for row in made.partners.reshape(6, 30).tolist()]
    assert found == [{1, 2}, {0, 2}, {0, 1}, {5}, {-1}, {3}]
    assert np.array_equal(made.rejected, made.partners[:, 0] < 0)


def test_characters_with_nothing_in_common_have_no_children():
    parents = Images(np.array([drawn([[(1, 5), (9, 5)]]), drawn([[(5, 1), (5, 9)]])]))
    assert apply(Crossover(dilation=0.05), parents, each=20).rejected.all()


def test_dots_vary_in_pen():
    dots = Images(np.array([drawn([[(5, 5), (5, 5)]], pen=pen) for pen in (3, 6)]))
    ink = children(dots).sum(axis=(1, 2))
    assert 0.8 * dots[0].sum() < ink.min() < ink.max() / 2 < 0.6 * dots[1].sum()


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (5, 3), (64, 64)])
def test_what_is_no_character_does_no_harm(shape):
    noise = np.random.default_rng(0).integers(0, 256, (2, *shape), np.uint8)
    ramp = np.broadcast_to(np.linspace(0, 255, shape[1]).astype(np.uint8), shape)
    pixels = np.array([*noise, ramp, np.full(shape, 255), np.ones(shape), 0 * ramp], np.uint8)
    made = apply(Crossover(offset=0.5, dilation=1), Images(pixels), each=4)
    assert made.samples.shape == shape
    assert made.rejected[-4:].all()


def idx(folder, pixels, labels):
    for name, values in (("images-idx3", pixels), ("labels-idx1", np.array(labels, np.uint8))):
        header = np.array([0x800 + values.ndim, *values.shape], ">u4")
        (folder / f"a-{name}-ubyte").write_bytes(header.tobytes() + values.tobytes())
    return folder / "a-images-idx3-ubyte"


def test_a_class_needs_two_originals_with_ink_or_none(tmp_path):
    pixels = np.concatenate([written("3", 2).pixels, np.zeros((2, 28, 28), np.uint8)])
    command = ("generate", "--recipe", "crossover", "--per-class", 5, "--output", tmp_path / "out")
    refusal = run(*command, "--input", idx(tmp_path, pixels, [0, 1, 0, 1]), status=2)
    assert "'crossover' needs 2" in refusal.stderr
    run(*command, "--input", idx(tmp_path, pixels, [0, 0, 1, 1]))
    made = np.fromfile(tmp_path / "out" / "train-images-idx3-ubyte", np.uint8, offset=16)
    assert made.reshape(10, -1).any(axis=1).tolist() == [True, False] * 5
    assert apply(Crossover(), Images(pixels[2:])).rejected.all()


@pytest.mark.parametrize(("take", "per_class"), [(2, 300), (4, 300), (100, 1500)])
def test_real_digits_seldom_repeat(data, tmp_path, take, per_class):
    source = data / "mnist" / "t10k-images-idx3-ubyte.gz"
    options = ("--take", take, "--per-class", per_class, "--output", tmp_path / "out")
    run("generate", "--recipe", "crossover", "--input", source, *options)
    made = np.fromfile(tmp_path / "out" / "train-images-idx3-ubyte", "V784", offset=16)
    real = np.frombuffer(gzip.decompress(source.read_bytes()), "V784", offset=16)
    assert len(made) == 10 * per_class
    assert len(set(made.tolist()) - set(real.tolist())) > 0.95 * len(made)
