"""A diagram that was found in a picture. The window may import this file, because it needs no numpy."""

from dataclasses import dataclass, replace
from enum import IntEnum

import chess

from frontend.game.outcome import Side

EMPTY = "."
Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]
"""A board's corners run clockwise from the one that its reader has at the top left."""


class Clue(IntEnum):
    """What has told which way round a board is, or who moves. A later one in this list overrules an earlier one."""

    NONE = 0
    POSITION = 1
    LAST_MOVE = 2
    MARK = 3
    """The picture has a symbol or a word for one side next to the board."""
    COORDINATES = 4
    CAPTION = 5
    """The text of a PDF file says so, in a caption or by the moves that follow."""
    USER = 6


@dataclass(frozen=True)
class Diagram:
    corners: Corners
    shown: str
    """These are the 64 squares as the picture shows them, from the top left, in a FEN's letters or as `EMPTY`."""
    doubts: tuple[int, ...] = ()
    """The squares at these places in `shown` may have been misread."""
    is_flipped: bool = False
    """Whether Black is at the bottom of the picture."""
    orientation_clue: Clue = Clue.NONE
    side: Side = Side.FIRST
    side_clue: Clue = Clue.NONE

    @property
    def fen(self) -> str:
        """A king and a rook on their first squares may castle. The position need not be legal."""
        return self._board(self.side).fen()

    @property
    def doubtful(self) -> list[str]:
        return sorted(chess.square_name(self._square(place)) for place in self.doubts)

    def with_orientation(self, is_flipped: bool, clue: Clue) -> "Diagram":
        """Returns the diagram turned this way, unless a better clue has already decided that."""
        if clue < self.orientation_clue:
            return self
        return replace(self, is_flipped=is_flipped, orientation_clue=clue)._with_checked_side()

    def with_side(self, side: Side, clue: Clue) -> "Diagram":
        """Returns the diagram with this side to move, unless a better clue or a check speaks against it."""
        if clue < self.side_clue:
            return self
        changed = replace(self, side=side, side_clue=clue)
        return changed if clue is Clue.USER else changed._with_checked_side()

    def _with_checked_side(self) -> "Diagram":
        """A side that is in check has the move. Without any clue, the side at the bottom has it."""
        if self.side_clue is Clue.USER:
            return self
        match [side for side in Side if self._board(side).is_check()]:
            case [side] if side != self.side or self.side_clue is Clue.NONE:
                return replace(self, side=side, side_clue=Clue.POSITION)
            case [] if self.side_clue <= Clue.POSITION:
                return replace(self, side=Side(self.is_flipped), side_clue=Clue.NONE)
        return self

    def _square(self, place: int) -> int:
        return place ^ (7 if self.is_flipped else 56)

    def _board(self, side: Side) -> chess.Board:
        board = chess.Board.empty()
        for place, letter in enumerate(self.shown):
            if letter != EMPTY:
                board.set_piece_at(self._square(place), chess.Piece.from_symbol(letter))
        board.turn, board.castling_rights = side is Side.FIRST, chess.BB_CORNERS
        board.castling_rights = board.clean_castling_rights()
        return board
