"""Fits the shogi policy to the moves of a file of games, by logistic regression over each position's legal moves.

python -m frontend.pogon.training.fit_policy GAMES [--every N] [--out FILE]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, pairwise
from pathlib import Path

import numpy as np

from frontend.config.atomic import write_file
from frontend.game.tree import Game
from frontend.pogon.policy import linear
from frontend.pogon.policy.features import View
from frontend.rules.files import open_source

_STEPS, _RATE = 150, 0.08
_SHRINKAGE = 2.0  # This pulls the weight of a rare feature towards zero.
_SMALLEST_WEIGHT = 0.1


def fit(games: Iterable[Game]) -> dict[str, float]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    features, feature_counts, move_counts, was_played = [], [], [], []
    for game in games:
        for before, after in pairwise(node.position for node in game.main_line):
            span = before.last_span()
            moves = View(before, span and span[1]).move_features()
            move_counts.append(len(moves))
            for move, found in moves.items():
                features += [numbers[name] for name in found]
                feature_counts.append(len(found))
                was_played.append(move == after.move)
    columns, played = np.array(features), np.array(was_played)
    moves_start, positions_start = (np.cumsum([0, *counts[:-1]]) for counts in (feature_counts, move_counts))
    sizes, widths = np.array(feature_counts), np.array(move_counts)
    weights, mean, square = np.zeros((3, len(numbers)))
    for step in range(1, _STEPS + 1):  # The optimiser is Adam.
        odds = np.exp(np.add.reduceat(weights[columns], moves_start))
        errors = odds / np.repeat(np.add.reduceat(odds, positions_start), widths) - played
        slope = np.bincount(columns, np.repeat(errors, sizes)) + _SHRINKAGE * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
    kept = ((name, round(float(weights[number]), 2)) for name, number in sorted(numbers.items()))
    return {name: weight for name, weight in kept if abs(weight) >= _SMALLEST_WEIGHT}


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the move policy of Pogon's levels to shogi games.")
    parser.add_argument("games", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use only each Nth game, and leave the rest for testing")
    parser.add_argument("--out", type=Path, default=linear.FILE, help="by default the weights that Pogon plays with")
    arguments = parser.parse_args()
    games = [one.game for one in open_source(arguments.games).readings() if one.game][:: arguments.every]
    text = json.dumps({"version": 1, "weights": fit(games)}, indent=0)
    write_file(arguments.out, text + "\n")


if __name__ == "__main__":
    main()
