"""How well a review's estimate of a rating matches the players' own, in Lichess games without bullet.

It measures on the games with an odd index. With `--fit` it uses the others, and prints the constants that suit them.
"""

import argparse
import itertools
import json
import math
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from frontend.evaluation.forecast import MAIA, OWN, Question
from frontend.evaluation.forecaster import asked_for
from frontend.game.outcome import Side
from frontend.pogon.people.forecasting import Forecasting, answer_from, quick_scores
from frontend.rules.files import open_source
from frontend.study.rating_estimate import (
    COVERAGE,
    FEWEST_MOVES,
    FITTED,
    GRID,
    Constants,
    estimate,
    is_telling,
    posterior,
)
from tests.benchmarks.report import finish, report
from tests.helpers import public

WEIGHTS = [step / 20 for step in range(1, 31)]
TOLERANCE = 0.07


def games(first):
    """Yields the index of every second game, with the game."""
    readings = itertools.islice(enumerate(open_source(public("lichess/games.pgn")).readings()), first, None, 2)
    return ((index, one.game) for index, one in readings if "bullet" not in one.game.tags["Event"].lower())


def likelihoods(forecasting, moves):
    """Returns, for each model, each move's share at the ratings of the grid. One search serves both models."""
    found = {MAIA: [], OWN: []}
    for tried in moves:
        game = forecasting.game_at(asked_for(Question(tried.parent, GRID), is_patient=True))
        assert game.model() == MAIA, "Maia's nets could not be read."
        scores = quick_scores(game)
        for model, rows in found.items():
            answer = answer_from(game, scores, GRID, model)
            rows.append([shares[answer.moves.index(tried.move)] for shares in answer.shares])
    return found


def players(first, count, cache):
    """Yields the rating and the likelihoods of each player who has made enough moves for an estimate."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["POTEZA_HOME"] = home
        shutil.copytree(public("maia"), Path(home, "add-ons", "maia"))
        forecasting = Forecasting(print)
        for index, game in itertools.islice(games(first), count):
            for side in Side:
                nodes = game.main_line[1 + side :: 2]
                if len(moves := [one.position for one in nodes if is_telling(one.position, one.ply)]) >= FEWEST_MOVES:
                    if not (file := Path(cache or home, f"{index}-{side:d}.json")).exists():
                        file.write_text(json.dumps(likelihoods(forecasting, moves)))
                    yield int(game.tags[f"{game.rules.side_names[side]}Elo"]), json.loads(file.read_text())


def fit(found):
    """The weight gives the least squared error, and the margin is as narrow as the coverage allows."""
    ratings = [int(game.tags[tag]) for _, game in games(0) for tag in ("WhiteElo", "BlackElo")]
    prior = round(statistics.mean(ratings)), round(statistics.stdev(ratings))

    def errors(weight):
        pairs = ((rating, posterior(moves, Constants(*prior, weight, 1))) for rating, moves in found)
        return [(abs(mean - rating), deviation) for rating, (mean, deviation) in pairs]

    weight = min(WEIGHTS, key=lambda one: sum(error**2 for error, _ in errors(one)))
    widths = sorted(error / deviation for error, deviation in errors(weight))
    return Constants(*prior, weight, round(widths[math.ceil(COVERAGE * len(widths)) - 1], 2))


def measure(model, found):
    ratings, estimates = [rating for rating, _ in found], [estimate(moves, FITTED[model]) for _, moves in found]
    errors = [abs(one.rating - rating) for rating, one in zip(ratings, estimates, strict=True)]
    report(
        f"{model}: correlation",
        statistics.correlation(ratings, [one.rating for one in estimates]),
        f"{len(found)} players",
    )
    blind = statistics.mean(abs(rating - FITTED[model].mean) for rating in ratings)
    report(
        f"{model}: mean error",
        statistics.mean(errors),
        f"{blind:.0f} without looking at the moves",
        at_most=round(blind),
    )
    within = statistics.mean(error <= one.margin for error, one in zip(errors, estimates, strict=True))
    margin = f"the mean margin is {statistics.mean(one.margin for one in estimates):.0f}"
    report(f"{model}: within the margin", within, margin, at_least=round(COVERAGE - TOLERANCE, 2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--games", type=int, help="use only the first so many games")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the forecasts; empty it when a model changes")
    options = parser.parse_args()
    both = list(players(0 if options.fit else 1, options.games, options.cache))
    for model in (MAIA, OWN):
        found = [(rating, moves[model]) for rating, moves in both]
        if options.fit:
            print(f"{model}, on {len(found)} players: {fit(found)}", flush=True)
        else:
            measure(model, found)
    finish()
