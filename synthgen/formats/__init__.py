"""File formats: a module for each."""

from synthgen.formats.base import Format
from synthgen.registry import Registry

FORMATS = Registry("format", Format, ["synthgen.formats"], "synthgen.formats")
