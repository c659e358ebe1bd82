"""The starter set: digits drawn in code from the points below. It is nobody's handwriting."""

import numpy as np

from synthgen.dataset import Column, Dataset
from synthgen.samples import Floats, Strokes

# Three designs of each digit, in a box 100 high. A smooth curve goes through the points, `;` marks
# a corner and `|` a pen lift.
DESIGNS = {
    "0": (
        "34,0 8,22 2,62 26,100 56,76 62,30 36,0",
        "46,2 16,20 0,70 18,100 50,72 60,24 44,0 30,10",
        "28,4 4,34 8,80 36,98 66,70 60,20 24,6",
    ),
    "1": ("30,0 28,50 25,100", "42,0 30,52 20,100", "10,26 24,14 34,0; 32,50 31,100"),
    "2": (
        "6,24 28,0 54,16 42,56 2,98; 30,96 64,98",
        "10,16 36,0 56,26 36,76 12,100 2,84 22,76 48,92 68,94",
        "4,14 30,2 48,22 28,62 8,94; 36,100 66,88",
    ),
    "3": (
        "8,14 34,0 52,20 24,46; 54,62 42,94 4,88",
        "12,6 44,2 50,24 20,44; 50,54 54,80 26,100 0,92",
        "6,2 30,1 54,0; 38,22 22,42; 52,54 48,90 18,100 2,84",
    ),
    "4": (
        "14,2 9,30 2,58; 32,58 64,54 | 50,4 47,52 44,100",
        "44,0 22,34 0,66; 34,66 66,64 | 48,2 48,50 46,100",
        "18,0 4,44 20,56 54,44 | 58,2 48,52 38,100",
    ),
    "5": (
        "14,2 11,24 8,44; 36,38 56,64 36,98 2,88 | 14,2 36,2 60,0",
        "62,0 40,3 18,6; 12,26 8,44; 38,44 52,74 26,100 0,86",
        "18,6 10,42; 40,46 48,78 22,100 2,94 | 20,10 44,4 70,2",
    ),
    "6": (
        "48,0 16,30 4,74 28,100 54,76 34,52 6,70",
        "38,0 12,40 8,84 34,98 58,70 42,56 22,74 22,96",
        "54,8 34,0 8,34 6,80 30,100 52,78 36,50 6,60",
    ),
    "7": (
        "2,4 32,3 62,0; 40,50 24,100",
        "4,20 4,4; 32,2 60,4; 44,52 36,100",
        "2,6 30,4 58,0; 42,48 26,100 | 18,54 40,52 62,50",
    ),
    "8": (
        "50,14 28,0 8,20 32,48 52,78 28,100 6,78 30,48 52,16",
        "46,4 18,8 16,30 40,60 38,92 12,96 10,68 38,38 60,8",
        "30,0 10,20 30,44 50,20 30,0 | 30,44 6,72 30,100 54,72 30,44",
    ),
    "9": (
        "52,12 30,0 4,24 22,46 46,32 53,10; 48,56 44,100",
        "56,8 34,2 8,30 20,48 46,30 56,12; 42,58 28,100",
        "54,20 32,0 6,20 24,48 54,24; 52,68 34,98 8,90",
    ),
}


def _curve(through: Floats) -> Floats:
    """A Catmull-Rom spline, without its first point."""
    p = np.concatenate([through[:1], through, through[-1:]])[:, None]
    a, b, c, d = p[:-3], p[1:-2], p[2:-1], p[3:]
    t = np.linspace(0, 1, 7)[1:, None]
    bend = (2 * a - 5 * b + 4 * c - d) + t * (3 * (b - c) + d - a)
    return np.asarray(b + t / 2 * (c - a + t * bend)).reshape(-1, 2)


def _stroke(design: str) -> Floats:
    pieces = [np.array([p.split(",") for p in part.split()], float) for part in design.split(";")]
    points = pieces[0][:1]
    for piece in (pieces[0][1:], *pieces[1:]):
        points = np.concatenate([points, _curve(np.concatenate([points[-1:], piece]))])
    return points.round(1)


def starter_set() -> Dataset:
    """Thirty digits as pen strokes."""
    drawn = [(label, design) for label, designs in DESIGNS.items() for design in designs]
    samples = Strokes.of([_stroke(part) for part in design.split("|")] for _, design in drawn)
    labels = Column.of(label for label, _ in drawn)
    return Dataset(samples, labels, Column.missing(len(drawn)), format="starter")
