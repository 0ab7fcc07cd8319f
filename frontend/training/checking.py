"""An engine's view of a move that was tried in a drill."""

from collections.abc import Callable
from typing import NamedTuple

from frontend.game.rules import Position
from frontend.message import PotezaError, mark
from frontend.play.engine_service import EngineService
from frontend.protocols.messages import Limit
from frontend.study.tactics import engine_line
from frontend.training.mining import GOOD_LOSS, REFUTATION_PLIES
from frontend.training.searching import Searcher, Searches, chances_in

_LIMIT = Limit(depth=14, seconds=0.4)


class Check(NamedTuple):
    is_sound: bool = False
    refutation: tuple[str, ...] = ()


def _check(tried: Position, right: Position | None) -> Searches[Check]:
    side = tried.side.other
    ours, reply = yield from chances_in(tried, side, _LIMIT)
    best = (yield from chances_in(right, side, _LIMIT))[0] if right else None
    line = tuple(one.move for one in engine_line(reply)[:REFUTATION_PLIES]) if reply else ()
    return Check(ours is not None and best is not None and best - ours < GOOD_LOSS, line)


class Checker:
    """It borrows an engine for one check at a time. Without an engine, a move is not sound and has no refutation."""

    def __init__(self, service: EngineService) -> None:
        self._service = service
        self._searcher: Searcher | None = None
        self._done: Callable[[Check], object] | None = None

    def check(self, tried: Position, right: Position | None, done: Callable[[Check], object]) -> None:
        """The move is sound if it is about as good as the one that leads to `right`."""
        self._done = done
        try:
            engine = self._service.lend(mark("Training"), tried.rules, self._finish)
        except PotezaError:
            self._finish()
            return
        self._searcher = Searcher(engine)
        engine.failed.connect(lambda: self._finish())
        self._searcher.run(_check(tried, right), self._finish)

    def cancel(self) -> None:
        searcher, self._searcher, self._done = self._searcher, None, None
        if searcher:
            self._service.give_back(searcher.engine)

    def _finish(self, check: Check | None = None) -> None:
        done = self._done
        self.cancel()
        if done:
            done(check or Check())
