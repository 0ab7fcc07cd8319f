"""Matches between Pogon's ratings, in which each rating plays the one 200 below.

`python -m tests.benchmarks.levels Maia|Own|shogi [GAMES [RATING...]]`. The first two are chess, with that model.
"""

import os
import sys
import tempfile
from pathlib import Path

from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING
from tests.benchmarks.matches import match
from tests.benchmarks.report import finish, report
from tests.pogon.test_policy import install_maia

GAP = 200
SURE_OF_A_WIN = 2000
"""Above this rating, lopsided games are adjudicated."""


def at(number, rating):
    return f"--option={number}:UCI_LimitStrength=true", f"--option={number}:UCI_Elo={rating}"


def step(part, games, rating):
    game = "shogi" if part == "shogi" else "chess"
    terms = [f"--game={game}", "--depth=99", *at(1, rating), *at(2, rating - GAP)]
    terms += [f"--win-score={900 if game == 'chess' else 2500}", "--draw-score=10"] * (rating > SURE_OF_A_WIN)
    score, forfeits, _ = match("pogon", "pogon", games, *terms)
    detail = f"{games} games, {forfeits} forfeits"
    report(f"{part}: {rating} against {rating - GAP}", score, detail, at_least=0.65, at_most=0.9)


if __name__ == "__main__":
    os.environ["POTEZA_HOME"] = tempfile.mkdtemp()
    part, games, ratings = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 100, list(map(int, sys.argv[3:]))
    if part == "Maia":
        install_maia(Path(os.environ["POTEZA_HOME"]))
    for rating in ratings or (*range(LOWEST_RATING + GAP, HIGHEST_RATING, GAP), HIGHEST_RATING):
        step(part, games, rating)
    finish()
