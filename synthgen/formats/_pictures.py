"""Picture files to grey pixels, and back."""

import io
import re
import warnings
from typing import TYPE_CHECKING

import numpy as np

from synthgen.dataset import Dataset
from synthgen.formats import _limits
from synthgen.formats._arrays import as_bytes
from synthgen.formats._source import Source
from synthgen.samples import Images, Pixels

if TYPE_CHECKING:
    from PIL.Image import Image

MAGIC = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "JPEG": rb"\xff\xd8\xff",
    "BMP": rb"BM.{4}\0\0\0\0",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "WEBP": rb"RIFF.{4}WEBP",
    "PPM": rb"P[1-6]\s+[#0-9]",
}
CODECS = re.compile(
    "|".join(f"(?P<{k}>{v.decode()})" for k, v in MAGIC.items()).encode(), re.DOTALL
)
SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".webp",
    ".pbm",
    ".pgm",
    ".ppm",
)
TOO_LARGE = f"the picture has over {_limits.PIXELS:,} pixels. Scale it down."
LIGHT = 160
"""Ink on a transparent ground that is all lighter than this goes on black, other ink on white."""


def decode(data: bytes, source: Source) -> Pixels:
    """A picture upright, in 8-bit grey, on an opaque ground, and shrunk if it is huge."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    if not (codec := CODECS.match(data)):
        raise ValueError(f"it is not a picture. Save it as one of: {', '.join(MAGIC)}.")
    side = _limits.PIXELS if source.entry.output else _limits.SIDE
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(data), formats=[str(codec.lastgroup)])
            picture.draft("L", (side, side))
            if picture.width * picture.height > _limits.PIXELS:
                raise Image.DecompressionBombError
            picture.load()
            if picture.info:
                ImageOps.exif_transpose(picture, in_place=True)
            grey = _grey(picture)
            if max(grey.size) > side:
                grey.thumbnail((side, side), Image.Resampling.BOX, reducing_gap=None)
            return np.asarray(grey)
    except Image.DecompressionBombError as error:
        raise ValueError(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise ValueError("the picture's header is damaged. Replace it.") from error
    except Exception as error:  # Pillow's decoders raise a dozen kinds.
        raise ValueError(f"the picture is damaged ({error}). Replace it.") from error


def _grey(picture: "Image") -> "Image":
    if picture.mode == "L" and not picture.has_transparency_data:
        return picture
    from PIL import Image

    if picture.mode.startswith(("I", "F")):
        values = np.asarray(picture)
        deep = values if picture.mode == "F" else values.clip(0, 65535).astype(np.uint16)
        return Image.fromarray(as_bytes(deep))
    if not picture.has_transparency_data:
        return picture.convert("L")
    grey, alpha = picture.convert("RGBA").convert("LA").split()
    opacity = np.asarray(alpha)
    visible = np.asarray(grey)[opacity > opacity.max() // 2]
    ground = Image.new("L", grey.size, 0 if visible.size and visible.min() > LIGHT else 255)
    return Image.composite(grey, ground, alpha)


def encode(block: Dataset) -> list[bytes]:
    """Each image as a PNG file."""
    import cv2

    assert isinstance(block.samples, Images)
    return [cv2.imencode(".png", image)[1].tobytes() for image in block.samples.pixels]
