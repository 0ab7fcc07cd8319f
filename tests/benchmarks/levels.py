"""Rates Pogon's levels: each plays the one below, and some play Stockfish at a fixed `UCI_Elo`, which sets the scale.

`python -m tests.benchmarks.levels [GAMES [FOLDER]]`. With a folder to keep the games in, a second run plays only the
pairings whose levels have changed.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import zlib

import numpy as np

from frontend.config.strength import FULL_STRENGTH
from frontend.pogon.levels import level_for
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA

ANCHORS = ((1, 1350), (4, 1350), (5, 1700), (6, 1800), (7, 2000), (8, 2200), (9, 2500))
SURE_OF_A_WIN = 7
"""From this level on, lopsided games are adjudicated."""
PER_ELO = math.log(10) / 400


def seat(number, player):
    """Returns a player's engine and flags. `player` is a level of Pogon or, from 1350 on, Stockfish's Elo.

    Of the levels, only full strength is limited by its time.
    """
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


def score(first, second, games, folder):
    (one, its_terms), (other, other_terms) = seat(1, first), seat(2, second)
    terms = [*its_terms, *other_terms, f"--games={games}", "--concurrency=2", "--seed=1", "--json"]
    terms += ["--win-score=800"] * (min(first, second) >= SURE_OF_A_WIN)
    version = zlib.crc32(repr([level_for(player, mopping_up=False) for player in (first, second)]).encode())
    output = subprocess.check_output(
        [*POTEZA, "match", one, other, *terms, f"--out={folder}/{first}-{second}-{version}.pgn"]
    )
    pairing = json.loads(output)["pairings"][0]
    return pairing["points"] / pairing["games"]


def fit(results, games):
    """Returns the likeliest ratings and stretch, and their 95% margins.

    The stretch is the factor by which two levels of one engine are further apart against each other than against other
    engines. Each side is given half a point, so that winning every game does not give an infinite rating.
    """
    design, offsets = np.zeros((len(results), FULL_STRENGTH)), np.zeros(len(results))
    for row, (first, second) in enumerate(results):
        design[row, first - 1] = 1
        if second <= FULL_STRENGTH:
            design[row, second - 1] = -1
        else:
            offsets[row] = -second
    is_own = offsets == 0
    scores = (np.array(list(results.values())) * games + 0.5) / (games + 1)
    ratings, stretch = np.linalg.lstsq(design, np.log(scores / (1 - scores)) / PER_ELO - offsets)[0], 1.0
    for _ in range(200):
        gaps, factors = design @ ratings + offsets, np.where(is_own, stretch, 1)
        expected = 1 / (1 + np.exp(-PER_ELO * factors * gaps))
        slopes = np.column_stack([design * factors[:, None], gaps * is_own])
        information = slopes.T * (expected * (1 - expected) * games * PER_ELO**2) @ slopes
        step = np.linalg.solve(information, slopes.T @ (scores - expected) * games * PER_ELO) / 4
        ratings, stretch = ratings + step[:-1], stretch + step[-1]
    return [*ratings, stretch], 1.96 * np.sqrt(np.diag(np.linalg.inv(information)))


def main():
    games = int(sys.argv[1]) if sys.argv[1:] else 100
    os.environ["POTEZA_HOME"] = home = tempfile.mkdtemp()
    folder, results = sys.argv[2] if sys.argv[2:] else home, {}
    for level in range(2, FULL_STRENGTH + 1):
        results[level, level - 1] = score(level, level - 1, games, folder)
        report(f"Level {level} against {level - 1}", results[level, level - 1], f"{games} games", at_least=0.51)
    for level, elo in ANCHORS:
        results[level, elo] = score(level, elo, games, folder)
        at_most = 0.099 if level == 1 else None
        report(f"Level {level} against Stockfish {elo}", results[level, elo], f"{games} games", at_most=at_most)
    *rated, (stretch, its_margin) = zip(*fit(results, games), strict=True)
    for level, (rating, margin) in enumerate(rated, 1):
        print(f"Level {level}: {rating:.0f} ± {margin:.0f}")
    print(f"Stretch: {stretch:.2f} ± {its_margin:.2f}")
    finish()


if __name__ == "__main__":
    main()
