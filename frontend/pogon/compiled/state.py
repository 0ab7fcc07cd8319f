"""One thread's state, and the codes for pieces and moves."""

from typing import Any

import numpy as np

from frontend.pogon.compiled.shape import BUCKETS, FEATURES, WIDTH

State = Any

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)
EMPTY = 12
"""A piece is twice its kind, plus 1 if it is black. A placement is 64 × piece + square."""
NO_PLACEMENT = FEATURES
"""The placement of no piece."""

# A move is origin | target << 6 | kind << 12. Castling has the rook's square as its target. A promotion's kind is
# `PROMOTION` plus the new piece's kind.
NO_MOVE = 0
NORMAL, EN_PASSANT, CASTLING, PROMOTION = range(4)

NO_SCORE = -32_500
MAX_PLY = 128
MAX_MOVES = 512
MAX_GAME_PLIES = 100
CORRECTIONS = 16_384
USES_NETWORK, USES_TABLES, USES_MATERIAL = range(3)

_PLIES = MAX_PLY + 4
# Rows of zeros follow the features, so that `NO_PLACEMENT` adds nothing in any view and needs no test.
_PLACEMENTS = FEATURES + 128

# The network's rows and the continuation history come first, so that they are aligned to cache lines.
_FIELDS: list[tuple[Any, ...]] = [
    ("features", "i2", (_PLACEMENTS, WIDTH)),
    ("bias", "i2", (WIDTH,)),
    ("output", "i2", (BUCKETS, 2, WIDTH)),
    ("accumulators", "i2", (_PLIES, 2, WIDTH)),
    ("continuation_history", "i2", (FEATURES + 1, FEATURES)),
    ("output_bias", "i8", (BUCKETS,)),
    ("psq_table", "i4", (_PLACEMENTS,)),
    # These fields hold the current position, and the keys of the game and of the line being searched.
    ("kinds", "i8", (6,)),
    ("colours", "i8", (2,)),
    ("board", "i1", (64,)),
    ("keys", "i8", (MAX_GAME_PLIES + _PLIES,)),
    *((name, "i8") for name in ("side", "ply", "game_plies")),
    # These have an entry for each ply: the position's state, the move that led to it, and the search stack.
    *(
        (name, "i8", (_PLIES,))
        for name in ("castling", "en_passant", "rule50", "plies_from_null", "checkers", "pinned", "psq_score")
    ),
    ("changes", "i4", (_PLIES, 4)),
    ("views", "i4", (_PLIES, 2)),
    *((name, "i8", (_PLIES,)) for name in ("static_eval", "excluded", "killer", "pv_length")),
    # Each ply has two rows of moves, since the test for a singular move searches the same node again.
    *((name, "i8", (2 * _PLIES,)) for name in ("stage", "next", "end", "tried_killer")),
    ("pv", "i2", (_PLIES, _PLIES)),
    ("moves", "i2", (2 * _PLIES, MAX_MOVES)),
    ("move_scores", "i4", (2 * _PLIES, MAX_MOVES)),
    # These are the search's settings and results.
    *(
        (name, "i8")
        for name in ("evaluation", "seeks_mate", "skips_quiescence", "node_limit", "stop_address", "root_depth")
    ),
    *((name, "i8") for name in ("table_address", "table_size", "salt", "age")),
    *((name, "i8") for name in ("nodes", "seldepth", "aborted", "root_score", "root_count", "row", "second_best")),
    ("root_moves", "i2", (MAX_MOVES,)),
    # These histories are kept from one search to the next.
    ("quiet_history", "i2", (2, 4096)),
    ("capture_history", "i2", (FEATURES, 7)),
    ("corrections", "i4", (2, CORRECTIONS)),
]
STATE = np.dtype(_FIELDS, align=True)
HISTORIES = ("quiet_history", "capture_history", "continuation_history", "corrections")

_HUGE_PAGE = 2**21


def aligned_zeros(size: int) -> Any:
    """Returns zeroed memory that is aligned to huge pages, which makes scattered reads much faster.

    numpy asks Linux for huge pages when an array has 4 MB or more.
    """
    memory = np.zeros(size + 2 * _HUGE_PAGE, np.uint8)
    start = -memory.ctypes.data % _HUGE_PAGE
    return memory[start : start + size]


def new_state() -> State:
    return aligned_zeros(STATE.itemsize).view(STATE)[0]
