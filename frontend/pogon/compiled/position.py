"""Making and unmaking moves."""

import hashlib

import numpy as np

from frontend.pogon.compiled.attacks import (
    BETWEEN,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    bishop_attacks,
    king_square,
    rook_attacks,
)
from frontend.pogon.compiled.intrinsics import lowest, popcount, without_lowest
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import (
    BISHOP,
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    NOWHERE,
    PAWN,
    PROMOTION,
    QUEEN,
    ROOK,
    State,
)

# A position's key is the exclusive or of a random word for each fact about it.
_WORDS = np.frombuffer(hashlib.shake_128(b"Pogon").digest(8 * (NOWHERE + 129)), "<i8").copy()
_CASTLING_WORDS, _EN_PASSANT_WORDS = NOWHERE, NOWHERE + 64
_BLACK_WORD = int(_WORDS[-1])


@inlined
def key(s: State) -> int:
    return int(s.keys[s.past + s.ply])


@inlined
def likely_key(s: State, move: int) -> int:
    """The key after a move, unless that is a special one or changes the rights to castle or take en passant."""
    origin, target = move & 63, move >> 6 & 63
    moved = _WORDS[(s.board[origin] * 64 + origin) & 1023] ^ _WORDS[(s.board[origin] * 64 + target) & 1023]
    taken = _WORDS[(s.board[target] * 64 + target) & 1023] if move and s.board[target] != EMPTY else 0
    return int(key(s) ^ _BLACK_WORD ^ moved ^ taken)


@inlined
def _flip(s: State, placement: int) -> int:
    """Puts a piece on the bitboards or takes it off, and returns its word."""
    bit = 1 << (placement & 63)
    s.kinds[placement >> 7 & 7] ^= bit
    s.colours[placement >> 6 & 1] ^= bit
    return int(_WORDS[placement & 1023])


@inlined
def _castling_words(rooks: int) -> int:
    words = 0
    while rooks:
        words ^= _WORDS[_CASTLING_WORDS + lowest(rooks)]
        rooks = without_lowest(rooks)
    return words


@inlined
def _find_checks(s: State) -> None:
    """Knowing the checkers and the pinned pieces makes a move's legality cheap to test."""
    side, kinds = s.side & 1, s.kinds
    king, theirs, ours = king_square(s, side), s.colours[side ^ 1], s.colours[side]
    checkers = (KNIGHT_ATTACKS[king] & kinds[KNIGHT] | PAWN_ATTACKS[side, king] & kinds[PAWN]) & theirs
    aiming = bishop_attacks(king, theirs) & (kinds[BISHOP] | kinds[QUEEN]) | rook_attacks(king, theirs) & (
        kinds[ROOK] | kinds[QUEEN]
    )
    aiming, pinned = aiming & theirs, 0
    while aiming:
        shields = BETWEEN[king, lowest(aiming) & 63] & ours
        if not shields:
            checkers |= 1 << lowest(aiming)
        elif not without_lowest(shields):
            pinned |= shields
        aiming = without_lowest(aiming)
    s.checkers[s.ply], s.pinned[s.ply] = checkers, pinned


@kernel
def derive(s: State) -> None:
    """Works out all else from the board, the side, the castling rooks and the en passant square."""
    for kind in range(6):
        s.kinds[kind] = s.colours[kind & 1] = 0
    words, total = _castling_words(s.castling[s.ply]) ^ (_BLACK_WORD if s.side else 0), 0
    for square in range(64):
        if s.board[square] != EMPTY:
            words ^= _flip(s, s.board[square] * 64 + square)
            total += s.values[s.board[square] * 64 + square]
    if s.en_passant[s.ply]:
        words ^= _WORDS[_EN_PASSANT_WORDS + s.en_passant[s.ply]]
    s.keys[s.past + s.ply], s.total[s.ply] = words, total
    s.views[s.ply, 0] = s.views[s.ply, 1] = -1
    _find_checks(s)


@inlined
def _shift(s: State, lifted: int, taken: int, placed: int, placed_too: int) -> int:
    """Every move takes up to two pieces off the board and puts up to two on. Undoing it is the same, reversed."""
    words = _flip(s, lifted) if lifted != NOWHERE else 0
    if lifted != NOWHERE:
        s.board[lifted & 63] = EMPTY
    if taken != NOWHERE:
        words ^= _flip(s, taken)
        s.board[taken & 63] = EMPTY
    if placed != NOWHERE:
        words ^= _flip(s, placed)
        s.board[placed & 63] = placed >> 6
    if placed_too != NOWHERE:
        words ^= _flip(s, placed_too)
        s.board[placed_too & 63] = placed_too >> 6
    return words


@kernel
def make(s: State, move: int) -> None:
    """A legal move; `NO_MOVE` passes."""
    origin, target, kind = move & 63, move >> 6 & 63, move >> 12
    ply, side, piece = s.ply & 255, s.side & 1, s.board[origin]
    lifted = taken = placed = placed_too = NOWHERE
    castling, en_passant, fifty = s.castling[ply], 0, s.fifty[ply] + 1
    if move:
        lifted, placed = piece * 64 + origin, piece * 64 + target
        if s.board[target] != EMPTY:
            taken = s.board[target] * 64 + target
        if kind == CASTLING:
            placed = piece * 64 + (origin & 56) + (6 if target > origin else 2)
            placed_too = (2 * ROOK + side) * 64 + (origin & 56) + (5 if target > origin else 3)
        elif taken != NOWHERE or piece >> 1 == PAWN:
            fifty = 0
        if kind == EN_PASSANT:
            taken = (piece ^ 1) * 64 + (target ^ 8)
        elif kind > PROMOTION:
            placed = (2 * (kind - PROMOTION) + side) * 64 + target
        elif (
            piece >> 1 == PAWN
            and origin ^ target == 16
            and PAWN_ATTACKS[side, target ^ 8] & s.kinds[PAWN] & s.colours[side ^ 1]
        ):
            en_passant = target ^ 8
        castling &= ~(1 << origin | 1 << target | (255 << 56 * side if piece >> 1 == KING else 0))

    words = (
        key(s)
        ^ _BLACK_WORD
        ^ _shift(s, lifted, taken, placed, placed_too)
        ^ _castling_words(castling ^ s.castling[ply])
    )
    if s.en_passant[ply]:
        words ^= _WORDS[_EN_PASSANT_WORDS + s.en_passant[ply]]
    if en_passant:
        words ^= _WORDS[_EN_PASSANT_WORDS + en_passant]
    s.ply, s.side = ply + 1, side ^ 1
    s.keys[s.past + ply + 1], s.castling[ply + 1], s.en_passant[ply + 1], s.fifty[ply + 1] = (
        words,
        castling,
        en_passant,
        fifty,
    )
    s.since_pass[ply + 1] = s.since_pass[ply] + 1 if move else 0
    s.total[ply + 1] = s.total[ply] + s.values[placed] + s.values[placed_too] - s.values[lifted] - s.values[taken]
    s.changes[ply + 1, 0], s.changes[ply + 1, 1], s.changes[ply + 1, 2], s.changes[ply + 1, 3] = (
        placed,
        placed_too,
        lifted,
        taken,
    )
    s.views[ply + 1, 0] = s.views[ply + 1, 1] = -1
    _find_checks(s)


@inlined
def unmake(s: State) -> None:
    ply = s.ply & 255
    _shift(s, s.changes[ply, 0], s.changes[ply, 1], s.changes[ply, 2], s.changes[ply, 3])
    s.ply, s.side = ply - 1, s.side ^ 1


@inlined
def has_pieces(s: State) -> bool:
    """Whether the mover has more than king and pawns."""
    return bool(s.colours[s.side & 1] & ~s.kinds[PAWN] & ~s.kinds[KING])


@inlined
def is_drawn(s: State) -> bool:
    """By material or repetition. Within the search one repetition is enough, since it could be forced again."""
    if not s.kinds[PAWN] | s.kinds[ROOK] | s.kinds[QUEEN] and popcount(s.kinds[KNIGHT] | s.kinds[BISHOP]) <= 1:
        return True
    here, seen = s.past + s.ply, False
    for back in range(4, min(s.fifty[s.ply], s.since_pass[s.ply]) + 1, 2):
        if s.keys[here - back] == s.keys[here]:
            if seen or back < s.ply:
                return True
            seen = True
    return False
