"""The ways in which a game of shogi ends without a search: repetition, the declaration, and a mate in one."""

import numpy as np

from frontend.pogon.compiled.intrinsics import clear_lsb, lsb, popcount
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.shogi.codes import BISHOP, DROP, EMPTY, KING, KNIGHT, LANCE, PROMOTED, PROMOTES, ROOK
from frontend.pogon.compiled.shogi.geometry import (
    CHOICES,
    DIRECTIONS,
    IN_ZONE,
    MAY_PROMOTE,
    MAY_STAY,
    NOBODY,
    OWNERS,
    PIECES,
    offsets,
)
from frontend.pogon.compiled.shogi.moves import is_legal, mates
from frontend.pogon.compiled.shogi.position import attackers, key, king_square
from frontend.pogon.compiled.shogi.see import uncovered
from frontend.pogon.compiled.shogi.state import OF_KIND, SEEN_SLOTS, State
from frontend.pogon.compiled.state import NO_MOVE, NO_SCORE
from frontend.pogon.scores import MATE
from frontend.rules.shogi import pieces

STALEMATE_LOSES = True

_NEVER = 1_000_000
_REPETITIONS = 4
_POINTS_NEEDED = (28, 27)
_PIECES_NEEDED = 10
_MAJORS, _KINGS, _KNIGHTS = int(OF_KIND[BISHOP] | OF_KIND[ROOK]), int(OF_KIND[KING]), int(OF_KIND[KNIGHT])
_AROUND = [*DIRECTIONS.tolist(), 0]
_KING_ITSELF = 1 << 8


def _cover(piece: int, start: int) -> int:
    reach = offsets(pieces.STEPS, piece) + [step * far for step in offsets(pieces.SLIDES, piece) for far in (1, 2)]
    return sum(1 << index for index, square in enumerate(_AROUND) if square - start in reach)


_COVERS = np.zeros((64, 8), np.int16)
"""Which of a king's neighbours, and the king itself, a piece attacks from each of those neighbours."""
_COVERS[:EMPTY] = [[_cover(piece, start) for start in _AROUND[:8]] for piece in PIECES]


@kernel
def _repetition_score(s: State) -> int:
    """One repetition within the search is enough, as it could be forced again. Whoever checked throughout loses."""
    here, times = s.game_plies + s.ply, 1
    for back in range(4, s.plies_from_null[s.ply] + 1, 2):
        if s.keys[here - back] == s.keys[here]:
            times += 1
            if back <= s.ply or times == _REPETITIONS:
                if 2 * s.checks_in_a_row[here] >= back:
                    return int(MATE - s.ply)
                return int(s.ply - MATE) if 2 * s.checks_in_a_row[here - 1] >= back else 0
    return NO_SCORE


@kernel
def _may_declare(s: State) -> bool:
    side, entered = s.side & 1, 0
    others = s.on_board[side] & ~_KINGS
    while others:
        entered |= int(np.int64(IN_ZONE[side, s.squares[lsb(others) & 63] & 127]) << lsb(others))
        others = clear_lsb(others)
    counted = entered | s.in_hand[side]
    return (
        popcount(entered) >= _PIECES_NEEDED
        and popcount(counted) + 4 * popcount(counted & _MAJORS) >= _POINTS_NEEDED[side]
    )


@inlined
def score_by_rule(s: State) -> int:
    """Returns the mover's score if repetition or the declaration decides the game, and otherwise `NO_SCORE`."""
    score = _repetition_score(s) if s.seen[key(s) & SEEN_SLOTS - 1] > 1 else NO_SCORE
    if score == NO_SCORE and IN_ZONE[s.side & 1, king_square(s, s.side)] and not s.checkers[s.ply] and _may_declare(s):
        return int(MATE - s.ply - 1)
    return score


@inlined
def plies_to_draw(s: State) -> int:
    return _NEVER


@inlined
def _is_mate(s: State, move: int) -> bool:
    return is_legal(s, move) and mates(s, move)


@kernel
def _mate_beside_king(s: State, direction: int, needed: int) -> int:
    """Tries the checks from one of the king's neighbours that would attack all the `needed` squares."""
    side, direction = s.side & 1, direction & 7
    target = (king_square(s, side ^ 1) + DIRECTIONS[direction]) & 127
    if s.board[target] == EMPTY:
        for kind in range(LANCE, KING):
            piece = 2 * kind + side
            if s.hands[piece] and not needed & ~_COVERS[piece, direction] and mates(s, DROP + kind | target << 7):
                return int(DROP + kind | target << 7)
    supporters = attackers(s, target) & s.on_board[side]
    movers = supporters & ~_KINGS
    while movers:
        origin, movers = s.squares[lsb(movers) & 63] & 127, clear_lsb(movers)
        if clear_lsb(supporters) or uncovered(s, origin, target) & s.on_board[side]:
            piece, move = s.board[origin] & 31, origin | target << 7
            choices = CHOICES[piece, IN_ZONE[side, origin] & 1, target]
            if (
                choices & MAY_PROMOTE
                and not needed & ~_COVERS[piece + 2 * PROMOTED, direction]
                and _is_mate(s, move | PROMOTES)
            ):
                return int(move | PROMOTES)
            if choices & MAY_STAY and not needed & ~_COVERS[piece, direction] and _is_mate(s, move):
                return int(move)
    return NO_MOVE


@kernel
def _mate_by_knight(s: State) -> int:
    side, king = s.side & 1, king_square(s, s.side ^ 1)
    knight, behind = 2 * KNIGHT + side, 2 - 4 * side
    if not 1 <= king % 10 + behind <= 9:
        return NO_MOVE
    for target in (king + behind - 10, king + behind + 10):
        owner = OWNERS[s.board[target & 127] & 31]
        if (owner != NOBODY and owner != side ^ 1) or attackers(s, target) & s.on_board[side ^ 1]:
            continue
        if owner == NOBODY and s.hands[knight] and mates(s, DROP + KNIGHT | target << 7):
            return int(DROP + KNIGHT | target << 7)
        knights = attackers(s, target) & s.on_board[side] & _KNIGHTS
        while knights:
            origin, knights = s.squares[lsb(knights) & 63] & 127, clear_lsb(knights)
            if s.board[origin] == knight and _is_mate(s, origin | target << 7):
                return int(origin | target << 7)
    return NO_MOVE


@kernel
def mating_move(s: State) -> int:
    """Returns a mate in one for a mover who is not in check, or `NO_MOVE`.

    It looks only at checks from beside the king and by knights, on squares that no defender but the king attacks. It
    misses other mates, but one that it returns is certain.
    """
    side, king, escapes, targets = s.side & 1, king_square(s, s.side ^ 1), 0, 0
    ours, defenders = s.on_board[side], s.on_board[side ^ 1] & ~_KINGS
    for direction in range(8):
        square = (king + DIRECTIONS[direction]) & 127
        owner, is_attacked = OWNERS[s.board[square] & 31], attackers(s, square) & ours != 0
        escapes |= (((owner == NOBODY) | (owner == side)) & (not is_attacked)) << direction
        is_undefended = attackers(s, square) & defenders == 0
        targets |= (((owner == NOBODY) | (owner == side ^ 1)) & is_attacked & is_undefended) << direction
    while targets:
        move = _mate_beside_king(s, lsb(targets), escapes | _KING_ITSELF)
        if move:
            return move
        targets = clear_lsb(targets)
    return NO_MOVE if escapes else _mate_by_knight(s)
