"""One thread's state, and the codes for pieces and moves."""

from typing import Any

import numpy as np

from frontend.pogon.compiled.shape import BUCKETS, FEATURES, WIDTH

State = Any

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
EMPTY = 12
"""A piece is twice its kind, and 1 more if it is black. A placement is 64 times a piece, and its square."""
NOWHERE = FEATURES
"""The placement of no piece."""

# A move is origin, target << 6 and kind << 12. Castling targets the rook; a promotion's kind is 3 + the new piece's.
NO_MOVE = 0
NORMAL, EN_PASSANT, CASTLING, PROMOTION = range(4)

NO_SCORE = -32_500
MAX_PLY = 128
MAX_MOVES = 512
LONGEST_PAST = 100
CORRECTIONS = 16_384
USES_NETWORK, USES_TABLES, USES_MATERIAL = range(3)

_PLIES = MAX_PLY + 4
_PLACEMENTS = FEATURES + 128  # rows of zeros follow the features, so that `NOWHERE` needs no test in any view

# The network's rows and the replies come first, so that they lie on cache lines.
_FIELDS: list[tuple[Any, ...]] = [
    ("features", "i2", (_PLACEMENTS, WIDTH)),
    ("bias", "i2", (WIDTH,)),
    ("output", "i2", (BUCKETS, 2, WIDTH)),
    ("sums", "i2", (_PLIES, 2, WIDTH)),
    ("reply_history", "i2", (FEATURES + 1, FEATURES)),
    ("output_bias", "i8", (BUCKETS,)),
    ("values", "i4", (_PLACEMENTS,)),
    # The position.
    ("kinds", "i8", (6,)),
    ("colours", "i8", (2,)),
    ("board", "i1", (64,)),
    ("keys", "i8", (LONGEST_PAST + _PLIES,)),
    *((name, "i8") for name in ("side", "ply", "past")),
    # For each ply: the position's particulars, how it was reached, and the search's notes.
    *(
        (name, "i8", (_PLIES,))
        for name in ("castling", "en_passant", "fifty", "since_pass", "checkers", "pinned", "total")
    ),
    ("changes", "i4", (_PLIES, 4)),
    ("views", "i4", (_PLIES, 2)),
    *((name, "i8", (_PLIES,)) for name in ("standing", "excluded", "killer", "line_length")),
    # Two rows of moves a ply, since a node may search itself again without its best move.
    *((name, "i8", (2 * _PLIES,)) for name in ("stage", "next", "end", "killer_out")),
    ("lines", "i2", (_PLIES, _PLIES)),
    ("moves", "i2", (2 * _PLIES, MAX_MOVES)),
    ("ranks", "i4", (2 * _PLIES, MAX_MOVES)),
    # Orders and results.
    *((name, "i8") for name in ("evaluation", "is_exact", "is_blind", "node_limit", "stop_address", "root_depth")),
    *((name, "i8") for name in ("table_address", "table_size", "salt", "age")),
    *((name, "i8") for name in ("nodes", "seldepth", "aborted", "root_score", "root_count", "row", "runner_up")),
    ("root_moves", "i2", (MAX_MOVES,)),
    # What the search learns about moves and about its own evaluation.
    ("quiet_history", "i2", (2, 4096)),
    ("capture_history", "i2", (FEATURES, 7)),
    ("corrections", "i4", (2, CORRECTIONS)),
]
STATE = np.dtype(_FIELDS, align=True)
LEARNT = ("quiet_history", "capture_history", "reply_history", "corrections")

_HUGE_PAGE = 2**21


def aligned_zeros(size: int) -> Any:
    """On whole huge pages, which numpy asks Linux for from 4 MB on. Scattered reads of small pages are much slower."""
    memory = np.zeros(size + 2 * _HUGE_PAGE, np.uint8)
    start = -memory.ctypes.data % _HUGE_PAGE
    return memory[start : start + size]


def new_state() -> State:
    return aligned_zeros(STATE.itemsize).view(STATE)[0]
