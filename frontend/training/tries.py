"""Judges a move that is not among an exercise's answers. A move that still mates or wins is never called refuted."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from frontend.coach.answering import Answer
from frontend.coach.explaining import explain
from frontend.coach.reasons import TACTICS
from frontend.coach.tactics import sees_mate
from frontend.config.i18n import tr, tr_n
from frontend.evaluation.judging import JudgedMove, judge_move
from frontend.evaluation.steps import Steps
from frontend.game.rules import Position, Tablebase
from frontend.protocols.messages import Limit
from frontend.study.punishment import Punishment
from frontend.training.puzzles import is_mate

_WINNING = 80
"""From this winning percentage on, which in chess is nearly four pawns, a position is called won."""


class Worth(Enum):
    MATES_AS_WELL = auto()  # It mates no later than the answer does.
    MATES_LATER = auto()
    MATES_WITHOUT_CHECKS = auto()  # In shogi, an answer that mates by checks alone asks for such a mate.
    SOUND = auto()
    FAULTY = auto()


class Try(NamedTuple):
    worth: Worth
    still_wins: bool
    mate_plies: int
    """How long the try's own mate is, with the try itself. It is 0 if there is none, or if its length is unknown."""
    has_missed_a_chance: bool
    punishment: Punishment

    def remark(self) -> str:
        """Says what the move achieves or lacks, without naming the answer."""
        if self.worth is Worth.MATES_WITHOUT_CHECKS:
            return tr("Find a mate in which every move gives check.")
        if self.worth is Worth.MATES_LATER and self.mate_plies:
            length = self.mate_plies if self.punishment.tried.rules.numbers_plies else (self.mate_plies + 1) // 2
            return tr_n(
                "It takes {count} move. Find a quicker mate.", "It takes {count} moves. Find a quicker mate.", length
            )
        if self.worth is Worth.MATES_LATER:
            return tr("Find a quicker mate.")
        if self.worth is Worth.SOUND:
            return tr("The engine finds no fault with it, but the exercise asks for another move.")
        return tr("There is a much stronger move.") if self.has_missed_a_chance or self.still_wins else ""


def _mate_plies(judged: JudgedMove) -> int | None:
    """Returns the length of the mate that the move forces, which is 0 if the engine does not give it."""
    score = judged.reply.score if judged.reply else None
    if score is None or not sees_mate(judged.reply, judged.best.position.side):
        return None
    return 0 if score.is_mate_of_unknown_length else 2 * abs(score.value) + 1


def _worth_of_a_mate(judged: JudgedMove, plies: int, solution: Sequence[Position]) -> Worth:
    tried, best = judged.tried, judged.best
    if is_mate(solution[-1]):
        is_by_checks = tried.rules.has_mate_solver and all(one.checked() for one in solution[::2])
        if is_by_checks and not all(one.checked() for one in [tried, *judged.refutation][::2]):
            return Worth.MATES_WITHOUT_CHECKS
        quickest = len(solution)
    elif best.score and sees_mate(best, best.position.side):
        quickest = 2 * abs(best.score.value) - 1
    else:
        return Worth.MATES_AS_WELL
    return Worth.MATES_AS_WELL if 0 < plies <= quickest else Worth.MATES_LATER


def judge_try(
    tried: Position, solution: Sequence[Position], limit: Limit, tablebase: Tablebase | None, is_repertoire: bool
) -> Steps[Try]:
    """`solution` has the positions along the answer. A repertoire's move is the measure even if it is not the best."""
    judged = yield from judge_move(tried, limit, solution[0] if is_repertoire else None)
    if (plies := _mate_plies(judged)) is not None:
        return Try(_worth_of_a_mate(judged, plies, solution), True, plies, False, Punishment(tried))
    answer = Answer(judged, *(yield from explain(judged, limit, tablebase)))
    punishment = Punishment.of(answer)
    still_wins = (judged.after or 0) >= _WINNING and not punishment.thrown_away
    misses_the_mate = is_mate(solution[-1]) and not is_repertoire
    is_sound = answer.judgement is None and judged.loss is not None and not misses_the_mate
    if still_wins and not any(one.motif in TACTICS for one in punishment.reasons):
        punishment = Punishment(tried)
    has_missed = misses_the_mate or any(one.is_missed and one.motif in TACTICS for one in answer.reasons)
    return Try(Worth.SOUND if is_sound else Worth.FAULTY, still_wins, 0, has_missed, punishment)
