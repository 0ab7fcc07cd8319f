"""Generating pseudo-legal moves. `is_legal` tests a move only when it is about to be searched, which most never are."""

from frontend.pogon.compiled.chess.attacks import (
    BETWEEN,
    LINE,
    PAWN_ATTACKS,
    ahead,
    attackers,
    king_square,
    pawn_targets,
    piece_attacks,
)
from frontend.pogon.compiled.chess.state import (
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    NORMAL,
    PAWN,
    PROMOTION,
    QUEEN,
    State,
)
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb
from frontend.pogon.compiled.kernel import inlined, kernel

_EVERYWHERE = -1
_LAST_RANKS = 255 | -1 << 56
_THIRD_RANK = 255 << 16


@inlined
def _evasion_squares(s: State) -> int:
    """Returns the squares to which a piece other than the king may move. In check, it must block or capture."""
    checkers = s.checkers[s.ply]
    if not checkers:
        return _EVERYWHERE
    return 0 if clear_lsb(checkers) else int(checkers | BETWEEN[king_square(s, s.side), lsb(checkers) & 63])


@inlined
def _add(s: State, count: int, origin: int, target: int, kind: int) -> int:
    s.moves[s.row & 511, count & 511] = origin | target << 6 | kind << 12
    return count + 1


@inlined
def _add_piece_moves(s: State, count: int, targets: int) -> int:
    ours, occupied, allowed = s.colours[s.side & 1], s.colours[0] | s.colours[1], _evasion_squares(s)
    for kind in range(KNIGHT, KING + 1):
        pieces = s.kinds[kind] & ours
        while pieces:
            origin = lsb(pieces)
            reach = piece_attacks(kind, origin, occupied) & targets & (_EVERYWHERE if kind == KING else allowed)
            while reach:
                count = _add(s, count, origin, lsb(reach), NORMAL)
                reach = clear_lsb(reach)
            pieces = clear_lsb(pieces)
    return count


@kernel
def add_tactical_moves(s: State, count: int) -> int:
    """Adds captures and promotions to the row `s.row`, from index `count` on. Returns the new count."""
    side, en_passant = s.side & 1, s.en_passant[s.ply]
    theirs, empty, allowed = s.colours[side ^ 1], ~(s.colours[0] | s.colours[1]), _evasion_squares(s)
    victims = theirs | (1 << en_passant if en_passant else 0)
    candidates = pawn_targets(victims, side ^ 1) | ahead(_LAST_RANKS, side ^ 1)
    pawns = s.kinds[PAWN] & s.colours[side] & candidates  # Most pawns can neither capture nor promote.
    while pawns:
        origin = lsb(pawns) & 63
        reach = (PAWN_ATTACKS[side, origin] & theirs | ahead(1 << origin, side) & empty & _LAST_RANKS) & allowed
        while reach:
            if reach & _LAST_RANKS:
                for kind in range(KNIGHT, QUEEN + 1):
                    count = _add(s, count, origin, lsb(reach), PROMOTION + kind)
            else:
                count = _add(s, count, origin, lsb(reach), NORMAL)
            reach = clear_lsb(reach)
        if en_passant and PAWN_ATTACKS[side, origin] & 1 << en_passant:
            count = _add(s, count, origin, en_passant, EN_PASSANT)
        pawns = clear_lsb(pawns)
    return _add_piece_moves(s, count, theirs)


@kernel
def add_quiet_moves(s: State, count: int) -> int:
    side, empty, allowed = s.side & 1, ~(s.colours[0] | s.colours[1]), _evasion_squares(s)
    reach, step = ahead(s.kinds[PAWN] & s.colours[side], side) & empty & ~_LAST_RANKS, -8 if side else 8
    for steps in range(1, 3):
        targets = reach & allowed
        while targets:
            count = _add(s, count, lsb(targets) - steps * step, lsb(targets), NORMAL)
            targets = clear_lsb(targets)
        reach = ahead(reach & _THIRD_RANK << 24 * side, side) & empty
    rooks = 0 if s.checkers[s.ply] else s.castling[s.ply] & s.colours[side]
    while rooks:
        if not BETWEEN[king_square(s, side), lsb(rooks) & 63] & ~empty:
            count = _add(s, count, king_square(s, side), lsb(rooks), CASTLING)
        rooks = clear_lsb(rooks)
    return _add_piece_moves(s, count, empty)


@kernel
def _is_attacked(s: State, square: int, occupied: int) -> bool:
    return bool(attackers(s, square, occupied) & s.colours[s.side & 1 ^ 1] & occupied)


@kernel
def _can_castle(s: State, king: int, rook: int) -> bool:
    """In Chess960 either piece may stand where the other lands, and the rook may be shielding the king's landing."""
    others = (s.colours[0] | s.colours[1]) ^ 1 << king ^ 1 << rook
    landing, beside = (king & 56) + (6 if rook > king else 2), (king & 56) + (5 if rook > king else 3)
    path = BETWEEN[king, landing] | 1 << landing
    if (path | BETWEEN[rook, beside] | 1 << beside) & others:
        return False
    while path:
        if _is_attacked(s, lsb(path), others):
            return False
        path = clear_lsb(path)
    return True


@kernel
def is_legal(s: State, move: int) -> bool:
    origin, target, kind = move & 63, move >> 6 & 63, move >> 12
    king, occupied = king_square(s, s.side), s.colours[0] | s.colours[1]
    if kind == CASTLING:
        return _can_castle(s, origin, target)
    if kind == EN_PASSANT:  # Two pawns leave one rank, which the test for pins does not cover.
        return not _is_attacked(s, king, occupied ^ 1 << origin ^ 1 << target ^ 1 << (target ^ 8))
    if origin == king:
        return not _is_attacked(s, target, occupied ^ 1 << origin)
    return not s.pinned[s.ply] & 1 << origin or bool(LINE[king, origin] & 1 << target)


@kernel
def is_pseudo_legal(s: State, move: int) -> bool:
    """Whether a stored move is pseudo-legal here.

    Castling, en passant and promotions are always refused, and so they are tried only once they are generated.
    """
    origin, target, side = move & 63, move >> 6 & 63, s.side & 1
    piece, occupied = s.board[origin], s.colours[0] | s.colours[1]
    if move >> 12 or piece == EMPTY or piece & 1 != side:
        return False
    if piece >> 1 == PAWN:
        step = ahead(1 << origin, side) & ~occupied
        double_step = ahead(step & _THIRD_RANK << 24 * side, side) & ~occupied
        reach = (PAWN_ATTACKS[side, origin] & s.colours[side ^ 1] | step | double_step) & ~_LAST_RANKS
    else:
        reach = piece_attacks(piece >> 1, origin, occupied) & ~s.colours[side]
    return bool(reach & 1 << target & (_EVERYWHERE if piece >> 1 == KING else _evasion_squares(s)))


@inlined
def is_quiet(s: State, move: int) -> bool:
    return move >> 12 == CASTLING or (move >> 12 == NORMAL and s.board[move >> 6 & 63] == EMPTY)


@kernel
def list_legal_moves(s: State) -> int:
    """Writes the legal moves into this ply's row, and returns their number."""
    s.row = row = 2 * s.ply
    count = 0
    for index in range(add_quiet_moves(s, add_tactical_moves(s, 0))):
        if is_legal(s, s.moves[row, index]):
            s.moves[row, count] = s.moves[row, index]
            count += 1
    return count
