"""Finding what an engine's lines prove about a bad move. Whatever they leave in doubt gives no reason."""

from itertools import accumulate
from typing import NamedTuple

from frontend.evaluation.evaluation import Evaluation
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import PAWN, Position, Square
from frontend.game.score import Bound
from frontend.required import required
from frontend.study.reasons import Reason, ReasonKind

# In pawns: the exchange, or a piece for a pawn.
_LEAST_LOSS = 2
# A move that costs material but less than this on the engine's scale is a sacrifice with compensation.
_LEAST_CENTIPAWNS = 150
# In plies. A shorter line may end just before a recapture.
_SHORTEST_LINE = 3
# In plies. What the best line gives up later than this is a matter of plans, not of the position at hand.
_BEST_LINE_HORIZON = 9
# In plies after the fork. It leaves room for one check or trade before the forking piece takes.
_LATEST_CAPTURE = 4


class _Ply(NamedTuple):
    position: Position
    """After the move."""
    origin: Square | None
    target: Square | None
    captured: Square | None
    captured_value: int
    gain: int
    """What the move wins by capture and promotion, in pawns."""


def proven_reason(tried: Position, best: Evaluation, reply: Evaluation | None) -> Reason | None:
    """`best` evaluates the position before the move, and `reply` the one after it, unless the move ended the game."""
    mover, better, refutation = tried.side.other, best.best_line(), reply.best_line() if reply else []
    if best.score is None or tried.move == best.move:
        return None
    if reply and _ends_in_mate(reply, refutation, mover.other) and not _sees_mate(best, mover.other):
        return Reason(ReasonKind.MATE_ALLOWED, refutation[0], plies=len(refutation))
    if _ends_in_mate(best, better, mover) and _gives_up_mate(tried, reply):
        return Reason(ReasonKind.MATE_MISSED, plies=len(better))
    if reply is None or reply.score is None or len(better) < 2 or len(refutation) < _SHORTEST_LINE:
        return None
    if best.score.seen_by(mover).centipawns - reply.score.seen_by(mover).centipawns < _LEAST_CENTIPAWNS:
        return None
    plies = [_ply(position) for position in (tried, *refutation)]
    ceiling = min(_level_before(plies[0]), _lowest_level(better)) - _LEAST_LOSS
    return _fork(plies, ceiling) or _hanging(plies, ceiling)


def _sees_mate(evaluation: Evaluation, winner: Side) -> bool:
    score = evaluation.score.seen_by(winner) if evaluation.score else None
    return score is not None and score.mate and score.value > 0 and score.bound is not Bound.UPPER


def _ends_in_mate(evaluation: Evaluation, line: list[Position], winner: Side) -> bool:
    """The score says that the mate is forced, and the line shows it on the board.

    A line that mates sooner than the score says has a poor defence in it, so its length proves nothing.
    """
    if not line or not _sees_mate(evaluation, winner) or line[-1].outcome() != Outcome(winner, Ending.MATE):
        return False
    return len(line) == 1 or (len(line) + 1) // 2 >= abs(required(evaluation.score).value)


def _gives_up_mate(tried: Position, reply: Evaluation | None) -> bool:
    if outcome := tried.outcome():
        return outcome.winner is not tried.side.other
    return reply is not None and reply.score is not None and not _sees_mate(reply, tried.side.other)


def _ply(position: Position) -> _Ply:
    """The move that led to `position`."""
    before = required(position.parent)
    origin, target = before.span(position.move) or (None, None)
    victims, own_before, own = before.kinds(position.side), before.kinds(before.side), position.kinds(before.side)
    captured = next(iter(victims.keys() - position.kinds(position.side).keys()), None)
    value = victims[captured].value if captured else 0
    is_drop = len(own) > len(own_before)
    promotion = 0 if is_drop else sum(one.value for one in own.values()) - sum(one.value for one in own_before.values())
    return _Ply(position, origin, target, captured, value, value + promotion)


def _levels(plies: list[_Ply]) -> list[int]:
    """After each ply, how much material the side that made the first one has won since the start of the line."""
    return list(accumulate(-ply.gain if index % 2 else ply.gain for index, ply in enumerate(plies)))


def _level_before(ply: _Ply) -> int:
    """The level from which a loss counts. What a recapture takes is no gain, for it only restores the level."""
    before = required(ply.position.parent)
    last = _ply(before) if before.parent else None
    return min(ply.gain, last.gain) if last and last.captured and last.target == ply.captured else 0


def _lowest_level(line: list[Position]) -> int:
    """The worst that the best line comes to. A capture counts once the mover has had the chance to take back."""
    plies = [_ply(position) for position in line[:_BEST_LINE_HORIZON]]
    levels = _levels(plies)
    last = levels[-1] if len(plies) % 2 else levels[-1] + _won_back(plies[-1])
    return min(*levels[::2], last)


def _won_back(ply: _Ply) -> int:
    """What the other side can win by captures on the move's square, each made with the least valuable piece."""
    position = ply.position
    own, victims = position.kinds(position.side), position.kinds(position.side.other)
    captures = [gesture for gesture in position.gestures() if gesture.captures and gesture.target == ply.target]
    if not captures or ply.target not in victims:
        return 0
    cheapest = min(captures, key=lambda gesture: own[gesture.origin].value)
    return max(0, victims[ply.target].value - _won_back(_ply(position.after(cheapest.move))))


def _is_lost(plies: list[_Ply], index: int, ceiling: int) -> bool:
    """Whether the opponent's capture at this index wins material on its square, and the line never wins it back."""
    capture, levels = plies[index], _levels(plies)
    if capture is plies[-1] or max(*levels[index::2], levels[-1]) > ceiling:
        return False
    loss = capture.captured_value - _won_back(capture)
    # A queen that is traded for a queen is not lost, even if the knight that takes back is.
    taker = required(capture.position.parent).kinds(capture.position.side.other)[required(capture.origin)]
    is_traded = taker.value >= capture.captured_value > loss
    return loss >= _LEAST_LOSS and not is_traded


def _hanging(plies: list[_Ply], ceiling: int) -> Reason | None:
    tried, answer = plies[:2]
    is_recapture = tried.target == answer.captured and tried.captured_value > PAWN.value
    if answer.captured and answer.captured_value > PAWN.value and not is_recapture and _is_lost(plies, 1, ceiling):
        return Reason(ReasonKind.HANGING, answer.position, (answer.captured,))
    return None


def _fork(plies: list[_Ply], ceiling: int) -> Reason | None:
    reply, forker = plies[1].position, required(plies[1].target)
    forked = _threatened(reply, forker)
    for index, ply in enumerate(plies[2 : 2 + _LATEST_CAPTURE], 2):
        if forker in (ply.origin, ply.captured):
            touched = {square for earlier in plies[2:index] for square in (earlier.origin, earlier.target)}
            others = [square for square in forked if square != ply.captured]
            is_taken = ply.captured in forked and ply.captured not in touched
            is_the_greater_loss = ply.captured_value > plies[1].captured_value
            if is_taken and is_the_greater_loss and others and _is_lost(plies, index, ceiling):
                return Reason(ReasonKind.FORK, reply, tuple(at for at in forked if at in (others[0], ply.captured)))
            break
    return None


def _threatened(position: Position, attacker: Square) -> list[Square]:
    """The pieces under attack that are worth more than the attacker or have no defender, the most valuable first."""
    own, victims = position.kinds(position.side.other), position.kinds(position.side)
    if attacker not in own:  # Castling in Chess960 is written with the rook's square as its target.
        return []
    defended = {square for defender in victims for square in position.attacks(defender)}
    pieces = [at for at in position.attacks(attacker) if at in victims and victims[at].value > PAWN.value]
    threatened = [
        at for at in pieces if victims[at].value > own[attacker].value or at not in defended or at == position.checked()
    ]
    return sorted(threatened, key=lambda at: -victims[at].value)
