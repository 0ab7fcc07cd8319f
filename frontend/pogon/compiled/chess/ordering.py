"""What the move picker and the histories ask about a chess move."""

from frontend.pogon.compiled.chess.see import VALUES
from frontend.pogon.compiled.chess.state import PROMOTION, QUEEN, State
from frontend.pogon.compiled.intrinsics import prefetch
from frontend.pogon.compiled.kernel import inlined

_BYTES_A_PIECE = 128


@inlined
def victim(s: State, move: int) -> int:
    return int(s.board[move >> 6 & 63] >> 1 & 7)


@inlined
def material_gain(s: State, move: int) -> int:
    return int(VALUES[victim(s, move)] + (VALUES[QUEEN] if move >> 12 > PROMOTION else 0))


@inlined
def is_plain_capture(move: int) -> bool:
    return not move >> 12


@inlined
def is_underpromotion(move: int) -> bool:
    return PROMOTION < move >> 12 < PROMOTION + QUEEN


@inlined
def squares_of(move: int) -> int:
    return move & 4095


@inlined
def moved_placement(s: State, move: int) -> int:
    return int(s.board[move & 63] * 64 + (move >> 6 & 63))


@inlined
def history_slot(placement: int) -> int:
    return placement & 1023


@inlined
def prefetch_history_row(s: State, address: int) -> None:
    """Prefetches the mover's part of a row of continuation history."""
    address += (s.side & 1) * _BYTES_A_PIECE
    for kind in range(6):
        prefetch(address + 2 * kind * _BYTES_A_PIECE)
        prefetch(address + 2 * kind * _BYTES_A_PIECE + _BYTES_A_PIECE // 2)
