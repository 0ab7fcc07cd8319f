"""Shogi games that a USI engine plays against itself."""

import random

from rsshogi.core import Board, Move, Move32

from frontend.pogon.compiled.shogi.codes import packed_pieces
from frontend.pogon.compiled.shogi.root import ShogiRoot
from frontend.pogon.training.games import Plan
from frontend.pogon.training.labeller import Labeller
from frontend.rules.shogi.pieces import is_occupied

PLAN = Plan(position_bytes=95, opening_plies=(4, 20), longest_game=300, decisive_score=4000, highest_score=8000)
ENGINE = "fairy-stockfish"


def root(rng: random.Random) -> ShogiRoot:
    return ShogiRoot(Board().to_sfen(), [])


class EngineBoard:
    def __init__(self, program: str, depth: int) -> None:
        self._labeller = Labeller(program, depth, "usi\nsetoption name USI_Hash value 2\nsetoption name Hash value 2")
        self._board = Board()
        self._seen: set[int] = set()

    @property
    def side(self) -> int:
        return int(self._board.turn)

    def restart(self, rng: random.Random) -> None:
        self._board, self._seen = Board(), set()

    def is_over(self) -> bool:
        board = self._board
        return board.zobrist_hash() in self._seen or board.is_mated() or board.can_declare_win()

    def legal_moves(self) -> list[Move32]:
        return list(self._board.legal_moves_move32())

    def search(self) -> tuple[Move32, int]:
        move, score = self._labeller.search(f"sfen {self._board.to_sfen()}")
        return self._board.move32_from_move(Move.from_usi(move)), score

    def is_quiet(self, best: Move32) -> bool:
        return not (self._board.is_in_check() or is_occupied(self._board, best.to_usi()[2:4]))

    def packed(self) -> bytes:
        return packed_pieces(self._board)

    def push(self, move: Move32) -> None:
        self._seen.add(self._board.zobrist_hash())
        self._board.apply_move32(move)
