"""Reading a run of the most usual moves, such as "12. Nbd2 exd4+", with hardly a branch that depends on the move.

A processor cannot foresee such branches, and they took most of the reader's time. `movetext` reads all other words.
"""

import chess
import numpy as np

from frontend.library.compiled.board import play_normal
from frontend.library.compiled.text import byte_at
from frontend.pogon.compiled.chess.attacks import BETWEEN, KNIGHT_ATTACKS, attackers, bishop_attacks, rook_attacks
from frontend.pogon.compiled.chess.state import KING, State
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb, popcount, shift_right, wrapping_sub
from frontend.pogon.compiled.kernel import MovesOut, Text, inlined, kernel

MOST_PLIES = 1200
PLY_BITS = 12
KIND_OF = np.array([max(0, b"-NBRQK".find(byte)) for byte in range(256)], np.int8)
IS_SPACE = np.array([byte in b" \t\r\n" for byte in range(256)])

_X = ord("x")
_FILES, _RANKS = b"abcdefgh", b"12345678"
_NO_SQUARE = 64
_IS_CHECK = np.array([byte in b"+#" for byte in range(256)], np.int8)
_FILE_OF = np.array([_FILES.index(byte) if byte in _FILES else _NO_SQUARE for byte in range(256)], np.int8)
_RANK_OF = np.array([8 * _RANKS.index(byte) if byte in _RANKS else _NO_SQUARE for byte in range(256)], np.int8)
_ABOVE_SPACE, _TOP_BITS = np.frombuffer(b"\x21" * 8 + b"\x80" * 8, np.int64).tolist()

# For each ply, the bytes of its move's number, and how many they are.
_WRITTEN = [f"{ply // 2 + 1}{'...' if ply % 2 else '.'}".encode() for ply in range(MOST_PLIES)]
_NUMBERS = np.array([(int.from_bytes(number, "little"), len(number)) for number in _WRITTEN])

# For a pawn and for a piece, the squares that each byte names when it tells where the move begins.
_NAMED = np.zeros((2, 256), np.int64)
_NAMED.view(np.uint64)[:, list(_FILES)] = chess.BB_FILES
_NAMED.view(np.uint64)[1, list(_RANKS)] = chess.BB_RANKS


def _origins(kind: int, side: int, captures: int, target: int) -> int:
    """Returns the squares from which such a move could come on an empty board. No promotion has any."""
    rank, step = (target >> 3) ^ 7 * side, 16 * side - 8
    if kind:
        board = chess.BaseBoard.empty()
        board.set_piece_at(target, chess.Piece(kind + chess.PAWN, chess.WHITE))
        return board.attacks_mask(target)
    if not 2 <= rank <= 6:
        return 0
    if captures:
        return chess.BB_PAWN_ATTACKS[bool(side)][target]
    return 1 << target + step | (1 << target + 2 * step if rank == 3 else 0)


_SHAPE = (6, 2, 2, 64)
_ORIGINS = np.array([_origins(*move) for move in np.ndindex(_SHAPE)], np.uint64).view(np.int64).reshape(_SHAPE)


@inlined
def _eight_bytes(text: Text, at: int) -> int:
    word = 0
    for place in range(8):
        word |= byte_at(text, at + place) << 8 * place
    return word


@inlined
def _byte_of(word: int, place: int) -> int:
    return shift_right(word, 8 * place & 63) & 255


@inlined
def _after_spaces(text: Text, at: int, end: int) -> int:
    while IS_SPACE[byte_at(text, at)] and at < end:
        at += 1
    return at


@inlined
def _is_legal(s: State, origin: int, target: int, captures: int) -> bool:
    """The piece must be able to make this move on an empty board."""
    ours, theirs = s.colours[s.side & 1], s.colours[s.side & 1 ^ 1]
    occupied, king = ours | theirs, lsb(s.kinds[KING] & ours)
    king = target if king == origin else king
    threats = attackers(s, king, occupied ^ 1 << origin | 1 << target) & theirs & ~(1 << target)
    in_the_way = BETWEEN[origin, target] & occupied | ours & 1 << target
    return bool(threats | in_the_way | theirs >> target & 1 ^ captures == 0)


@kernel
def read_usual_moves(
    s: State, text: Text, before: int, at: int, end: int, line: MovesOut, first: int, plies: int
) -> int:
    """Plays and writes the moves from `at` on, as `read_moves` would. At least 16 bytes must follow `end`.

    Returns the place of the first word that it has left, and in the lowest `PLY_BITS` the line's new length.
    """
    while at < end and before + plies < MOST_PLIES:
        start, word, size = at, _eight_bytes(text, at), _NUMBERS[before + plies, 1]
        if word & (1 << 8 * size) - 1 == _NUMBERS[before + plies, 0]:
            start = _after_spaces(text, at + size, end)
            word = _eight_bytes(text, start)
        size = lsb(wrapping_sub(word, _ABOVE_SPACE) & ~word & _TOP_BITS) >> 3  # The bytes before the first space.
        after = start + size
        size -= _IS_CHECK[_byte_of(word, size - 1)]
        side, kind = s.side & 1, int(KIND_OF[word & 255]) & 7
        is_piece = min(kind, 1)
        place = int(_FILE_OF[_byte_of(word, size - 2)]) + int(_RANK_OF[_byte_of(word, size - 1)])
        captures = 1 if (size > 2) & (_byte_of(word, size - 3) == _X) else 0
        letters = size - 2 - is_piece - captures  # These tell where the move begins.
        is_well_formed = (place < _NO_SQUARE) & (letters & ~1 == 0) & ((letters == captures) | (kind > 0))
        if not (is_well_formed and start < end and IS_SPACE[byte_at(text, after)]):
            break
        target = place & 63
        origins = _ORIGINS[kind, side, captures, target] & s.kinds[kind] & s.colours[side]
        origins &= _NAMED[is_piece, _byte_of(word, is_piece)] | letters - 1
        if clear_lsb(origins):
            occupied = s.colours[0] | s.colours[1]
            origins &= bishop_attacks(target, occupied) | rook_attacks(target, occupied) | KNIGHT_ATTACKS[target]
        # The tests end in a branch, so that the processor can begin the next move before they are done.
        if popcount(origins) != 1 or not _is_legal(s, lsb(origins) & 63, target, captures):
            break
        move = lsb(origins) | target << 6
        line[first + plies] = move
        play_normal(s, move)
        at, plies = _after_spaces(text, after + 1, end), plies + 1
    return at << PLY_BITS | plies
