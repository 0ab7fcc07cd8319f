"""Makes a forecast from how natural each move looks and what a quick search makes of it."""

import math
from collections.abc import Callable

from frontend.evaluation.forecast import OWN
from frontend.evaluation.forecast_records import Answered, Asked
from frontend.game.score import Score
from frontend.message import Message
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.deepening import SearchSettings
from frontend.pogon.game import Game
from frontend.pogon.go import Go
from frontend.pogon.levels import level_for
from frontend.pogon.options import UCI_OPTIONS, USI_OPTIONS, Options
from frontend.pogon.scores import INFINITE, moves_to_mate
from frontend.pogon.timing import SearchControl
from frontend.rules import rules_for


class Forecasting:
    def __init__(self, remark: Callable[[Message], None]) -> None:
        self._games: dict[str, Game] = {}

    def _game(self, name: str) -> Game:
        if name not in self._games:
            if name == "shogi":
                from frontend.pogon.shogi.game import ShogiGame

                self._games[name] = ShogiGame(Options(USI_OPTIONS), lambda text: None)
            else:
                self._games[name] = ChessGame(Options(UCI_OPTIONS), lambda text: None)
                self._games[name].options.set(f"setoption name UCI_Chess960 value {name == 'chess960'}")
        return self._games[name]

    def answer(self, asked: Asked) -> Answered:
        rules, game = rules_for(asked.game), self._game(asked.game)
        game.set_position(["sfen" if asked.game == "shogi" else "fen", *asked.fen.split(), "moves", *asked.moves])
        searcher, logits = game.searcher(), game.move_logits()
        with searcher.running(SearchSettings(SearchControl(Go(depth=3), False), 10**6)):
            lines = {move: searcher.search_above(3, move, -INFINITE) for move in searcher.root_moves()}
        values = {move: line.score for move, line in lines.items() if line}
        best, shares, risks = max(values.values(), default=0), [], []

        def percent(value: int) -> float:
            return 50 + 50 * math.tanh(rules.winning_slope * value / 2)

        for rating in asked.ratings:
            level = level_for(rating, rules.family)
            odds = [math.exp(logits[move] - level.cost(best - value) / 4) for move, value in values.items()]
            shares.append([one / sum(odds) for one in odds])
            pairs = zip(shares[-1], values.values(), strict=True)
            risks.append(sum(share for share, value in pairs if percent(best) - percent(value) >= 15))
        scores = [Score(mate, True) if (mate := moves_to_mate(one)) else Score(one) for one in values.values()]
        return Answered(OWN, list(values), scores, shares, risks)
