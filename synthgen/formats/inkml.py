"""W3C InkML, as CROHME, MathWriting and Microsoft Office write it."""

import html
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from synthgen.dataset import Dataset
from synthgen.formats import _limits
from synthgen.formats._ink import INK, Document, identity
from synthgen.formats._names import is_synthetic
from synthgen.formats._printing import Template
from synthgen.formats._sample import Sample
from synthgen.formats._source import Source
from synthgen.formats._xml import MalformedError, has_root, tag, top_level
from synthgen.formats.base import Format, Layout, Pieces

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

LABELS = ("truth", "normalizedLabel", "label", "transcription")
DUMMY_LABELS = ("Segmentation", "Closest Strk", "From ITF")
WHOLE_FILE = ("file", "expression")
UNSEGMENTED = "left out, having no symbols marked. For whole expressions, use --level file."
XY = '<channel name="X" type="decimal"/><channel name="Y" type="decimal"/>'
HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<ink xmlns="http://www.w3.org/2003/InkML">
<annotation type="generator">synthgen</annotation>
<definitions>
<context xml:id="xy"><traceFormat>{XY}</traceFormat></context>
<context xml:id="xyt"><traceFormat>{XY}<channel name="T" type="decimal" units="ms"/></traceFormat>\
</context>
</definitions>
"""


def _annotation(kind: str, name: str | None) -> str:
    text = html.escape(name or "", quote=False).replace("\r", "&#13;")
    return text and f'<annotation type="{kind}">{text}</annotation>'


TEMPLATE = Template(
    label=lambda name: _annotation("truth", name),
    writer=lambda name: _annotation("writer", name),
    open='<traceGroup xml:id="{id}" contextRef="#{timed}">{label}{writer}',
    timed=("xy", "xyt"),
    open_stroke="<trace>",
    points=("{x} {y}", "{x} {y} {t}"),
    between_points=",",
    close_stroke="</trace>",
    close="</traceGroup>\n",
)


class Inkml(Format):
    """A sample is an innermost `traceGroup`, or the whole file where there are none."""

    writes = ("strokes",)
    suffixes = (".inkml",)

    def recognise(self, source: Source) -> bool:
        return has_root(source, "ink")

    def read(self, source: Source) -> Iterator[Sample]:
        document, ours, count = Document(source), False, 0
        elements = top_level(source)
        try:
            next(elements)
            for element in elements:
                document.add(element)
                ours = ours or _annotations([element]).get("generator") == "synthgen"
                if ours and tag(element) == "traceGroup":
                    # Our files are long, and each group stands alone.
                    count += 1
                    notes = _annotations(element, exact=True)
                    yield from _sample(document, element, count, notes)
                    document.forget(element)
        except MalformedError as error:
            if ours:
                raise source.error(error) from error
            source.reject(error)
            return
        if not ours:
            yield from _samples(document)

    def check(self, layout: Layout) -> None:
        layout.refuse("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "XML")

    def head(self, layout: Layout) -> Pieces:
        return _file(layout, HEAD.encode())

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        return _file(layout, TEMPLATE.print(block, start))

    def tail(self, layout: Layout) -> Pieces:
        return _file(layout, b"</ink>\n")


def _file(layout: Layout, text: bytes) -> Pieces:
    return {f"{layout.stem('samples')}.inkml": text}


def _annotations(elements: Iterable["Element"], exact: bool = False) -> dict[str, str]:
    notes = {e.get("type", ""): e.text or "" for e in elements if tag(e) == "annotation"}
    return notes if exact else {kind: text.strip() for kind, text in notes.items()}


def _label(notes: dict[str, str]) -> str | None:
    return next(filter(None, map(notes.get, LABELS)), None)


def _sample(
    document: Document, group: "Element | None", count: int, notes: dict[str, str]
) -> Iterator[Sample]:
    """The sample of a group, or with None that of the whole file, unless it is broken."""
    name = None if group is None else identity(group)
    place = "" if group is None else f"traceGroup {name or count}"
    try:
        ink = document.ink([e for e in document.top if tag(e) in INK] if group is None else [group])
    except ValueError as error:
        document.source.reject(error, place)
    else:
        yield Sample(place, ink, _label(notes), notes.get("writer"), None, is_synthetic(name))


def _samples(document: Document) -> Iterator[Sample]:
    """The samples at the level that was asked for, by default the innermost."""
    source, notes = document.source, _annotations(document.top)
    level = (source.options.level or "").lower()
    groups: list[Element] = []
    if level in ("", "symbol"):
        groups, labelled = _symbols(document.top, 0)
        groups = groups if labelled or not _label(notes) else []
    elif level not in WHOLE_FILE:
        every = [e for top in document.top for e in top.iter() if tag(e) == "traceGroup"]
        groups = [group for group in every if _level(group) == level]
    for count, group in enumerate(groups, 1):
        own = {"writer": notes.get("writer", ""), **_annotations(group)}
        yield from _sample(document, group, count, own)
    if groups:
        return
    if level and level not in WHOLE_FILE:
        source.warn(f"left out, having no {level} groups. Try --level symbol or --level file.")
    elif level or "UI" not in notes or not source.set_aside(UNSEGMENTED):
        if (label := _label(notes)) and len(label) > 2 and label[0] == label[-1] == "$":
            notes["truth"] = label.strip("$ ")
        yield from _sample(document, None, 0, notes)


def _symbols(elements: Iterable["Element"], depth: int) -> tuple[list["Element"], bool]:
    """The innermost labelled groups and the other innermost ones; and whether any is labelled."""
    found: list[Element] = []
    any_labelled = False
    for group in elements:
        if tag(group) == "traceGroup" and any(tag(child) in INK for child in group):
            inner, labelled = _symbols(group, depth + 1) if depth <= _limits.NESTING else ([], True)
            own = _label(_annotations(group)) not in (None, *DUMMY_LABELS)
            found += inner if inner and (labelled or not own) else [group]
            any_labelled |= labelled or own
    return found, any_labelled


def _level(group: "Element") -> str:
    """What a group says that it is: a word or a line, for example."""
    office = group.find("./{*}annotationXML//{*}context")
    level = _annotations(group).get("type") if office is None else office.get("type")
    return (level or "").lower().removeprefix("ink")
