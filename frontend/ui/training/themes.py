"""The names of puzzle themes."""

import re

from frontend.coach.names import TITLES
from frontend.config.i18n import tr
from frontend.message import mark
from frontend.training.puzzles import ENGINE_MADE, FROM_ADD_ON, TSUME

_NAMES: dict[str, str] = {
    "": mark("Any theme"), ENGINE_MADE: mark("Engine-made starter set"), "opening": mark("Opening"),
    "middlegame": mark("Middlegame"), "endgame": mark("Endgame"), "sacrifice": mark("Sacrifice"),
    "advantage": mark("Advantage"), "crushing": mark("Decisive advantage"), "equality": mark("Equality"),
    "oneMove": mark("One move"), "short": mark("Two moves"), "long": mark("Three moves"),
    "veryLong": mark("Four moves or more"), "clearance": mark("Clearance"), "quietMove": mark("Quiet move"),
    "defensiveMove": mark("Defensive move"), "zugzwang": mark("Zugzwang"), "xRayAttack": mark("X-ray attack"),
    "exposedKing": mark("Exposed king"), "advancedPawn": mark("Advanced pawn"),
    "underPromotion": mark("Underpromotion"), "enPassant": mark("En passant"), "castling": mark("Castling"),
    "kingsideAttack": mark("Kingside attack"), "queensideAttack": mark("Queenside attack"),
    "attackingF2F7": mark("Attack on f2 or f7"), "pawnEndgame": mark("Pawn endgame"),
    "knightEndgame": mark("Knight endgame"), "bishopEndgame": mark("Bishop endgame"),
    "rookEndgame": mark("Rook endgame"), "queenEndgame": mark("Queen endgame"),
    "queenRookEndgame": mark("Queen and rook endgame"), "anastasiaMate": mark("Anastasia's mate"),
    "arabianMate": mark("Arabian mate"), "bodenMate": mark("Boden's mate"), "hookMate": mark("Hook mate"),
    "doubleBishopMate": mark("Mate with two bishops"), "dovetailMate": mark("Dovetail mate"),
    "vukovicMate": mark("Vuković's mate"), "killBoxMate": mark("Kill-box mate"), "master": mark("From a master's game"),
    "masterVsMaster": mark("From a game of two masters"), "superGM": mark("From a top player's game"),
    FROM_ADD_ON: mark("Lichess's puzzles"), TSUME: mark("Tsume (shogi)"),
    **{motif.value: title for motif, title in TITLES.items()},
}  # fmt: skip


def theme_name(theme: str) -> str:
    """Returns a theme's name in the user's language. An unknown theme is spelt from the words of its id."""
    if found := re.fullmatch(r"mateIn(\d+)", theme):
        return tr("Mate in {length}", length=found[1])
    if found := re.fullmatch(rf"{TSUME}In(\d+)", theme):
        return tr("Tsume in {length}", length=found[1])
    return tr(_NAMES[theme]) if theme in _NAMES else re.sub(r"(?=[A-Z])", " ", theme).strip().capitalize()
