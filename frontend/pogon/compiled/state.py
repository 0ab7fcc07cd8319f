"""The part of a thread's state that every game has."""

from typing import Any

import numpy as np

from frontend.pogon.compiled.margins import Margins
from frontend.pogon.compiled.shape import MOST_ACTIVE_FEATURES, Shape

Field = tuple[Any, ...]

NO_MOVE = 0
NO_SCORE = -32_500
MAX_PLY = 128
PLIES = MAX_PLY + 4
MAX_GAME_PLIES = 400
CORRECTIONS = 16_384
USES_NETWORK, USES_TABLES, USES_MATERIAL = range(3)
HISTORIES = ("quiet_history", "capture_history", "continuation_history", "corrections")

# These describe an entry of the transposition table.
ENTRY_BYTES = 16
AGE_SHIFT = 58
AGES = 32

_ZERO_ROWS = 128  # These follow the features, so that an absent piece adds nothing in any view and needs no test.
_MOST_CORRECTION_KEYS = 4
_HUGE_PAGE = 2**21


def state_type(
    shape: Shape, position: list[Field], *, max_moves: int, history_slots: int, square_pairs: int, victims: int
) -> np.dtype[Any]:
    """Returns the type of a game's state. `position` has the fields of its board."""
    # The network's rows and the continuation history come first, so that they are aligned to cache lines.
    fields: list[Field] = [
        ("features", "i2", (shape.features + _ZERO_ROWS, shape.width)),
        ("bias", "i2", (shape.width,)),
        ("output", "i2", (shape.buckets, 2, shape.width)),
        ("accumulators", "i2", (PLIES, 2, shape.width)),
        ("units", "i2", (shape.width,)),
        ("continuation_history", "i2", (history_slots + 1, -(-history_slots // 32) * 32)),
        ("margins", np.dtype([(name, "i8") for name in Margins._fields], align=True)),
        *position,
        ("output_bias", "i8", (shape.buckets,)),
        ("placements", "u2", (64,)),
        ("active", "u2", (2, MOST_ACTIVE_FEATURES)),
        ("active_count", "i8", (2,)),
        # The keys are those of the game so far, and then of the line being searched.
        ("keys", "i8", (MAX_GAME_PLIES + PLIES,)),
        *((name, "i8") for name in ("side", "ply", "game_plies")),
        # These have an entry for each ply: the position's state, the move that led to it, and the search stack.
        *((name, "i8", (PLIES,)) for name in ("plies_from_null", "checkers")),
        ("changes", "i4", (PLIES, 4)),
        ("views", "i4", (PLIES, 2)),
        *((name, "i8", (PLIES,)) for name in ("static_eval", "excluded", "killer", "pv_length")),
        *((name, "i8", (PLIES,)) for name in ("quiet_squares", "reduced_by", "cutoffs", "correction")),
        # Each ply has two rows of moves, since the test for a singular move searches the same node again.
        *((name, "i8", (2 * PLIES,)) for name in ("stage", "next", "end", "tried_killer")),
        ("pv", "i2", (PLIES, PLIES)),
        ("moves", "i2", (2 * PLIES, max_moves)),
        ("move_scores", "i4", (2 * PLIES, max_moves)),
        # These are the search's settings and results.
        *((name, "i8") for name in ("evaluation", "seeks_mate", "node_limit", "stop_address")),
        *((name, "i8") for name in ("table_address", "table_size", "salt", "age", "root_depth")),
        *((name, "i8") for name in ("nodes", "seldepth", "aborted", "root_score", "root_count", "row")),
        ("root_moves", "i2", (max_moves,)),
        # These histories are kept from one search to the next.
        ("quiet_history", "i2", (2, square_pairs)),
        ("capture_history", "i2", (history_slots, victims)),
        ("corrections", "i2", (_MOST_CORRECTION_KEYS, CORRECTIONS, 2)),
    ]
    return np.dtype(fields, align=True)


def aligned_zeros(size: int) -> Any:
    """Returns zeroed memory that is aligned to huge pages, which makes scattered reads much faster.

    numpy asks Linux for huge pages when an array has 4 MB or more.
    """
    memory = np.zeros(size + 2 * _HUGE_PAGE, np.uint8)
    start = -memory.ctypes.data % _HUGE_PAGE
    return memory[start : start + size]


def new_state(kind: np.dtype[Any]) -> Any:
    return aligned_zeros(kind.itemsize).view(kind)[0]
