"""Generation by analogical proportion (Mouchère et al., section 4)."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from synthgen._ext import likeness
from synthgen.samples import Floats, Mask, Strokes, offsets
from synthgen.strategies.base import Draw, Originals, Outcome, Range, StrokeStrategy, Within
from synthgen.strategies.strokes._freeman import Outlines, decode
from synthgen.strategies.strokes._placement import centres
from synthgen.strategies.strokes._proportion import solve
from synthgen.strategies.strokes._triples import Matcher, Neighbours

# Strain is measured over at least this share of the size, so that small parts may still vary.
SLACK = 0.15
# An x with more strain than this comes of a wrong alignment, and is rejected.
HOPELESS = 4


@dataclass(frozen=True, eq=False)
class Prepared:
    outlines: Outlines
    matcher: Matcher
    neighbours: Neighbours
    centres: Floats


class Analogy(StrokeStrategy):
    """Change one original as a second differs from a third: solve u : v :: w : x.

    The three are coded as Freeman directions with anchors at cusps and at highest and lowest
    points, and x is the sequence that best completes the proportion. It has w's strokes, size,
    place and timing. Only originals with equally many strokes go together, in whatever order and
    direction those were drawn. Two originals give a : b :: b : x.
    """

    partners: ClassVar[int] = 2
    needs_originals: ClassVar[bool] = True
    least_originals: ClassVar[int] = 2

    step: Annotated[Range, Within(0.02, 0.3)] = Field(
        (0.06, 0.1), description="Length of one Freeman step, as a share of the character's size."
    )
    best: int = Field(1, ge=1, le=100, description="Draw x from this many best solutions.")
    band: int = Field(
        3, ge=1, le=50, description="How many symbols an alignment may leave the diagonal by."
    )
    fidelity: float = Field(
        1,
        ge=0,
        le=1,
        description="How closely x follows the parents' real positions. At 1 loops close exactly; "
        "at 0 x is drawn from its codes alone, which varies more.",
    )
    strain: Annotated[Range, Within(0.05, HOPELESS)] = Field(
        (0.3, 0.8),
        description="The most that two parts of x may move against each other, as a share of their "
        "distance in w. An x that goes further is drawn back toward w.",
    )

    def prepare(self, originals: Originals[Strokes]) -> Prepared:
        outlines = Outlines.of(originals.samples)
        matcher = Matcher.of(outlines)
        neighbours = Neighbours.of(matcher, originals.groups)
        return Prepared(outlines, matcher, neighbours, centres(originals.samples))

    def serves(self, originals: Originals[Strokes], prepared: Prepared) -> Mask:
        return np.asarray(np.add.reduceat(prepared.neighbours.counts, originals.offsets[:-1]) > 0)

    def apply(self, samples: Strokes, draw: Draw[Strokes]) -> Outcome:
        prepared: Prepared = draw.prepared
        originals, w = draw.originals.samples, draw.parents
        u, v = prepared.neighbours.draw(w, draw.rng)
        counts = originals.stroke_counts[w]
        starts = offsets(counts)

        # One equation for each stroke of w: pen lifts are anchors that always meet.
        strokes, backward, _ = zip(*(prepared.matcher.match(w, p) for p in (u, v, w)), strict=True)
        steps = np.repeat(draw.ratio(self.step), counts)
        codes = prepared.outlines.encode(
            np.column_stack(strokes).ravel(), np.column_stack(backward).ravel(), np.repeat(steps, 3)
        )
        ranks = draw.rng.integers(self.best, size=len(steps))
        solutions = solve(codes.symbols, codes.offsets, ranks, np.full(len(steps), self.band))
        points, stroke_starts, facing = decode(codes, solutions, steps, self.fidelity)

        ends = stroke_starts[starts]
        strains = np.empty(len(w))
        likeness.strain(points, facing, ends, SLACK, strains)
        allowed = draw.uniform(self.strain)
        kept = allowed / np.maximum(strains, allowed)
        likeness.restore(facing, ends, kept, originals.sizes[w], prepared.centres[w], points)

        unsolved = np.logical_or.reduceat(solutions.costs < 0, starts[:-1])
        rejected = (u == w) | unsolved | (strains > HOPELESS)
        return Outcome(Strokes(points, stroke_starts, starts), rejected, np.column_stack([u, v]))
