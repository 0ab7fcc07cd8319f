"""Has the model of people estimate one thing after another, behind all other work. It can be stopped at any moment."""

from collections.abc import Iterator
from functools import partial

from PyQt6.QtCore import QTimer

from frontend.engines.timers import single_shot_timer
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.forecast import Forecast
from frontend.evaluation.inquiry import Inquiry, Priority
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.message import Message, PotezaError, mark
from frontend.training.estimating import Piece

_MOST_FAILURES_IN_A_ROW = 3
PAUSE_MS, _MOST_PAUSES = 5000, 60


class Estimator(Job):
    def __init__(self, evaluator: Evaluator, is_patient: bool = False) -> None:
        """`is_patient` says that the evaluator itself waits until Pogon's search has been compiled."""
        super().__init__(None)
        self._evaluator = evaluator
        self._waiting: dict[str, Iterator[Piece]] = {}
        self._inquiry: Inquiry | None = None
        self._failed: set[str] = set()
        self._failures_in_a_row = 0
        self._pauses_left = 0 if is_patient else _MOST_PAUSES
        self._pause = single_shot_timer(self, self._next)
        self.count = 0
        """How many estimates have been made."""

    def add(self, kind: str, pieces: Iterator[Piece]) -> None:
        """Puts work ahead of what is waiting, and in the place of earlier work of its kind."""
        self._waiting.pop(kind, None)
        self._waiting[kind] = pieces
        if not self.is_running:
            self._begin()
            self._failures_in_a_row = 0
            QTimer.singleShot(0, self._next)

    def _stop_work(self) -> None:
        self._waiting.clear()
        self._pause.stop()
        if self._inquiry:
            self._inquiry.cancel()
            self._inquiry = None

    def _next(self) -> None:
        if not self.is_running or self._inquiry:
            return
        try:
            piece = self._take_piece()
        except PotezaError as error:
            self._fail(error.message)
            return
        if piece is None:
            self._succeed()
            return
        done, stopped = partial(self._on_done, piece), partial(self._on_stopped, piece.name)
        try:
            self._inquiry = self._evaluator.start(piece.steps(), mark("Training"), done, stopped, Priority.LATER)
        except PotezaError:  # Help is banned for now. Nobody has asked for this work, so nobody needs to be told.
            self.cancel()
        else:
            self._inquiry.foreseen.connect(partial(self._on_foreseen, piece))

    def _on_foreseen(self, piece: Piece, forecasts: list[Forecast]) -> None:
        """An estimate is kept for good, so a rough forecast will do only if the search never gets compiled."""
        if forecasts[0].is_provisional and self._inquiry and self._pauses_left:
            self._inquiry.cancel()
            self._inquiry, self._pauses_left = None, self._pauses_left - 1
            self.add("paused", iter([piece]))
            self._pause.start(PAUSE_MS)

    def _take_piece(self) -> Piece | None:
        for kind, pieces in reversed(list(self._waiting.items())):
            if piece := next((one for one in pieces if one.name not in self._failed), None):
                return piece
            del self._waiting[kind]
        return None

    def _on_done(self, piece: Piece, _: None) -> None:
        self._inquiry, self._failures_in_a_row = None, 0
        self.count += piece.asks_the_model
        self._report(Progress(Message("Estimates made: {count}", count=self.count)))
        self._next()

    def _on_stopped(self, name: str, problem: Message | None) -> None:
        """A piece that fails is passed over, so that it does not hold up the others."""
        self._inquiry = None
        if problem is None:
            self.cancel()
            return
        self._failed.add(name)
        self._failures_in_a_row += 1
        if str(problem) not in map(str, self.problems):
            self.problems.append(problem)
        self._next() if self._failures_in_a_row < _MOST_FAILURES_IN_A_ROW else self.cancel()
