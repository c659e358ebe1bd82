"""File formats: a module for each."""

from synthgen.formats._names import LISTING, MANIFEST, PROVENANCE, folder_names
from synthgen.formats._reading import FORMATS, Reading, read_blocks, writers_of
from synthgen.formats._sample import Ink, Sample
from synthgen.formats._source import ReadOptions, Source
from synthgen.formats.base import Format, Layout, Pieces

__all__ = [
    "FORMATS",
    "LISTING",
    "MANIFEST",
    "PROVENANCE",
    "Format",
    "Ink",
    "Layout",
    "Pieces",
    "ReadOptions",
    "Reading",
    "Sample",
    "Source",
    "folder_names",
    "read_blocks",
    "writers_of",
]
