"""Judging a second try at a position in which a mistake was made."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.game.tree import Node
from frontend.protocols.messages import Limit, Request
from frontend.study.accuracy import judgement_for, loss, winning_percent


class Attempt(QObject):
    """A move is good if a review would find no fault with it: the best and the try are both searched afresh."""

    judged = pyqtSignal(bool)

    def __init__(self, engine: Engine, mistake: Node, tried: Position, limit: Limit) -> None:
        super().__init__()
        assert tried.parent is not None
        self._engine = engine
        self._tried = tried
        self._is_repeat = tried.move == mistake.position.move
        self._best = Search(Request(tried.parent, limit, lines=1))
        self._reply = Search(Request(tried, limit, lines=1))
        engine.finished.connect(self._on_finished)

    def start(self) -> None:
        if self._is_repeat:
            self.judged.emit(False)
        else:
            self._engine.search(self._best)

    def _on_finished(self, search: Search) -> None:
        if search is self._reply:
            self._compare(search.score)
        elif search is not self._best:
            return
        elif search.move == self._tried.move:
            self.judged.emit(True)
        elif outcome := self._tried.outcome():
            self._compare(Score(0) if outcome.winner is None else Score(1, mate=True).seen_by(outcome.winner))
        else:
            self._engine.search(self._reply)

    def _compare(self, score: Score | None) -> None:
        best, mover = self._best.score, self._tried.side.other
        lost = loss(winning_percent(best), winning_percent(score), mover) if best and score else 100
        self.judged.emit(judgement_for(lost) is None)
