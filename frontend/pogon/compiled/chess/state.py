"""One thread's state in chess, and the codes for pieces and moves."""

from typing import Annotated, Any

from frontend.pogon.compiled.shape import Shape
from frontend.pogon.compiled.state import PLIES, state_type

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
EMPTY = 12
"""A piece is twice its kind, plus 1 if it is black. A placement is 64 × piece + square."""
NO_PLACEMENT = HISTORY_SLOTS = 64 * EMPTY

# A move is origin | target << 6 | kind << 12. Castling has the rook's square as its target. A promotion's kind is
# `PROMOTION` plus the new piece's kind.
NORMAL, EN_PASSANT, CASTLING, PROMOTION = range(4)
MAX_MOVES = 512

SHAPE = Shape("chess", features=4 * NO_PLACEMENT, width=512, buckets=8, score_scale=250, king_buckets=4)
STATE = state_type(
    SHAPE,
    [
        ("psq_table", "i4", (NO_PLACEMENT + 128,)),
        ("kinds", "i8", (6,)),
        ("colours", "i8", (2,)),
        ("board", "i1", (64,)),
        *((name, "i8", (PLIES,)) for name in ("castling", "en_passant", "rule50", "pinned", "psq_score")),
        ("threats", "i8", (PLIES, 8)),
    ],
    max_moves=MAX_MOVES,
    history_slots=HISTORY_SLOTS,
    square_pairs=4 * 4096,
    victims=7,
)
State = Annotated[Any, STATE]
