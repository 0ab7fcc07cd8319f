"""The small entry points: setting a position up, and looking at it."""

from frontend.pogon.compiled.evaluation import evaluate
from frontend.pogon.compiled.intrinsics import load
from frontend.pogon.compiled.kernel import entry
from frontend.pogon.compiled.moves import list_legal_moves
from frontend.pogon.compiled.position import compute_state, make, unmake
from frontend.pogon.compiled.state import State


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
            s.castling[0], s.en_passant[0], s.rule50[0], s.plies_from_null[0] = (
                s.castling[1],
                s.en_passant[1],
                s.rule50[1],
                s.plies_from_null[1],
            )
            s.ply, s.game_plies = 0, s.game_plies + 1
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
