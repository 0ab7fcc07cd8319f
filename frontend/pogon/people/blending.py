"""Turns a policy's logits and a quick search's scores into the shares of people's moves, and the risk of a blunder.

Both steps are logistic regressions, whose weights `training/calibrate.py` fits to people's games.
"""

import functools
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING
from frontend.game.score import BLUNDER_LOSS, DECIDED_LOGIT
from frontend.pogon.people.scoring import MoveScores

Array = np.ndarray[Any, Any]

FILE = Path(__file__).with_name("calibration.json")
VERSION = 1


class Calibration(NamedTuple):
    of_moves: list[float]
    of_risk: list[float]


@functools.cache
def calibration(model: str) -> Calibration:
    return Calibration(**json.loads(FILE.read_bytes())[model])


class Sight(NamedTuple):
    """What the search has seen of each move, as logarithms of the mover's odds of winning."""

    at_a_glance: Array
    with_thought: Array

    @staticmethod
    def of(scores: MoveScores, moves: list[str], winning_slope: float) -> "Sight":
        return Sight(*(winning_slope * np.array([one[move] for move in moves], float) for one in scores))

    def percentages(self) -> Array:
        """Returns the winning percentage after each move, on the scale by which a review judges."""
        percentages: Array = 100 / (1 + np.exp(-self.with_thought.clip(-DECIDED_LOGIT, DECIDED_LOGIT)))
        return percentages


def _skill(rating: float) -> float:
    return (min(max(rating, LOWEST_RATING), HIGHEST_RATING) - 1600) / 500


def _losses(odds: Array) -> Array:
    """Returns what each move loses, on a scale on which a pawn counts for less the further one side is ahead."""
    felt = np.arcsinh(odds.clip(-12, 12))
    losses: Array = felt.max() - felt
    return losses


def _log_shares(logits: Array) -> Array:
    shifted: Array = logits - logits.max()
    return shifted - float(np.log(np.exp(shifted).sum()))


def move_terms(logits: Array, sight: Sight, rating: float) -> Array:
    """Returns a row for each move. Each term comes twice, so that its weight can change with the rating."""
    glance, thought = _losses(sight.at_a_glance), _losses(sight.with_thought)
    terms = np.column_stack((_log_shares(logits), np.log1p(glance / 0.15), np.log1p(thought / 0.15), np.log1p(thought)))
    return np.hstack((terms, terms * _skill(rating)))


def shares_of(terms: Array, weights: Calibration) -> Array:
    shares: Array = np.exp(_log_shares(terms @ weights.of_moves))
    return shares


def risk_terms(shares: Array, sight: Sight, rating: float) -> Array:
    """A deeper search finds other blunders than the quick one, so lesser losses and the score itself count too."""
    percentages = sight.percentages()
    best = percentages.max()
    losses = best - percentages
    parts = [
        shares @ (1 / (1 + np.exp((edge - losses) / 2.5)))
        for edge in (BLUNDER_LOSS / 2, BLUNDER_LOSS, 2 * BLUNDER_LOSS)
    ]
    logits = [np.log((part + 0.004) / (1.004 - part)) for part in parts]
    is_lost = 1 / (1 + np.exp((best - BLUNDER_LOSS - 2) / 3))
    is_won = 1 / (1 + np.exp((92 - best) / 3))
    doubt = 1 - shares @ shares
    surprise = np.log1p(abs(np.arcsinh(sight.with_thought.max()) - np.arcsinh(sight.at_a_glance.max())))
    bends = [logit**2 / 4 for logit in logits]
    others = is_lost, is_won, best / 100, doubt, np.log(doubt + 0.01), surprise
    return np.array([1, _skill(rating), *logits, *bends, *others])


def risk_of(terms: Array, weights: Calibration) -> float:
    return float(1 / (1 + np.exp(-terms @ weights.of_risk)))
