"""A python-chess board as the root of a search."""

import functools
from typing import Any

import chess
import numpy as np

from frontend.message import PotezaError
from frontend.pogon.compiled.chess.codes import encode, move_name
from frontend.pogon.compiled.chess.state import EMPTY, NO_PLACEMENT
from frontend.pogon.compiled.state import USES_MATERIAL, USES_NETWORK, USES_TABLES
from frontend.pogon.evaluation import Evaluation, is_mopping_up

_MOST_PIECES_A_SIDE = 16
_REPEATABLE_PLIES = 100


@functools.lru_cache(1)
def _psq_table(evaluation: Evaluation) -> Any:
    return np.ravel([evaluation.values[not piece & 1][piece // 2 + chess.PAWN] for piece in range(EMPTY)])


class ChessRoot:
    def __init__(self, board: chess.Board, evaluation: Evaluation, uses_network: bool) -> None:
        if max(board.occupied_co[colour].bit_count() for colour in chess.COLORS) > _MOST_PIECES_A_SIDE:
            raise PotezaError("This position is impossible: {reason}.", reason="more than 16 pieces a side")
        self._board, self._evaluation, self._uses_network = board, evaluation, uses_network
        self._start = start = board.copy(stack=min(board.halfmove_clock, _REPEATABLE_PLIES))
        self.moves: list[int] = []
        while start.move_stack and start.peek():
            move = start.pop()
            self.moves.insert(0, encode(start, move))

    def write(self, s: Any) -> None:
        start, squares = self._start, s["board"]
        squares.fill(EMPTY)
        for square, piece in start.piece_map().items():
            squares[square] = 2 * (piece.piece_type - chess.PAWN) + (not piece.color)
        s["side"], s["rule50"][0] = not start.turn, start.halfmove_clock
        s["castling"][0] = np.uint64(start.clean_castling_rights()).astype(np.int64)
        s["en_passant"][0] = start.ep_square if start.has_pseudo_legal_en_passant() else 0
        s["psq_table"][:NO_PLACEMENT] = _psq_table(self._evaluation)
        without_network = USES_TABLES if self._evaluation.has_tables else USES_MATERIAL
        s["evaluation"] = USES_NETWORK if self._uses_network else without_network

    def move_name(self, move: int) -> str:
        return move_name(move, self._board.chess960)

    def is_lost(self) -> bool:
        return self._board.is_check()

    def is_mopping_up(self) -> bool:
        return is_mopping_up(self._board)
