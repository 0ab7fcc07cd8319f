"""The phases of a game."""

from frontend.game.outcome import Side
from frontend.game.rules import KING, PAWN, Position

PHASES = ("opening", "middlegame", "endgame")
_LAST_OPENING_TURN, _ENDGAME_PIECES, _SHOGI_ENDGAME_TURN = 12, 6, 45


def phase_of(position: Position) -> str:
    """Returns one of `PHASES`. In shogi the pieces come back, so only the length of the game can tell the endgame."""
    pieces = sum(kind not in (KING, PAWN) for side in Side for kind in position.kinds(side).values())
    is_endgame = position.turns > _SHOGI_ENDGAME_TURN if position.rules.grid.hands else pieces <= _ENDGAME_PIECES
    return "endgame" if is_endgame else "opening" if position.turns <= _LAST_OPENING_TURN else "middlegame"
