"""The ways in which a game of chess ends without a search having to find them."""

from frontend.pogon.compiled.chess.state import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, State
from frontend.pogon.compiled.intrinsics import popcount
from frontend.pogon.compiled.kernel import inlined
from frontend.pogon.compiled.state import NO_MOVE, NO_SCORE

STALEMATE_LOSES = False


@inlined
def score_by_rule(s: State) -> int:
    """Returns 0 if material or repetition draws, and otherwise `NO_SCORE`.

    One repetition within the search is enough, as it could be forced again.
    """
    if not s.kinds[PAWN] | s.kinds[ROOK] | s.kinds[QUEEN] and popcount(s.kinds[KNIGHT] | s.kinds[BISHOP]) <= 1:
        return 0
    here, seen = s.game_plies + s.ply, False
    for back in range(4, min(s.rule50[s.ply], s.plies_from_null[s.ply]) + 1, 2):
        if s.keys[here - back] == s.keys[here]:
            if seen or back < s.ply:
                return 0
            seen = True
    return NO_SCORE


@inlined
def plies_to_draw(s: State) -> int:
    """Returns the plies that the fifty-move rule still allows."""
    return int(100 - s.rule50[s.ply & 255])


@inlined
def mating_move(s: State) -> int:
    """Mates in one are too rare in chess to repay a test at every node."""
    return NO_MOVE
