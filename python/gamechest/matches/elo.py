"""What paired games say about the difference in strength.

The two games of a pair share an opening, so the pair is the unit: its five possible scores are
counted (a pentanomial). The interval and the sequential test both come from the likelihood of
those counts, maximised over the distributions that have a given mean.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
# A score that has not occurred is not impossible.
_LEAST_COUNT = 1e-3
# The likelihood has poles at the ends of each range that is searched, so stay this far inside.
_MARGIN = 1e-12
# Half of the 95% point of chi-squared with one degree of freedom.
_FALL_AT_95 = 1.9207294
# The chance of accepting either hypothesis when the other is true.
_ERROR_RATE = 0.05
LLR_BOUND = math.log((1 - _ERROR_RATE) / _ERROR_RATE)


class Rating(NamedTuple):
    """A difference in Elo with its 95% interval. A clean sweep is infinite."""

    elo: float
    low: float
    high: float


def elo_of(score: float) -> float:
    """The difference in Elo at which this share of the points is expected."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def rating(pairs: Sequence[int]) -> Rating:
    """From the number of pairs that scored 0, 1/2, 1, 3/2 and 2 points, not all zero."""
    from scipy.optimize import brentq

    mean = sum(count * score for count, score in zip(pairs, _SCORES, strict=True)) / sum(pairs)
    centre = min(max(mean, 1e-6), 1 - 1e-6)
    floor = _log_likelihood(pairs, centre) - _FALL_AT_95

    def excess(score: float) -> float:
        return _log_likelihood(pairs, score) - floor

    low = brentq(excess, _MARGIN, centre) if mean > 0 else 0
    high = brentq(excess, centre, 1 - _MARGIN) if mean < 1 else 1
    return Rating(elo_of(mean), elo_of(low), elo_of(high))


def log_likelihood_ratio(pairs: Sequence[int], elo0: float, elo1: float) -> float:
    """The statistic of the generalised sequential probability ratio test (GSPRT).

    Above `LLR_BOUND` it accepts that the difference is `elo1`, and below its negative `elo0`.
    """
    score0, score1 = (1 / (1 + 10 ** (-elo / 400)) for elo in (elo0, elo1))
    return _log_likelihood(pairs, score1) - _log_likelihood(pairs, score0)


def _log_likelihood(pairs: Sequence[int], mean: float) -> float:
    """Up to a constant. The best chances are the frequencies over `1 + tilt * (score - mean)`."""
    from scipy.optimize import brentq

    terms = [(max(n, _LEAST_COUNT), score - mean) for n, score in zip(pairs, _SCORES, strict=True)]
    tilt = brentq(
        lambda tilt: sum(count * gap / (1 + tilt * gap) for count, gap in terms),
        (_MARGIN - 1) / (1 - mean),
        (1 - _MARGIN) / mean,
        maxiter=500,
    )
    return -sum(count * math.log1p(tilt * gap) for count, gap in terms)
