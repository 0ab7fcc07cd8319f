"""What each kind of piece is called and worth."""

from frontend.game.rules import KING, PAWN, PieceKind
from frontend.message import mark
from frontend.rules.shogi.pieces import SLIDES

_UNPROMOTED = {
    "P": PAWN,
    "L": PieceKind(mark("lance"), 3),
    "N": PieceKind(mark("knight"), 4),
    "S": PieceKind(mark("silver"), 5),
    "G": PieceKind(mark("gold"), 6),
    "B": PieceKind(mark("bishop"), 8),
    "R": PieceKind(mark("rook"), 10),
    "K": KING,
}
_PROMOTED_NAMES = {
    "P": mark("tokin"),
    "L": mark("promoted lance"),
    "N": mark("promoted knight"),
    "S": mark("promoted silver"),
    "B": mark("horse"),
    "R": mark("dragon"),
}

_PROMOTED = {f"+{kind}": _UNPROMOTED[kind]._replace(name=name) for kind, name in _PROMOTED_NAMES.items()}

PIECE_KINDS = {
    code: one._replace(slides=tuple(SLIDES.get(code, ()))) for code, one in (_UNPROMOTED | _PROMOTED).items()
}
"""A promoted piece has its unpromoted value, because that is what its captor gets in hand."""
