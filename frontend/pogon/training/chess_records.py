"""A chess position in a record: the occupied squares, and then four bits for the piece on each."""

from typing import Any

import numba
import numpy as np

from frontend.pogon.compiled.chess.state import EMPTY, PROMOTION, State
from frontend.pogon.compiled.kernel import Text, kernel


@numba.njit  # type: ignore[untyped-decorator]
def write(s: Any, record: Any) -> None:
    record[:], count = 0, 0
    for square in range(64):
        if s.board[square] != EMPTY:
            record[square >> 3] |= 1 << (square & 7)
            record[8 + (count >> 1)] |= s.board[square] << 4 * (count & 1)
            count += 1


def pack(s: State) -> bytes:
    write(s, record := np.empty(24, np.uint8))
    return record.tobytes()


def changes_material(s: Any, move: int) -> bool:
    return bool(s["board"][move >> 6 & 63] != EMPTY or move >> 12 > PROMOTION)


@kernel
def unpack(s: State, record: Text) -> None:
    count = 0
    for square in range(64):
        s.board[square] = EMPTY
        if record[square >> 3] >> (square & 7) & 1:
            s.board[square] = record[8 + (count >> 1)] >> 4 * (count & 1) & 15
            count += 1
