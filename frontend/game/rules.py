"""The interface behind which each game keeps its rules."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from frontend.game.outcome import Outcome, Side
from frontend.message import Message, PotezaError, mark

if TYPE_CHECKING:
    import random


Square = tuple[int, int]
"""Column and row, counted from the first side's near left corner. A hand is a column just off the board."""

PASS = "0000"
"""A null move, as annotators use it."""


class Grid(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    is_chequered: bool = True
    hands: Mapping[Square, str] = {}
    """Where each kind of piece is held for dropping. Such a place is named by its piece."""

    def name(self, square: Square) -> str:
        return self.hands.get(square) or self.columns[square[0]] + self.rows[square[1]]

    def squares(self) -> list[Square]:
        return [(column, row) for row in range(len(self.rows)) for column in range(len(self.columns))]

    def places(self) -> list[Square]:
        return [*self.squares(), *self.hands]

    def square(self, name: str) -> Square | None:
        return next((square for square in self.places() if self.name(square) == name), None)


class Gesture(NamedTuple):
    """One way to make a move on the board. Gestures that share origin and target differ in the piece they `become`."""

    origin: Square
    target: Square
    move: str
    captures: bool = False
    becomes: str | None = None


class PieceKind(NamedTuple):
    name: str
    """In English, without its owner."""
    value: int
    """What a capture of it wins, in pawns."""


KING = PieceKind(mark("king"), 1000)
PAWN = PieceKind(mark("pawn"), 1)


class Position(ABC):
    """An immutable position that knows how it was reached. Moves are strings in the engines' coordinate form."""

    __slots__ = ("move", "notation", "number", "parent", "rules", "side")

    rules: "Rules"
    parent: "Position | None"
    move: str
    notation: str
    """The last move in the usual English notation."""
    side: Side
    number: int

    @property
    def turns(self) -> int:
        """`number` as chess counts it, once for both sides."""
        return (self.number + 1) // 2 if self.rules.numbers_plies else self.number

    @abstractmethod
    def fen(self) -> str: ...

    @abstractmethod
    def key(self) -> Hashable:
        """Equal for positions that repeat each other."""

    @abstractmethod
    def after(self, move: str) -> "Position":
        """The position after a move that is known to be legal."""

    @abstractmethod
    def passed(self) -> "Position | None":
        """The same position with the other side to move, which shows what is threatened. `None` in check."""

    @abstractmethod
    def read_move(self, text: str, letters: Mapping[str, str] | None = None) -> str:
        """The legal move that `text` names in any usual notation, or a `PotezaError` that says why there is none.

        `letters` maps a language's piece letters to the English ones.
        """

    @abstractmethod
    def legal_move(self, text: str) -> str | None:
        """Like `read_move` for an engine's move: never a pass, and no reason for a refusal."""

    @abstractmethod
    def spelt(self, notation: str, letters: Mapping[str, str]) -> str:
        """The last move in one of `Rules.notations`. `letters` are as for `read_move`."""

    @abstractmethod
    def outcome(self) -> Outcome | None: ...

    def declare(self) -> Outcome:
        """The mover claims the game. A `PotezaError` says why the claim fails."""
        raise PotezaError("This game has no declaration.")

    def refusal(self, origin: Square, target: Square | None) -> Message | None:
        """Why a try on the board is no move, where that is not plain to see. Without a target, why no try would be."""
        return None

    @abstractmethod
    def rights(self) -> list[str]:
        """Those of `Rules.rights` that hold here."""

    @abstractmethod
    def can_win(self, side: Side) -> bool: ...

    @abstractmethod
    def pieces(self) -> dict[Square, str]:
        """Piece codes, such as `wp`, by square."""

    @abstractmethod
    def kinds(self, side: Side) -> dict[Square, PieceKind]:
        """The pieces that `side` has on the board."""

    @abstractmethod
    def attacks(self, origin: Square) -> list[Square]:
        """The squares that the piece on `origin` attacks or defends, even if it is pinned."""

    def hands(self) -> dict[Square, int]:
        """How many pieces are held in each of `Grid.hands` that is not empty."""
        return {}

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

    def repetition_window(self) -> float:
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


class Tablebase(Protocol):
    def verdicts(self, position: Position) -> list[tuple[str, int, int | None]] | None: ...

    def outcome(self, position: Position) -> Outcome | None: ...


class Rules(ABC):
    """The defaults are for a game that lacks the thing."""

    name: str
    """As in `--game`."""
    family: str
    """Games of one family share their engines, files and settings."""
    grid: Grid
    side_names: tuple[str, str]
    """Also the tags that name the players."""
    white: Side
    piece_names: Mapping[str, str]
    """Every piece code, with its name in English."""
    piece_sets: Mapping[str, str]
    """The built-in ones, and their names in English."""
    notations: Mapping[str, str]
    position_format: str
    move_prompt: str
    book_suffix: str
    book_format: str
    rights: Mapping[str, str] = {}
    """What a position holds besides pieces and the turn, such as castling rights: codes and names in English."""
    handicaps: Mapping[str, str] = {}
    """Other positions to start from, by their names in English."""
    row_names: Mapping[str, Sequence[str]] = {}
    """For the notations that do not use the grid's."""
    piece_letters = ""
    """Those that each language has its own for."""
    shipped_book: Path | None = None
    font: Path | None = None
    """For notation that an installed font may lack."""
    longest_match_game: int | None = None
    """In plies, where no rule ends a game that goes nowhere."""
    has_directional_pieces = False
    """Whether a piece shows its owner by the way it points, and so turns with the board."""
    numbers_plies = False
    records_times = False
    """Whether a game's record gives the time of each move, a human's too."""
    has_byoyomi = False
    has_declaration = False
    has_mate_solver = False
    has_opening_names = False
    has_tablebases = False

    @abstractmethod
    def start(self) -> Position:
        """A position to begin a game from; a random one where the game has several."""

    @abstractmethod
    def read_position(self, text: str) -> Position:
        """A position from a FEN as people paste it, or a `PotezaError` if it is unreadable or impossible."""

    @abstractmethod
    def compose(
        self,
        pieces: Mapping[Square, str],
        hands: Mapping[Square, int],
        side: Side,
        rights: Iterable[str],
        like: Position,
    ) -> str:
        """A FEN for `read_position` to judge. The move number and all else that is not given here are as in `like`."""

    @abstractmethod
    def random_opening(self, rng: "random.Random") -> Position:
        """A few moves in, with neither side ahead for certain."""

    @abstractmethod
    def piece_art(self, piece: str, piece_set: str, flipped: bool) -> str:
        """As SVG."""

    def open_tablebase(self, folders: str) -> Tablebase:
        raise PotezaError("This game has no endgame tables.")
