"""Pogon's shogi: the position that it was given, and the searches for it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from rsshogi.core import Board, Move32

from frontend.game.outcome import Side
from frontend.message import PotezaError, excerpt
from frontend.pogon.game import Game, no_position
from frontend.pogon.options import Options
from frontend.pogon.policy import linear
from frontend.pogon.shogi.board import ShogiBoard
from frontend.pogon.shogi.tsume import Solver
from frontend.pogon.timing import SearchControl
from frontend.rules.shogi.declaration import objection_to_declaring
from frontend.rules.shogi.position import ShogiPosition
from frontend.rules.shogi.rules import SHOGI

if TYPE_CHECKING:
    from frontend.pogon.compiled.memory import Root


class ShogiGame(Game):
    name = "shogi"
    no_move = "resign"
    counts_mate_in_plies = True

    def __init__(self, options: Options, remark: Callable[[str], None]) -> None:
        super().__init__(options, remark)
        self._position: ShogiPosition | None = SHOGI.start()

    @property
    def is_blacks_turn(self) -> bool:
        return self._position is None or self._position.side is Side.FIRST

    def set_position(self, words: list[str]) -> None:
        known, self._position = self._position, None
        split = words.index("moves") if "moves" in words else len(words)
        position, moves = SHOGI.read_position(" ".join(words[:split])), words[split + 1 :]
        if known:  # A GUI sends all the moves each time, and only the new ones need to be checked.
            start, played = known.history()
            if start.fen() == position.fen() and moves[: len(played)] == played:
                position, moves = known, moves[len(played) :]
        for move in moves:
            if position.legal_move(move) is None:
                raise PotezaError("{move} is not legal in this position.", move=excerpt(move))
            position = position.after(move)
        self._position = position

    def position(self) -> ShogiPosition:
        if self._position is None:
            raise no_position()
        return self._position

    def move_logits(self, ratings: Sequence[int], model: str | None = None) -> list[dict[str, float]]:
        return [linear.move_logits(self.position())] * len(ratings)

    def _root(self) -> "Root | None":
        """A mating problem may lack a king, and only the plain search knows `Tables`."""
        from frontend.pogon.compiled.shogi.root import ShogiRoot

        start, moves = self.position().history()
        if self.options["Evaluation"] == "Tables" or start.fen().split()[0].lower().count("k") < 2:
            return None
        is_mopping_up = ShogiBoard(self.position().fen(), [], material_only=True).is_mopping_up()
        return ShogiRoot(start.fen(), moves, self.options["Evaluation"] == "Network", is_mopping_up)

    def _plain_board(self) -> ShogiBoard:
        start, moves = self.position().history()
        return ShogiBoard(start.fen(), moves, self.options["Evaluation"] == "Material")

    def declaration(self) -> str | None:
        return None if objection_to_declaring(self.position().board()) else "win"

    def solve_tsume(self, control: SearchControl) -> str:
        line = Solver(self.position().board(), lambda: control.seconds_left() > 0).solve()
        return "timeout" if line is None else " ".join(line) or "nomate"

    def _plain_perft(self, depth: int, control: SearchControl) -> Iterator[tuple[str, int]]:
        board = self.position().board()
        for move in board.legal_moves_move32():
            yield move.to_usi(), _leaves_below(board, move, depth, control)


def _leaves_below(board: Board, move: Move32, depth: int, control: SearchControl) -> int:
    if depth == 1 or control.stopped:
        return 1
    board.apply_move32(move)
    moves = board.legal_moves_move32()
    count = len(moves) if depth == 2 else sum(_leaves_below(board, reply, depth - 1, control) for reply in moves)
    board.undo_move32(move)
    return count
