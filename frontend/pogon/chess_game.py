"""Pogon's chess: the position that it was given, and the search for it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import chess

from frontend.config.add_on_folders import add_on_folder
from frontend.config.paths import from_config
from frontend.evaluation.forecast import MAIA, OWN
from frontend.message import PotezaError, excerpt
from frontend.pogon.chess_board import ChessBoard
from frontend.pogon.evaluation import Evaluation
from frontend.pogon.game import Game, no_position
from frontend.pogon.levels import Level
from frontend.pogon.options import Options
from frontend.pogon.tables import SHIPPED, Tables, load_tables
from frontend.pogon.timing import SearchControl
from frontend.rules.chess.fen import read_fen
from frontend.rules.chess.position import ChessPosition
from frontend.rules.chess.rules import CHESS

if TYPE_CHECKING:
    from frontend.pogon.compiled.memory import Root

_OPENING_TURNS, _OPENING_PIECES = 6, 28


class ChessGame(Game):
    name = "chess"
    no_move = "(none)"
    counts_mate_in_plies = False

    def __init__(self, options: Options, remark: Callable[[str], None]) -> None:
        super().__init__(options, remark)
        self._board: chess.Board | None = chess.Board()
        self._sent: list[str] = []
        """What the board was made from: its FEN, whether it is Chess960, and the moves."""
        self._loaded: tuple[str, int] | None = None
        self._maia: Path | None = None
        self._own_tables: Tables | None = None
        self._evaluation: Evaluation | None = None

    @property
    def is_blacks_turn(self) -> bool:
        return self._board is not None and not self._board.turn

    def _current_evaluation(self) -> Evaluation:
        if self._evaluation is None:
            counts_material = self.options["Evaluation"] == "Material"
            self._evaluation = Evaluation(None if counts_material else self._own_tables or load_tables(SHIPPED))
        return self._evaluation

    def get_ready(self) -> None:
        self._current_evaluation()
        super().get_ready()
        if (rating := self.options.rating) and self._loaded != (policy := (self.model(), rating)):
            self._logits(chess.Board(), [rating], self.model())  # This loads the policy before the clock runs.
            self._loaded = policy

    def on_option(self, name: str) -> None:
        if name in ("Hash", "Clear Hash", "Evaluation", "Tables File"):
            self._evaluation = None
            self.new_game()
        if name == "Tables File":
            self._own_tables = None
            if self.options[name]:
                self._own_tables = load_tables(from_config(self.options[name], Path.cwd()))

    def set_position(self, words: list[str]) -> None:
        """In a game each command repeats the last one, so only the new moves are made."""
        board, self._board = self._board, None
        split = words.index("moves") if "moves" in words else len(words)
        fen = chess.STARTING_FEN if words[:split] == ["startpos"] else " ".join(words[1:split])
        is_chess960 = self.options.is_on("UCI_Chess960")
        known, self._sent = self._sent, [fen, str(is_chess960), *words[split + 1 :]]
        if board is None or not known or self._sent[: len(known)] != known:
            board = read_fen(fen, is_chess960, composed=True)
        for move in words[split + 1 + len(board.move_stack) :]:
            try:
                if not board.push_uci(move) and board.was_into_check():
                    raise chess.IllegalMoveError
            except ValueError:
                raise PotezaError("{move} is not legal in this position.", move=excerpt(move)) from None
        self._board = board

    def _position(self) -> chess.Board:
        if self._board is None:
            raise no_position()
        return self._board

    def position(self) -> ChessPosition:
        return ChessPosition(CHESS, self._position())

    def model(self) -> str:
        """Maia has seen no Chess960."""
        chosen = OWN if self.options.is_on("UCI_Chess960") else self.options["Model"]
        return chosen if chosen != "Auto" else MAIA if add_on_folder("maia") else OWN

    def level(self, rating: int, mopping_up: bool) -> Level:
        level, board = super().level(rating, mopping_up), self._position()
        is_opening = board.fullmove_number <= _OPENING_TURNS and board.occupied.bit_count() >= _OPENING_PIECES
        return level.in_the_opening() if is_opening else level

    def move_logits(self, ratings: Sequence[int], model: str | None = None) -> list[dict[str, float]]:
        return self._logits(self._position(), ratings, model or self.model())

    def _logits(self, board: chess.Board, ratings: Sequence[int], model: str) -> list[dict[str, float]]:
        """A net that has been loaded stays in use if the add-on is removed, so that a match loses no game by that."""
        from frontend.pogon.policy import maia, network

        if model == OWN:
            return network.load().move_logits(board, ratings)
        self._maia = add_on_folder("maia") or self._maia
        if self._maia is None:
            raise PotezaError("Pogon's option Model is set to Maia, but the add-on Maia is not installed.")
        return maia.move_logits(self._maia, board, ratings)

    def _root(self) -> "Root":
        from frontend.pogon.compiled.chess.root import ChessRoot

        uses_network = self.options["Evaluation"] == "Network" and self._own_tables is None
        return ChessRoot(self._position(), self._current_evaluation(), uses_network)

    def _plain_board(self) -> ChessBoard:
        return ChessBoard(self._position(), self._current_evaluation())

    def _plain_perft(self, depth: int, control: SearchControl) -> Iterator[tuple[str, int]]:
        board = self._position().copy()

        def count(depth: int) -> int:
            if depth <= 1:
                return board.legal_moves.count() if depth else 1
            return sum(count_after(move, depth) for move in list(board.legal_moves) if not control.stopped)

        def count_after(move: chess.Move, depth: int) -> int:
            board.push(move)
            nodes = count(depth - 1)
            board.pop()
            return nodes

        for move in list(board.legal_moves):
            yield move.uci(), count_after(move, depth)
