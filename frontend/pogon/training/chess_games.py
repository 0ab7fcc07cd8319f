"""Chess games that a UCI engine plays against itself."""

import random

import chess

from frontend.pogon.compiled.chess.root import ChessRoot
from frontend.pogon.evaluation import Evaluation
from frontend.pogon.tables import SHIPPED, load_tables
from frontend.pogon.training.games import Plan
from frontend.pogon.training.labeller import Labeller

PLAN = Plan(position_bytes=24, opening_plies=(4, 12), longest_game=260, decisive_score=1200, highest_score=3000)
ENGINE = "stockfish"

_TABLES = Evaluation(load_tables(SHIPPED))
_CHESS960_RATE = 0.15
_MOST_PLIES_WITHOUT_PROGRESS = 40


def _start(rng: random.Random) -> chess.Board:
    is_chess960 = rng.random() < _CHESS960_RATE
    return chess.Board.from_chess960_pos(rng.randrange(960)) if is_chess960 else chess.Board(chess960=True)


def root(rng: random.Random) -> ChessRoot:
    return ChessRoot(_start(rng), _TABLES, uses_network=True)


class EngineBoard:
    def __init__(self, program: str, depth: int) -> None:
        greeting = "uci\nsetoption name Hash value 2\nsetoption name UCI_Chess960 value true"
        self._labeller = Labeller(program, depth, greeting)
        self._board, self._position = chess.Board(), ""

    @property
    def side(self) -> int:
        return int(not self._board.turn)

    def restart(self, rng: random.Random) -> None:
        self._board = _start(rng)
        self._position = f"fen {self._board.fen()} moves"

    def is_over(self) -> bool:
        board = self._board
        is_drawn = board.is_insufficient_material() or board.is_repetition(2)
        return is_drawn or board.halfmove_clock > _MOST_PLIES_WITHOUT_PROGRESS or not any(board.legal_moves)

    def legal_moves(self) -> list[chess.Move]:
        return list(self._board.legal_moves)

    def search(self) -> tuple[chess.Move, int]:
        move, score = self._labeller.search(self._position)
        return chess.Move.from_uci(move), score

    def is_quiet(self, best: chess.Move) -> bool:
        return not (self._board.is_capture(best) or best.promotion or self._board.is_check())

    def packed(self) -> bytes:
        """Returns the occupied squares, and four bits for the piece on each: twice its kind, plus 1 if it is black."""
        board, pieces = self._board, 0
        black = board.occupied_co[chess.BLACK]
        for place, square in enumerate(chess.scan_forward(board.occupied)):
            pieces |= (2 * ((board.piece_type_at(square) or 1) - 1) + (black >> square & 1)) << 4 * place
        return board.occupied.to_bytes(8, "little") + pieces.to_bytes(16, "little")

    def push(self, move: chess.Move) -> None:
        self._board.push(move)
        keeps_history = self._board.halfmove_clock or self._board.ply() % 4
        self._position = f"{self._position} {move}" if keeps_history else f"fen {self._board.fen()} moves"
