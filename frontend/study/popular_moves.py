"""The moves that people of a rating play in a position, each with the engine's score and its part in a trap."""

from collections.abc import Callable
from typing import NamedTuple

from frontend.evaluation.accuracy import Judgement, judgement_for
from frontend.evaluation.forecast import Forecast
from frontend.evaluation.steps import Steps, forecast
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.required import required
from frontend.study.traps import (
    PROOF,
    Assessed,
    Trap,
    assess,
    is_costly,
    likely_replies,
    loss_of,
    prove,
    suspected_trap,
)

_MOST_MOVES = 6
_RAREST_MOVE = 0.02
_POPULAR_SHARE = 0.1


class PopularMove(NamedTuple):
    reached: Position
    share: float
    assessed: Assessed | None = None
    """It is `None` until the engine has searched the move."""
    is_best: bool = False
    judgement: Judgement | None = None
    is_fall: bool = False
    """Whether the move falls into a trap: many people play it, and the engine punishes it."""
    trap: Trap | None = None
    """The trap that the move sets."""


def _with_best(moves: list[PopularMove], proposed: PopularMove, side: Side) -> list[PopularMove]:
    """Marks the move with the best score. The one that the engine has proposed is added unless another outscores it."""
    name = proposed.reached.move
    listed = next((move for move in moves if move.reached.move == name), None)
    best = max([listed or proposed, *moves], key=lambda move: required(move.assessed).chances(side))
    return [move._replace(is_best=move is best) for move in ([*moves, best] if best is proposed else moves)]


def popular_moves(
    position: Position, rating: int, with_scores: bool, show: Callable[[Forecast, list[PopularMove]], object]
) -> Steps[None]:
    """Calls `show` with the shares, and again with each finding. The best move is listed even if it is rare."""
    foreseen = yield from forecast(position, rating)
    choices = [one for one in foreseen.choices[:_MOST_MOVES] if one.share >= _RAREST_MOVE] or foreseen.choices[:1]
    moves = [PopularMove(position.after(choice.move), choice.share) for choice in choices]
    show(foreseen, list(moves))
    if not with_scores:
        return
    before = yield from assess(position, PROOF)
    best, side = before.best_move, position.side
    # A move is faulted only if it is also worse than the score that the engine's own move is shown with.
    standard = (yield from assess(position.after(best), PROOF)) if best else before
    for place, move in enumerate(moves):
        after = yield from assess(move.reached, PROOF)
        lost = min(loss_of(before, after), standard.chances(side) - after.chances(side))
        moves[place] = move._replace(
            assessed=after,
            judgement=judgement_for(lost),
            is_fall=move.share >= _POPULAR_SHARE and is_costly(lost, after.chances(side)),
        )
        show(foreseen, list(moves))
    if best:
        moves = _with_best(moves, PopularMove(standard.position, foreseen.share_of([best]), standard), side)
        show(foreseen, list(moves))
    for place, move in enumerate(moves):
        if move.assessed and move.judgement is None:
            replies = yield from likely_replies(move.assessed, rating)
            suspect = suspected_trap((move.reached,), 1, move.assessed, replies)
            if suspect and (trap := (yield from prove(suspect))):
                moves[place] = move._replace(trap=trap)
                show(foreseen, list(moves))
