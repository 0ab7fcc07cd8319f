"""The window's end of the worker that reads pictures and books."""

from typing import Any

from PyQt6.QtCore import QObject

from frontend.config.i18n import current_language
from frontend.engines.timers import single_shot_timer
from frontend.jobs import wire
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.jobs.requests import Answered, Failed
from frontend.jobs.worker import Worker
from frontend.message import Message
from frontend.scan.requests import Asked, Committed, Reply, ScanRequest, require_packages

_WARM_MS = 5 * 60_000
_GRACE_MS = 1000


class ScanJob(Job):
    """One request. `done` carries its answer, and the job deletes itself when it has ended."""

    def __init__(self, parent: QObject, request: ScanRequest[Any]) -> None:
        super().__init__(parent)
        self.request = request
        self.has_crashed = False
        self._begin()
        self.ended.connect(self.deleteLater)

    def hear(self, reply: Reply) -> None:
        match reply:
            case Progress():
                self._report(reply)
            case Committed():
                self.committed.emit()
            case Failed(problem):
                self._fail_or_cancel(problem)
            case Answered(answer):
                self._succeed(wire.convert(answer, self.request.answer_type()))


class Scanner(QObject):
    """Runs requests in turn in one process, which stays warm for five minutes after the last one.

    Long work needs a scanner of its own, so that short requests do not wait behind it. A cancelled request gets a
    second to end by itself, after which the process is killed and the next request starts a new one.
    """

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._jobs: list[ScanJob] = []
        self._is_busy = False
        self._served: ScanJob | None = None
        """While the process is busy, this is its job, or `None` once that has been cancelled."""
        self._worker = Worker(self, "frontend.scan.worker", Reply)
        self._worker.heard.connect(self._on_heard)
        self._worker.crashed.connect(self._on_crashed)
        self._stopping = single_shot_timer(self, self._stop_process)
        self._sending = single_shot_timer(self, self._send_next)

    def ask(self, request: ScanRequest[Any]) -> ScanJob:
        """Returns a running job, whose signals come later. Raises a `PotezaError` if the extra `scan` is missing."""
        require_packages()
        job = ScanJob(self, request)
        job.ended.connect(lambda: self._forget(job))
        self._jobs.append(job)
        self._sending.start(0)  # A process that cannot start fails the job at once, when nobody would hear that yet.
        return job

    def close(self) -> None:
        """Cancels all jobs and ends the process at once. The scanner can be used again."""
        for job in self._jobs[::-1]:
            job.cancel()
        self._stop_process()

    def _forget(self, job: ScanJob) -> None:
        self._jobs.remove(job)
        if job is self._served:
            self._served = None
            self._stopping.start(_GRACE_MS)

    def _stop_process(self) -> None:
        self._stopping.stop()
        self._worker.stop()
        self._is_busy = False
        self._send_next()

    def _send_next(self) -> None:
        if not self._is_busy and (job := next((job for job in self._jobs if job.is_running), None)):
            self._stopping.stop()
            self._is_busy, self._served = True, job
            self._worker.send(Asked.of(job.request, current_language()))

    def _on_heard(self, reply: Reply) -> None:
        job = self._served
        if isinstance(reply, Answered | Failed):
            self._is_busy, self._served = False, None
            self._stopping.start(_WARM_MS)
        if job:
            job.hear(reply)
        self._send_next()

    def _on_crashed(self, reason: str) -> None:
        """The system may have ended the process for a cause that is not this request's, so it gets a second try."""
        if self._served and not self._served.has_crashed:
            self._served.has_crashed = True
            self._is_busy, self._served = False, None
            self._sending.start(0)
            return
        self._on_heard(Failed(Message("The reader of pictures has stopped unexpectedly: {reason}", reason=reason)))
