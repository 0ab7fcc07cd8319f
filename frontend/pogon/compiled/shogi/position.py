"""Making and unmaking moves. Each ply has its own copy of the attacks, so unmaking a move need not restore them."""

import hashlib

import numpy as np

from frontend.pogon.compiled.intrinsics import clear_lsb, lsb
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.shogi.codes import CELLS, DROP, EMPTY, KING, PAWN, PROMOTED, PROMOTES
from frontend.pogon.compiled.shogi.geometry import CAPTURE_VALUES, FILE_BITS, LINES, SLIDES, SLIDES_ALONG, STEPS, VALUES
from frontend.pogon.compiled.shogi.state import (
    FIRST_NUMBERS,
    IN_HAND,
    NO_PLACEMENT,
    OF_KIND,
    SEEN_SLOTS,
    SENTE_KING,
    SLIDERS,
    State,
)

# A position's Zobrist key is the exclusive or of one random number for each placement.
_ZOBRIST = np.frombuffer(hashlib.shake_128(b"Pogon").digest(8 * 4096), "<i8").copy()
_ZOBRIST[NO_PLACEMENT] = 0
_SIDE_KEY = int(_ZOBRIST[-1])


@inlined
def key(s: State) -> int:
    return int(s.keys[(s.game_plies + s.ply) & 1023])


@inlined
def king_square(s: State, side: int) -> int:
    return int(s.squares[SENTE_KING + (side & 1)]) & 127


@inlined
def attackers(s: State, square: int) -> int:
    return int(s.attacks[s.ply & 255, square & 127])


@inlined
def piece_before(s: State, move: int) -> int:
    origin = move & 127
    return int(2 * (origin - DROP) + s.side if origin >= DROP else s.board[origin]) & 31


@inlined
def piece_after(s: State, move: int) -> int:
    return (piece_before(s, move) + (2 * PROMOTED if move & PROMOTES else 0)) & 31


@inlined
def hand_placement(piece: int, index: int) -> int:
    """Returns the placement of such a piece in its owner's hand. `index` is 0 for the first, and so on."""
    return int(IN_HAND + 128 * (piece & 1) + FIRST_NUMBERS[piece >> 1 & KING] + index)


@inlined
def _as_prisoner(piece: int) -> int:
    return piece & 15 ^ 1


@inlined
def _changes(s: State, move: int) -> tuple[int, int, int, int]:
    """Returns the placements that a move adds on the board and in hand, and those of the piece and of its victim."""
    origin, target, piece = move & 127, move >> 7 & 127, piece_before(s, move)
    removed = hand_placement(piece, s.hands[piece & 15] - 1) if origin >= DROP else piece * 128 + origin
    gained = captured = NO_PLACEMENT
    if s.board[target] != EMPTY:
        prisoner = _as_prisoner(s.board[target])
        gained, captured = hand_placement(prisoner, s.hands[prisoner]), s.board[target] * 128 + target
    return piece_after(s, move) * 128 + target, gained, removed, captured


@inlined
def key_after(s: State, move: int) -> int:
    zobrist = key(s) ^ _SIDE_KEY
    if move:
        for placement in _changes(s, move):
            zobrist ^= _ZOBRIST[placement & 4095]
    return zobrist


@inlined
def _toggle_ray(s: State, ply: int, square: int, step: int, bit: int) -> None:
    while True:
        square = (square + step) & 127
        s.attacks[ply & 255, square] ^= bit
        if s.board[square] != EMPTY:
            return


@kernel
def _toggle_attacks(s: State, ply: int, square: int) -> None:
    """Adds the attacks of the piece on a square, or takes them away."""
    piece, bit, index = s.board[square & 127] & 31, 1 << s.numbers[square & 127], 0
    if piece >> 1 == PAWN:
        s.attacks[ply & 255, (square + STEPS[piece, 0]) & 127] ^= bit
        return
    for way in range(8):
        s.attacks[ply & 255, (square + STEPS[piece, way]) & 127] ^= bit if STEPS[piece, way] else 0
    while SLIDES[piece, index & 7]:
        _toggle_ray(s, ply, square, SLIDES[piece, index & 7], bit)
        index += 1


@inlined
def slides_on(s: State, number: int, square: int) -> int:
    """Returns the direction in which a piece that attacks a square would slide on past it, or 0 if it only steps."""
    origin = s.squares[number & 63] & 127
    step = LINES[origin, square & 127]
    return int(step) if SLIDES_ALONG[s.board[origin] & 31, step & 31] else 0


@inlined
def _toggle_rays_through(s: State, ply: int, square: int) -> None:
    """Extends the rays that a piece on this square blocked, or cuts those that it now blocks."""
    sliders = s.attacks[ply & 255, square & 127] & SLIDERS
    while sliders:
        step = slides_on(s, lsb(sliders), square)
        if step:
            _toggle_ray(s, ply, square, step, 1 << lsb(sliders))
        sliders = clear_lsb(sliders)


@inlined
def _toggle_piece(s: State, piece: int, square: int, number: int) -> None:
    s.on_board[piece & 1] ^= 1 << number
    s.pawn_files[piece & 1] ^= FILE_BITS[square & 127] if piece >> 1 == PAWN else 0


@inlined
def _put(s: State, piece: int, square: int, number: int) -> None:
    s.board[square & 127], s.numbers[square & 127], s.squares[number & 63] = piece, number, square
    _toggle_piece(s, piece, square, number)


@inlined
def _lift(s: State, square: int) -> None:
    _toggle_piece(s, s.board[square & 127], square, s.numbers[square & 127])
    s.board[square & 127] = EMPTY


@inlined
def _change_hand(s: State, piece: int, number: int, change: int) -> None:
    s.in_hand[piece & 1] ^= 1 << number
    s.hands[piece & 15] += change


@inlined
def _record_position(s: State, zobrist: int) -> None:
    ply, here = s.ply & 255, (s.game_plies + s.ply) & 1023
    s.checkers[ply] = attackers(s, king_square(s, s.side)) & s.on_board[s.side & 1 ^ 1]
    s.checks_in_a_row[here] = 1 + (s.checks_in_a_row[here - 2] if here > 1 else 0) if s.checkers[ply] else 0
    s.keys[here] = zobrist
    s.seen[zobrist & SEEN_SLOTS - 1] += 1
    s.views[ply, 0] = s.views[ply, 1] = -1


@kernel
def compute_state(s: State) -> None:
    """Computes the rest of the state at ply 0 from the board, the hands and the side. Both kings must be there."""
    unused, zobrist, material = -1, _SIDE_KEY if s.side else 0, 0
    for side in range(2):
        s.on_board[side] = s.in_hand[side] = s.pawn_files[side] = 0
    for square in range(128):
        s.attacks[0, square] = 0
    for square in range(CELLS):
        piece = s.board[square]
        if piece < EMPTY:
            number = SENTE_KING + (piece & 1) if piece >> 1 == KING else lsb(unused & OF_KIND[piece >> 1 & KING])
            unused, zobrist = unused ^ 1 << number, zobrist ^ _ZOBRIST[piece * 128 + square]
            material += VALUES[piece >> 1] * (1 - 2 * (piece & 1))
            _put(s, piece, square, number)
            _toggle_attacks(s, 0, square)
    for piece in range(2 * KING):
        for index in range(s.hands[piece]):
            bit = 1 << lsb(unused & OF_KIND[piece >> 1])
            unused, zobrist = unused ^ bit, zobrist ^ _ZOBRIST[hand_placement(piece, index)]
            material += VALUES[piece >> 1] * (1 - 2 * (piece & 1))
            s.in_hand[piece & 1] |= bit
    s.material[0] = -material if s.side else material
    if not s.game_plies:
        for slot in range(SEEN_SLOTS):
            s.seen[slot] = 0
    _record_position(s, zobrist)


@inlined
def _move_piece(s: State, ply: int, move: int) -> int:
    """Changes the board, the hands and the attacks at `ply`. Returns the material that the move gains."""
    origin, target, before, after = move & 127, move >> 7 & 127, piece_before(s, move), piece_after(s, move)
    taken = s.board[target] & 31
    if origin >= DROP:
        number = lsb(s.in_hand[before & 1] & OF_KIND[before >> 1 & KING])
        _change_hand(s, before, number, -1)
    else:
        number = s.numbers[origin]
        _toggle_attacks(s, ply, origin)
        _lift(s, origin)
        _toggle_rays_through(s, ply, origin)
    s.moved[ply & 255], s.captured[ply & 255] = number, s.numbers[target]
    if taken == EMPTY:
        _toggle_rays_through(s, ply, target)
    else:
        _toggle_attacks(s, ply, target)
        _change_hand(s, _as_prisoner(taken), s.numbers[target], 1)
        _lift(s, target)
    _put(s, after, target, number)
    _toggle_attacks(s, ply, target)
    return int(CAPTURE_VALUES[taken >> 1] + VALUES[after >> 1] - VALUES[before >> 1])


@kernel
def make(s: State, move: int) -> None:
    """Makes a legal move. `NO_MOVE` is a null move."""
    ply, zobrist = s.ply & 255, key_after(s, move)
    for square in range(CELLS):
        s.attacks[ply + 1, square] = s.attacks[ply, square]
    changes = _changes(s, move) if move else (NO_PLACEMENT, NO_PLACEMENT, NO_PLACEMENT, NO_PLACEMENT)
    s.changes[ply + 1, 0], s.changes[ply + 1, 1], s.changes[ply + 1, 2], s.changes[ply + 1, 3] = changes
    s.material[ply + 1] = -s.material[ply] - (_move_piece(s, ply + 1, move) if move else 0)
    s.plies_from_null[ply + 1] = s.plies_from_null[ply] + 1 if move else 0
    s.ply, s.side = ply + 1, s.side ^ 1
    _record_position(s, zobrist)


@kernel
def unmake(s: State) -> None:
    ply = s.ply & 255
    added, removed, captured = s.changes[ply, 0], s.changes[ply, 2], s.changes[ply, 3]
    s.seen[key(s) & SEEN_SLOTS - 1] -= 1
    s.ply, s.side = ply - 1, s.side ^ 1
    if added == NO_PLACEMENT:
        return
    _lift(s, added & 127)
    if removed >= IN_HAND:
        _change_hand(s, added >> 7, s.moved[ply], 1)
    else:
        _put(s, removed >> 7, removed & 127, s.moved[ply])
    if captured != NO_PLACEMENT:
        _change_hand(s, _as_prisoner(captured >> 7), s.captured[ply], -1)
        _put(s, captured >> 7, captured & 127, s.captured[ply])


@inlined
def make_root(s: State) -> None:
    """Forgets that the position at ply 1 was seen, since `compute_state` will count it again."""
    s.seen[key(s) & SEEN_SLOTS - 1] -= 1


@inlined
def allows_null_move(s: State) -> bool:
    """There is almost always a useful move in shogi, so zugzwang need not be feared."""
    return True
