"""The interface that the rules of each game implement."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from frontend.game.outcome import Outcome, Side
from frontend.message import Message, PotezaError, mark

if TYPE_CHECKING:
    import random


Square = tuple[int, int]
"""Column and row, counted from the first side's near left corner. A hand is a column just off the board."""

NULL_MOVE = "0000"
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
    """One way to enter a move on the board. Gestures with the same origin and target differ in `becomes`."""

    origin: Square
    target: Square
    move: str
    captures: bool = False
    becomes: str | None = None


class PieceKind(NamedTuple):
    name: str
    """The English name, without the colour or side."""
    value: int
    """What a capture of it wins, in pawns."""
    slides: tuple[Square, ...] = ()
    """The directions in which the first side's piece moves any distance. The second side's are the opposite ones."""


KING = PieceKind(mark("king"), 1000)
PAWN = PieceKind(mark("pawn"), 1)
STRAIGHT = (1, 0), (0, 1), (-1, 0), (0, -1)
DIAGONAL = (1, 1), (-1, 1), (-1, -1), (1, -1)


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
        """The full-move number as in chess, which grows once both sides have moved."""
        return (self.number + 1) // 2 if self.rules.numbers_plies else self.number

    @abstractmethod
    def fen(self) -> str: ...

    @abstractmethod
    def key(self) -> str:
        """Returns the FEN without its counters, which is equal for positions that count as repetitions of each other.

        Files store this key, so it must never change. It names neither the game nor how the position was reached.
        """

    def signature(self) -> Hashable:
        """Returns a value that is equal wherever `key` is. It may be much quicker to find, and is never stored."""
        return self.key()

    @abstractmethod
    def after(self, move: str) -> "Position":
        """The position after a move that is known to be legal."""

    @abstractmethod
    def after_null_move(self) -> "Position | None":
        """The same position with the other side to move, which shows what is threatened. `None` in check."""

    @abstractmethod
    def read_move(self, text: str, letters: Mapping[str, str] | None = None) -> str:
        """The legal move that `text` names in any usual notation, or a `PotezaError` that says why there is none.

        `letters` maps a language's piece letters to the English ones.
        """

    @abstractmethod
    def legal_move(self, text: str) -> str | None:
        """Like `read_move`, for an engine's move. Returns `None` for a null move or an illegal one, with no reason."""

    @abstractmethod
    def spelt(self, notation: str, letters: Mapping[str, str]) -> str:
        """The last move in one of `Rules.notations`. `letters` are as for `read_move`."""

    @abstractmethod
    def outcome(self) -> Outcome | None: ...

    def declare(self) -> Outcome:
        """Claims a win for the side to move, or raises a `PotezaError` that says why the claim fails."""
        raise PotezaError("This game has no declaration.")

    def refusal(self, origin: Square, target: Square | None) -> Message | None:
        """Explains why a move tried on the board is illegal, unless that is obvious.

        Without a target, it explains why the piece has no legal move at all.
        """
        return None

    @abstractmethod
    def rights(self) -> list[str]:
        """Returns the codes from `Rules.rights` that hold in this position."""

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
        """Returns the moves that the side not to move might be able to play after the next move."""

    @abstractmethod
    def span(self, move: str) -> tuple[Square, Square] | None: ...

    def last_span(self) -> tuple[Square, Square] | None:
        """The origin and target of the move that led here."""
        return self.parent.span(self.move) if self.parent else None

    @abstractmethod
    def checked(self) -> Square | None: ...

    @abstractmethod
    def captured_by(self, side: Side) -> list[str]: ...

    @abstractmethod
    def material_lead(self, side: Side) -> int:
        """Returns how far `side` is ahead in material, in pawns."""

    def is_usual_start(self) -> bool:
        """Says whether games begin here unless they are set up. A shuffled game has no such position."""
        return not self.rules.is_shuffled and self.key() == self.rules.start().key()

    def history(self, plies: float = math.inf) -> tuple["Position", list[str]]:
        """Returns an earlier position and the moves from it. They include no null move, which engines mishandle."""
        position = self
        moves: list[str] = []
        while position.parent is not None and position.move != NULL_MOVE and len(moves) < plies:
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


class TablebaseVerdict(NamedTuple):
    move: str
    result: int | None
    """For the mover, 2 is a win, 1 a win that the fifty-move rule spoils and 0 a draw. Losses are -1 and -2.

    It is `None` if the move needs a table that is missing.
    """
    distance: int | None
    """Plies to mate or to the next capture or pawn move; `None` for a draw, or without the distance tables."""


class Tablebase(Protocol):
    def verdicts(self, position: Position) -> tuple[list[TablebaseVerdict], list[str]]:
        """Returns a verdict for each legal move, best first, and the names of the files that were missed.

        There are no verdicts if no move can be probed.
        """

    def result(self, position: Position) -> int | None:
        """Returns the result for the side to move, as in a verdict, or `None` if the tables cannot tell."""

    def outcome(self, position: Position) -> Outcome | None: ...


class Rules(ABC):
    """The rules of one game. Each default value stands for a game that lacks that feature."""

    name: str
    """The game's name, as given to `--game`."""
    family: str
    """Games of one family share their engines, files and settings."""
    grid: Grid
    side_names: tuple[str, str]
    """The names of the sides, which are also the tags that name the players."""
    white: Side
    piece_names: Mapping[str, str]
    """Every piece code, with its name in English."""
    piece_sets: Mapping[str, str]
    """The built-in piece sets, with their names in English."""
    notations: Mapping[str, str]
    position_format: str
    move_prompt: str
    book_suffix: str
    book_format: str
    winning_slope: float
    """What a centipawn adds to the logarithm of the odds of winning."""
    rights: Mapping[str, str] = {}
    """What a position holds besides pieces and the turn, such as castling rights: codes and names in English."""
    handicaps: Mapping[str, str] = {}
    """Other positions to start from, by their names in English."""
    row_names: Mapping[str, Sequence[str]] = {}
    """The names of the rows in each notation that does not use the grid's names."""
    piece_letters = ""
    """The English piece letters, if each language has its own letters for these pieces."""
    shipped_book: Path | None = None
    font: Path | None = None
    """A fallback font for characters of the notation that the installed fonts may lack."""
    longest_match_game: int | None = None
    """The most plies in a match game, if no rule ends a game in which neither side makes progress."""
    has_directional_pieces = False
    """Whether a piece shows its owner by the way it points, and so turns with the board."""
    is_shuffled = False
    """Whether each game begins from a random arrangement of the pieces, so that there is no usual start."""
    numbers_plies = False
    """Whether moves, and the length of a mate, are counted in plies."""
    scores_in_points = False
    """Whether a score is written as a whole number of points, rather than in pawns."""
    records_times = False
    """Whether a game's record gives the time of each move, a human's too."""
    loses_on_own_turn = False
    """Whether the game's files can say of most losses only that the side to move has lost."""
    has_byoyomi = False
    has_declaration = False
    has_mate_solver = False
    has_null_move = False
    """Whether a null move can be part of a game and of its files."""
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
        """Returns a FEN for `read_position` to validate. The move number and all else not given come from `like`."""

    @abstractmethod
    def random_opening(self, rng: "random.Random") -> Position:
        """Returns a position after a few random moves, in which neither side is clearly ahead."""

    @abstractmethod
    def piece_art(self, piece: str, piece_set: str, flipped: bool) -> str:
        """Returns the picture of a piece as SVG."""

    def spell_out(self, text: str, letters: Mapping[str, str], say: Callable[[Message], str]) -> str:
        """Returns the text with each move that it gives in notation put into words. `say` translates the words."""
        return text

    def open_tablebase(self, folders: str) -> Tablebase:
        raise PotezaError("This game has no endgame tables.")
