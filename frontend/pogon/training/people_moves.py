"""The moves of people's games, each with their rating and with an engine's judgement."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess
import chess.engine
import chess.pgn

from frontend.evaluation.forecast_records import Asked
from frontend.game.score import BLUNDER_LOSS, DECIDED_LOGIT
from frontend.pogon.scores import MATE
from frontend.rules.chess.rules import CHESS

_OPENING_PLIES, _HISTORY_PLIES = 10, 8
_LIMIT = chess.engine.Limit(depth=10)


class Judge:
    """Judges as a review does, by the scores before and after a move. It searches each position once."""

    def __init__(self, engine: chess.engine.SimpleEngine) -> None:
        self._engine = engine
        self.known: dict[str, tuple[float, str]] = {}
        """The mover's winning percentage and best move, by FEN."""

    def _verdict(self, board: chess.Board) -> tuple[float, str]:
        if (fen := board.fen()) not in self.known:
            info = self._engine.analyse(board, _LIMIT)
            logit = CHESS.winning_slope * info["score"].relative.score(mate_score=MATE)
            percent = 100 / (1 + math.exp(-max(-DECIDED_LOGIT, min(logit, DECIDED_LOGIT))))
            self.known[fen] = percent, info["pv"][0].uci() if "pv" in info else ""
        return self.known[fen]

    def loss(self, board: chess.Board, move: str) -> float:
        (before, best), after = self._verdict(board), board.copy()
        after.push_uci(move)
        return 0 if move == best else max(0, before - 100 + self._verdict(after)[0])

    def is_blunder(self, board: chess.Board, move: str) -> bool:
        return self.loss(board, move) >= BLUNDER_LOSS


class PersonsMove(NamedTuple):
    board: chess.Board
    """The position before the move, with the moves just before that."""
    move: str
    rating: int

    def asked(self) -> Asked:
        moves = tuple(move.uci() for move in self.board.move_stack)
        return Asked("chess", self.board.root().fen(), moves, (self.rating,), is_patient=True)


def people_moves(games: Iterable[chess.pgn.Game]) -> Iterator[PersonsMove]:
    """Leaves out bullet games and the first ten plies."""
    for game in games:
        board = game.board()
        for move in game.mainline_moves() if "bullet" not in game.headers["Event"].lower() else ():
            if board.ply() >= _OPENING_PLIES:
                rating = int(game.headers["WhiteElo" if board.turn else "BlackElo"])
                yield PersonsMove(board.copy(stack=_HISTORY_PLIES), move.uci(), rating)
            board.push(move)
