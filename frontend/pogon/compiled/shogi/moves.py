"""Generating pseudo-legal moves. `is_legal` tests a move only when it is about to be searched, which most never are.

A move is always written to the list, and then counted only if it is possible. That avoids unpredictable branches.
"""

import numpy as np

from frontend.pogon.compiled.intrinsics import clear_lsb, lsb
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.shogi.codes import DROP, EMPTY, KING, PAWN, PROMOTES, SQUARES
from frontend.pogon.compiled.shogi.geometry import (
    CHOICES,
    DIRECTIONS,
    FILE_BITS,
    IN_ZONE,
    LINES,
    MAY_PROMOTE,
    MAY_STAY,
    OWNERS,
    SHOULD_STAY,
    SLIDES,
    STEPS,
)
from frontend.pogon.compiled.shogi.position import attackers, king_square, make, piece_before, slides_on, unmake
from frontend.pogon.compiled.shogi.state import MAX_MOVES, OF_KIND, SENTE_KING, SLIDERS, State

_LAST = MAX_MOVES - 1
_SQUARES = np.array(SQUARES, np.int8)
_PAWNS, _KINGS = int(OF_KIND[PAWN]), int(OF_KIND[KING])


@inlined
def _wanted_choices(s: State) -> int:
    """The search leaves out moves that needlessly decline a promotion, except at the root."""
    return MAY_PROMOTE | (MAY_STAY if s.lists_all_moves or s.seeks_mate or not s.ply else SHOULD_STAY)


@inlined
def _choices(s: State, origin: int, target: int) -> int:
    return int(CHOICES[s.board[origin & 127] & 31, IN_ZONE[s.side & 1, origin & 127] & 1, target & 127])


@inlined
def _add(s: State, count: int, origin: int, target: int, wanted: int) -> int:
    choices, move = _choices(s, origin, target) & wanted, origin | target << 7
    s.moves[s.row & 511, count & _LAST] = move | PROMOTES
    count += choices & MAY_PROMOTE
    s.moves[s.row & 511, count & _LAST] = move
    return count + (choices > MAY_PROMOTE)


@inlined
def _add_moves_to(s: State, count: int, target: int, pieces: int) -> int:
    pieces &= attackers(s, target)
    while pieces:
        count = _add(s, count, s.squares[lsb(pieces) & 63], target, _wanted_choices(s))
        pieces = clear_lsb(pieces)
    return count


@inlined
def _may_drop(s: State, piece: int, target: int) -> bool:
    is_second_pawn = (piece >> 1 == PAWN) & (s.pawn_files[piece & 1] & FILE_BITS[target & 127] != 0)
    return bool((CHOICES[piece & 31, 0, target & 127] & MAY_STAY != 0) & (not is_second_pawn))


@inlined
def _add_drops(s: State, count: int, empty_squares: int) -> int:
    """Adds the drops on the first squares of `s.empty_squares`."""
    for kind in range(KING):
        piece = 2 * kind + (s.side & 1)
        if s.hands[piece]:
            for index in range(empty_squares):
                target = s.empty_squares[index & 127]
                s.moves[s.row & 511, count & _LAST] = DROP + kind | target << 7
                count += _may_drop(s, piece, target)
    return count


@kernel
def _add_evasions(s: State, count: int, captures: bool) -> int:
    king, checkers, side = king_square(s, s.side), s.checkers[s.ply], s.side & 1
    for step in DIRECTIONS:
        if OWNERS[s.board[(king + step) & 127] & 31] == side ^ 1 if captures else s.board[(king + step) & 127] == EMPTY:
            s.moves[s.row & 511, count & _LAST] = king | king + step << 7
            count += not attackers(s, king + step) & s.on_board[side ^ 1]
    if clear_lsb(checkers):
        return count
    checker, others, between = s.squares[lsb(checkers) & 63] & 127, s.on_board[side] & ~_KINGS, 0
    if captures:
        return _add_moves_to(s, count, checker, others)
    step = LINES[king, checker]
    while step and king + (between + 1) * step != checker:
        s.empty_squares[between & 127] = king + (between + 1) * step
        count, between = _add_moves_to(s, count, king + (between + 1) * step, others), between + 1
    return _add_drops(s, count, between)


@kernel
def add_tactical_moves(s: State, count: int) -> int:
    """Adds captures and pawns' promotions to the row `s.row`, from index `count` on. Returns the new count."""
    if s.checkers[s.ply]:
        return _add_evasions(s, count, True)
    side = s.side & 1
    ours, theirs, attacked = s.on_board[side], s.on_board[side ^ 1], 0
    while theirs:
        attacked |= (attackers(s, s.squares[lsb(theirs) & 63]) & ours != 0) << lsb(theirs)
        theirs = clear_lsb(theirs)
    while attacked:
        count, attacked = _add_moves_to(s, count, s.squares[lsb(attacked) & 63], ours), clear_lsb(attacked)
    pawns, forwards = ours & _PAWNS, 2 * side - 1
    while pawns:
        origin = s.squares[lsb(pawns) & 63] & 127
        target = (origin + forwards) & 127
        s.moves[s.row & 511, count & _LAST] = origin | target << 7 | PROMOTES
        count += _choices(s, origin, target) & MAY_PROMOTE & (s.board[target] == EMPTY)
        pawns = clear_lsb(pawns)
    return count


@kernel
def add_quiet_moves(s: State, count: int) -> int:
    if s.checkers[s.ply]:
        return _add_evasions(s, count, False)
    pieces, wanted = s.on_board[s.side & 1], _wanted_choices(s)
    while pieces:
        origin = s.squares[lsb(pieces) & 63] & 127
        piece, index = s.board[origin] & 31, 0
        for_steps = wanted & ~MAY_PROMOTE if piece >> 1 == PAWN else wanted
        while STEPS[piece, index & 15]:
            target = (origin + STEPS[piece, index & 15]) & 127
            count, index = _add(s, count, origin, target, for_steps if s.board[target] == EMPTY else 0), index + 1
        index = 0
        while SLIDES[piece, index & 7]:
            target = (origin + SLIDES[piece, index & 7]) & 127
            while s.board[target] == EMPTY:
                count, target = _add(s, count, origin, target, wanted), (target + SLIDES[piece, index & 7]) & 127
            index += 1
        pieces = clear_lsb(pieces)
    if not s.in_hand[s.side & 1]:
        return count
    empty_squares = 0
    for square in _SQUARES:
        s.empty_squares[empty_squares & 127] = square
        empty_squares += s.board[square & 127] == EMPTY
    return _add_drops(s, count, empty_squares)


@kernel
def _keeps_king_safe(s: State, move: int) -> bool:
    origin, target, king = move & 127, move >> 7 & 127, king_square(s, s.side)
    if origin >= DROP:
        return True
    theirs = s.on_board[s.side & 1 ^ 1]
    if origin == king and attackers(s, target) & theirs:
        return False
    sliders = attackers(s, origin) & theirs & SLIDERS
    while sliders:
        step, sliders = slides_on(s, lsb(sliders), origin), clear_lsb(sliders)
        if origin == king:
            if target == king + step:
                return False
        elif step and LINES[origin, king] == step and LINES[target, king] != step:
            behind = origin + step
            while s.board[behind & 127] == EMPTY:
                behind += step
            return bool(behind != king)
    return True


@kernel
def mates(s: State, move: int) -> bool:
    """Whether a move mates. A pawn dropped in reply counts as a way out, even if it would itself be a mate."""
    make(s, move)
    s.row = row = 2 * s.ply
    is_mate = s.checkers[s.ply] != 0
    if is_mate:
        for index in range(_add_evasions(s, _add_evasions(s, 0, True), False)):
            if _keeps_king_safe(s, s.moves[row, index]):
                is_mate = False
                break
    unmake(s)
    return bool(is_mate)


@kernel
def is_legal(s: State, move: int) -> bool:
    if move & 127 == DROP + PAWN and (move >> 7) + 2 * s.side - 1 == king_square(s, s.side ^ 1):
        return not mates(s, move)
    return _keeps_king_safe(s, move)


@inlined
def _stops_check(s: State, target: int) -> bool:
    checkers, king = s.checkers[s.ply], king_square(s, s.side)
    checker = s.squares[lsb(checkers) & 63] & 127
    is_between = LINES[king, target & 127] == LINES[king, checker] != 0 and abs(target - king) < abs(checker - king)
    return not clear_lsb(checkers) and bool(target == checker or is_between)


@kernel
def is_pseudo_legal(s: State, move: int) -> bool:
    """Whether a stored move is pseudo-legal here."""
    origin, target, piece, side = move & 127, move >> 7 & 127, piece_before(s, move), s.side & 1
    if origin >= DROP:
        is_possible = s.hands[piece & 15] != 0 and s.board[target] == EMPTY and _may_drop(s, piece, target)
    else:
        is_possible = (
            OWNERS[piece] == side
            and OWNERS[s.board[target] & 31] != side
            and attackers(s, target) >> s.numbers[origin] & 1 != 0
            and _choices(s, origin, target) & (MAY_PROMOTE if move & PROMOTES else MAY_STAY) != 0
        )
    return bool(
        is_possible and (not s.checkers[s.ply] or origin == s.squares[SENTE_KING + side] or _stops_check(s, target))
    )


@inlined
def is_quiet(s: State, move: int) -> bool:
    return bool(s.board[move >> 7 & 127] == EMPTY and not (move & PROMOTES and s.board[move & 127] >> 1 == PAWN))


@kernel
def list_legal_moves(s: State) -> int:
    """Writes the legal moves into this ply's row, and returns their number."""
    s.row = row = 2 * s.ply
    s.lists_all_moves, count = 1, 0
    for index in range(add_quiet_moves(s, add_tactical_moves(s, 0))):
        if is_legal(s, s.moves[row, index]):
            s.moves[row, count] = s.moves[row, index]
            count += 1
    s.lists_all_moves = 0
    return count
