"""The interface behind which each game keeps its rules."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from frontend.game.outcome import Outcome, Side

if TYPE_CHECKING:
    from frontend.game.tree import Game

Square = tuple[int, int]
"""Column and row, counted from the first side's near left corner."""

PASS = "0000"
"""A null move, as annotators use it."""


class Grid(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[str, ...]

    def name(self, square: Square) -> str:
        return self.columns[square[0]] + self.rows[square[1]]

    def squares(self) -> list[Square]:
        return [(column, row) for row in range(len(self.rows)) for column in range(len(self.columns))]

    def square(self, name: str) -> Square | None:
        return next((square for square in self.squares() if self.name(square) == name), None)


class Gesture(NamedTuple):
    """One way to make a move on the board. Gestures that share origin and target differ in the piece they `become`."""

    origin: Square
    target: Square
    move: str
    captures: bool = False
    becomes: str | None = None


class Position(ABC):
    """An immutable position that knows how it was reached. Moves are strings in the engines' coordinate form."""

    __slots__ = ("move", "notation", "number", "parent", "rules", "side")

    rules: "Rules"
    parent: "Position | None"
    move: str
    notation: str
    """The last move as files spell it."""
    side: Side
    number: int

    @abstractmethod
    def fen(self) -> str: ...

    @abstractmethod
    def key(self) -> Hashable:
        """Equal for positions that repeat each other."""

    @abstractmethod
    def after(self, move: str) -> "Position":
        """The position after a move that is known to be legal."""

    @abstractmethod
    def read_move(self, text: str, letters: Mapping[str, str] | None = None) -> str:
        """The legal move that `text` names in any usual notation, or a `PotezaError` that says why there is none.

        `letters` maps a language's piece letters to the English ones.
        """

    @abstractmethod
    def legal_move(self, text: str) -> str | None:
        """Like `read_move` for an engine's move: never a pass, and no reason for a refusal."""

    @abstractmethod
    def outcome(self) -> Outcome | None: ...

    @abstractmethod
    def rights(self) -> list[str]:
        """Those of `Rules.rights` that hold here."""

    @abstractmethod
    def can_win(self, side: Side) -> bool: ...

    @abstractmethod
    def pieces(self) -> dict[Square, str]:
        """Piece codes, such as `wp`, by square."""

    @abstractmethod
    def gestures(self) -> list[Gesture]: ...

    @abstractmethod
    def premoves(self) -> list[Gesture]:
        """What the waiting side might be able to play after the next move."""

    @abstractmethod
    def span(self, move: str) -> tuple[Square, Square] | None: ...

    @abstractmethod
    def checked(self) -> Square | None: ...

    @abstractmethod
    def captured_by(self, side: Side) -> list[str]: ...

    @abstractmethod
    def material_lead(self, side: Side) -> int:
        """In pawns."""

    def plies_that_matter(self) -> float:
        """How far back an earlier position can lie that might yet be repeated."""
        return math.inf

    def history(self, plies: float = math.inf) -> tuple["Position", list[str]]:
        """A start and the moves from there. Engines mishandle a pass, so the start is never before one."""
        position = self
        moves: list[str] = []
        while position.parent is not None and position.move != PASS and len(moves) < plies:
            moves.append(position.move)
            position = position.parent
        return position, moves[::-1]

    def line(self, words: Iterable[str]) -> list["Position"]:
        """The positions along an engine's line, as far as it is legal."""
        position, line = self, []
        for word in words:
            if (move := position.legal_move(word)) is None:
                break
            position = position.after(move)
            line.append(position)
        return line


class Rules(ABC):
    name: str
    """As in `--game`."""
    grid: Grid
    side_names: tuple[str, str]
    piece_names: Mapping[str, str]
    """Every piece code, with its name in English."""
    rights: Mapping[str, str]
    """What a position holds besides pieces and the turn, such as castling rights: codes and names in English."""
    file_suffix: str

    @abstractmethod
    def start(self) -> Position:
        """A position to begin a game from; a random one where the game has several."""

    @abstractmethod
    def read_position(self, text: str) -> Position:
        """A position from a FEN as people paste it, or a `PotezaError` if it is unreadable or impossible."""

    @abstractmethod
    def compose(self, pieces: Mapping[Square, str], side: Side, rights: Iterable[str]) -> str:
        """A FEN for `read_position` to judge."""

    @abstractmethod
    def write(self, game: "Game") -> str:
        """The game in its usual file format."""

    @abstractmethod
    def piece_art(self, piece: str) -> str:
        """The built-in picture of a piece, as SVG."""
