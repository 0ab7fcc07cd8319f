"""The rating at which a side has played, from how likely its moves are at each rating.

A player's moves are no independent draws from the model, so their evidence is tempered. The constants come from
`python -m tests.benchmarks.rating_estimate --fit`.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING
from frontend.evaluation.evaluation import count_moves
from frontend.evaluation.forecast import MAIA, OWN
from frontend.game.rules import NULL_MOVE, Position

_GRID_STEP, _FINE_STEP = 300, 20
GRID = tuple(range(LOWEST_RATING, HIGHEST_RATING + 1, _GRID_STEP))
"""The model is asked about these ratings, and the likelihood is interpolated between them."""
COVERAGE = 0.8
"""The true rating lies within the margin for this part of all players."""
OPENING_PLIES = 10
FEWEST_MOVES = 10
# A slip of the mouse is unlikely at every rating, and must not outweigh the rest of the game.
_SLIP = 0.002
_ROUNDING = 50


class Constants(NamedTuple):
    mean: float
    """Before any move is seen, ratings are taken to be normally distributed with this mean and `deviation`."""
    deviation: float
    weight: float
    """What a move's evidence counts for, where 1 would take the model at its word."""
    width: float
    """The margin, in standard deviations of the estimate."""


FITTED = {MAIA: Constants(1657, 373, 0.5, 1.4), OWN: Constants(1657, 373, 0.8, 1.57)}


class Estimate(NamedTuple):
    rating: int
    margin: int


def is_telling(tried: Position, ply: int) -> bool:
    """Whether the move to `tried`, the game's `ply`th, was a choice. Opening moves are learnt by heart."""
    return ply > OPENING_PLIES and tried.move != NULL_MOVE and bool(tried.parent and count_moves(tried.parent) > 1)


def posterior(likelihoods: Sequence[Sequence[float]], constants: Constants) -> tuple[float, float]:
    """Returns the rating's mean and standard deviation. Each move has a likelihood for each rating of `GRID`."""
    evidence = [sum(math.log(one + _SLIP) for one in at_rating) for at_rating in zip(*likelihoods, strict=True)]
    logs = {}
    for rating in range(GRID[0], GRID[-1], _FINE_STEP):
        place, part = divmod(rating + _FINE_STEP / 2 - GRID[0], _GRID_STEP)
        below, above = evidence[int(place) : int(place) + 2]
        prior = -(((rating + _FINE_STEP / 2 - constants.mean) / constants.deviation) ** 2) / 2
        logs[rating + _FINE_STEP / 2] = prior + constants.weight * (below + (above - below) * part / _GRID_STEP)
    highest = max(logs.values())
    weights = {rating: math.exp(log - highest) for rating, log in logs.items()}
    total = sum(weights.values())
    mean = sum(rating * weight for rating, weight in weights.items()) / total
    return mean, math.sqrt(sum((rating - mean) ** 2 * weight for rating, weight in weights.items()) / total)


def estimate(likelihoods: Sequence[Sequence[float]], constants: Constants) -> Estimate | None:
    """Takes the likelihoods of one side's telling moves. Too few of them give no estimate."""
    if len(likelihoods) < FEWEST_MOVES:
        return None
    mean, deviation = posterior(likelihoods, constants)
    margin = max(1, round(constants.width * deviation / _ROUNDING))
    return Estimate(round(mean / _ROUNDING) * _ROUNDING, margin * _ROUNDING)
