"""A piece of work that needs evaluations. It is written as a generator, which yields requests and is sent answers."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeVar

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.forecast import Forecast, Question
from frontend.game.rules import Position
from frontend.message import Message
from frontend.protocols.messages import Request

if TYPE_CHECKING:
    from frontend.evaluation.fingerprint import Fingerprint

T = TypeVar("T")
Steps = Generator[list[Request] | list[Question], list[Any], T]
"""A step yields requests for an engine or questions for the model of people, all about one kind of game.

It is sent an `Evaluation` for each request, or a list of forecasts for each question.
"""


def evaluate(request: Request) -> Steps[Evaluation]:
    evaluation: Evaluation = (yield [request])[0]
    return evaluation


def forecasts(questions: Sequence[Question]) -> Steps[list[list[Forecast]]]:
    """Returns, for each question, the forecast at each of its ratings."""
    return (yield list(questions))


def forecast(position: Position, rating: int) -> Steps[Forecast]:
    return (yield from forecasts([Question(position, [rating])]))[0][0]


class Priority(IntEnum):
    NOW = 0  # The user is waiting for it, so it gets an engine even if all cores are busy.
    SOON = 1  # The user watches its progress.
    LATER = 2


class Inquiry(QObject):
    evaluated = pyqtSignal(Evaluation)
    """Emitted with each answer as it comes, before its step is complete."""
    foreseen = pyqtSignal(list)
    """Emitted with the forecasts for each question as they come."""
    cancelled = pyqtSignal(object)

    def __init__(
        self,
        steps: Steps[Any],
        purpose: str,
        done: Callable[[Any], object],
        stopped: Callable[[Message | None], object],
        priority: Priority,
        chosen: EngineSpec | None,
    ) -> None:
        super().__init__()
        self.steps = steps
        self.purpose = purpose
        self.done = done
        self.stopped = stopped
        self.priority = priority
        self.chosen = chosen
        self.has_begun = False
        self.requests: list[Request] = []
        self.questions: list[Question] = []
        self.answers: dict[int, Any] = {}
        """The answers of the present step, by the place of their request or question."""
        self.runs: deque[deque[int]] = deque()
        """The places of the requests that wait for an engine. Each run goes to one engine, in its order."""
        self.engine: tuple[EngineSpec, Fingerprint] | None = None

    def cancel(self) -> None:
        """Ends the work. Neither `done` nor `stopped` is called afterwards."""
        self.cancelled.emit(self)
