"""Decoding a game's moves into words such as `Ng1xf3`. Whoever reads the words checks that they are legal.

Squares count up each file in turn: a1 is 0, a2 is 1 and b1 is 8. A move is usually one byte, which names a piece by its
number among those of its kind, and a step that wraps around the board's edges.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import chess

from frontend.message import Message
from frontend.rules.chess.databases.binary import DamageError
from frontend.rules.chess.databases.chessbase.tables import SCRAMBLING
from frontend.rules.limits import MAX_MOVES, too_many_moves

SQUARE_NAMES = [file + rank for file in "abcdefgh" for rank in "12345678"]
PASS = "--"
LETTERS = " KQNBRP"
"""The pieces by their numbers in the format. Here a black piece has `BLACK` added to its number."""
BLACK = 8

_KING, _QUEEN, _KNIGHT, _BISHOP, _ROOK, _PAWN = range(1, 7)
_PROMOTIONS = (_QUEEN, _ROOK, _BISHOP, _KNIGHT)
_NULL, _SHORT, _LONG, _BY_SQUARES, _BRANCH, _END = 0, 9, 10, 235, 254, 255
_BRANCH_BIT, _END_BIT, _SQUARE_BITS = 0x8000, 0x4000, 0xFFF
_TWO_BYTE_MODE = 5
_GONE = 64
"""The square of a pawn that has left the board. Unlike other pieces, the pawns keep their numbers."""
_MOST_OPEN_BRANCHES = 5000
_MOST_BYTES_FOR_A_MOVE = 5

_Step = tuple[int, str | None, str | None]
"""The target, the word if it is empty, and the word if it is not. A missing word asks for the slower, general way."""


class Moves(NamedTuple):
    words: list[str]
    """The moves as they are stored: the whole main line, and then its variations from the last to the first."""
    parents: dict[int, int]
    """For each move that begins a variation, the place of the move that it follows. The start is -1."""
    problem: Message | None = None
    """Why the words end too soon."""

    @property
    def main_length(self) -> int:
        return next(iter(self.parents), len(self.words))


def decode_moves(data: bytes, mode: int, start: chess.Board | None, length: int = 0) -> Moves:
    """`start` is `None` for the usual position. `length` is the main line's number of full moves, if it is known."""
    if not data:
        return Moves([], {})
    if mode not in SCRAMBLING:
        return Moves([], {}, _unknown_mode(mode))
    if len(data) > MAX_MOVES * _MOST_BYTES_FOR_A_MOVE:
        return Moves([], {}, too_many_moves())
    decoder, problem = _Decoder(_layout(start) if start else _usual_layout(), _unscrambling(mode)), None
    rest = iter(data)
    try:
        (decoder.read_pairs if mode == _TWO_BYTE_MODE else decoder.read_codes)(rest)
    except (IndexError, ValueError, StopIteration):
        # ChessBase's own databases have whole games that lack their end mark, and run on into other records.
        is_whole = not decoder.has_variations and (len(decoder.words) + 1) // 2 == length > 0
        problem = None if is_whole and len(bytes(rest)) > _MOST_BYTES_FOR_A_MOVE else Message("its moves are damaged.")
    except DamageError as error:
        problem = error.message
    decoder.parents.pop(len(decoder.words), None)
    return Moves(decoder.words, decoder.parents, problem)


def _unknown_mode(mode: int) -> Message:
    return Message(
        "its moves are protected or stored in a rare way (mode {mode}). Export this game from ChessBase as PGN.",
        mode=mode,
    )


@cache
def _unscrambling(mode: int) -> list[bytes]:
    """Returns a table for each count of moves so far. The count applies before mode 0's table, and after the others."""
    table = SCRAMBLING[mode]
    shifts = [bytes(range(256))[-count:] + bytes(range(256))[:-count] for count in range(256)]
    return [table.translate(shift) if mode else shift.translate(table) for shift in shifts]


@cache
def _steps(kind: int, right: int, up: int) -> list[_Step]:
    steps: list[_Step] = []
    for origin, name in enumerate(SQUARE_NAMES):
        target = (origin // 8 + right) % 8 * 8 + (origin + up) % 8
        to = SQUARE_NAMES[target]
        if kind != _PAWN:
            steps.append((target, f"{LETTERS[kind]}{name}{to}", f"{LETTERS[kind]}{name}x{to}"))
        else:
            steps.append((target, None, f"{name[0]}x{to}") if right else (target, to, None))
    return steps


@cache
def _codes(side: int) -> list[tuple[int, int, list[_Step]] | None]:
    """For each code that is a step: the piece, its number among those of its kind, and the step from each square."""
    straight, diagonal = (
        [(right * length, up * length) for right, up in directions for length in range(1, 8)]
        for directions in (((0, 1), (1, 0)), ((1, 1), (1, -1)))
    )
    ahead = -1 if side else 1
    steps = {
        _KING: [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)],
        _QUEEN: straight + diagonal,
        _ROOK: straight,
        _BISHOP: diagonal,
        _KNIGHT: [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)],
        _PAWN: [(0, ahead), (0, 2 * ahead), (ahead, ahead), (-ahead, ahead)],
    }
    pieces = [(_KING, 0), (_QUEEN, 0), *((kind, n) for kind in (_ROOK, _BISHOP, _KNIGHT) for n in (0, 1))]
    pieces += [*((_PAWN, n) for n in range(8)), (_QUEEN, 1), (_QUEEN, 2), (_ROOK, 2), (_BISHOP, 2), (_KNIGHT, 2)]
    codes = [(side + kind, number, _steps(kind, *step)) for kind, number in pieces for step in steps[kind]]
    return [None, *codes[:8], None, None, *codes[8:], *[None] * (256 - _BY_SQUARES)]


class _Layout(NamedTuple):
    board: list[int]
    squares: list[list[int]]
    """For each piece, the squares of all of its kind, in the order of their numbers."""
    side: int
    rooks: dict[tuple[int, bool], int]
    """For a side, and whether it castles short, the square of its rook."""


def _layout(start: chess.Board) -> _Layout:
    board, rooks = [0] * 64, {}
    squares: list[list[int]] = [[] for _ in range(2 * BLACK)]
    for square, name in enumerate(SQUARE_NAMES):
        if piece := start.piece_at(own := chess.parse_square(name)):
            side = 0 if piece.color else BLACK
            board[square] = side + LETTERS.index(piece.symbol().upper())
            squares[board[square]].append(square)
            if start.castling_rights >> own & 1:
                rooks[side, own > (start.king(piece.color) or 0)] = square
    return _Layout(board, squares, 0 if start.turn else BLACK, rooks)


@cache
def _usual_layout() -> _Layout:
    return _layout(chess.Board())


class _Decoder:
    """Damaged bytes raise an `IndexError`, a `ValueError` or `StopIteration`."""

    def __init__(self, start: _Layout, tables: list[bytes]) -> None:
        self.words: list[str] = []
        self.parents: dict[int, int] = {}
        self._tables = tables
        self._board, self._squares = start.board.copy(), list(map(list.copy, start.squares))
        self._side, self._rooks = start.side, start.rooks
        self._branches: list[tuple[list[int], list[list[int]], int, int]] = []

    @property
    def has_variations(self) -> bool:
        return bool(self._branches or self.parents)

    def read_codes(self, data: Iterator[int]) -> None:
        """Importing spends most of its time in this loop, so it makes the common moves itself."""
        words, tables, board, squares, side = self.words, self._tables, self._board, self._squares, self._side
        codes, others, count = _codes(side), _codes(side ^ BLACK), 0
        for byte in data:
            if step := codes[code := tables[count & 255][byte]]:
                piece, number, steps = step
                own = squares[piece]
                target, quiet, capture = steps[origin := own[number]]
                if word := capture if board[target] else quiet:
                    if board[target]:
                        self._remove(target)
                    board[origin], board[target], own[number] = 0, piece, target
                    words.append(word)
                    codes, others, side, count = others, codes, side ^ BLACK, count + 1
                    continue
            self._side = side
            if step:
                self._move(origin | target << 6)
            elif code == _END:
                if not self._end_line():
                    return
            else:
                self._special(code, data)
            board, squares, side = self._board, self._squares, self._side
            codes, others, count = _codes(side), _codes(side ^ BLACK), len(words)

    def read_pairs(self, data: Iterator[int]) -> None:
        for byte in data:
            move = self._pair(byte, next(data))
            if move & _BRANCH_BIT:
                self._branch()
            self._move(move)
            if move & _END_BIT and not self._end_line():
                return

    def _pair(self, high: int, low: int) -> int:
        table = self._tables[len(self.words) & 255]
        return table[high] << 8 | table[low]

    def _special(self, code: int, data: Iterator[int]) -> None:
        """Any other code is padding."""
        if code == _BRANCH:
            self._branch()
        elif code == _BY_SQUARES:
            self._move(self._pair(next(data), next(data)))
        elif code == _NULL:
            self._add(PASS)
        elif code in (_SHORT, _LONG):
            self._castle(is_short=code == _SHORT)

    def _branch(self) -> None:
        if len(self._branches) == _MOST_OPEN_BRANCHES:
            raise DamageError("{problem}", problem=too_many_moves())
        last = self.parents.get(len(self.words), len(self.words) - 1)
        self._branches.append((self._board.copy(), list(map(list.copy, self._squares)), self._side, last))

    def _end_line(self) -> bool:
        """Returns whether another line follows."""
        if not self._branches:
            return False
        self._board, self._squares, self._side, last = self._branches.pop()
        if last != len(self.words) - 1:
            self.parents[len(self.words)] = last
        return True

    def _add(self, word: str) -> None:
        self.words.append(word)
        self._side ^= BLACK

    def _remove(self, square: int) -> None:
        piece, self._board[square] = self._board[square], 0
        own = self._squares[piece]
        if piece % BLACK == _PAWN:
            own[own.index(square)] = _GONE
        else:
            own.remove(square)

    def _move(self, move: int) -> None:
        """Makes a move that is given by its origin, its target and a promotion."""
        origin, target, board = move & 63, move >> 6 & 63, self._board
        piece, kind = board[origin], board[origin] - self._side
        if not move & _SQUARE_BITS:
            return self._add(PASS)
        # In Chess960, both squares are the one on which the king ends.
        if origin == target or (kind == _KING and abs(target - origin) == 16):
            if SQUARE_NAMES[target] not in (("c8", "g8") if self._side else ("c1", "g1")):
                raise ValueError("no castling ends there")
            return self._castle(is_short=SQUARE_NAMES[target][0] == "g")
        if not _KING <= kind <= _PAWN:
            raise ValueError("the side to move has no piece there")
        name, own = SQUARE_NAMES[origin], self._squares[piece]
        is_en_passant = kind == _PAWN and origin // 8 != target // 8 and not board[target]
        if captures := is_en_passant or board[target]:
            self._remove(target & 56 | origin & 7 if is_en_passant else target)
        word = (name[0] * bool(captures) if kind == _PAWN else LETTERS[kind] + name) + "x" * bool(captures)
        word += SQUARE_NAMES[target]
        if kind == _PAWN and target % 8 in (0, 7):
            self._remove(origin)
            kind = _PROMOTIONS[move >> 12 & 3]
            board[target], word = self._side + kind, f"{word}={LETTERS[kind]}"
            self._squares[board[target]].append(target)
        else:
            board[origin], board[target], own[own.index(origin)] = 0, piece, target
        return self._add(word)

    def _castle(self, is_short: bool) -> None:
        side, board = self._side, self._board
        king, rooks = self._squares[side + _KING], self._squares[side + _ROOK]
        number, rank = rooks.index(self._rooks.get((side, is_short), _GONE)), king[0] % 8
        board[king[0]] = board[rooks[number]] = 0
        king[0], rooks[number] = (48 + rank, 40 + rank) if is_short else (16 + rank, 24 + rank)
        board[king[0]], board[rooks[number]] = side + _KING, side + _ROOK
        self._add("O-O" if is_short else "O-O-O")
