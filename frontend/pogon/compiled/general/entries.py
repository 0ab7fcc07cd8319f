"""The small entry points: setting a position up, and looking at it."""

from frontend.pogon.compiled.intrinsics import load
from frontend.pogon.compiled.kernel import entry

from .evaluation import evaluate
from .game import State, compute_state, list_legal_moves, make, make_root, unmake


@entry
def advance(s: State, move: int, as_root: bool) -> int:
    """Makes a move or, given none, computes the state from the board. Returns the position's evaluation.

    With `as_root`, the search will start from the new position, and the previous one becomes part of the game's
    history.
    """
    if not move:
        compute_state(s)
    else:
        make(s, move)
        if as_root:
            make_root(s)
            s.ply, s.game_plies, s.plies_from_null[0] = 0, s.game_plies + 1, s.plies_from_null[1]
            compute_state(s)
    return evaluate(s)


@entry
def perft(s: State, depth: int) -> int:
    """Counts the positions `depth` plies ahead. At depth 1, it leaves the legal moves in this ply's row."""
    count, row, total = list_legal_moves(s), 2 * s.ply, 0
    if depth <= 1 or load(s.stop_address):
        return count
    for index in range(count):
        make(s, s.moves[row, index])
        total += perft(s, depth - 1)
        unmake(s)
    return total
