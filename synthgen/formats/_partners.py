"""Pair a file of images with its file of labels, by name."""

import re

from synthgen.formats._entries import Entry
from synthgen.formats._names import PACKED
from synthgen.formats._source import Source

IMAGE_WORDS = frozenset({"images", "image", "imgs", "img", "x", "data"})
LABEL_WORDS = frozenset({"labels", "label", "lbls", "lbl", "y", "targets", "target"})
TYPE_WORDS = re.compile(r"idx[0-9]?|ubyte|byte|int|short|float|double|bin|np[yz]")


def words_of(name: str) -> list[str]:
    """The words of a file's name, without those for its type."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", PACKED.sub("", name))
    words = re.findall(r"[^\W_]+", spaced.lower())
    return [word for word in words if not TYPE_WORDS.fullmatch(word)]


def _subject(name: str) -> tuple[list[str], bool]:
    """What two partners have in common."""
    return [w for w in words_of(name) if w not in IMAGE_WORDS | LABEL_WORDS], ".np" in name.lower()


def holds_labels(name: str) -> bool:
    if rank := re.search(r"idx([13])", name.lower()):
        return rank[1] == "1"
    return not LABEL_WORDS.isdisjoint(words_of(name))


def partners(source: Source) -> list[Entry]:
    """The labels files of an images file or the reverse, the likeliest first."""
    parent, subject = source.entry.parent, _subject(source.name)
    candidates = list(source.neighbours.values())
    if parent and parent.parent and words_of(parent.name) == words_of(source.name):
        # Some archives wrap each file in a folder of its own name.
        folders = [entry for entry in parent.parent.children.values() if entry.is_folder]
        twins = [folder for folder in folders if _subject(folder.name) == subject]
        candidates += [file for folder in twins for file in folder.children.values()]
    wanted = not holds_labels(source.name)
    clue = max(subject[0], key=len, default="")
    found = [
        entry
        for entry in candidates
        if not entry.is_folder and clue in entry.name.lower()
        if _subject(entry.name) == subject and holds_labels(entry.name) == wanted
    ]
    own = set(words_of(source.name))
    return sorted(found, key=lambda e: (len(own ^ set(words_of(e.name))), len(e.name), e.name))
