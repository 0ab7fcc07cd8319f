"""Scid's coded moves as the words of PGN. Their legality is left to the reader of PGN.

A move is one byte: the number of the piece in its side's list, and then four bits for where it goes. So the lists must
be kept just as Scid keeps them. This runs for every move of an import, and therefore works from tables alone.
"""

import functools
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from frontend.rules.chess.databases.binary import DamageError, damaged
from frontend.rules.limits import MAX_NESTING

COMMENT = "{}"
"""It stands among the words where a comment belongs."""

_SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]
_KING_STEPS = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))
_KNIGHT_STEPS = ((-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2))
# The king has number 0 and few moves, so the rest of its codes stand for everything that is no ordinary move.
_PASS, _LONG, _SHORT, _GLYPH, _COMMENT, _OPEN, _CLOSE, _END = 0, *range(9, 16)
_EMPTY = -1
_MOST_PIECES = 16


class _Piece:
    """One kind of piece on one square, with its moves by their codes."""

    __slots__ = ("letter", "moves", "square")

    def __init__(self, letter: str, square: int) -> None:
        self.letter = letter
        self.square = square
        self.moves: dict[int, _Move] = {}


_Move = tuple[str, str, int, _Piece]
"""Its word without and with a capture, its target, and what the piece then is. En passant has no first word."""
_Board = tuple[list[int], list[_Piece], list[_Piece]]


class Start(NamedTuple):
    board: list[int]
    """For each square, the number of its piece in that piece's list."""
    mover: list[_Piece]
    waiting: list[_Piece]
    rooks: dict[tuple[int, int], int]
    """For a rank's first square and a way of castling, where the rook stands."""


def _steps(letter: str, file: int, rank: int) -> Iterator[tuple[int, int, int, str]]:
    """Yields each code with the steps sideways and upwards that it stands for, and the piece that arrives."""
    if letter in "KN":
        yield from (
            (code, *step, letter) for code, step in enumerate(_KING_STEPS if letter == "K" else _KNIGHT_STEPS, 1)
        )
    elif letter in "Pp":
        way = 1 if letter == "P" else -1
        yield 15, 0, 2 * way, letter
        yield from ((code, (code % 3 - 1) * way, way, (letter + "QRBN")[code // 3]) for code in range(15))
    for line in range(8) if letter in "QRB" else ():
        aside = line - file
        yield line, aside, aside if letter == "B" else 0, letter
        yield (8 + line, aside, -aside, letter) if letter == "B" else (8 + line, 0, line - rank, letter)
        if letter == "Q":  # Her diagonal moves have a second byte, which is 64 more than the target.
            yield from ((64 + 8 * (rank + up) + line, aside, up, letter) for up in (aside, -aside))


@functools.cache
def _pieces() -> dict[tuple[str, int], _Piece]:
    """Only the pawns differ by side: White's are `P`, and Black's `p`."""
    pieces = {key: _Piece(*key) for key in product("KQRBNPp", range(64))}
    for (letter, origin), piece in pieces.items():
        rank, file = divmod(origin, 8)
        for code, aside, up, arrives in _steps(letter, file, rank):
            if not (0 <= file + aside < 8 and 0 <= rank + up < 8 and (aside or up)):
                continue
            target = origin + 8 * up + aside
            name = _SQUARES[target] + ("" if arrives == letter else f"={arrives}")
            if letter not in "Pp":
                words = f"{letter}{_SQUARES[origin]}{name}", f"{letter}{_SQUARES[origin]}x{name}"
            else:
                words = ("", f"{_SQUARES[origin][0]}x{name}") if aside else (name, name)
            piece.moves[code] = (*words, target, pieces[arrives, target])
    return pieces


def _start(white: list[_Piece], black: list[_Piece], is_blacks_move: bool, castling: str) -> Start:
    board, rooks = [_EMPTY] * 64, {}
    for own, home, letters in ((white, 0, "ABCDEFGH"), (black, 56, "abcdefgh")):
        for number, piece in enumerate(own):
            board[piece.square] = number
        # In Chess960 the outermost rooks castle, unless the position names their files.
        at_home = [one.square for one in own if one.letter == "R" and one.square & 56 == home]
        named = [square for square in at_home if letters[square & 7] in castling]
        rooks[home, _LONG] = min([one for one in named if one < own[0].square] or at_home, default=home)
        rooks[home, _SHORT] = max([one for one in named if one > own[0].square] or at_home, default=home)
    return Start(board, *((black, white) if is_blacks_move else (white, black)), rooks)


@functools.cache
def usual_start() -> Start:
    def side(home: int, pawns: int, pawn: str) -> list[_Piece]:
        officers = zip("KRNBQBNR", (4, 0, 1, 2, 3, 5, 6, 7), strict=True)
        places = [(letter, home + file) for letter, file in officers] + [(pawn, pawns + file) for file in range(8)]
        return [_pieces()[place] for place in places]

    return _start(side(0, 8, "P"), side(56, 48, "p"), False, "")


def start_of(fen: str) -> Start:
    """The pieces are numbered in the FEN's order, but the king changes places with the first."""
    placement, mover, castling, *_ = *fen.split(), "", "", ""
    squares = "".join("." * int(sign) if sign in "12345678" else sign for sign in placement if sign != "/")
    if len(squares) != 64 or squares.strip(".KQRBNPkqrbnp") or squares.count("K") != 1 or squares.count("k") != 1:
        raise damaged()
    white, black = list[_Piece](), list[_Piece]()
    for place, sign in enumerate(squares):
        if sign != ".":
            own = white if sign.isupper() else black
            own.append(_pieces()[sign if sign == "p" else sign.upper(), place ^ 56])
            if sign in "Kk":
                own[0], own[-1] = own[-1], own[0]
    if max(len(white), len(black)) > _MOST_PIECES:
        raise damaged()
    return _start(white, black, mover == "b", castling)


def _castle(board: list[int], own: list[_Piece], rooks: dict[tuple[int, int], int], code: int) -> str:
    home = own[0].square & 56
    rook = rooks[home, code]
    number = board[rook]
    if own[number] is not _pieces()["R", rook]:
        raise damaged()
    king_to, rook_to = (home + 6, home + 5) if code == _SHORT else (home + 2, home + 3)
    board[own[0].square] = board[rook] = _EMPTY
    board[king_to], board[rook_to] = 0, number
    own[0], own[number] = _pieces()["K", king_to], _pieces()["R", rook_to]
    return "O-O" if code == _SHORT else "O-O-O"


def read_moves(data: bytes, start: Start, words: list[str]) -> bytes:
    """Adds the words to `words`, and returns the bytes that follow the moves. After damage, the words so far stay."""
    board, own, other = start.board[:], start.mover[:], start.waiting[:]
    codes, add, may_branch = iter(data), words.append, _OPEN in data
    # A variation begins from the board before the last move. Each open one keeps that board and the one after it.
    before: _Board | None = None
    outer: list[tuple[_Board, _Board]] = []
    try:
        for code in codes:
            if code > _END or code < _GLYPH:
                if may_branch:
                    before = board[:], own[:], other[:]
                number = code >> 4
                piece = own[number]
                if (move := piece.moves.get(code & 15)) is None:
                    if code in (_PASS, _LONG, _SHORT):
                        add(_castle(board, own, start.rooks, code) if code else "--")
                        own, other = other, own
                        continue
                    if code & 15 != piece.square & 7 or (second := next(codes)) < 64:
                        raise damaged()
                    move = piece.moves[second]
                quiet, capture, target, own[number] = move
                victim = board[target]
                if victim == _EMPTY and quiet:
                    add(quiet)
                else:
                    if victim == _EMPTY:
                        victim, board[target ^ 8] = board[target ^ 8], _EMPTY
                    if victim <= 0:
                        raise damaged()
                    last = other.pop()  # The last piece of the list takes the number of the captured one.
                    if victim != len(other):
                        other[victim], board[last.square] = last, victim
                    add(capture)
                board[piece.square], board[target] = _EMPTY, number
                own, other = other, own
            elif code == _GLYPH:
                add(f"${next(codes)}")
            elif code == _COMMENT:
                add(COMMENT)
            elif code == _OPEN and before and len(outer) < MAX_NESTING:
                outer.append((before, (board, own, other)))
                board, own, other, before = before[0][:], before[1][:], before[2][:], None
                add("(")
            elif code == _CLOSE:
                before, (board, own, other) = outer.pop()
                add(")")
            elif code == _END and not outer:
                return bytes(codes)
            else:
                break
    except (LookupError, StopIteration, DamageError):
        pass
    words += ")" * len(outer)
    raise DamageError("its moves are damaged, and only those before the damage were read.")
