"""The ink of an InkML document: channels, contexts, traces and references to them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from synthgen._ext import parsing
from synthgen.formats import _limits
from synthgen.formats._sample import Ink, as_numbers, check_lengths
from synthgen.formats._source import Source
from synthgen.formats._xml import tag
from synthgen.samples import Floats, Ints

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
INK = ("trace", "traceGroup", "traceView")
MILLISECONDS = {"s": 1000.0, "us": 0.001}


class Channels(NamedTuple):
    """Each channel's column among x, y and t, or -1; and a factor for each column."""

    targets: Ints
    factors: Floats


PLAIN = Channels(np.array([0, 1]), np.ones(3))


class Piece(NamedTuple):
    """Some points of the document's nth trace."""

    trace: int
    points: range


Tree = Piece | list["Tree"]


def identity(element: "Element") -> str | None:
    return element.get(XML_ID) or element.get("id")


class Document:
    """The top-level elements so far, with what is needed to follow their references."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.top: list[Element] = []
        self._named: dict[str, Element] = {}
        self._traces: list[tuple[Element, Element | str | None]] = []
        """Each trace, with its context or format, or a reference to that."""
        self._numbers: dict[Element, int] = {}
        self._points: dict[int, Floats] = {}
        self._channels: dict[Element, Channels | None] = {}
        self._current: Element | None = None

    def add(self, element: "Element") -> None:
        self.top.append(element)
        if tag(element) == "traceFormat" or (tag(element) == "context" and _leads(element)):
            self._current = element
        waiting: list[tuple[Element, Element | str | None]] = [(element, self._current)]
        while waiting:
            element, context = waiting.pop()
            context = element.get("contextRef") or context
            if name := identity(element):
                self._named.setdefault(name, element)
            if tag(element) == "trace":
                self._numbers[element] = len(self._traces)
                self._traces.append((element, context))
            elif tag(element) != "annotationXML":
                waiting += [(child, context) for child in reversed(element)]

    def forget(self, group: "Element") -> None:
        """Drop all ink, which is that of one group."""
        self._named.pop(identity(group) or "", None)
        for held in (self.top, self._traces, self._numbers, self._points):
            held.clear()

    def ink(self, elements: list["Element"]) -> Ink:
        """The strokes that these traces, groups and views stand for, in writing order."""
        pieces = set(_leaves([self._tree(element, 0) for element in elements]))
        strokes: list[list[Floats]] = []
        for number, span in sorted(pieces, key=lambda p: (p.trace, p.points.start, p.points.stop)):
            trace = self._traces[number][0]
            self.source.spend(len(span))
            if span and trace.get("type") != "penUp":
                if not strokes or trace.get("continuation") not in ("middle", "end"):
                    strokes.append([])
                strokes[-1].append(self._points[number][span.start : span.stop])
        ink = Ink.of([np.concatenate(parts) if parts[1:] else parts[0] for parts in strokes])
        if np.count_nonzero(np.isnan(ink.points[:, 2])):
            ink.points[:, 2] = np.nan
        return ink

    def _find(self, reference: str) -> "Element":
        if (element := self._named.get(reference.removeprefix("#"))) is None:
            raise ValueError(f"it refers to {reference!r:.60}, which is not in the file. Add that.")
        return element

    def _tree(self, element: "Element", depth: int) -> Tree:
        _check_depth(depth)
        self.source.spend(10)
        if element in self._numbers:
            number = self._numbers[element]
            if number not in self._points:
                self._points[number] = self._decode(*self._traces[number])
            return Piece(number, range(len(self._points[number])))
        if reference := element.get("traceDataRef"):
            whole = self._tree(self._find(reference), depth + 1)
            return _cut(whole, _position(element.get("from")), _position(element.get("to")))
        self.source.spend(len(element))
        return [self._tree(child, depth + 1) for child in element if tag(child) in INK]

    def _decode(self, trace: "Element", context: "Element | str | None") -> Floats:
        targets, factors = self._format(context, 0) or PLAIN
        text = (trace.text or "").encode()
        check_lengths([rows := text.count(b",") + 1])
        points: Floats = parsing.trace(text, targets, factors, rows)
        if offset := trace.get("timeOffset"):
            points[:, 2] += as_numbers([offset])
        return points

    def _format(self, holder: "Element | str | None", depth: int) -> Channels | None:
        """The channels of a format, or of the one that a context or an ink source leads to."""
        _check_depth(depth)
        if isinstance(holder, str):
            holder = None if holder.startswith("#Default") else self._find(holder)
        if holder is None:
            return None
        if holder not in self._channels:
            if tag(holder) == "traceFormat":
                self._channels[holder] = _channels(holder)
                return self._channels[holder]
            found = (self._format(lead, depth + 1) for lead in _leads(holder))
            self._channels[holder] = next(filter(None, found), None)
        return self._channels[holder]


def _leads(holder: "Element") -> list["Element | str"]:
    """Where a context or an ink source may get its format, in order of precedence."""
    inner = {tag(child): child for child in holder}
    leads = (
        inner.get("traceFormat"),
        holder.get("traceFormatRef"),
        inner.get("inkSource"),
        holder.get("inkSourceRef"),
        holder.get("contextRef"),
    )
    return [lead for lead in leads if lead is not None]


def _check_depth(depth: int) -> None:
    if depth > _limits.NESTING:
        raise ValueError(
            f"its references run in a circle, or nest over {_limits.NESTING} deep. Break the chain."
        )


def _channels(trace_format: "Element") -> Channels:
    channels = [element for element in trace_format.iter() if tag(element) == "channel"]
    names = [channel.get("name", "").upper() for channel in channels]
    if not {"X", "Y"} <= set(names):
        raise ValueError("its traceFormat lacks the channel X or Y. Declare both.")
    targets, factors = np.full(len(names), -1), np.ones(3)
    for column, name in enumerate("XYT"):
        if name in names:
            targets[names.index(name)], channel = column, channels[names.index(name)]
            factors[column] = -1 if channel.get("orientation") == "-ve" else 1
            if name == "T":
                factors[column] *= MILLISECONDS.get(channel.get("units", ""), 1)
    return Channels(targets, factors)


def _position(text: str | None) -> list[int]:
    """`2:5` is the fifth item of the second."""
    parts = text.split(":") if text else []
    if not all(part.strip().isdecimal() and len(part) < 12 and int(part) for part in parts):
        raise ValueError(f"a traceView has the position {text!r:.40}. Count from 1, as in 2:5.")
    return list(map(int, parts))


def _cut(tree: Tree, first: list[int], last: list[int]) -> Tree:
    """The part from one position to another, both included."""
    if not first and not last:
        return tree
    size = len(tree.points if isinstance(tree, Piece) else tree)
    start, stop = first[0] - 1 if first else 0, last[0] if last else size
    if not start < stop <= size:
        raise ValueError(f"a traceView takes items {start + 1} to {stop} of {size}. Correct it.")
    if isinstance(tree, Piece):
        return Piece(tree.trace, tree.points[start:stop])
    return [
        _cut(tree[i], first[1:] if i == start else [], last[1:] if i == stop - 1 else [])
        for i in range(start, stop)
    ]


def _leaves(tree: Tree) -> list[Piece]:
    return [tree] if isinstance(tree, Piece) else [leaf for part in tree for leaf in _leaves(part)]
