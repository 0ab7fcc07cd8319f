"""Judges an endgame that is played out: whether its goal is reached, whether it has slipped, and what to play.

A goal is reached on the board alone. That it has slipped is certain only where the result is known exactly.
"""

from typing import NamedTuple

from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.steps import Steps, evaluate
from frontend.game.outcome import Side
from frontend.game.rules import KING, PAWN, Position, Tablebase
from frontend.message import PotezaError
from frontend.protocols.messages import Limit, Request
from frontend.required import required
from frontend.training.endgames import Endgame, Goal
from frontend.training.king_and_pawn import is_king_and_pawn, moves_to_promote

_ROOK, _QUEEN = 5, 9
# In centipawns: a win has gone at this score, if it was clearly higher, and a draw has gone after such a fall.
_NO_WIN, _SOME_WIN, _FALL = 25, 100, 400


class Slip(NamedTuple):
    is_certain: bool
    is_by_last_move: bool = True


def is_reached(endgame: Endgame, position: Position, side: Side) -> bool:
    """Takes a position in which the game is over, or the user is to move."""
    if outcome := position.outcome():
        return outcome.winner is side or (endgame.goal is Goal.DRAW and outcome.winner is None)
    own, theirs = position.kinds(side), {at: one for at, one in position.kinds(side.other).items() if one != KING}
    strongest = max((kind.value for kind in own.values() if kind != KING), default=0)
    if endgame.goal in (Goal.MATE, Goal.DRAW):
        return endgame.goal is Goal.DRAW and not theirs
    if not theirs:
        return strongest >= _ROOK
    if position.checked() or position.material_lead(side) < _ROOK:
        return False
    pawn_rows = [row if side else 7 - row for (_, row), kind in theirs.items() if kind == PAWN]
    if endgame.goal is Goal.WIN_PAWN:
        return not pawn_rows
    return strongest == _QUEEN and all(kind.value < _QUEEN for kind in theirs.values()) and 6 not in pawn_rows


def _known_result(position: Position, side: Side, tablebase: Tablebase | None = None) -> int | None:
    """Returns 1 if the side wins, 0 for a draw and -1 if it loses."""
    if outcome := position.outcome():
        return 0 if outcome.winner is None else 1 if outcome.winner is side else -1
    if is_king_and_pawn(position):
        return 0 if moves_to_promote(position) is None else position.material_lead(side)
    try:
        result = tablebase.result(position) if tablebase else None
    except PotezaError:  # The tablebase panel names a damaged table, and the endgame goes on with the engine's word.
        return None
    return None if result is None else int(result / 2) * (1 if position.side is side else -1)


def _score(position: Position, side: Side, limit: Limit) -> Steps[int]:
    found = yield from evaluate(Request(position, limit, lines=1))
    return found.score.seen_by(side).centipawns if found.score else 0


def slip_in(
    endgame: Endgame, tried: Position, found: Evaluation | None, limit: Limit, tablebase: Tablebase | None
) -> Steps[Slip | None]:
    """Takes the position after the user's move, and the engine's view of it unless the game is over.

    An engine may misjudge a whole ending, such as a fortress. So its score is held against its score of the start.
    """
    side, wants_draw = tried.side.other, endgame.goal is Goal.DRAW
    if (result := _known_result(tried, side, tablebase)) is not None:
        is_kept = result >= (0 if wants_draw else 1)
        return None if is_kept else Slip(True, _known_result(required(tried.parent), side, tablebase) != result)
    if not wants_draw and not tried.can_win(side):
        return Slip(True)
    if not (found and found.score) or (score := found.score.seen_by(side).centipawns) > (
        -_FALL if wants_draw else _NO_WIN
    ):
        return None
    first = yield from _score(endgame.start, side, limit)
    worst = min(0, first) - _FALL if wants_draw else min(_NO_WIN, first - _SOME_WIN)
    if score > worst:
        return None
    return Slip(False, (yield from _score(required(tried.parent), side, limit)) > worst)


def _after_each(position: Position) -> list[Position]:
    return [position.after(move) for move in dict.fromkeys(one.move for one in position.gestures())]


def _appeal(after: Position) -> tuple[float, ...]:
    """Ranks a move of king and pawn against king: by its result, its speed, and how many answers go wrong."""
    side = after.side.other
    if not is_king_and_pawn(after):
        # The pawn has been taken, or has promoted. A new queen or rook wins unless it is taken or stalemates.
        is_won = not any(one.outcome() for one in (after, *_after_each(after)))
        return (1, after.material_lead(side)) if is_won else (0, -1)
    result = required(_known_result(after, side))
    answers = [_known_result(one, side) for one in _after_each(after)]
    traps = sum(one is not None and one > result for one in answers) / max(1, len(answers))
    is_new = all(after.key() != one.key() for one in after.history()[0].line(after.history()[1][:-1]))
    return result, -result * (moves_to_promote(after) or 0), is_new, traps


def best_move(found: Evaluation) -> str | None:
    """Returns the engine's move, or with king and pawn against king the exact one that is hardest to meet."""
    position = found.position
    if not is_king_and_pawn(position):
        return found.move
    return max(_after_each(position), key=lambda one: (_appeal(one), one.move == found.move)).move
