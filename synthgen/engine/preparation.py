"""How real samples become what an output stores. The manifest keeps it, to treat others alike."""

from collections.abc import Callable
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from synthgen.dataset import Raw, Scans
from synthgen.errors import InputError, log
from synthgen.executor import spread
from synthgen.imaging import MNIST_FILL, MNIST_SIDE, paper, polarity
from synthgen.samples import Floats, Images, Kind, Mask, Pixels, Samples, Strokes
from synthgen.strategies import STRATEGIES
from synthgen.strategies.base import Strategy

Treatment = Literal["auto", "keep", "frame"]
Ink = Literal["auto", "light", "dark"]

LARGEST_KEPT = 128
WORTH_A_THREAD = 200 * 200
SURVEYED = 64
"""How many originals are looked at to learn their polarity, paper and framing."""


class Preparation(BaseModel):
    """What is done to real samples: nothing to `strokes`, or `render`, `keep` or `frame`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    treatment: Literal["strokes", "render", "keep", "frame"] = "strokes"
    shape: tuple[int, int] | None = None
    """The height and width of stored images."""
    ink: Literal["light", "dark"] = "light"
    """The polarity of the originals, and of stored images under `keep`."""
    ink_given: bool = False
    """Whether the user gave the polarity, so that no image is judged for itself."""
    fill: float = MNIST_FILL
    """The share of the image that a character is fitted to when it is framed."""
    tones: tuple[paper.Tone, ...] = ()
    """The papers that synthetic images are laid on; none for full ink on plain paper."""
    render: dict[str, Any] | None = None
    """The step that draws strokes, as a recipe gives it."""

    @classmethod
    def choose(
        cls,
        originals: Raw,
        treatment: Treatment = "auto",
        size: int | None = None,
        ink: Ink = "auto",
        render: Strategy | None = None,
    ) -> Self:
        """The preparation that suits these originals."""
        if isinstance(originals, Strokes):
            if render is None:
                return cls()
            drawn = render.convert(originals.take([0]))
            assert isinstance(drawn, Images)
            step = {"use": _name_of(render), **render.model_dump(mode="json")}
            return cls(treatment="render", shape=drawn.shape, render=step)

        rows = np.random.default_rng(0).permutation(len(originals))[:SURVEYED]
        surveyed, given = originals.take(rows), ink != "auto"
        if ink == "auto":
            ink = "dark" if _leanings(surveyed).sum() < 0 else "light"
        shape = originals.shape if isinstance(originals, Images) else None
        fits = shape is not None and (size is None or shape == (size, size))
        if treatment == "keep" and not fits:
            cause = "are of mixed sizes" if shape is None else f"are not {size}×{size}"
            raise InputError(f"the images {cause}, and cannot be kept. Use input.prepare=frame.")
        small = shape is not None and max(shape) <= LARGEST_KEPT
        if treatment == "frame" or (treatment == "auto" and not (fits and small)):
            side = size or MNIST_SIDE
            return cls(treatment="frame", shape=(side, side), ink=ink, ink_given=given)

        kept = cls(treatment="keep", shape=shape, ink=ink, ink_given=given)
        assert isinstance(surveyed, Images)
        lifted, tones = paper.lift(kept._turned(surveyed, "light"))
        tones = tones[lifted.any(axis=(1, 2))].astype(float).round(1)
        found = () if (tones == paper.PLAIN).all() else tuple(map(tuple, tones.tolist()))
        return kept.model_copy(update={"tones": found, "fill": _fill(lifted)})

    @property
    def kind(self) -> Kind:
        """The kind of sample that is stored."""
        return "strokes" if self.treatment == "strokes" else "images"

    def apply(self, samples: Raw) -> Samples:
        """Real samples as the output stores them."""
        if isinstance(samples, Strokes) and self.render is not None:
            parameters = dict(self.render)
            render: Strategy = STRATEGIES.load(parameters.pop("use"))(**parameters)
            return render.convert(samples)
        if isinstance(samples, Images) and self._keeps(samples):
            return Images(self._turned(samples, self.ink))
        return self.from_steps(self.for_steps(samples))

    def for_steps(self, samples: Raw) -> Samples:
        """Originals as the first step takes them: strokes as they are, images as light ink on 0."""
        if isinstance(samples, Strokes):
            if self.treatment in ("keep", "frame"):
                raise InputError(
                    "these samples are pen strokes, but the data set is made from images. "
                    "Give images, or draw the strokes first with `synthgen convert`."
                )
            return samples
        if self.shape is None:
            raise InputError(
                "these samples are images, but the data set holds pen strokes. Give pen strokes."
            )
        if isinstance(samples, Images) and self._keeps(samples):
            return Images(paper.lift(self._turned(samples, "light"))[0])

        from synthgen.imaging.framing import frame

        shape, dark = self.shape, self._dark(samples)
        framed = _each(
            lambda i: frame(samples[i] if dark[i] else ~samples[i], shape, self.fill), samples
        )
        framed = framed.astype(np.uint8, copy=False).reshape(-1, *shape)
        if len(framed) > 1 and (blank := np.count_nonzero(~framed.any(axis=(1, 2)))):
            message = "no ink was found in %d of %d images. Look at them with `inspect --sheet`."
            log.warning(message, blank, len(framed))
        return Images(framed)

    def from_steps(self, samples: Samples) -> Samples:
        """The last step's result as it is stored, with the originals' polarity and paper."""
        if self.treatment != "keep" or isinstance(samples, Strokes):
            return samples
        pixels = paper.lay(samples.pixels, self.tones)
        return Images(~pixels if self.ink == "dark" else pixels)

    def _keeps(self, images: Images) -> bool:
        return self.treatment == "keep" and images.shape == self.shape

    def _dark(self, images: Images | Scans) -> Mask:
        """Which images have dark ink. Those in doubt go with the rest, or with the originals."""
        if self.ink_given:
            return np.full(len(images), self.ink == "dark")
        leanings = _leanings(images)
        usual = leanings.sum() + (-0.5 if self.ink == "dark" else 0.5)
        return np.asarray(np.where(np.abs(leanings) == 1, leanings, usual) < 0)

    def _turned(self, images: Images, ink: str) -> Pixels:
        """The images, each inverted if its ink is not `ink`."""
        wrong = self._dark(images) != (ink == "dark")
        if not wrong.any():
            return images.pixels
        return np.asarray(images.pixels ^ (wrong * np.uint8(255))[:, None, None])


def _leanings(images: Images | Scans) -> Floats:
    if isinstance(images, Images) and max(images.shape) <= LARGEST_KEPT:
        return polarity.leanings(images.pixels)
    return _each(lambda i: polarity.leaning(images[i]), images)


def _each(work: Callable[[int], Any], images: Images | Scans) -> NDArray[Any]:
    """The result for each image's number. On small images, threads would only wait for the GIL."""
    numbers = range(len(images))
    large = sum(images[i].size for i in numbers) > WORTH_A_THREAD * len(images)
    return np.array(spread(work, numbers) if large else list(map(work, numbers)))


def _fill(ink: Pixels) -> float:
    """The share of the image that a typical character spans, in its fuller direction."""
    marks = ink[ink.max(axis=(1, 2)) > 64] > 64
    if not len(marks):
        return MNIST_FILL
    spans = [
        1 - (line.argmax(axis=1) + line[:, ::-1].argmax(axis=1)) / line.shape[1]
        for line in (marks.any(axis=1), marks.any(axis=2))
    ]
    return float(np.median(np.maximum(*spans)))


def _name_of(strategy: Strategy) -> str:
    """The name under which recipes use a strategy."""
    title = type(strategy).__name__
    plugins = (name for name, points in STRATEGIES.plugins.items() if points[0].attr == title)
    return next(plugins, title.lower())
