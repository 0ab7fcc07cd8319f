"""Matches between Pogon's ratings, and against Stockfish at the same `UCI_Elo`.

`python -m tests.benchmarks.levels chess|shogi|stockfish [GAMES [RATING...]]`. In the first two, each rating plays the
one 100 below.
"""

import os
import sys
import tempfile

from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING, RATING_STEP
from tests.benchmarks.matches import match
from tests.benchmarks.report import finish, report

SURE_OF_A_WIN = 1900
"""From this rating on, lopsided games are adjudicated."""


def at(number, rating):
    return f"--option={number}:UCI_LimitStrength=true", f"--option={number}:UCI_Elo={rating}"


def step(game, games, rating):
    terms = [f"--game={game}", "--movetime=0.1", *at(1, rating), *at(2, rating - RATING_STEP)]
    terms += [f"--win-score={700 if game == 'chess' else 2500}", "--draw-score=10"] * (rating > SURE_OF_A_WIN)
    score, forfeits, _ = match("pogon", "pogon", games, *terms)
    detail = f"{games} games of {game}, {forfeits} forfeits"
    report(f"{rating} against {rating - RATING_STEP}", score, detail, at_least=0.6, at_most=0.85)


def against_stockfish(games, rating):
    terms = "--movetime=1:1", "--movetime=2:0.03", *at(1, rating), *at(2, rating)
    report(f"Against Stockfish, both at {rating}", match("pogon", "stockfish", games, *terms)[0], f"{games} games")


if __name__ == "__main__":
    os.environ["POTEZA_HOME"] = tempfile.mkdtemp()
    part, games, ratings = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 200, list(map(int, sys.argv[3:]))
    if part == "stockfish":
        for rating in ratings or (1400, 1700, 2000, 2300):
            against_stockfish(games, rating)
    else:
        for rating in ratings or range(LOWEST_RATING + RATING_STEP, HIGHEST_RATING + 1, RATING_STEP):
            step(part, games, rating)
    finish()
