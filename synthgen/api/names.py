"""All that `import synthgen` offers."""

from synthgen.api.data import from_arrays, read
from synthgen.api.measuring import evaluate
from synthgen.api.synthesis import Arrays, Generated, Stream, generate, prepare, stream, write
from synthgen.dataset import Dataset
from synthgen.engine.build import Summary
from synthgen.errors import (
    BusyError,
    InputError,
    PluginError,
    RecipeError,
    RunError,
    SynthgenError,
    UsageError,
)
from synthgen.formats import Format, Ink, Layout, Pieces, Sample, Source
from synthgen.samples import Images, Strokes
from synthgen.strategies.base import (
    Draw,
    ImageStrategy,
    Originals,
    Outcome,
    Range,
    Strategy,
    StrokeStrategy,
    Within,
)

__all__ = [
    "Arrays", "BusyError", "Dataset", "Draw", "Format", "Generated", "ImageStrategy", "Images",
    "Ink", "InputError", "Layout", "Originals", "Outcome", "Pieces", "PluginError", "Range",
    "RecipeError", "RunError", "Sample", "Source", "Strategy", "Stream", "StrokeStrategy",
    "Strokes", "Summary", "SynthgenError", "UsageError", "Within", "evaluate", "from_arrays",
    "generate", "prepare", "read", "stream", "write",
]  # fmt: skip
