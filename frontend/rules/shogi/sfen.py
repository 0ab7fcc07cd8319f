"""Positions as SFEN: reading them as people paste them, and refusing impossible ones."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from urllib.parse import unquote

from rsshogi.core import Board

from frontend.game.outcome import Side
from frontend.game.rules import Square
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.rules.shogi.pieces import HAND_ORDER, IN_A_SET, code, hand_place, is_stuck, kind_of, owner, square_of

START = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"

# The English name, the name in KIF, and the squares that gote leaves empty.
_HANDICAPS = (
    (mark("Lance"), "香落ち", "1a"),
    (mark("Right lance"), "右香落ち", "9a"),
    ("", "両香落ち", "1a 9a"),
    (mark("Bishop"), "角落ち", "2b"),
    (mark("Rook"), "飛車落ち", "8b"),
    (mark("Rook and lance"), "飛香落ち", "8b 1a"),
    (mark("Two-piece"), "二枚落ち", "8b 2b"),
    (mark("Three-piece"), "三枚落ち", "8b 2b 1a"),
    (mark("Four-piece"), "四枚落ち", "8b 2b 1a 9a"),
    (mark("Five-piece"), "五枚落ち", "8b 2b 1a 9a 8a"),
    ("", "左五枚落ち", "8b 2b 1a 9a 2a"),
    (mark("Six-piece"), "六枚落ち", "8b 2b 1a 9a 2a 8a"),
    ("", "左七枚落ち", "8b 2b 1a 9a 2a 8a 3a"),
    ("", "右七枚落ち", "8b 2b 1a 9a 2a 8a 7a"),
    (mark("Eight-piece"), "八枚落ち", "8b 2b 1a 9a 2a 8a 3a 7a"),
    (mark("Ten-piece"), "十枚落ち", "8b 2b 1a 9a 2a 8a 3a 7a 4a 6a"),
)
_FIELDS = re.compile(
    r"(?i:position\s+)?(?i:sfen:?\s+)?(?P<board>\S[^\s/]*/\S+)\s+(?P<side>[bwBW])"
    r"(?:\s+(?P<hands>[-–—−]|(?:\d{0,2}[A-Za-z])+))?(?:\s+(?P<number>\d{1,5}))?(?:\s+moves)?"
)
_ADDRESS = re.compile(r"https?://\S*?[/=](?=(?:[1-9+plnsgbrkPLNSGBRK]+/){8})")  # as lishogi shares a position
_CELL = re.compile(r"[1-9]|\+[plnsbrPLNSBR]|[plnsbrgkPLNSBRGK]")

Pieces = Mapping[Square, str]
Hands = Mapping[Square, int]


def compose(pieces: Pieces, hands: Hands, side: Side, number: int = 1) -> str:
    def letters(piece: str) -> str:
        return piece[1:] if owner(piece) else kind_of(piece)

    ranks = (
        "".join(letters(pieces[column, row]) if (column, row) in pieces else "." for column in range(9))
        for row in range(8, -1, -1)
    )
    board = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))
    held = "".join(
        (str(count) if count > 1 else "") + letters(code(holder, kind))
        for holder in Side
        for kind in HAND_ORDER
        if (count := hands.get(hand_place(holder, kind), 0))
    )
    return f"{board} {'bw'[side]} {held or '-'} {number}"


def read_sfen(text: str) -> str:
    """The position in its standard spelling."""
    tidy = _ADDRESS.sub("", unquote(unicodedata.normalize("NFKC", text))).replace("_", " ")
    tidy = " ".join(tidy.split()).strip("\"'“”;, ")
    if tidy.removeprefix("position ") in ("startpos", START):
        return START
    if not (fields := _FIELDS.fullmatch(tidy)):
        raise _unreadable(text, mark("it needs a board, b or w, and the pieces in hand"))
    pieces, hands = _read_board(fields["board"], text), Counter[Square]()
    for count, letter in re.findall(r"(\d*)([A-Za-z])", fields["hands"] or ""):
        if letter.upper() not in HAND_ORDER:
            raise _unreadable(text, mark("such a piece cannot be in hand"))
        hands[hand_place(letter.islower(), letter.upper())] += int(count or 1)
    return checked(pieces, hands, Side(fields["side"].lower() == "w"), max(1, int(fields["number"] or 1)))


def _read_board(board: str, text: str) -> dict[Square, str]:
    ranks, pieces = board.split("/"), {}
    for row, rank in enumerate(reversed(ranks)):
        column = 0
        for cell in _CELL.findall(rank):
            if not cell.isdigit():
                pieces[column, row] = code(cell.islower(), cell)
            column += int(cell) if cell.isdigit() else 1
        if len(ranks) != 9 or column != 9 or _CELL.sub("", rank):
            raise _unreadable(text, mark("the board must be nine ranks of nine squares, with shogi's pieces"))
    return pieces


def _unreadable(text: str, reason: str) -> PotezaError:
    return PotezaError("The SFEN “{sfen}” cannot be read: {reason}.", sfen=excerpt(text, 100), reason=Message(reason))


def left_over(pieces: Pieces, hands: Hands) -> Counter[str]:
    """Counts by kind the pieces of a full set that are not in use. A count is negative if there are too many."""
    left = Counter(IN_A_SET)
    left.subtract(kind_of(piece)[-1] for piece in pieces.values())
    for side in Side:
        left.subtract({kind: hands.get(hand_place(side, kind), 0) for kind in HAND_ORDER})
    return left


def checked(pieces: Pieces, hands: Hands, side: Side, number: int = 1) -> str:
    """Returns the SFEN, or raises if the position is impossible. One king may be missing, as in a mating problem."""
    if (pieces, side, number) == (_STARTING_PIECES, Side.FIRST, 1) and not any(hands.values()):
        return START
    kings = Counter(owner(piece) for piece in pieces.values() if kind_of(piece) == "K")
    pawns = Counter((piece, square[0]) for square, piece in pieces.items() if kind_of(piece) == "P")
    if not kings:
        reason = mark("there is no king")
    elif max(kings.values()) > 1:
        reason = mark("a side has more than one king")
    elif min(left_over(pieces, hands).values()) < 0:
        reason = mark("there are more pieces of a kind than a set has")
    elif pawns and max(pawns.values()) > 1:
        reason = mark("a side has two pawns on one file")
    elif any(is_stuck(owner(piece), kind_of(piece), square) for square, piece in pieces.items()):
        reason = mark("a piece stands where it could never move")
    elif Board(compose(pieces, hands, side.other)).is_in_check():
        reason = mark("the side that is not to move is in check")
    else:
        return compose(pieces, hands, side, number)
    raise PotezaError("This position is impossible: {reason}.", reason=Message(reason))


def starting_pieces() -> dict[Square, str]:
    return dict(_STARTING_PIECES)


def _without(squares: str) -> str:
    gone = set(map(square_of, squares.split()))
    return compose({at: piece for at, piece in starting_pieces().items() if at not in gone}, {}, Side.SECOND)


_STARTING_PIECES = _read_board(START.split()[0], START)
HANDICAPS = {name: _without(squares) for name, _, squares in _HANDICAPS if name}
KIF_STARTS = {"平手": START} | {name: _without(squares) for _, name, squares in _HANDICAPS}
