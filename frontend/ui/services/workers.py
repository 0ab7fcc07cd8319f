"""The window's end of the library's processes."""

from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.i18n import current_language
from frontend.jobs import wire
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.jobs.requests import Answered, Failed, Request
from frontend.jobs.worker import Worker
from frontend.library.requests import Asked, Committed, Interrupt, Remarked, Reply, Where
from frontend.message import Message


class LibraryWorker(Worker):
    """A process that takes one request at a time, and closes each with `Answered` or `Failed`."""

    replied = pyqtSignal(object)
    """Emitted with each `Reply`. An answer has the type that its request names."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, "frontend.library.worker", Reply)
        self._request: Request[Any] | None = None
        self.heard.connect(self._on_heard)
        self.crashed.connect(self._fail)

    def ask(self, where: Where, request: Request[Any]) -> None:
        self._request = request
        self.send(Asked.of(where, request, current_language()))

    def interrupt(self) -> None:
        if self._process:
            self.send(Interrupt())

    def _on_heard(self, reply: Reply) -> None:
        if isinstance(reply, Answered) and self._request:
            try:
                reply = Answered(wire.convert(reply.answer, self._request.answer_type()))
            except ValueError as error:
                self._fail(str(error))
                return
        self.replied.emit(reply)

    def _fail(self, reason: str) -> None:
        self._on_heard(Failed(Message("The library has stopped unexpectedly: {reason}", reason=reason)))


class LibraryJob(Job):
    """A request that gets a process of its own, which is killed to cancel it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = LibraryWorker(self)
        self._worker.replied.connect(self._on_heard)
        self.ended.connect(self.deleteLater)

    def start(self, where: Where, request: Request[Any]) -> None:
        self._begin()
        self._worker.ask(where, request)

    def _stop_work(self) -> None:
        self._worker.stop()

    def _on_heard(self, reply: Reply) -> None:
        match reply:
            case Progress():
                self._report(reply)
            case Remarked(text, is_problem):
                (self.problems if is_problem else self.remarks).append(text)
            case Committed():
                self.committed.emit()
            case Failed(Message() as problem):
                self._fail(problem)
            case Failed():
                self.cancel()
            case Answered(answer):
                self._succeed(answer)
