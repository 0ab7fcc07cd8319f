"""The window's end of the library's processes."""

from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.commands import module_command
from frontend.config.i18n import current_language
from frontend.engines.process import Exit, Process
from frontend.library import requests
from frontend.library.records import Progress
from frontend.library.requests import Answered, Asked, Committed, Failed, Remarked, Request, Where
from frontend.message import Message, excerpt

_LONGEST_ANSWER = 64 * 2**20


class Worker(QObject):
    """It takes one request at a time. Its process starts when it is needed, and again after a crash."""

    heard = pyqtSignal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process: Process | None = None

    def send(self, where: Where, request: Request[Any]) -> None:
        if self._process is None:
            self._process = Process(module_command("frontend.library.worker"), max_line=_LONGEST_ANSWER)
            self._process.lines_read.connect(self._on_lines)
            self._process.ended.connect(self._on_ended)
            self._process.start()
        if self._process:
            self._process.send([requests.encode(Asked(where, request, current_language()))])

    def interrupt(self) -> None:
        if self._process:
            self._process.send([requests.encode(requests.Interrupt())])

    def stop(self) -> None:
        if self._process:
            self._process.shut_down()
            self._process = None

    def _on_lines(self, lines: list[str]) -> None:
        process = self._process
        for line in filter(None, lines):
            if self._process is process:
                self.heard.emit(requests.decode(line))

    def _on_ended(self, ending: Exit) -> None:
        last_words = self._process.stderr_tail.rpartition(" / ")[2] if self._process else ""
        self._process, reason = None, excerpt(ending.start_error or last_words or str(ending.status), 200)
        self.heard.emit(Failed(Message("The library has stopped unexpectedly: {reason}", reason=reason)))


class Job(QObject):
    """Long work in a process of its own."""

    progressed = pyqtSignal()
    committed = pyqtSignal()
    ended = pyqtSignal()
    """It has been done, has failed or has been cancelled."""

    def __init__(self, parent: QObject, where: Where, request: Request[Any], done: Callable[[Any], object]) -> None:
        super().__init__(parent)
        self.progress = Progress(Message("Starting…"))
        self.problems: list[Message] = []
        self.remarks: list[Message] = []
        self.is_running = True
        self._done = done
        self._worker = Worker(self)
        self._worker.heard.connect(self._on_heard)
        self._worker.send(where, request)

    def cancel(self) -> None:
        if self.is_running:
            self.is_running = False
            self._worker.stop()
            self.ended.emit()
            self.deleteLater()

    def _on_heard(self, message: object) -> None:
        match message:
            case Progress():
                self.progress = message
                self.progressed.emit()
            case Remarked(text, is_problem):
                (self.problems if is_problem else self.remarks).append(text)
            case Committed():
                self.committed.emit()
            case Failed(problem):
                self.problems[:0] = [problem] if problem else []
                self.cancel()
            case Answered(answer):
                self._done(answer)
                self.cancel()
