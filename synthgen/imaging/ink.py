"""Find the character in a photo or scan of dark ink: no shadow, grain or specks."""

import cv2
import numpy as np
from numpy.typing import NDArray

from synthgen.imaging.paper import border
from synthgen.samples import Mask, Pixels

Cover = NDArray[np.float32]
"""Ink from 0 to 1."""

WORKING_SIDE = 512
FAINTEST = 0.05
"""Marks that take less than this share of the paper's light are not ink."""
SQUARE = np.ones((3, 3), np.uint8)


def reduced(image: Pixels, side: int = WORKING_SIDE) -> Pixels:
    """The image, shrunk by a whole factor until no side is longer than `side`."""
    factor = -(-max(image.shape) // side)
    if factor == 1:
        return image
    fx, fy = (1 / min(factor, length) for length in image.shape[::-1])
    return np.asarray(cv2.resize(image, None, fx=fx, fy=fy, interpolation=cv2.INTER_AREA))


def ranked(values: Cover | Pixels, share: float) -> float:
    """The value that this share of the others lie under. On small arrays `np.quantile` is slow."""
    place = int(share * values.size)
    return float(np.partition(values, place, axis=None)[place])


def _sharp_edges(bends: Cover) -> Mask:
    """Where the grey level bends most: along the ink, and seldom along a shadow."""
    grain = max(0.5, ranked(bends[::3, ::3], 0.5))
    return np.asarray(bends > max(0.15 * _peak(bends), 8 * grain))


def find_ink(image: Pixels) -> Cover:
    """The character, cut to its box; empty for a blank page."""
    small = reduced(image)
    cover = _cover(small)
    x, y, width, height = cv2.boundingRect((cover > 0).view(np.uint8))
    margin = max(width, height) // 2 + 4
    if width and 6 * margin < max(small.shape):
        # A small character on a large page: look again, closer.
        scale = max(image.shape) / max(small.shape)
        box = np.array([x - margin, y - margin, x + width + margin, y + height + margin])
        left, top, right, bottom = (box.clip(0) * scale).astype(int)
        return find_ink(image[top:bottom, left:right])
    return cover[y : y + height, x : x + width]


def pen_width(marks: Mask) -> float:
    """Twice the area over the outline, in pixels."""
    outlines, _ = cv2.findContours(marks.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(outline, True) + 4 for outline in outlines)
    return float(2 * np.count_nonzero(marks) / max(length, 1))


def _smoothed(image: Pixels) -> Pixels:
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0)) if max(image.shape) > 128 else image


def _bends(image: Pixels) -> Cover:
    # On the root of the light, ink in a shadow counts nearly as much as ink outside it.
    return np.asarray(np.abs(cv2.Laplacian(np.sqrt(image, dtype=np.float32), -1, ksize=5)))


def _peak(values: Cover) -> float:
    """The level of the strongest marks, above which lie only a few specks."""
    return ranked(values[values >= values.max() / 3], 0.8)


def _closed(image: Pixels, width: int, *, beyond: bool = True) -> Pixels:
    """The paper under all marks narrower than `width`.

    With `beyond`, what lies on the border is taken to go on outside, as a shadow does.
    """
    pad = width // 2 if beyond else 0
    padded = cv2.copyMakeBorder(image, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
    # A disc follows a shadow further into its corners, but only a square is quick when large.
    shape = cv2.MORPH_ELLIPSE if 8 < width < 21 else cv2.MORPH_RECT
    element = cv2.getStructuringElement(shape, (width | 1, width | 1))
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, element)
    return np.asarray(closed[pad : pad + image.shape[0], pad : pad + image.shape[1]])


def _ink_width(smooth: Pixels) -> int:
    """A width that covers the ink, and no more of the shadows than it must."""
    bends, widest = _bends(smooth), max(3, max(smooth.shape) // 2)
    edges = np.flatnonzero(_sharp_edges(bends))

    def weight(bends: Cover) -> float:
        along = bends.take(edges)
        return float((along * along * along).sum())

    whole = weight(bends)

    def erased(width: int) -> float:
        return whole - weight(_bends(_closed(smooth, width)))

    width, enough = max(3, widest // 64), 0.7 * erased(widest)
    while 2.5 * width < widest and erased(width) < enough:
        width *= 2
    return min(int(2.5 * width), widest)


def _darkness(image: Pixels, paper: Pixels) -> tuple[Cover, float]:
    """The share of the light that each pixel takes, 0 within the grain; and the ink's share."""
    taken = (paper.astype(np.float32) - image) / np.maximum(paper, 32)
    # The closing rides on the peaks of the grain, so bare paper lies a little below it.
    low = ranked(taken[::2, ::2], 0.05)
    level = min(ranked(taken[::2, ::2], 0.3), float(taken.max()) / 3)
    taken = np.maximum(taken - level, 0)
    peak = _peak(taken)
    return taken, peak if peak > min(max(4 * (level - low), FAINTEST), 0.25) else 0.0


def _cover(image: Pixels) -> Cover:
    if border(image[None]).min() == image.max():
        return _character(*_darkness(image, np.full_like(image, image.max())))
    smooth = _smoothed(image)
    taken, peak = _darkness(smooth, _closed(smooth, _ink_width(smooth)))
    cover = _character(taken, peak)
    x, y, width, height = cv2.boundingRect((cover > 0.5).view(np.uint8))
    rows, columns = image.shape
    inside = min(x, y, columns - x - width, rows - y - height) > 0
    if inside and width < 0.8 * columns and height < 0.8 * rows:
        return cover
    # A tight crop, where ink along the border has passed for shadow.
    along, deepest = _darkness(smooth, _closed(smooth, max(rows, columns), beyond=False))
    solid = cv2.dilate((along > 0.7 * deepest).view(np.uint8), SQUARE)
    if not (width or deepest > 0.55 or _sharp_edges(_bends(smooth)).any()):
        return cover
    return _character(np.maximum(taken, along * solid), deepest)


def _character(taken: Cover, peak: float) -> Cover:
    """The ink of the marks that make up the character."""
    if not peak:
        return np.zeros_like(taken)
    cover = np.minimum(taken / np.float32(peak), 1)
    marks = (cover > 0.3).view(np.uint8)
    count, parts, stats, _ = cv2.connectedComponentsWithStats(marks)
    if count > 2:
        marks = _belonging(parts, stats, cover > 0.45).view(np.uint8).take(parts)
    near = cv2.dilate(marks, SQUARE)
    return np.asarray(np.minimum(1.2 * cover, 1) * (near & (cover > 0.1)), np.float32)


def _belonging(parts: NDArray[np.int32], stats: NDArray[np.int32], strong: Mask) -> Mask:
    """Of several marks: the large ones, and small ones that are placed like dots and accents."""
    mass = np.bincount(parts[strong], minlength=len(stats))
    starts, ends = stats[:, :2], stats[:, :2] + stats[:, 2:4]
    large = mass >= 0.15 * mass.max()
    first, last = starts[large].min(axis=0), ends[large].max(axis=0)
    gaps = np.maximum(starts - last, first - ends) / (last - first).max()
    pen = pen_width(parts == mass.argmax())
    dots = (mass > 0) & (stats[:, cv2.CC_STAT_AREA] >= 0.5 * pen**2)
    return np.asarray(large | (dots & (gaps[:, 0] < 0.35) & (gaps[:, 1] < 1.5)))
