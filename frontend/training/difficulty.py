"""Estimates a puzzle's rating from its position and its solution, by how readily people would find each move."""

import functools
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from frontend.evaluation.accuracy import winning_percent
from frontend.evaluation.forecast import Forecast, Question
from frontend.evaluation.steps import Steps, forecasts
from frontend.game.outcome import Ending
from frontend.game.rules import Position
from frontend.required import required

WEIGHTS = Path(__file__).with_name("difficulty.json")
"""For each model of people, what each feature adds to the rating. `fit_difficulty.py` writes it."""
LOWEST, HIGHEST = 400, 3000
_RATINGS = (1000, 1600, 2200)
_MOST_ASKED = 4
"""The model is asked about this many of the solver's moves. Later ones count only for the length."""
_RAREST_SHARE = 0.002
# Shogi has more moves and pieces than the chess puzzles to which the weights were fitted, so these are capped.
_MOST_MOVES, _MOST_PIECES, _MOST_PAWNS = 60, 32, 9


class Solution(NamedTuple):
    position: Position
    """The solver is to move."""
    moves: Sequence[str]
    """The moves of both sides. The last is the solver's."""
    also: Sequence[str] = ()
    """Other first moves that are right."""


class Description(NamedTuple):
    model: str
    features: dict[str, float]


def estimate_rating(solution: Solution) -> Steps[int]:
    return rating_of((yield from describe(solution)))


def rating_of(description: Description) -> int:
    """Returns the rating on the scale of Lichess's puzzles, to the nearest ten."""
    weights = _weights()[description.model]
    rating = sum(weights[name] * value for name, value in description.features.items())
    return round(min(HIGHEST, max(LOWEST, rating)) / 10) * 10


@functools.cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())["models"]
    return weights


def describe(solution: Solution) -> Steps[Description]:
    line = [solution.position, *solution.position.line(solution.moves)]
    turns = yield from forecasts([Question(position, _RATINGS) for position in line[:-1:2][:_MOST_ASKED]])
    rights = [
        {move, *(solution.also if number == 0 else ()), *_mates(turn[0])}
        for number, (turn, move) in enumerate(zip(turns, solution.moves[::2], strict=False))
    ]
    features = _of_people(turns, rights) | _of_search([turn[0] for turn in turns], rights)
    return Description(turns[0][0].model, {"base": 1, **features, **_of_line(line), **_of_squares(line)})


def _mates(forecast: Forecast) -> list[str]:
    return [one.move for one in forecast.choices if one.score.mate and one.score.value == 1]


def _of_people(turns: list[list[Forecast]], rights: list[set[str]]) -> dict[str, float]:
    """A move's surprise is the negative logarithm of the share of people who play it."""
    features = {}
    for place, rating in enumerate(_RATINGS):
        shares = [turn[place].share_of(right) for turn, right in zip(turns, rights, strict=True)]
        surprises = [-math.log(min(1, max(_RAREST_SHARE, share))) for share in shares]
        features[f"surprise at {rating}"] = math.sqrt(sum(surprises))
        features[f"first surprise at {rating}"] = math.sqrt(surprises[0])
        features[f"hardest surprise at {rating}"] = math.sqrt(max(surprises))
    return features


def _of_search(turns: list[Forecast], rights: list[set[str]]) -> dict[str, float]:
    """Says how much of the solution a shallow search sees."""
    chances, leads = [], []
    for turn, right in zip(turns, rights, strict=True):
        of_moves = {one.move: winning_percent(one.score, turn.position.rules) / 100 for one in turn.choices}
        chances.append(max((of_moves[move] for move in right if move in of_moves), default=0.5))
        leads.append(chances[-1] - max((one for move, one in of_moves.items() if move not in right), default=0))
    return {
        "first chances": chances[0],
        "last chances": chances[-1],
        "first lead": leads[0],
        "least lead": min(leads),
        "moves unseen": sum(lead <= 0 for lead in leads),
        "legal moves": math.log(max(1, min(_MOST_MOVES, len(turns[0].choices)))),
    }


def _of_line(line: list[Position]) -> dict[str, float]:
    start, outcome = line[0], line[-1].outcome()
    is_mate = outcome is not None and outcome.ending is Ending.MATE
    gains = [one.material_lead(start.side) - start.material_lead(start.side) for one in line]
    own = range(1, len(line), 2)
    checks = [line[ply].checked() is not None for ply in own]
    captures = [gains[ply] > gains[ply - 1] for ply in own]
    quiet = [not (check or capture) for check, capture in zip(checks, captures, strict=True)]
    return {
        "length": math.log(len(own)),
        "one move": len(own) == 1,
        "mate": is_mate,
        "length of mate": is_mate * math.log(len(own)),
        "first checks": checks[0],
        "first captures": captures[0],
        "first is quiet": quiet[0],
        "share of checks": sum(checks) / len(own),
        "quiet moves": math.log1p(sum(quiet)),
        "sacrifice": min(gains) < 0,
        "material won": 0 if is_mate else max(0, min(_MOST_PAWNS, gains[-1])),
        "begins in check": start.checked() is not None,
        "material lead": max(-_MOST_PAWNS, min(_MOST_PAWNS, start.material_lead(start.side))),
        "first takes": min(_MOST_PAWNS, gains[1]),
        "most given": min(_MOST_PAWNS, -min(gains)),
        "pieces": math.log(min(_MOST_PIECES, len(start.pieces()))),
    }


def _of_squares(line: list[Position]) -> dict[str, float]:
    """Describes how the solver's pieces travel. A drop counts as a step forwards."""
    start, spans = line[0], [required(one.last_span()) for one in line[1::2]]
    forward, targets, last = -1 if start.side else 1, [target for _, target in spans], start.last_span()
    steps = [
        (0, 1) if origin in start.rules.grid.hands else (target[0] - origin[0], forward * (target[1] - origin[1]))
        for origin, target in spans
    ]
    return {
        "first recaptures": last is not None and last[1] == targets[0],
        "share of retreats": sum(ahead < 0 for _, ahead in steps) / len(steps),
        "distance": sum(max(map(abs, step)) for step in steps) / len(steps),
        "pieces moved": math.log(max(1, sum(origin not in targets for origin, _ in spans))),
    }
