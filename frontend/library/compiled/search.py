"""Replaying games to see whether they reach a position, or some material."""

from frontend.library.compiled.board import home_pawns, legal_en_passant, material, piece_count, play, reset
from frontend.library.compiled.verdicts import ENDS_HERE, NOT_REACHED
from frontend.pogon.compiled.chess.state import PAWN, State
from frontend.pogon.compiled.intrinsics import popcount
from frontend.pogon.compiled.kernel import Moves, Numbers, NumbersOut, Offsets, entry, inlined

# A target has the bitboards of the six kinds of piece, and then these.
_WHITE, _SIDE, _CASTLING, _EN_PASSANT = range(6, 10)


@inlined
def _is_at(s: State, target: Numbers) -> bool:
    if s.colours[0] != target[_WHITE] or s.side != target[_SIDE] or s.castling[s.ply] != target[_CASTLING]:
        return False
    for kind in range(6):
        if s.kinds[kind] != target[kind]:
            return False
    return bool(legal_en_passant(s) == target[_EN_PASSANT])


@entry
def find_position(s: State, moves: Moves, offsets: Offsets, rows: Numbers, target: Numbers, found: NumbersOut) -> None:
    """For each row, `found` gets the move that was played when the game first reached the target."""
    home, pieces = home_pawns(target[PAWN], target[_WHITE]), 0
    for kind in range(6):
        pieces += popcount(target[kind])
    for place in range(len(rows)):
        found[place] = NOT_REACHED
        end = min(int(offsets[rows[place] + 1]), len(moves))
        reset(s)
        for at in range(offsets[rows[place]], end + 1):
            if _is_at(s, target):
                found[place] = int(moves[at]) if at < end else ENDS_HERE
                break
            if at == end or home & ~home_pawns(s.kinds[PAWN], s.colours[0]) or piece_count(s) < pieces:
                break
            play(s, moves[at])


@entry
def find_material(s: State, moves: Moves, offsets: Offsets, rows: Numbers, wanted: Numbers, found: NumbersOut) -> None:
    """`wanted` has a mask and the material under it, and then the same with the colours swapped."""
    for place in range(len(rows)):
        found[place] = 0
        end = min(int(offsets[rows[place] + 1]), len(moves))
        reset(s)
        for at in range(offsets[rows[place]], end + 1):
            if s.rule50[s.ply] == 0 and (material(s) & wanted[0] == wanted[1] or material(s) & wanted[2] == wanted[3]):
                found[place] = 1
                break
            if at < end:
                play(s, moves[at])
