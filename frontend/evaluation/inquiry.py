"""A piece of work that the evaluator is doing, with its priority and the answers that it has so far."""

from collections import deque
from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.forecast import Question
from frontend.evaluation.steps import Steps
from frontend.message import Message
from frontend.protocols.messages import Request

if TYPE_CHECKING:
    from frontend.evaluation.fingerprint import Fingerprint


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
