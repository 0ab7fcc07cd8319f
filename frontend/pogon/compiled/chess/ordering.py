"""What the move picker and the histories ask about a chess move."""

from frontend.pogon.compiled.chess.attacks import pawn_targets, piece_attacks
from frontend.pogon.compiled.chess.see import VALUES
from frontend.pogon.compiled.chess.state import BISHOP, KING, KNIGHT, PAWN, PROMOTION, QUEEN, State
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb, prefetch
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
def find_threats(s: State) -> None:
    """Notes for each kind of piece the squares that a cheaper enemy attacks. For the king, any enemy counts."""
    threats, side, occupied = s.threats[s.ply & 255], s.side & 1 ^ 1, s.colours[0] | s.colours[1]
    attacked = pawn_targets(s.kinds[PAWN] & s.colours[side], side)
    threats[KNIGHT] = threats[BISHOP] = attacked
    for kind in range(KNIGHT, KING + 1):
        pieces = s.kinds[kind] & s.colours[side]
        while pieces:
            attacked |= piece_attacks(kind, lsb(pieces), occupied)
            pieces = clear_lsb(pieces)
        if kind > KNIGHT:
            threats[min(kind + 1, KING)] = attacked


@inlined
def escapes(s: State, move: int) -> int:
    """Returns 1 if the move takes its piece away from a cheaper attacker, -1 if it meets one, and otherwise 0."""
    threatened = s.threats[s.ply & 255, s.board[move & 63] >> 1 & 7]
    return int((threatened >> (move & 63) & 1) - (threatened >> (move >> 6 & 63) & 1))


@inlined
def squares_of(s: State, move: int) -> int:
    """A move has a history of its own for each way in which its two squares can be attacked or safe."""
    attacked = s.threats[s.ply & 255, KING]
    return int(move & 4095 | (attacked >> (move & 63) & 1) << 12 | (attacked >> (move >> 6 & 63) & 1) << 13)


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
