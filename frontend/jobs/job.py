"""What all long work has in common, whether it runs between frames, in a worker or in engines."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.jobs.progress import Progress
from frontend.message import Message


class Job(QObject):
    """Long work that shows its progress and can be cancelled. A run is done, fails or is cancelled, and then ends.

    A subclass calls `_begin`, then `_report` as often as it likes, and then `_succeed` or `_fail`.
    """

    progressed = pyqtSignal()
    """Emitted when `progress` has changed."""
    committed = pyqtSignal()
    """Emitted when a part of the result has been stored and can be shown."""
    done = pyqtSignal(object)
    """Emitted with the result, and only if all of the work has succeeded."""
    failed = pyqtSignal(Message)
    """Emitted with the problem that has stopped the work."""
    ended = pyqtSignal()
    """Emitted last, whether the job has been done, has failed or has been cancelled."""

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.is_running = False
        self.progress = Progress(Message("Starting…"))
        self.problems: list[Message] = []
        """These things have gone wrong. After a failure, its problem is the first."""
        self.remarks: list[Message] = []

    def cancel(self) -> None:
        if self._leave():
            self.ended.emit()

    def _stop_work(self) -> None:
        """Lets go of whatever does the work. It is called once for each run, however that ends."""

    def _begin(self) -> None:
        self.is_running, self.progress = True, Progress(Message("Starting…"))
        self.problems, self.remarks = [], []

    def _report(self, progress: Progress) -> None:
        self.progress = progress
        self.progressed.emit()

    def _succeed(self, result: object = None) -> None:
        if self._leave():
            self.done.emit(result)
            self.ended.emit()

    def _fail_or_cancel(self, problem: Message | None) -> None:
        """Ends a job whose work has stopped without a result. Without a problem, it counts as cancelled."""
        if problem:
            self._fail(problem)
        else:
            self.cancel()

    def _fail(self, problem: Message) -> None:
        if self._leave():
            self.problems.insert(0, problem)
            self.failed.emit(problem)
            self.ended.emit()

    def _leave(self) -> bool:
        """Ends the run, and returns whether there was one."""
        was_running, self.is_running = self.is_running, False
        if was_running:
            self._stop_work()
        return was_running
