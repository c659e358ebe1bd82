"""Read XML that nobody has vouched for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from types import SimpleNamespace
from typing import TYPE_CHECKING

from synthgen.formats import _limits
from synthgen.formats._source import PIECE, Source

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class MalformedError(ValueError):
    """The text is not XML."""


class _RootReachedError(Exception):
    """Stops the guard."""


def has_root(source: Source, name: str) -> bool:
    """Whether the file is XML whose first element has this name."""
    if not source.opening.startswith("<"):
        return False
    text = re.sub(r"<!--.*?(-->|\Z)", "", source.opening, flags=re.DOTALL)
    first = re.search(r"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?([\w.-]+)", text)
    return first is not None and first[1] == name


def tag(element: "Element") -> str:
    """Its name, without the namespace."""
    return element.tag.rpartition("}")[2]


def top_level(source: Source) -> Iterator["Element"]:
    """The root, empty, and then each of its children when it is complete."""
    from xml.etree.ElementTree import ParseError, iterparse

    from defusedxml import DefusedXmlException

    open_elements: list[Element] = []
    try:
        pieces = _pieces(source)
        file = SimpleNamespace(read=lambda _: next(pieces, b""))
        for event, element in iterparse(file, ("start", "end")):
            if event == "start":
                open_elements.append(element)
                if len(open_elements) > _limits.XML_DEPTH:
                    raise ValueError(f"elements nest over {_limits.XML_DEPTH:,} deep")
            else:
                open_elements.pop()
            if len(open_elements) == 1:
                yield element
                if event == "end":
                    open_elements[0].remove(element)
    except DefusedXmlException as error:
        cause = "it has a DOCTYPE, whose entities could be a bomb. Remove the DOCTYPE."
        raise MalformedError(cause) from error
    except (ParseError, LookupError, ValueError) as error:
        raise MalformedError(f"it is not well-formed XML ({error}). Repair it.") from error


def _pieces(source: Source) -> Iterator[bytes]:
    """The bytes, once they are known to hold no DOCTYPE.

    That can only come before the root, so the guard, which is slow, reads no further.
    """
    from defusedxml.ElementTree import XMLParser

    def stop(*_: object) -> None:
        raise _RootReachedError

    guard = XMLParser(target=SimpleNamespace(start=stop), forbid_dtd=True)
    # Expat scans an unfinished tag anew for each piece, so the pieces must be large.
    pieces = iter(lambda: source.stream.read(PIECE), b"")
    prolog = []
    with suppress(_RootReachedError):
        for piece in pieces:
            prolog.append(piece)
            guard.feed(piece)
        guard.close()
    return chain(prolog, pieces)
