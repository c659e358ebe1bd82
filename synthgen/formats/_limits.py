"""How much the readers take. docs/formats.md explains each limit."""

POINTS = 1_000_000
"""In one sample."""
LARGEST = 1e30
"""A coordinate or a time."""
PIXELS = 50_000_000
"""In one picture."""
SIDE = 512
"""A picture with a longer side is shrunk as it is read."""
NAME = 1000
"""Characters in a label or a writer."""
LINE = 64 << 20
"""Characters in a line of text."""
WHOLE = 512 << 20
"""Bytes in a file that is parsed in one piece."""
ARRAYS = 100
"""In one .npz file."""
NESTING = 32
"""Folders in folders, groups in groups, references to references."""
XML_DEPTH = 1000
"""MathML annotations nest far deeper than groups do."""
UNPACKED, RATIO = 64 << 20, 200
"""Compressed input may grow to this many bytes, or by this factor, whichever is more."""

BLOCK_BYTES, BLOCK_SAMPLES = 4 << 20, 8192
"""A block ends when it reaches either."""
