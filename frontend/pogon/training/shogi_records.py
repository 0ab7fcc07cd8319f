"""A shogi position in a record: a byte for the piece on each square, and then one for each count in hand."""

from typing import Any

import numpy as np

from frontend.pogon.compiled.kernel import Text, kernel
from frontend.pogon.compiled.shogi.codes import EMPTY, KING, SQUARES, WALL
from frontend.pogon.compiled.shogi.state import State

_SQUARES = np.array(SQUARES)


def pack(s: State) -> bytes:
    return bytes(s["board"][_SQUARES].tobytes() + s["hands"][: 2 * KING].tobytes())


def changes_material(s: Any, move: int) -> bool:
    return bool(s["board"][move >> 7 & 127] != EMPTY)


@kernel
def unpack(s: State, record: Text) -> None:
    for square in range(len(s.board)):
        s.board[square] = WALL
    for index in range(len(_SQUARES)):
        s.board[_SQUARES[index]] = record[index]
    for piece in range(2 * KING):
        s.hands[piece] = record[len(_SQUARES) + piece]
