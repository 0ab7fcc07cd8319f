"""Reads the patterns, pawn structures and manoeuvres that people search for. It needs no game's rules."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from frontend.game.rules import Square
from frontend.library.structures import STRUCTURES, structure_named
from frontend.message import PotezaError, excerpt

Pieces = Mapping[Square, str]
"""Pieces under their letters in a FEN, such as `N` for the first side's knight and `+r` for the second's dragon."""

MOST_STEPS = 20
_LONGEST_PLACEMENT = 200
_PLAIN_SIGNS = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟–—‑→×:\u00a0", "KQRBNPKQRBNP----xx ")
_MARKS = re.compile(r"(?<=[a-h][1-8])[+#!?]+")


class Layout(NamedTuple):
    """The board and the pieces of one family of games."""

    family: str
    files: str
    ranks: str
    kinds: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.files)

    def squares(self) -> list[Square]:
        return [(column, row) for row in range(self.size) for column in range(self.size)]

    def opposite(self, square: Square) -> Square:
        """Returns the square that is to the other side what this one is to its own. A shogi board turns round."""
        last = self.size - 1
        return square[0] if self is CHESS else last - square[0], last - square[1]


CHESS = Layout("chess", "abcdefgh", "12345678", tuple("PNBRQK"))
SHOGI = Layout("shogi", "987654321", "ihgfedcba", (*"PLNSBRGK", *(f"+{kind}" for kind in "PLNSBR")))
LAYOUTS = {layout.family: layout for layout in (CHESS, SHOGI)}


class Placement(NamedTuple):
    """What must stand on the board at one moment."""

    layout: Layout
    pieces: Pieces
    no_pawns: frozenset[tuple[Square, str]] = frozenset()
    """The squares on which `P` or `p` must not stand."""

    def reversed(self) -> "Placement":
        opposite = self.layout.opposite
        pieces = {opposite(square): piece.swapcase() for square, piece in self.pieces.items()}
        return Placement(self.layout, pieces, frozenset((opposite(at), pawn.swapcase()) for at, pawn in self.no_pawns))

    def text(self) -> str:
        size = self.layout.size
        rows = ("".join(self.pieces.get((column, row), ".") for column in range(size)) for row in range(size)[::-1])
        return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))


class Manoeuvre(NamedTuple):
    """The squares that one piece, of either side, visits in moves of its own that follow each other."""

    layout: Layout
    kind: str
    path: tuple[Square, ...]

    def reversed(self) -> "Manoeuvre":
        return self._replace(path=tuple(map(self.layout.opposite, self.path)))


def read_pattern(text: str) -> Placement:
    """Reads the first field of a FEN, or of shogi's SFEN. Any other fields are passed over."""
    rows = "".join(text[:_LONGEST_PLACEMENT].split()[:1]).split("/")
    layout = SHOGI if len(rows) == SHOGI.size else CHESS
    cells = [re.findall(r"\+?.", re.sub("[1-9]", lambda gap: " " * int(gap[0]), row)) for row in reversed(rows)]
    if len(cells) != layout.size or any(len(row) != layout.size for row in cells):
        raise PotezaError(
            "“{text}” is not a placement of 8 ranks of 8 squares, such as 8/8/8/3N4/8/8/6B1/8, or of 9 by 9 for shogi.",
            text=excerpt(text, 80),
        )
    pieces = {(column, row): cells[row][column] for column, row in layout.squares() if cells[row][column] != " "}
    for piece in pieces.values():
        if not piece.isascii() or piece.upper() not in layout.kinds:
            raise PotezaError("“{letter}” in “{text}” is no piece.", letter=excerpt(piece), text=excerpt(text, 80))
    return Placement(layout, pieces)


def read_pawns(text: str) -> Placement:
    """Reads a placement, of which only the pawns count, or the name of a structure."""
    if "/" in text:
        layout, pieces, _ = read_pattern(text)
        pawns = {square: piece for square, piece in pieces.items() if piece in "Pp"}
        closed = {(square, pawn) for square in layout.squares() for pawn in "Pp"}
    elif structure := structure_named(text):
        layout, pawns, closed = CHESS, {}, set()
        for pawn, names in (("P", structure.white.split()), ("p", structure.black.split())):
            pawns |= {_square(CHESS, name): pawn for name in names if name[1:]}
            closed |= {(_square(CHESS, name[0] + rank), pawn) for name in names for rank in CHESS.ranks}
    else:
        raise PotezaError(
            "“{text}” is neither a placement nor one of these structures: {names}",
            text=excerpt(text),
            names=", ".join(STRUCTURES),
        )
    return Placement(layout, pawns, frozenset(closed - set(pawns.items())))


def _square(layout: Layout, name: str) -> Square:
    """In shogi, a rank may also be a digit, as in `76` for `7f`."""
    file, rank = name[0], name[1]
    row = layout.size - int(rank) if layout is SHOGI and rank.isdigit() else layout.ranks.index(rank)
    return layout.files.index(file), row


def read_manoeuvre(text: str) -> Manoeuvre:
    """Reads `Nb1-d2-f1-g3`, or shogi's `S3i-3h-2g`. Without a letter, the piece is a pawn."""
    plain = _MARKS.sub("", text.translate(_PLAIN_SIGNS)).strip()
    for layout, square in ((CHESS, "[a-h][1-8]"), (SHOGI, "[1-9][a-i1-9]")):
        kinds = "|".join(map(re.escape, layout.kinds))
        form = rf"({kinds})? ?({square}(?:[-x, ]*{square}){{1,{MOST_STEPS}}})"
        if found := re.fullmatch(form, plain, re.IGNORECASE | re.ASCII):
            names, kind = re.findall(square, found[2].lower()), (found[1] or "P").upper()
            path = tuple(_square(layout, name) for name in names)
            for (origin, target), step in zip(pairwise(path), pairwise(names), strict=True):
                if origin == target or (layout is CHESS and not _can_go(kind, origin, target)):
                    raise PotezaError(
                        "That piece cannot go from {one} to {other} in a move.", one=step[0], other=step[1]
                    )
                kind = "" if kind == "P" and target[1] in (0, layout.size - 1) else kind  # It may become any piece.
            return Manoeuvre(layout, (found[1] or "P").upper(), path)
    raise PotezaError("“{text}” is not a manoeuvre such as Nb1-d2-f1-g3, or S3i-3h-2g in shogi.", text=excerpt(text))


def _can_go(kind: str, origin: Square, target: Square) -> bool:
    files, ranks = abs(target[0] - origin[0]), abs(target[1] - origin[1])
    return {
        "P": (files, ranks) in ((0, 1), (0, 2), (1, 1)),
        "N": files * ranks == 2,
        "B": files == ranks,
        "R": files * ranks == 0,
        "Q": files == ranks or files * ranks == 0,
        "K": max(files, ranks) == 1 or (origin[1] == target[1] in (0, 7) and target[0] in (2, 6)),
    }.get(kind, True)
