"""Fits the weights that turn a policy and a quick search into people's shares and their risk of a blunder.

    python -m frontend.pogon.training.calibrate GAMES.pgn [--engine PROGRAM] [--out FILE]

The games need Lichess's ratings, and neither policy may have been trained on them. Maia must be installed.
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import chess.engine
import chess.pgn
import numpy as np

from frontend.config.atomic import write_file
from frontend.evaluation.forecast import MAIA, OWN
from frontend.pogon.people import blending
from frontend.pogon.people.blending import Array, Calibration, Sight
from frontend.pogon.people.forecasting import Forecasting, quick_scores
from frontend.pogon.training.people_moves import Judge, PersonsMove, people_moves
from frontend.rules.chess.rules import CHESS

_STEPS, _SHRINKAGE = 12, 0.5


class Sample(NamedTuple):
    logits: dict[str, Array]
    """Each model's logits."""
    sight: Sight
    rating: int
    played: int
    is_blunder: bool


def samples_of(moves: Iterable[PersonsMove], judge: Judge) -> list[Sample]:
    forecasting, samples = Forecasting(print), []
    for one in moves:
        game = forecasting.game_at(one.asked())
        if len(legal := list((scores := quick_scores(game)).with_thought)) > 1:
            found = {model: game.move_logits([one.rating], model)[0] for model in (MAIA, OWN)}
            logits = {model: np.array([own[move] for move in legal]) for model, own in found.items()}
            sight, is_blunder = Sight.of(scores, legal, CHESS.winning_slope), judge.is_blunder(one.board, one.move)
            samples.append(Sample(logits, sight, one.rating, legal.index(one.move), is_blunder))
    return samples


def fit_choices(options: list[Array], chosen: list[int]) -> list[float]:
    """Fits a logistic regression over each sample's options, which are rows of terms, by Newton's method."""
    rows, widths = np.vstack(options), np.array([len(one) for one in options])
    firsts, weights = np.cumsum(widths) - widths, np.zeros(rows.shape[1])
    for step in range(_STEPS):
        odds = np.exp(rows @ weights)
        weighted = rows * (odds / np.repeat(np.add.reduceat(odds, firsts), widths))[:, None]
        means = np.add.reduceat(weighted, firsts)
        slope = (rows[firsts + chosen] - means).sum(axis=0) - _SHRINKAGE * weights
        curvature = weighted.T @ rows - means.T @ means + _SHRINKAGE * np.eye(len(weights))
        weights += min(1, 0.25 * (step + 1)) * np.linalg.solve(curvature, slope)  # Full steps would overshoot at first.
    return [round(float(weight), 4) for weight in weights]


def fit(samples: list[Sample], model: str) -> Calibration:
    terms = [blending.move_terms(one.logits[model], one.sight, one.rating) for one in samples]
    weights = Calibration(fit_choices(terms, [one.played for one in samples]), [])
    pairs = zip(samples, terms, strict=True)
    risks = (blending.risk_terms(blending.shares_of(own, weights), one.sight, one.rating) for one, own in pairs)
    outcomes = [np.array([0 * row, row]) for row in risks]
    return weights._replace(of_risk=fit_choices(outcomes, [int(one.is_blunder) for one in samples]))


def write(path: Path, samples: list[Sample]) -> None:
    fitted = {model: fit(samples, model)._asdict() for model in (MAIA, OWN)}
    write_file(path, json.dumps({"version": blending.VERSION, **fitted}, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the model of people to rated games.")
    parser.add_argument("games", type=Path)
    parser.add_argument("--engine", default="stockfish", help="it judges which moves are blunders")
    parser.add_argument("--out", type=Path, default=blending.FILE, help="by default the weights that Poteza uses")
    arguments = parser.parse_args()
    with (
        arguments.games.open(encoding="utf-8") as file,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
    ):
        moves = people_moves(iter(lambda: chess.pgn.read_game(file), None))
        # Neighbouring positions are much alike, so every second pair of moves is enough.
        write(arguments.out, samples_of((one for one in moves if one.board.fullmove_number % 2), Judge(engine)))


if __name__ == "__main__":
    main()
