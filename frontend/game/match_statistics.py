"""Elo, its error, LOS and the SPRT, all from game pairs.

The two games of a pair share an opening and so are not independent. Pairs are, and each scores 0, ½, 1, 1½ or 2.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

ERROR_RATE = 0.05
LLR_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
FEWEST_PAIRS = 5
"""With fewer pairs, the normal approximation behind the interval is too poor to use."""

_PAIR_SCORES = (0, 0.25, 0.5, 0.75, 1)
_Z_95 = NormalDist().inv_cdf(0.975)
_UNSEEN = 1e-3  # A pair result that has not occurred gets this weight, so that every hypothesis stays possible.
_BISECTIONS = 80


class Rating(NamedTuple):
    """A part is `None` where the games do not determine it."""

    elo: float | None = None
    margin: float | None = None
    los: float | None = None


def elo(score: float) -> float | None:
    return -400 * math.log10(1 / score - 1) + 0.0 if 0 < score < 1 else None


def rate(pairs: Sequence[int]) -> Rating:
    count = sum(pairs)
    if not count:
        return Rating()
    mean = sum(n * score for n, score in zip(pairs, _PAIR_SCORES, strict=True)) / count
    variance = sum(n * (score - mean) ** 2 for n, score in zip(pairs, _PAIR_SCORES, strict=True)) / count
    error = math.sqrt(variance / count)
    if count < FEWEST_PAIRS or not error:
        return Rating(elo(mean))
    low, high = elo(mean - _Z_95 * error), elo(mean + _Z_95 * error)
    return Rating(
        elo(mean), None if low is None or high is None else (high - low) / 2, NormalDist().cdf((mean - 0.5) / error)
    )


def log_likelihood_ratio(pairs: Sequence[int], bounds: tuple[float, float]) -> float:
    """The generalised SPRT with logistic Elo: each hypothesis gets the distribution that fits the pairs best."""
    if not sum(pairs):
        return 0
    counts = [n or _UNSEEN for n in pairs]
    worse, better = (_best_fit(counts, 1 / (1 + 10 ** (-bound / 400))) for bound in bounds)
    return better - worse


def _best_fit(counts: list[float], mean: float) -> float:
    """The greatest log-likelihood of a distribution with this mean, up to a constant.

    Its probabilities are the observed ones over 1 + m(score - mean), for the Lagrange multiplier m found here.
    """
    terms = [(n, score - mean) for n, score in zip(counts, _PAIR_SCORES, strict=True)]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(_BISECTIONS):
        multiplier = (low + high) / 2
        if sum(n * offset / (1 + multiplier * offset) for n, offset in terms) > 0:
            low = multiplier
        else:
            high = multiplier
    return -sum(n * math.log(1 + multiplier * offset) for n, offset in terms)
