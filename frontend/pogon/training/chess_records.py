"""A chess position in a record: the occupied squares, and then four bits for the piece on each."""

from typing import Any

import numpy as np

from frontend.pogon.compiled.chess.state import EMPTY, PROMOTION, State
from frontend.pogon.compiled.kernel import Text, kernel


def pack(s: State) -> bytes:
    is_occupied, pieces = s["board"] != EMPTY, np.zeros(32, np.uint8)
    pieces[: np.count_nonzero(is_occupied)] = s["board"][is_occupied]
    return np.packbits(is_occupied, bitorder="little").tobytes() + bytes(pieces[::2] | pieces[1::2] << 4)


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
