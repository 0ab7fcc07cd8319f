"""The library as one window uses it: one worker for queries, and the jobs that are running."""

import shutil
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PyQt6 import sip
from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.settings import Settings
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.jobs.requests import Answered, Failed, Request
from frontend.library import requests
from frontend.library.places import holds_library, is_away, library_folder
from frontend.library.requests import Remarked, Where
from frontend.message import Message
from frontend.ui.notices import Notices
from frontend.ui.services.workers import LibraryJob, LibraryWorker

T = TypeVar("T")

_AWAY = "library away"


class _Query(NamedTuple):
    key: tuple[QObject, str]
    where: Where
    request: Request[Any]
    answered: Callable[[Any], object]
    failed: Callable[[Message], object]


class LibraryService(QObject):
    changed = pyqtSignal()
    """Emitted when games have been added, changed or removed."""
    progressed = pyqtSignal(object)
    """Carries the `Progress` of long work that a query has to wait for, such as mending the library."""

    def __init__(self, parent: QObject, settings: Settings, notices: Notices, own_folder: Path | None) -> None:
        """`own_folder` belongs to this window alone."""
        super().__init__(parent)
        self._settings = settings
        self._notices = notices
        self._scratch = own_folder / "lists" if own_folder else Path(tempfile.mkdtemp(prefix="poteza-"))
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._numbers = count(1)
        self._waiting: dict[tuple[QObject, str], _Query] = {}
        self._running: _Query | None = None
        self._is_closed = self._is_getting_ready = False
        self._worker = LibraryWorker(self)
        self._worker.replied.connect(self._on_heard)

    @property
    def where(self) -> Where:
        return Where(library_folder(self._settings))

    @property
    def exists(self) -> bool:
        return holds_library(self.where.folder) or is_away(self.where.folder)

    @property
    def jobs(self) -> list[Job]:
        return [job for job in self.findChildren(LibraryJob) if job.is_running]

    @property
    def is_idle(self) -> bool:
        return not (self._running or self._waiting or self.jobs)

    def new_number(self) -> int:
        return next(self._numbers)

    def new_scratch_path(self) -> Path:
        return self._scratch / str(self.new_number())

    def ask(
        self,
        owner: QObject,
        request: Request[T],
        answered: Callable[[T], object] = lambda answer: None,
        failed: Callable[[Message], object] | None = None,
        where: Where | None = None,
        topic: str = "",
    ) -> None:
        """A query replaces the owner's earlier one on the same topic, which by default is the request's kind."""
        key = owner, topic or type(request).__name__
        self._waiting.pop(key, None)  # The new query goes last, because it may depend on those asked since the old one.
        self._waiting[key] = _Query(key, where or self.where, request, answered, failed or self._tell_failure)
        if self._running is None:
            self._send_next()
        elif self._running.key == key:
            self._worker.interrupt()

    def start(self, request: Request[T], done: Callable[[T], object], where: Where | None = None) -> Job:
        job = LibraryJob(self)
        job.done.connect(lambda answer: done(answer))
        if where is None:
            job.committed.connect(self.changed)
            job.ended.connect(self.changed)
        job.start(where or self.where, request)
        return job

    def get_ready(self) -> None:
        """Has the reader of many games compiled, if that is still needed, for as long as the window is open."""
        if not self._is_getting_ready:
            self._is_getting_ready = True
            self.ask(self, requests.GetReady())

    def take_in_changes(self) -> None:
        """Brings My games, and games that have been saved from tabs, up to date."""

        def go_on(had_changes: bool) -> None:
            if had_changes:
                self.changed.emit()
                self.take_in_changes()

        if (self, requests.TakeInChanges.__name__) not in self._waiting:
            self.ask(self, requests.TakeInChanges(), go_on)

    def close(self) -> None:
        self._is_closed = True
        for job in self.jobs:
            job.blockSignals(True)
            job.cancel()
        self._worker.stop()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _send_next(self) -> None:
        while self._waiting and self._running is None and not self._is_closed:
            query = self._waiting.pop(next(iter(self._waiting)))
            if not sip.isdeleted(query.key[0]):
                self._running = query
                self._worker.ask(query.where, query.request)

    def _tell_failure(self, problem: Message) -> None:
        self._notices.problem(problem, _AWAY if is_away(self.where.folder) else "problem")

    def _on_heard(self, message: object) -> None:
        if isinstance(message, Remarked) and message.is_problem:
            earlier = self._notices.current.get("library problems")
            self._notices.problems([*(earlier.messages if earlier else ()), message.message], "library problems")
        if isinstance(message, Progress):
            self.progressed.emit(message)
        if not (isinstance(message, Answered | Failed) and (query := self._running)):
            return
        self._running, is_wanted = None, query.key not in self._waiting and not sip.isdeleted(query.key[0])
        self._send_next()
        if _AWAY in self._notices.current and not is_away(self.where.folder):
            self._notices.clear(_AWAY)
        if is_wanted and isinstance(message, Answered):
            self._notices.attempt(lambda: query.answered(message.answer))
        elif is_wanted and isinstance(message, Failed) and message.problem:
            query.failed(message.problem)
