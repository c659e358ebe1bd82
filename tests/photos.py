"""Pictures of characters as a camera or scanner gives them, drawn here with a known truth."""

import json

import cv2
import numpy as np

from synthgen.dataset import Dataset
from synthgen.formats import ReadOptions, read_blocks


def arc(x, y, rx, ry, start=0, stop=360):
    angles = np.radians(np.linspace(start, stop, 40))
    return np.c_[x + rx * np.cos(angles), y + ry * np.sin(angles)]


# Each has strokes in a unit square, then its number of separate marks and of loops.
SHAPES = {
    "8": ([arc(0.5, 0.22, 0.22, 0.22), arc(0.5, 0.72, 0.3, 0.28)], 1, 2),
    "i": ([[(0.5, 0.42), (0.47, 1)], [(0.52, 0), (0.525, 0.03)]], 2, 0),
    "T": ([[(0, 0), (0.9, 0)], [(0.45, 0), (0.45, 1)]], 1, 0),
    "L": ([[(0, 0), (0, 1), (0.7, 1)]], 1, 0),
    "=": ([[(0, 0.2), (1, 0.2)], [(0, 0.7), (1, 0.7)]], 2, 0),
    "0": ([arc(0.5, 0.5, 0.36, 0.5)], 1, 1),
    "7": ([[(0.1, 0.03), (0.8, 0), (0.35, 1)]], 1, 0),
    "4": ([[(0.6, 1), (0.62, 0), (0, 0.7), (0.85, 0.68)]], 1, 1),
}


def cover(strokes, *, page=(480, 640), size=200, pen=6, tight=False):
    """Where the ink is, from 0 to 1, somewhat off the middle of the page."""
    ink = np.zeros(page, np.uint8)
    corner = (np.array(page[::-1]) - size) * 0.4
    lines = [np.rint((np.array(stroke) * size + corner) * 16).astype("i4") for stroke in strokes]
    cv2.polylines(ink, lines, False, 255, pen, cv2.LINE_AA, 4)
    if tight:
        x, y, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
        ink = ink[y : y + height, x : x + width]
    return ink.astype(np.float32) / 255


def photograph(
    ink, *, paper=215, tone=40, shadow=None, grain=3, specks=0, rules=0, blur=0, quality=80, seed=0
):
    """Ink on paper, lit, speckled, noisy and compressed."""
    rng = np.random.default_rng(seed)
    height, width = ink.shape
    ink = ink.copy()
    for x, y in rng.integers(0, (width, height), (specks, 2)):
        ink[y : y + 2, x : x + 2] = 1
    ink = np.maximum(ink, np.float32(rules) * (np.arange(height) % 60 < 2)[:, None])
    ink = cv2.GaussianBlur(ink, None, blur) if blur else ink
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j].astype(np.float32)
    inside = {
        None: lambda: 0,
        "slope": lambda: (x + y) / 2,
        "vignette": lambda: 2 * ((x - 0.5) ** 2 + (y - 0.5) ** 2),
        "edge": lambda: np.clip((x + 0.4 * y - 0.62) * 60, 0, 1),
        "table": lambda: 1.7 * ((x > 0.93) | (y + 0.05 * x < 0.09)),
        "phone": lambda: np.clip(np.minimum(x + y - 0.85, 0.25 - abs(x - y)) * 20, 0, 1),
    }[shadow]()
    lit = (paper + (tone - paper) * ink) * (1 - 0.5 * inside)
    noisy = (lit + grain * rng.standard_normal(ink.shape, np.float32)).clip(0, 255)
    _, coded = cv2.imencode(".jpg", noisy.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return cv2.imdecode(coded, cv2.IMREAD_GRAYSCALE)


# How each kind of picture is drawn, and how it is taken.
CONDITIONS = {
    "scan": ({}, {"paper": 255, "tone": 0, "grain": 0, "quality": 100}),
    "sloping light": ({}, {"shadow": "slope"}),
    "vignette": ({}, {"shadow": "vignette", "grain": 8, "quality": 40}),
    "hard shadow": ({}, {"shadow": "edge"}),
    "pencil in a phone's shadow": ({"pen": 4}, {"shadow": "phone", "tone": 140}),
    "ruled paper": ({}, {"rules": 0.3, "shadow": "slope"}),
    "out of focus": ({"pen": 8}, {"blur": 4, "shadow": "vignette"}),
    "the table shows": ({}, {"shadow": "table"}),
    "specks": ({}, {"specks": 40}),
    "thin pen, large page": (
        {"page": (1500, 2000), "size": 130, "pen": 2},
        {"shadow": "slope", "specks": 10},
    ),
    "marker": ({"size": 300, "pen": 50}, {"shadow": "edge"}),
    "marker and specks": ({"size": 300, "pen": 45}, {"shadow": "vignette", "specks": 40}),
    "tight crop": ({"pen": 12, "tight": True}, {"shadow": "slope"}),
    "tight bold crop": ({"size": 60, "pen": 10, "tight": True}, {}),
    "chalk": ({"pen": 10}, {"paper": 60, "tone": 220, "shadow": "slope", "grain": 6}),
    "tiny": ({"page": (26, 22), "size": 17, "pen": 2}, {"quality": 95}),
}


def picture(shape, condition, seed=0):
    drawn, taken = CONDITIONS[condition]
    return photograph(cover(SHAPES[shape][0], **drawn), **taken, seed=seed)


def marks_and_loops(image):
    """How many separate marks, and how many loops, light ink makes."""
    ink = np.pad(image > 110, 1).view(np.uint8)
    return cv2.connectedComponents(ink)[0] - 1, cv2.connectedComponents(1 - ink, None, 4)[0] - 2


def likeness(one, other):
    """The correlation of two framed images, which may lie a pixel apart."""
    padded = np.pad(one, 1).astype(np.float32)
    return cv2.matchTemplate(padded, other.astype(np.float32), cv2.TM_CCOEFF_NORMED).max()


def small(shape, *, page=(32, 24), **taken):
    """A picture that is small enough to be kept as it is."""
    return photograph(
        cover(SHAPES[shape][0], page=page, size=16, pen=2), **{"quality": 100} | taken
    )


def save_classes(folder, classes, suffix=".png"):
    """Write {label: images} as a folder per class."""
    for label, images in classes.items():
        (folder / label).mkdir(parents=True)
        for number, image in enumerate(images):
            cv2.imwrite(str(folder / label / f"{number}{suffix}"), image)
    return folder


def save_strokes(path, samples):
    """Write samples as JSON Lines; one with no strokes gets those of its label's shape."""
    lines = []
    for number, sample in enumerate(samples):
        if "strokes" not in sample:
            strokes = SHAPES.get(sample.get("label"), SHAPES["4"])[0]
            scale = (100 + number, 100)
            sample = {
                **sample,
                "strokes": [np.rint(np.multiply(s, scale)).tolist() for s in strokes],
            }
        lines.append(json.dumps(sample) + "\n")
    path.write_text("".join(lines))
    return path


def load(path, split="train"):
    return Dataset.join(list(read_blocks([str(path)], ReadOptions(split=split))))
