"""The names of pieces and squares. A kind of piece is known by its USI letters, such as `P` or `+R`."""

from rsshogi.core import Board, Move32
from rsshogi.types import Color
from rsshogi.types import Square as BoardSquare

from frontend.game.outcome import Side
from frontend.game.rules import Grid, Square

KINDS = ("", "P", "L", "N", "S", "B", "R", "G", "K", "+P", "+L", "+N", "+S", "+B", "+R")
"""The kinds, indexed by rsshogi's piece type number."""
PROMOTABLE = "PLNSBR"
HAND_ORDER = "RBGSNLP"
IN_A_SET = {"K": 2, "R": 2, "B": 2, "G": 4, "S": 4, "N": 4, "L": 4, "P": 18}
COLOURS = (Color.BLACK, Color.WHITE)
"""rsshogi's colours, indexed by `Side`."""

KANJI = dict(zip(KINDS[1:], "歩香桂銀角飛金玉と杏圭全馬龍", strict=True))
KANJI_IN_MOVES = KANJI | {"+L": "成香", "+N": "成桂", "+S": "成銀"}
FROM_KANJI = {name: kind for names in (KANJI, KANJI_IN_MOVES) for kind, name in names.items()} | {"王": "K", "竜": "+R"}
NUMERALS = "一二三四五六七八九"
CSA_NAMES = dict(zip(KINDS[1:], "FU KY KE GI KA HI KI OU TO NY NK NG UM RY".split(), strict=True))
FROM_CSA = {name: kind for kind, name in CSA_NAMES.items()}

_GOLD = ((-1, 1), (0, 1), (1, 1), (-1, 0), (1, 0), (0, -1))
_DIAGONAL, _STRAIGHT = ((-1, 1), (1, 1), (-1, -1), (1, -1)), ((0, 1), (-1, 0), (1, 0), (0, -1))
STEPS: dict[str, tuple[Square, ...]] = {
    "P": ((0, 1),),
    "N": ((-1, 2), (1, 2)),
    "S": ((0, 1), *_DIAGONAL),
    "K": _DIAGONAL + _STRAIGHT,
    "+B": _STRAIGHT,
    "+R": _DIAGONAL,
} | dict.fromkeys(("G", "+P", "+L", "+N", "+S"), _GOLD)
"""The single steps of each kind, as (right, forwards) from its owner's point of view."""
SLIDES: dict[str, tuple[Square, ...]] = {
    "L": ((0, 1),),
    "B": _DIAGONAL,
    "R": _STRAIGHT,
    "+B": _DIAGONAL,
    "+R": _STRAIGHT,
}


def code(side: int, kind: str) -> str:
    """`sp` is sente's pawn, `g+r` gote's dragon."""
    return "sg"[side] + kind.lower()


def owner(piece: str) -> Side:
    return Side(piece[0] == "g")


def kind_of(piece: str) -> str:
    return piece[1:].upper()


def hand_place(side: int, kind: str) -> Square:
    """Returns where a kind is held in hand: to its owner's right, with the pawns nearest to the owner."""
    row = len(HAND_ORDER) - 1 - HAND_ORDER.index(kind)
    return (-1, 8 - row) if side else (9, row)


GRID = Grid(
    tuple("987654321"),
    tuple("ihgfedcba"),
    is_chequered=False,
    hands={hand_place(side, kind): code(side, kind) for side in Side for kind in HAND_ORDER},
)


def square_of(name: str) -> Square:
    """Returns the square with a name such as `7f`."""
    return 9 - int(name[0]), ord("i") - ord(name[1])


def square_name(file: str, rank: str) -> str:
    """The rank may be a letter, a digit or a Japanese numeral."""
    file = str(NUMERALS.index(file) + 1) if file in NUMERALS else file
    number = NUMERALS.index(rank) + 1 if rank in NUMERALS else int(rank) if rank.isdigit() else 0
    return file + ("abcdefghi"[number - 1] if number else rank.lower())


def digits(name: str) -> str:
    """Converts a name such as `7f` to `76`."""
    return f"{name[0]}{ord(name[1]) - ord('a') + 1}"


def ranks_to_go(side: int, square: Square) -> int:
    """Returns the distance to the side's furthest rank. The promotion zone is 0 to 2."""
    return square[1] if side else 8 - square[1]


def is_stuck(side: int, kind: str, square: Square) -> bool:
    """Whether such a piece could never move from there."""
    return ranks_to_go(side, square) < {"P": 1, "L": 1, "N": 2}.get(kind, 0)


def pieces_on(board: Board) -> dict[Square, str]:
    return {
        square_of(square.to_usi()): code(int(piece) >> 4, KINDS[int(piece) & 15])
        for square, piece in board.iter_pieces()
    }


def kind_moved(move: Move32) -> str:
    """Returns the kind of the moving piece before any promotion by this move."""
    kind = KINDS[int(move) >> 16 & 15]
    return kind[1:] if move.is_promotion() else kind


def is_occupied(board: Board, name: str) -> bool:
    return not board.is_square_empty(BoardSquare.from_usi(name))
