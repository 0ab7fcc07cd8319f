"""Stockfish 15.1's network as a teacher. Run here, it scores a position a hundred times faster than over UCI."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numba
import numpy as np

from frontend.pogon.compiled.chess.state import EMPTY, KING

_WIDTH, _HALF = 1024, 512
_ROWS_A_KING = 11 * 64
_FEATURES = 32 * _ROWS_A_KING
_HEAD = np.dtype(
    [
        ("hash", "<u4"),
        *(("first_bias", "<i4", 16), ("first", "i1", (16, _WIDTH))),
        *(("second_bias", "<i4", 32), ("second", "i1", (32, 32))),
        *(("last_bias", "<i4"), ("last", "i1", 32)),
    ]
)
_WEIGHTS = np.dtype(
    [
        ("hash", "<u4"),
        ("bias", "<i2", _WIDTH),
        ("rows", "<i2", (_FEATURES, _WIDTH)),
        ("material", "<i4", (_FEATURES, 8)),
        ("heads", _HEAD, 8),
    ]
)
# Stockfish enlarges its network's output by the pieces on the board, at these values. 361 of its units are a pawn.
_PIECE_VALUES = np.array([0, 781, 825, 1276, 2538, 0, 0])
_CENTIPAWNS_A_UNIT = 100 / 361 * 195 / 211

_compiled: Any = numba.njit(nogil=True, error_model="numpy")


def load_teacher(program: str) -> tuple[Any, ...]:
    """Returns the weights, and for each side and king square the last board that was seen and its sums."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "export_net", "net"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        data = Path(folder, "net").read_bytes()
    data = data[12 + int.from_bytes(data[8:12], "little") :]
    if len(data) != _WEIGHTS.itemsize:
        raise SystemExit(f"{program} does not have the network of Stockfish 15.1.")
    net = np.frombuffer(data, _WEIGHTS)[0]
    heads = [net["heads"][name].astype(np.int16 if name == "first" else np.int32) for name in (_HEAD.names or ())[1:]]
    seen = np.full((2, 64, 64), EMPTY, np.int8), np.tile(net["bias"], (2, 64, 1)), np.zeros((2, 64, 8), np.int32)
    return net["rows"].copy(), net["material"].copy(), tuple(heads), seen, np.zeros(_WIDTH, np.int16)


@_compiled  # type: ignore[untyped-decorator]
def _update_sums(teacher: Any, board: Any, side: int, king: int) -> None:
    rows, material, _, (boards, all_sums, all_material), _ = teacher
    old, sums, material_sums = boards[side, king], all_sums[side, king], all_material[side, king]
    turn = 56 * side ^ (0 if king & 4 else 7)
    first_row = (31 - ((king ^ turn) >> 3) * 4 - (king ^ turn) % 4) * _ROWS_A_KING
    for square in range(64):
        if old[square] == board[square]:
            continue
        for piece, sign in ((old[square], np.int16(-1)), (board[square], np.int16(1))):
            if piece != EMPTY:
                feature = first_row + 64 * min(piece ^ side, 2 * KING) + (square ^ turn)
                row = rows[feature]
                for unit in range(_WIDTH):
                    sums[unit] += sign * row[unit]
                for head in range(8):
                    material_sums[head] += sign * material[feature, head]
        old[square] = board[square]


@_compiled  # type: ignore[untyped-decorator]
def _head_output(heads: Any, head: int, units: Any) -> int:
    first_bias, first, second_bias, second, last_bias, last = heads
    hidden, output = np.zeros(32, np.int32), np.int64(last_bias[head])
    for index in range(16):
        weights, total = first[head, index], np.int32(0)
        for unit in range(_WIDTH):
            total = np.int32(total + np.int32(weights[unit]) * np.int32(units[unit]))
        value = np.int64(total) + first_bias[head, index]
        if index < 15:
            hidden[index], hidden[15 + index] = min(value * value >> 19, 127), min(max(value >> 6, 0), 127)
        else:
            output += value * 9600 // 8128  # The last unit skips the other layers.
    for index in range(32):
        weights, total = second[head, index], second_bias[head, index]
        for unit in range(32):
            total = np.int32(total + weights[unit] * hidden[unit])
        output += last[head, index] * min(max(total >> 6, 0), 127)
    return int(output)


@_compiled  # type: ignore[untyped-decorator]
def network_output(teacher: Any, board: Any, mover: int) -> float:
    """Returns the output from the mover's view, in Stockfish's own units."""
    _, _, heads, (_, all_sums, all_material), units = teacher
    kings, pieces = [0, 0], 0
    for square in range(64):
        pieces += board[square] != EMPTY
        if board[square] >> 1 == KING:
            kings[board[square] & 1] = square
    head, material = (pieces - 1) // 4, 0
    for turn in range(2):
        side = mover ^ turn
        _update_sums(teacher, board, side, kings[side])
        sums, out = all_sums[side, kings[side]], units[turn * _HALF :]
        for unit in range(_HALF):
            out[unit] = np.int16(min(max(sums[unit], 0), 127) * min(max(sums[unit + _HALF], 0), 127)) >> 7
        material += (1 - 2 * turn) * all_material[side, kings[side], head]
    return float(material / 2 + _head_output(heads, head, units)) / 16


@_compiled  # type: ignore[untyped-decorator]
def teacher_score(teacher: Any, board: Any, mover: int) -> int:
    """Returns the mover's score in centipawns, on the scale of Stockfish's search."""
    pieces = 0
    for square in range(64):
        pieces += _PIECE_VALUES[board[square] >> 1]
    return round(float(network_output(teacher, board, mover) * (1076 + pieces * 96 / 5120) / 1024 * _CENTIPAWNS_A_UNIT))
