"""Makes a forecast from how natural each move looks and what a quick search makes of it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from frontend.evaluation.forecast import OWN
from frontend.evaluation.forecast_records import Answered, Asked
from frontend.game.score import Score
from frontend.message import Message
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.compiled import cache
from frontend.pogon.game import Game
from frontend.pogon.options import UCI_OPTIONS, USI_OPTIONS, Options
from frontend.pogon.people import blending
from frontend.pogon.people.scoring import MoveScores, score_moves
from frontend.pogon.scores import moves_to_mate

_COMPILED_NODES, _PLAIN_NODES = 16_000, 1_000
_USUAL_RATING = 1500


def _new_game(name: str) -> Game:
    if name == "shogi":
        from frontend.pogon.shogi.game import ShogiGame

        game: Game = ShogiGame(Options(USI_OPTIONS), lambda remark: None)
    else:
        game = ChessGame(Options(UCI_OPTIONS), lambda remark: None)
        game.options.set(f"setoption name UCI_Chess960 value {name == 'chess960'}")
    game.options.set("setoption name Hash value 1")
    return game


def _score(value: int) -> Score:
    return Score(value) if (moves := moves_to_mate(value)) is None else Score(moves, mate=True)


class Forecasting:
    def __init__(self, remark: Callable[[Message], None]) -> None:
        self._remark = remark
        self._games: dict[str, Game] = {}

    def game_at(self, asked: Asked) -> Game:
        """Returns Pogon's game, set to the position."""
        if asked.game not in self._games:
            game = self._games[asked.game] = _new_game(asked.game)
            if asked.is_patient and cache.has_numba() and not cache.SEARCHES[game.name].is_ready():
                self._remark(Message("Pogon's search is being compiled. This is done once, and takes up to a minute."))
                game.wait_for_compiled_search()
        game = self._games[asked.game]
        game.set_position(["sfen" if game.name == "shogi" else "fen", *asked.fen.split(), "moves", *asked.moves])
        return game

    def answer(self, asked: Asked) -> Answered:
        game = self.game_at(asked)
        answer = answer_from(game, quick_scores(game), asked.ratings, game.model())
        return replace(answer, is_provisional=cache.has_numba() and not game.is_compiled)


def quick_scores(game: Game) -> MoveScores:
    """The scores depend on neither the model, the rating nor an earlier search."""
    game.new_game()
    searcher = game.searcher()
    nodes = _COMPILED_NODES if game.is_compiled else _PLAIN_NODES
    return score_moves(searcher, game.move_logits([_USUAL_RATING], OWN)[0], nodes)


def answer_from(game: Game, scores: MoveScores, ratings: tuple[int, ...], model: str) -> Answered:
    moves, weights = list(scores.with_thought), blending.calibration(model)
    answer = Answered(model, moves, [_score(scores.with_thought[move]) for move in moves], [], [])
    sight = blending.Sight.of(scores, moves, game.position().rules.winning_slope)
    for rating, logits in zip(ratings, game.move_logits(ratings, model), strict=True):
        if len(moves) < 2:
            answer.shares.append([1.0] * len(moves))
            answer.risks.append(0)
            continue
        terms = blending.move_terms(np.array([logits[move] for move in moves]), sight, rating)
        shares = blending.shares_of(terms, weights)
        answer.shares.append(shares.tolist())
        answer.risks.append(blending.risk_of(blending.risk_terms(shares, sight, rating), weights))
    return answer
