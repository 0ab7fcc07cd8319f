"""Rates Pogon's levels: each plays the one below, and some play Stockfish at a fixed `UCI_Elo`, which sets the scale.

`python -m tests.benchmarks.levels [GAMES]`
"""

import json
import math
import os
import subprocess
import sys
import tempfile

import numpy as np

from frontend.config.strength import FULL_STRENGTH
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA

ANCHORS = ((1, 1350), (4, 1350), (5, 1700), (7, 2200))
PER_ELO = math.log(10) / 400


def seat(number, player):
    """A level, or from 1350 on Stockfish. Only full strength is bound by its time."""
    if player <= FULL_STRENGTH:
        return "pogon", [
            f"--option={number}:Level={player}",
            f"--movetime={number}:{0.1 if player == FULL_STRENGTH else 5}",
        ]
    return "stockfish", [
        f"--option={number}:UCI_LimitStrength=true",
        f"--option={number}:UCI_Elo={player}",
        f"--movetime={number}:0.03",
    ]


def score(first, second, games):
    (one, its_terms), (other, other_terms) = seat(1, first), seat(2, second)
    terms = [*its_terms, *other_terms, f"--games={games}", "--concurrency=2", "--seed=1", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.check_output([*POTEZA, "match", one, other, *terms, f"--out={folder}/games.pgn"])
    return json.loads(output)["pairings"][0]["points"] / games


def fit(results, games):
    """The likeliest ratings and their 95% margins. Half a point each way keeps a whitewash finite."""
    design, offsets = np.zeros((len(results), FULL_STRENGTH)), np.zeros(len(results))
    for row, (first, second) in enumerate(results):
        design[row, first - 1] = 1
        if second <= FULL_STRENGTH:
            design[row, second - 1] = -1
        else:
            offsets[row] = -second
    scores = (np.array(list(results.values())) * games + 0.5) / (games + 1)
    ratings = np.linalg.lstsq(design, np.log(scores / (1 - scores)) / PER_ELO - offsets)[0]
    for _ in range(50):
        expected = 1 / (1 + np.exp(-PER_ELO * (design @ ratings + offsets)))
        information = design.T * (expected * (1 - expected) * games * PER_ELO**2) @ design
        ratings += np.linalg.solve(information, design.T @ (scores - expected) * games * PER_ELO) / 2
    return ratings, 1.96 * np.sqrt(np.diag(np.linalg.inv(information)))


def main():
    games = int(sys.argv[1]) if sys.argv[1:] else 100
    os.environ["POTEZA_HOME"] = tempfile.mkdtemp()
    results = {}
    for level in range(2, FULL_STRENGTH + 1):
        results[level, level - 1] = score(level, level - 1, games)
        report(f"Level {level} against {level - 1}", results[level, level - 1], f"{games} games", at_least=0.51)
    for level, elo in ANCHORS:
        results[level, elo] = score(level, elo, games)
        report(
            f"Level {level} against Stockfish {elo}",
            results[level, elo],
            f"{games} games",
            at_most=0.099 if level == 1 else None,
        )
    for level, (rating, margin) in enumerate(zip(*fit(results, games), strict=True), 1):
        print(f"Level {level}: {rating:.0f} ± {margin:.0f}")
    finish()


if __name__ == "__main__":
    main()
