"""Making and unmaking moves."""

import hashlib

import numpy as np

from frontend.pogon.compiled.chess.attacks import (
    BETWEEN,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    bishop_attacks,
    king_square,
    rook_attacks,
)
from frontend.pogon.compiled.chess.state import (
    BISHOP,
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    NO_PLACEMENT,
    PAWN,
    PROMOTION,
    QUEEN,
    ROOK,
    State,
)
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb
from frontend.pogon.compiled.kernel import inlined, kernel

# A position's Zobrist key is the exclusive or of one random number for each fact about it.
_ZOBRIST = np.frombuffer(hashlib.shake_128(b"Pogon").digest(8 * (NO_PLACEMENT + 129)), "<i8").copy()
_CASTLING_OFFSET, _EN_PASSANT_OFFSET = NO_PLACEMENT, NO_PLACEMENT + 64
_SIDE_KEY = int(_ZOBRIST[-1])


@inlined
def key(s: State) -> int:
    return int(s.keys[s.game_plies + s.ply])


@inlined
def key_after(s: State, move: int) -> int:
    """Returns the key after a move, for prefetching. It is wrong for special moves and those that change rights."""
    origin, target = move & 63, move >> 6 & 63
    moved = _ZOBRIST[(s.board[origin] * 64 + origin) & 1023] ^ _ZOBRIST[(s.board[origin] * 64 + target) & 1023]
    captured = _ZOBRIST[(s.board[target] * 64 + target) & 1023] if move and s.board[target] != EMPTY else 0
    return int(key(s) ^ _SIDE_KEY ^ moved ^ captured)


@inlined
def _toggle_piece(s: State, placement: int) -> int:
    """Puts a piece on the bitboards or takes it off, and returns its Zobrist number."""
    bit = 1 << (placement & 63)
    s.kinds[placement >> 7 & 7] ^= bit
    s.colours[placement >> 6 & 1] ^= bit
    return int(_ZOBRIST[placement & 1023])


@inlined
def _castling_key(rooks: int) -> int:
    zobrist = 0
    while rooks:
        zobrist ^= _ZOBRIST[_CASTLING_OFFSET + lsb(rooks)]
        rooks = clear_lsb(rooks)
    return zobrist


@inlined
def find_checks(s: State) -> None:
    """Knowing the checkers and the pinned pieces makes a move's legality cheap to test."""
    side, kinds = s.side & 1, s.kinds
    king, theirs, ours = king_square(s, side), s.colours[side ^ 1], s.colours[side]
    checkers = (KNIGHT_ATTACKS[king] & kinds[KNIGHT] | PAWN_ATTACKS[side, king] & kinds[PAWN]) & theirs
    snipers = bishop_attacks(king, theirs) & (kinds[BISHOP] | kinds[QUEEN]) | rook_attacks(king, theirs) & (
        kinds[ROOK] | kinds[QUEEN]
    )
    snipers, pinned = snipers & theirs, 0
    while snipers:
        blockers = BETWEEN[king, lsb(snipers) & 63] & ours
        if not blockers:
            checkers |= 1 << lsb(snipers)
        elif not clear_lsb(blockers):
            pinned |= blockers
        snipers = clear_lsb(snipers)
    s.checkers[s.ply], s.pinned[s.ply] = checkers, pinned


@kernel
def compute_state(s: State) -> None:
    """Computes the rest of the state from the board, the side, the castling rooks and the en passant square."""
    for kind in range(6):
        s.kinds[kind] = s.colours[kind & 1] = 0
    zobrist, total = _castling_key(s.castling[s.ply]) ^ (_SIDE_KEY if s.side else 0), 0
    for square in range(64):
        if s.board[square] != EMPTY:
            zobrist ^= _toggle_piece(s, s.board[square] * 64 + square)
            total += s.psq_table[s.board[square] * 64 + square]
    if s.en_passant[s.ply]:
        zobrist ^= _ZOBRIST[_EN_PASSANT_OFFSET + s.en_passant[s.ply]]
    s.keys[s.game_plies + s.ply], s.psq_score[s.ply] = zobrist, total
    s.views[s.ply, 0] = s.views[s.ply, 1] = -1
    find_checks(s)


@inlined
def _move_pieces(s: State, removed: int, captured: int, added: int, added_rook: int) -> int:
    """Every move takes up to two pieces off the board and puts up to two on. Undoing it is the same, reversed."""
    zobrist = _toggle_piece(s, removed) if removed != NO_PLACEMENT else 0
    if removed != NO_PLACEMENT:
        s.board[removed & 63] = EMPTY
    if captured != NO_PLACEMENT:
        zobrist ^= _toggle_piece(s, captured)
        s.board[captured & 63] = EMPTY
    if added != NO_PLACEMENT:
        zobrist ^= _toggle_piece(s, added)
        s.board[added & 63] = added >> 6
    if added_rook != NO_PLACEMENT:
        zobrist ^= _toggle_piece(s, added_rook)
        s.board[added_rook & 63] = added_rook >> 6
    return zobrist


@kernel
def make(s: State, move: int) -> None:
    """Makes a legal move. `NO_MOVE` is a null move."""
    origin, target, kind = move & 63, move >> 6 & 63, move >> 12
    ply, side, piece = s.ply & 255, s.side & 1, s.board[origin]
    removed = captured = added = added_rook = NO_PLACEMENT
    castling, en_passant, rule50 = s.castling[ply], 0, s.rule50[ply] + 1
    if move:
        removed, added = piece * 64 + origin, piece * 64 + target
        if s.board[target] != EMPTY:
            captured = s.board[target] * 64 + target
        if kind == CASTLING:
            added = piece * 64 + (origin & 56) + (6 if target > origin else 2)
            added_rook = (2 * ROOK + side) * 64 + (origin & 56) + (5 if target > origin else 3)
        elif captured != NO_PLACEMENT or piece >> 1 == PAWN:
            rule50 = 0
        if kind == EN_PASSANT:
            captured = (piece ^ 1) * 64 + (target ^ 8)
        elif kind > PROMOTION:
            added = (2 * (kind - PROMOTION) + side) * 64 + target
        elif (
            piece >> 1 == PAWN
            and origin ^ target == 16
            and PAWN_ATTACKS[side, target ^ 8] & s.kinds[PAWN] & s.colours[side ^ 1]
        ):
            en_passant = target ^ 8
        castling &= ~(1 << origin | 1 << target | (255 << 56 * side if piece >> 1 == KING else 0))

    zobrist = (
        key(s)
        ^ _SIDE_KEY
        ^ _move_pieces(s, removed, captured, added, added_rook)
        ^ _castling_key(castling ^ s.castling[ply])
    )
    if s.en_passant[ply]:
        zobrist ^= _ZOBRIST[_EN_PASSANT_OFFSET + s.en_passant[ply]]
    if en_passant:
        zobrist ^= _ZOBRIST[_EN_PASSANT_OFFSET + en_passant]
    s.ply, s.side = ply + 1, side ^ 1
    s.keys[s.game_plies + ply + 1], s.castling[ply + 1], s.en_passant[ply + 1], s.rule50[ply + 1] = (
        zobrist,
        castling,
        en_passant,
        rule50,
    )
    s.plies_from_null[ply + 1] = s.plies_from_null[ply] + 1 if move else 0
    s.psq_score[ply + 1] = (
        s.psq_score[ply] + s.psq_table[added] + s.psq_table[added_rook] - s.psq_table[removed] - s.psq_table[captured]
    )
    s.changes[ply + 1, 0], s.changes[ply + 1, 1], s.changes[ply + 1, 2], s.changes[ply + 1, 3] = (
        added,
        added_rook,
        removed,
        captured,
    )
    s.views[ply + 1, 0] = s.views[ply + 1, 1] = -1
    find_checks(s)


@inlined
def unmake(s: State) -> None:
    ply = s.ply & 255
    _move_pieces(s, s.changes[ply, 0], s.changes[ply, 1], s.changes[ply, 2], s.changes[ply, 3])
    s.ply, s.side = ply - 1, s.side ^ 1


@inlined
def allows_null_move(s: State) -> bool:
    """With only king and pawns zugzwang is likely, so passing or pruning moves is not safe."""
    return bool(s.colours[s.side & 1] & ~s.kinds[PAWN] & ~s.kinds[KING])


@inlined
def make_root(s: State) -> None:
    """Copies to ply 0 what `compute_state` cannot tell from the board at ply 1."""
    s.castling[0], s.en_passant[0], s.rule50[0] = s.castling[1], s.en_passant[1], s.rule50[1]
