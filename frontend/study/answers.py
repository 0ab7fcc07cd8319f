"""The coach's answer to "Why?" as it is shown: its words, its two lines and its arrows."""

from frontend.coach.answering import Answer, answer
from frontend.coach.arrows import Arrow, arrows_at
from frontend.coach.reasons import Start, main_reason
from frontend.coach.wording import reasons_text
from frontend.config.i18n import tr
from frontend.evaluation.steps import Steps, evaluate
from frontend.game.rules import Position, Tablebase
from frontend.message import PotezaError
from frontend.protocols.messages import Limit, Request
from frontend.study.verdict import judged_text
from frontend.text.notation import Notation

_SHOWN_PLIES = 6


def answer_for_the_best(position: Position, limit: Limit, tablebase: Tablebase | None) -> Steps[Answer]:
    found = yield from evaluate(Request(position, limit, lines=1))
    if found.move is None:
        raise PotezaError("The engine names no move here.")
    return (yield from answer(position.after(found.move), limit, tablebase))


def better_move(found: Answer) -> Position | None:
    """Returns the position after the best move, unless that is the move which was asked about."""
    judged = found.judged
    return judged.best.position.after(found.best) if found.best and found.best != judged.tried.move else None


def answer_text(found: Answer, notation: Notation) -> str:
    better = better_move(found)
    if found.judgement:
        return judged_text(found.judgement, better, found.reasons, notation)
    if found.judged.loss is None:
        return tr("This engine gives no scores, so the coach cannot judge the move.")
    if better:
        verdict = tr("A sound move, though the engine prefers {move}.", move=notation.move(better))
    else:
        verdict = tr("This is the engine's choice.")
    return f"{verdict} {reasons_text(found.reasons, notation)}".strip()


def own_line(found: Answer) -> list[Position]:
    """Returns the move itself, and then the proof or else the engine's answer."""
    judged = found.judged
    if reason := main_reason([one for one in found.reasons if not one.is_missed]):
        return [judged.tried, *reason.line[reason.start is Start.WITH :]]
    return [judged.tried, *judged.refutation]


def better_line(found: Answer) -> list[Position]:
    if (better := better_move(found)) is None:
        return []
    if reason := main_reason([one for one in found.reasons if one.is_missed and one.line]):
        return reason.line
    line = found.judged.best.best_line()[:_SHOWN_PLIES]
    return line if line and line[0].move == better.move else [better]


def answer_arrows(found: Answer, position: Position) -> list[Arrow]:
    """Returns what to draw on a position of either line. Just after a bad move, that includes the better one."""
    better = better_move(found) if found.judgement and position.key() == found.judged.tried.key() else None
    span = better.last_span() if better else None
    return list(dict.fromkeys([*([Arrow(*span, "G")] if span else []), *arrows_at(found.reasons, position)]))
