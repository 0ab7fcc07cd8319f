"""A shogi position and its history as the root of a search."""

from typing import Any

import numpy as np
from rsshogi.core import Board

from frontend.pogon.compiled.shogi.codes import KING, SQUARES, WALL, encode, move_name, packed_pieces
from frontend.pogon.compiled.state import MAX_GAME_PLIES, USES_MATERIAL, USES_NETWORK

_SQUARES = np.array(SQUARES)


class ShogiRoot:
    """Both kings must be on the board."""

    def __init__(self, sfen: str, moves: list[str], uses_network: bool = True, is_mopping_up: bool = False) -> None:
        board = Board(sfen)
        for move in moves[:-MAX_GAME_PLIES]:
            board.apply_usi(move)
        self._pieces, self._side = np.frombuffer(packed_pieces(board), np.int8), int(board.turn)
        self._uses_network, self._is_mopping_up = uses_network, is_mopping_up
        self.moves = [encode(move) for move in moves[-MAX_GAME_PLIES:]]

    def write(self, s: Any) -> None:
        s["board"].fill(WALL)
        s["board"][_SQUARES], s["hands"][: 2 * KING] = np.split(self._pieces, [len(SQUARES)])
        s["side"], s["evaluation"] = self._side, USES_NETWORK if self._uses_network else USES_MATERIAL

    def move_name(self, move: int) -> str:
        return move_name(move)

    def is_lost(self) -> bool:
        return True

    def is_mopping_up(self) -> bool:
        return self._is_mopping_up
