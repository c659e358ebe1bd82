"""The paired difference between two recognisers, and how sure it is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from synthgen.samples import Floats, Ints

CONFIDENCE = 0.95

Verdict = Literal["better", "worse", "within the noise"]


@dataclass(frozen=True)
class Gain:
    """The fall in error, in percentage points, with its 95% interval."""

    points: float
    low: float
    high: float
    verdict: Verdict

    def __str__(self) -> str:
        return f"{self.points:+.2f} ({self.low:+.2f} to {self.high:+.2f}), {self.verdict}"


def paired_gain(saved: Floats, draws: Ints, units: Ints) -> Gain:
    """The mean of `saved`: for each answer, 1 for a mistake put right and -1 for a new one.

    Chance enters twice, in which originals were drawn and in which samples (or writers) are tested.
    The two variances are added, with Welch and Satterthwaite's degrees of freedom.
    """
    from scipy.special import stdtrit

    mean = float(saved.mean())
    terms: list[tuple[float, float]] = []
    for members in (draws, units):
        clusters = np.unique(members, return_inverse=True)[1]
        shares = np.bincount(clusters, saved - mean) / len(saved)
        if (freedom := len(shares) - 1) > 0:
            terms.append((np.sum(shares**2) * len(shares) / freedom, freedom))
    # One answer might have gone the other way, so a few that all agree prove nothing.
    asked = len(saved) / len(np.unique(draws))
    terms.append((1 / asked**2, max(asked - 1, 1)))
    variances, freedoms = np.array(terms).T
    freedom = variances.sum() ** 2 / np.sum(variances**2 / freedoms)
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variances.sum()))
    low, high = max(mean - margin, -1), min(mean + margin, 1)
    verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else "within the noise"
    return Gain(percent(mean), percent(low), percent(high), verdict)


def percent(share: float) -> float:
    return round(100 * float(share), 3)
