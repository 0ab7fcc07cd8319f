"""The errors that a player repeats, as an engine finds them."""

from typing import NamedTuple

from frontend.coach.explaining import Explanation, explain
from frontend.evaluation.judging import JudgedMove, judge_move
from frontend.evaluation.steps import Steps, together
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.preparing.report import Line, Positions, Report
from frontend.protocols.messages import Limit, Request
from frontend.required import required

_QUICK, _THOROUGH = Limit(depth=10, seconds=0.1), Limit(depth=16, seconds=1.5)
_MOST_CHECKED, _AT_ONCE = 300, 12
_SUSPICIOUS_LOSS = 4


class RepeatedError(NamedTuple):
    line: Line
    judged: JudgedMove
    explanation: Explanation

    @property
    def cost(self) -> float:
        return self.line.played * (self.judged.loss or 0)


class ErrorSearch:
    """Judges the moves that the player has made more than once in the same position, the commonest first."""

    def __init__(self, report: Report) -> None:
        self._positions = Positions(report)
        first_mover = self._positions[()].side
        own = (line for line in report.lines if (len(line.moves) % 2 == 1) == (report.side is first_mover))
        self._lines = [line for line in own if line.played > 1][:_MOST_CHECKED]
        self.total, self.checked = len(self._lines), 0
        self.errors: list[RepeatedError] = []
        """Those found so far, with the costliest first."""

    @property
    def is_done(self) -> bool:
        return self.checked == self.total

    def steps(self, limit: Limit | None = None) -> Steps[None]:
        """Goes on where it was stopped. Without a limit, a move that looks bad at a glance gets a longer search."""
        while lines := self._lines[self.checked : self.checked + _AT_ONCE]:
            tried = {line: self._positions[line.moves] for line in lines}
            losses = yield from together({line: _loss(one, limit or _QUICK) for line, one in tried.items()})
            found = []
            for line in (line for line in lines if losses[line] >= _SUSPICIOUS_LOSS):
                judged = yield from judge_move(tried[line], limit or _THOROUGH)
                if (explanation := (yield from explain(judged, limit or _QUICK))).judgement:
                    found.append(RepeatedError(line, judged, explanation))
            self.errors = sorted([*self.errors, *found], key=lambda error: -error.cost)
            self.checked += len(lines)


def _loss(tried: Position, limit: Limit) -> Steps[float]:
    """The engine's own choice needs no second search."""
    (best,) = yield [Request(required(tried.parent), limit, lines=1)]
    if best.score is None:
        raise PotezaError("{engine} gives no scores, so it cannot find errors.", engine=best.engine)
    if best.move == tried.move:
        return 0
    reply = None if tried.outcome() else (yield [Request(tried, limit, lines=1)])[0]
    return JudgedMove.of(tried, best, reply).loss or 0
