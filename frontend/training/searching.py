"""This module is being replaced by the evaluator, and goes once nothing imports it.

To check a move, call `context.evaluator.start(judge_move(tried, limit, right), mark("Training"), done, stopped)`, with
`judge_move` from `study/judging.py`. `done` gets a `JudgedMove`, which has `is_good`, `refutation` and `reason`, for
`reason_text`. `stopped` gets a `Message`, or `None` if help was stopped. `start` raises a `PotezaError` while help is
banned, and returns an `Inquiry` with `cancel()`. `engine_line`, `refutation_text` and `REFUTATION_PLIES` go too.
"""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PyQt6.QtCore import QObject

from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.protocols.messages import Limit, Request
from frontend.study.accuracy import winning_percent

T = TypeVar("T")
Searches = Generator[Request, Search, T]


class Searcher(QObject):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.engine = engine
        self._work: Searches[Any] | None = None
        self._done: Callable[[Any], object] = id
        self._search: Search | None = None
        engine.finished.connect(self._on_finished)

    def run(self, work: Searches[T], done: Callable[[T], object]) -> None:
        self._work, self._done, self._search = work, done, None
        self._go_on()

    def _on_finished(self, search: Search) -> None:
        if search is self._search:
            self._go_on()

    def _go_on(self) -> None:
        assert self._work
        try:
            self._search = Search(self._work.send(self._search) if self._search else next(self._work))
        except StopIteration as stop:
            self._search = None
            self._done(stop.value)
        else:
            self.engine.search(self._search)


def chances_in(position: Position, side: Side, limit: Limit) -> Searches[tuple[float | None, Search | None]]:
    """Returns a side's winning percentage, and the search, which a finished game does not need."""
    if outcome := position.outcome():
        mate = Score(1 if outcome.winner is side else -1, mate=True)
        return 50 if outcome.winner is None else winning_percent(mate, position.rules), None
    search = yield Request(position, limit, lines=1)
    return winning_percent(search.score.seen_by(side), position.rules) if search.score else None, search
