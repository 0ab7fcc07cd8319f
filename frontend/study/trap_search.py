"""The search for traps: first those that one move sets, then those that spring later along people's likely replies."""

import time
from collections.abc import Callable
from typing import NamedTuple

from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.forecast import Forecast
from frontend.evaluation.steps import Steps, forecast
from frontend.game.rules import Position
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.message import Message, mark
from frontend.protocols.messages import Limit
from frontend.study.traps import (
    GLANCE,
    LEAST_REACH,
    SOUND_LOSS,
    Trap,
    assess,
    is_punished,
    likely_replies,
    loss_of,
    prove,
    suspected_trap,
)

_MOST_PLIES = 5
_LEAST_OVERALL_SHARE = 0.15
_MOST_TRAPS = 6
_FIRST_SECONDS, _DEEPER_SECONDS = 15, 8
# The first moves take about this part of the whole search.
_FIRST_PART = 0.4


class _Breadth(NamedTuple):
    """How many moves are tried in a position."""

    limit: Limit
    best: int
    """This many come from the engine's search with the `limit`."""
    popular: int
    has_quiet_moves: bool
    """Whether any other move may be tried, and not just captures and checks."""
    most: int
    most_sound: int


_AT_FIRST = _Breadth(Limit(depth=12, seconds=0.6), 8, 5, True, 48, 18)
_DEEPER = _Breadth(Limit(depth=9, seconds=0.12), 3, 1, False, 9, 4)


class _Lead(NamedTuple):
    """A position that is worth a look, with the side that sets the traps to move."""

    path: tuple[Position, ...]
    reach: float
    """The part of all players whose replies follow the path."""
    lost: float
    """The points of winning percentage that the setter's own moves have given away."""
    slip: float = 0
    """The points that the last reply gave away."""

    @property
    def promise(self) -> float:
        """Traps are likelier after good moves, and after a reply that was already a little wrong."""
        return self.reach * (1 + self.slip / SOUND_LOSS) / (1 + self.lost / SOUND_LOSS)


def _candidates(evaluation: Evaluation, foreseen: Forecast, breadth: _Breadth) -> list[str]:
    """Captures and checks come first, because a short search overlooks the sacrifices that make the best traps."""
    position, men = foreseen.position, len(foreseen.position.pieces())
    ranked = [choice.move for choice in sorted(foreseen.choices, key=lambda choice: -choice.score.centipawns)]
    forcing = [one.move for one in map(position.after, ranked) if one.checked() or len(one.pieces()) < men]
    best = [move for line in evaluation.lines if line.moves and (move := position.legal_move(line.moves[0]))]
    popular = [choice.move for choice in foreseen.choices[: breadth.popular]]
    others = ranked if breadth.has_quiet_moves else []
    return list(dict.fromkeys([*best[:1], *forcing[: breadth.most // 2], *best, *popular, *others]))[: breadth.most]


class TrapFinder:
    """The steps of one search. `traps` holds what has been proven so far, with the trap that catches most first."""

    def __init__(self, position: Position, rating: int, report: Callable[[Progress], object]) -> None:
        self.position, self.rating = position, rating
        self.traps: list[Trap] = []
        self.model = ""
        """The name of the model of people, once it has answered."""
        self._report = report
        self._leads: list[_Lead] = []
        self._deadline = 0.0
        self._seen = {position.key()}

    def steps(self, deeper_seconds: float = _DEEPER_SECONDS) -> Steps[list[Trap]]:
        def report_first(share: float) -> None:
            self._report(Progress(Message("Trying moves…"), _FIRST_PART * share))

        def report_deeper(_: float) -> None:
            left = max(0, self._seconds_left / deeper_seconds)
            self._report(Progress(Message("Looking deeper…"), 1 - (1 - _FIRST_PART) * left))

        yield from self._try_moves(self.position, _Lead((), 1, 0), _AT_FIRST, report_first)
        self._deadline = time.perf_counter() + deeper_seconds
        while self._leads and self._seconds_left > 0:
            self._leads.remove(lead := max(self._leads, key=lambda one: one.promise))
            yield from self._try_moves(lead.path[-1], lead, _DEEPER, report_deeper)
        return self.traps

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.perf_counter()

    def _try_moves(
        self, position: Position, lead: _Lead, breadth: _Breadth, report: Callable[[float], None]
    ) -> Steps[None]:
        before = yield from assess(position, breadth.limit, breadth.best)
        if before.evaluation is None:
            return
        foreseen = yield from forecast(position, self.rating)
        self.model, moves, sound = foreseen.model, _candidates(before.evaluation, foreseen, breadth), 0
        if not lead.path:  # The engine and the model have started by now, however long that took.
            self._deadline = time.perf_counter() + _FIRST_SECONDS
        for done, move in enumerate(moves, 1):
            baited = yield from assess(position.after(move), GLANCE)
            path, lost = (*lead.path, baited.position), lead.lost + loss_of(before, baited)
            if lost < SOUND_LOSS and self._is_new(baited.position):
                sound += 1
                replies = yield from likely_replies(baited, self.rating)
                suspect = suspected_trap(path, lead.reach, baited, replies)
                if suspect and self._is_wanted(suspect) and (trap := (yield from prove(suspect))):
                    self._keep(trap)
                for share, after in replies if len(path) < _MOST_PLIES else ():
                    reach = lead.reach * share
                    if reach >= LEAST_REACH and not is_punished(baited, after) and self._is_new(after.position):
                        self._leads.append(_Lead((*path, after.position), reach, lost, loss_of(baited, after)))
            report(max(done / len(moves), sound / breadth.most_sound))
            if sound == breadth.most_sound or self._seconds_left <= 0:
                break

    def _is_new(self, position: Position) -> bool:
        is_new = position.key() not in self._seen
        self._seen.add(position.key())
        return is_new

    def _is_wanted(self, trap: Trap) -> bool:
        """Of traps with one idea, only the one that catches most is shown."""
        rivals = [one for one in self.traps if one.idea == trap.idea] + self.traps[_MOST_TRAPS - 1 :]
        share = trap.overall_share
        return share >= _LEAST_OVERALL_SHARE and all(share > one.overall_share for one in rivals)

    def _keep(self, trap: Trap) -> None:
        if self._is_wanted(trap):
            others = (one for one in self.traps if one.idea != trap.idea)
            self.traps = sorted([*others, trap], key=lambda one: -one.overall_share)[:_MOST_TRAPS]


class TrapSearch(Job):
    """Emits `committed` whenever `traps` has changed."""

    def __init__(self, evaluator: Evaluator, position: Position, rating: int, engine: EngineSpec | None = None) -> None:
        """The search begins from the event loop. It raises a `PotezaError` while help is banned."""
        super().__init__(None)
        self.position, self.rating = position, rating
        self.traps: list[Trap] = []
        self.is_complete = False
        self._finder = TrapFinder(position, rating, self._on_progress)
        steps = self._finder.steps()
        self._inquiry = evaluator.start(steps, mark("Find traps"), self._on_done, self._fail_or_cancel, engine=engine)
        self._begin()

    @property
    def model(self) -> str:
        return self._finder.model

    def _on_progress(self, progress: Progress) -> None:
        if self.traps != self._finder.traps:
            self.traps = self._finder.traps
            self.committed.emit()
        self._report(progress)

    def _on_done(self, traps: list[Trap]) -> None:
        self.is_complete = True
        self._succeed(traps)

    def _stop_work(self) -> None:
        self._inquiry.cancel()
