"""Pogon's shogi: the position that it was given, and the searches for it."""

from collections.abc import Callable, Iterator

from rsshogi.core import Board, Move32

from frontend.game.outcome import Side
from frontend.message import PotezaError, excerpt
from frontend.pogon.deepening import Searcher
from frontend.pogon.game import DEEPEST_PERFT, Game, no_position
from frontend.pogon.options import Options
from frontend.pogon.search import PlainSearch
from frontend.pogon.shogi.board import ShogiBoard
from frontend.pogon.shogi.tsume import Solver
from frontend.pogon.timing import SearchControl
from frontend.rules.shogi.declaration import objection_to_declaring
from frontend.rules.shogi.position import ShogiPosition
from frontend.rules.shogi.rules import SHOGI


class ShogiGame(Game):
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

    def searcher(self) -> Searcher:
        start, moves = self.position().history()
        return PlainSearch(ShogiBoard(start.fen(), moves, self.options["Evaluation"] == "Material"), self.table)

    def declaration(self) -> str | None:
        return None if objection_to_declaring(self.position().board()) else "win"

    def solve_tsume(self, control: SearchControl) -> str:
        line = Solver(self.position().board(), lambda: control.seconds_left() > 0).solve()
        return "timeout" if line is None else " ".join(line) or "nomate"

    def perft(self, depth: int, control: SearchControl) -> Iterator[tuple[str, int]]:
        board = self.position().board()
        for move in board.legal_moves_move32() if 0 < depth <= DEEPEST_PERFT else ():
            yield move.to_usi(), _leaves_below(board, move, depth, control)


def _leaves_below(board: Board, move: Move32, depth: int, control: SearchControl) -> int:
    if depth == 1 or control.stopped:
        return 1
    board.apply_move32(move)
    moves = board.legal_moves_move32()
    count = len(moves) if depth == 2 else sum(_leaves_below(board, reply, depth - 1, control) for reply in moves)
    board.undo_move32(move)
    return count
