"""What an evaluation found, as data and as a table."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from synthgen.errors import printable
from synthgen.evaluation.gains import Gain
from synthgen.evaluation.protocols import Name

NONE = "none"
TESTED_ON: dict[Name, str] = {
    "test": "the test set",
    "held-out": "the samples that were not drawn",
    "cross-validation": "the originals, by cross-validation",
    "other-writers": "writers who were not trained on",
}


@dataclass(frozen=True)
class Confusion:
    """`share` is the % of the tests of `label` that were read as `taken_for`."""

    label: str
    taken_for: str
    share: float


@dataclass(frozen=True)
class Result:
    """One judge's `error`, in %, with one recipe (`none` for no synthesis) and one `take`.

    `take` is None when all samples are used; `originals` is the mean number trained on per group.
    `gain` is over the `none` row of the same `preparation`, and `errors` has each draw's error.
    `tested` is the number of test samples in a draw.
    """

    recipe: str
    take: int | None
    judge: str
    error: float
    gain: Gain | None
    errors: tuple[float, ...]
    originals: float
    tested: int
    preparation: str
    confusions: tuple[Confusion, ...]


@dataclass(frozen=True)
class Report:
    """`str(report)` is the table that the command prints."""

    protocol: Name
    per_writer: bool
    synthetic_only: bool
    classes: int
    draws: int
    seed: int
    results: tuple[Result, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        counts = sorted({row.tested for row in self.results})
        tested = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
        trained = "synthetic samples alone" if self.synthetic_only else "originals and synthetic"
        lines = [
            f"Tested on {TESTED_ON[self.protocol]}: {tested} real samples a draw.",
            f"{self.classes} classes, {self.draws} draw{'s' * (self.draws > 1)}"
            f"{', a recogniser per writer' * self.per_writer}; recipes train on {trained}.",
        ]
        preparations = dict.fromkeys(row.preparation for row in self.results)
        for preparation in preparations:
            lines += ["", printable(f"As {preparation}:")] if len(preparations) > 1 else [""]
            lines += _table([row for row in self.results if row.preparation == preparation])
        return "\n".join(lines)


def _table(results: Sequence[Result]) -> list[str]:
    gain = "gain in points (95% interval)"
    cells = [("take", "judge", "recipe", "error", gain, "most confused")]
    cells += [
        (
            str(row.take or "all"),
            row.judge,
            printable(row.recipe),
            f"{row.error:6.2f}%",
            str(row.gain or ""),
            printable(", ".join(f"{c.label} as {c.taken_for}" for c in row.confusions)),
        )
        for row in results
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
