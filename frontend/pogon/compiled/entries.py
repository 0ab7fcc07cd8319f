"""The small entry points: setting a position up, and looking at it."""

from frontend.pogon.compiled.evaluation import evaluate
from frontend.pogon.compiled.intrinsics import load
from frontend.pogon.compiled.kernel import entry
from frontend.pogon.compiled.moves import list_legal_moves
from frontend.pogon.compiled.position import derive, make, unmake
from frontend.pogon.compiled.state import State


@entry
def settle(s: State, move: int, as_root: bool) -> int:
    """Makes a move or, given none, derives the position from the board. Returns its evaluation.

    With `as_root`, the new position is where the search starts, and the one before joins the game's past.
    """
    if not move:
        derive(s)
    else:
        make(s, move)
        if as_root:
            s.castling[0], s.en_passant[0], s.fifty[0], s.since_pass[0] = (
                s.castling[1],
                s.en_passant[1],
                s.fifty[1],
                s.since_pass[1],
            )
            s.ply, s.past = 0, s.past + 1
            derive(s)
    return evaluate(s)


@entry
def perft(s: State, depth: int) -> int:
    """At depth 1, it leaves the legal moves in this ply's row."""
    count, row, total = list_legal_moves(s), 2 * s.ply, 0
    if depth <= 1 or load(s.stop_address):
        return count
    for index in range(count):
        make(s, s.moves[row, index])
        total += perft(s, depth - 1)
        unmake(s)
    return total
