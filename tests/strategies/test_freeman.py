import numpy as np
import pytest

from synthgen.samples import Strokes
from synthgen.strategies.strokes._freeman import Outlines

PEN_DOWN, PEN_UP, CUSP, HIGHEST, LOWEST = range(17, 22)


def code(stroke, step=0.25, backward=False):
    outlines = Outlines.of(Strokes.of([[stroke]]))
    codes = outlines.encode(np.array([0]), np.array([backward], np.uint8), np.array([step]))
    return codes.symbols[: codes.offsets[1]].tolist()


@pytest.mark.parametrize("direction", range(1, 17))
@pytest.mark.parametrize("off", [-11, 0, 11])
def test_directions_run_anticlockwise_from_the_right(direction, off):
    angle = np.radians(22.5 * (direction - 1) + off)
    assert set(code([[0, 0], [np.cos(angle), -np.sin(angle)]])[1:-1]) == {direction}


def test_a_corner_is_a_cusp_in_either_direction():
    ell = [[0, 0], [0, 100], [0, 100], [50, 100]]
    assert code(ell) == [PEN_DOWN, 13, 13, 13, 13, CUSP, 1, 1, PEN_UP]
    assert code(ell, backward=True) == [PEN_DOWN, 9, 9, CUSP, 5, 5, 5, 5, PEN_UP]


def test_highest_and_lowest_points_are_found_through_jitter():
    x = np.linspace(0, 2 * np.pi, 900)
    wave = (100 * np.column_stack([x, -2 * np.sin(x)])).round()
    anchors = [symbol for symbol in code(wave, 0.05) if symbol > 16]
    assert anchors == [PEN_DOWN, HIGHEST, LOWEST, PEN_UP]


def test_a_dot_has_no_direction():
    assert code([[1, 2]]) == code([[1, 2]] * 3) == [PEN_DOWN, PEN_UP]
