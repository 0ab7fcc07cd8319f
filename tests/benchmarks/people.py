"""How well the model of people foresees moves and blunders, and how like people Pogon's ratings blunder.

`python -m tests.benchmarks.people [forecasts|blunders]` measures, with Maia and without, on games that nothing was
fitted to. `python -m tests.benchmarks.people split FOLDER` writes the other games, for training and for calibrating.
"""

import io
import lzma
import os
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import chess.pgn
import numpy as np

from frontend.evaluation.forecast import MAIA, OWN
from frontend.pogon.deepening import think
from frontend.pogon.go import Go
from frontend.pogon.people.forecasting import Forecasting, answer_from, quick_scores
from frontend.pogon.timing import SearchControl
from frontend.pogon.training.people_moves import Judge, people_moves
from tests.benchmarks.pogon import open_engine
from tests.benchmarks.report import finish, report
from tests.helpers import public
from tests.pogon.test_policy import install_maia

RATINGS, NEAR, MOST_POSITIONS, TRIES = (900, 1200, 1500, 1800, 2100), 150, 2000, 2
LIKELIEST = {MAIA: 0.5, OWN: 0.42}


def texts_of(use):
    """Returns the text of each game that is set aside for `testing`, `calibrating` or `training`."""
    amateur = public("lichess/games.pgn").read_text("utf-8")
    league = lzma.decompress(public("lichess/league_games.pgn.xz").read_bytes()).decode()
    amateur, league = (["[Event " + game for game in text.split("[Event ")[1:]] for text in (amateur, league))
    return {
        "testing": amateur[1::2] + league[::20],
        "calibrating": amateur[::2] + league[1::20],
        "training": [game for index, game in enumerate(league) if index % 10 > 1],
    }[use]


def moves_of(use):
    return list(people_moves(chess.pgn.read_game(io.StringIO(text)) for text in texts_of(use)))


def area_under_curve(risks, blunders):
    """Returns the chance that a blunder's position was given a higher risk than another position."""
    others = np.sort(risks[~blunders])
    return np.mean([np.searchsorted(others, risks[blunders], side) for side in ("left", "right")]) / len(others)


def forecast_rows(moves):
    forecasting, rows = Forecasting(print), {MAIA: [], OWN: []}
    with open_engine("stockfish") as engine:
        judge = Judge(engine)
        for one in moves:
            game = forecasting.game_at(one.asked())
            scores, is_blunder = quick_scores(game), judge.is_blunder(one.board, one.move)
            for model, own in rows.items():
                answer = answer_from(game, scores, (one.rating,), model)
                own.append((answer.moves[np.argmax(answer.shares[0])] == one.move, answer.risks[0], is_blunder))
    return rows


def measure_forecasts(moves):
    with ProcessPoolExecutor(2) as pool:
        first, second = pool.map(forecast_rows, (moves[: len(moves) // 2], moves[len(moves) // 2 :]))
    for model in (MAIA, OWN):
        own = first[model] + second[model]
        hits, risks, blunders = map(np.array, zip(*own, strict=True))
        report(f"{model}: the likeliest move is played", hits.mean(), f"{len(own)} moves", at_least=LIKELIEST[model])
        report(f"{model}: blunder risk, AUC", area_under_curve(risks, blunders), f"{blunders.sum()}", at_least=0.85)
        for number, tenth in enumerate(np.array_split(np.argsort(risks), 10), 1):
            said, real = risks[tenth].mean(), blunders[tenth].mean()
            error = abs(said - real) / max(real / 4, 0.02)
            report(f"{model}: tenth {number}, error / allowed", error, f"{said:.1%} for {real:.1%}", at_most=1)


def pogons_move(game, rating, model):
    for name, value in (("UCI_LimitStrength", "true"), ("UCI_Elo", rating), ("Model", model)):
        game.options.set(f"setoption name {name} value {value}")
    go = Go(depth=99)
    return think(game.searcher(), go, SearchControl(go, False), game.options, id, game).moves[0]


def measure_blunders(moves, judge, ratings=RATINGS, models=(MAIA, OWN), most=MOST_POSITIONS):
    forecasting = Forecasting(print)
    for rating in ratings:
        near = [one for one in moves if abs(one.rating - rating) <= NEAR]
        near = random.Random(1).sample(near, min(most, len(near)))
        real = np.mean([judge.is_blunder(one.board, one.move) for one in near])
        for model in models:
            blunders = []
            for one in near * (TRIES if len(near) < most / 2 else 1):
                (game := forecasting.game_at(one.asked())).new_game()
                blunders.append(judge.is_blunder(one.board, pogons_move(game, rating, model)))
            detail = f"{np.mean(blunders):.1%} against {real:.1%} in {len(near)} positions"
            report(f"{model}: blunders at {rating}", np.mean(blunders) / real, detail, at_least=0.75, at_most=1.25)


def main(part="both", folder="."):
    if part == "split":
        for use in ("training", "calibrating"):
            (Path(folder) / f"{use}.pgn").write_text("".join(texts_of(use)), "utf-8")
        return
    os.environ["POTEZA_HOME"] = tempfile.mkdtemp()
    install_maia(Path(os.environ["POTEZA_HOME"]))
    random.seed(1)
    moves = moves_of("testing")
    if part != "blunders":
        measure_forecasts([one for one in moves if one.board.fullmove_number % 2])
    if part != "forecasts":
        with open_engine("stockfish") as engine:
            measure_blunders(moves, Judge(engine))
    finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
