"""Puts the questions of inquiries to the model of people, which runs in a worker."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.engines.timers import single_shot_timer
from frontend.evaluation.forecast import Choice, Forecast, Question
from frontend.evaluation.forecast_records import Answered, Asked, Failed, Remarked
from frontend.evaluation.inquiry import Inquiry
from frontend.jobs.worker import Worker
from frontend.message import Message

_WARM_MS = 10 * 60_000
_HISTORY_PLIES = 8


class Forecaster(QObject):
    """Asks one question at a time, so that an urgent inquiry waits for one answer at most."""

    answered = pyqtSignal(Inquiry, int, list)
    """Emitted with an inquiry, the place of its question, and the forecast for each of the question's ratings."""
    failed = pyqtSignal(Inquiry, Message)
    remarked = pyqtSignal(Message)

    def __init__(self, parent: QObject, is_patient: bool) -> None:
        super().__init__(parent)
        self._is_patient = is_patient
        self._waiting: list[Inquiry] = []
        self._asked: tuple[Inquiry, int] | None = None
        self._worker = Worker(self, "frontend.pogon.people.worker", Answered | Failed | Remarked)
        self._worker.heard.connect(self._on_heard)
        self._worker.crashed.connect(self._on_crashed)
        self._cooling = single_shot_timer(self, self.close)

    def add(self, inquiry: Inquiry) -> None:
        """Takes on all questions of the inquiry's present step."""
        self._waiting.append(inquiry)
        self._ask_next()

    def forget(self, inquiry: Inquiry) -> None:
        if inquiry in self._waiting:
            self._waiting.remove(inquiry)

    def close(self) -> None:
        self._waiting, self._asked = [], None
        self._cooling.stop()
        self._worker.stop()

    def _ask_next(self) -> None:
        if self._asked:
            return
        if not self._waiting:
            self._cooling.start(_WARM_MS)
            return
        self._cooling.stop()
        inquiry = min(self._waiting, key=lambda one: one.priority)
        self._asked = inquiry, len(inquiry.answers)
        self._worker.send(asked_for(inquiry.questions[self._asked[1]], self._is_patient))

    def _on_heard(self, heard: Answered | Failed | Remarked) -> None:
        if isinstance(heard, Remarked):
            self.remarked.emit(heard.remark)
            return
        asked, self._asked = self._asked, None
        if asked and asked[0] in self._waiting:
            inquiry, place = asked
            if isinstance(heard, Failed) or place + 1 == len(inquiry.questions):
                self._waiting.remove(inquiry)
            if isinstance(heard, Failed):
                self.failed.emit(inquiry, heard.problem)
            else:
                self.answered.emit(inquiry, place, forecasts_from(inquiry.questions[place], heard))
        self._ask_next()

    def _on_crashed(self, reason: str) -> None:
        self._on_heard(Failed(Message("The model of people has stopped: {reason}", reason=reason)))


def asked_for(question: Question, is_patient: bool) -> Asked:
    start, moves = question.position.history(_HISTORY_PLIES)
    return Asked(start.rules.name, start.fen(), tuple(moves), tuple(question.ratings), is_patient)


def forecasts_from(question: Question, answer: Answered) -> list[Forecast]:
    forecasts = []
    for rating, shares, risk in zip(question.ratings, answer.shares, answer.risks, strict=True):
        choices = sorted(map(Choice, answer.moves, shares, answer.scores), key=lambda choice: -choice.share)
        forecasts.append(Forecast(question.position, rating, answer.model, tuple(choices), risk, answer.is_provisional))
    return forecasts
