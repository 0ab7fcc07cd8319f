"""Long work done between frames, so that the window stays usable."""

import functools
import sys
import time
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from PyQt6.QtCore import QObject, Qt, QTimer, pyqtSignal

from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.message import Message, PotezaError, excerpt

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

T = TypeVar("T")

_THREADS = 4
# With Python's usual 5 ms, a busy thread would make the window wait that long several times in each frame.
_SWITCH_SECONDS = 0.0005


class _Wait(NamedTuple):
    future: "Future[Any]"


@functools.cache
def _executor() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    sys.setswitchinterval(_SWITCH_SECONDS)
    return ThreadPoolExecutor(_THREADS)


def in_thread(function: Callable[[], T]) -> Generator[object, None, T]:
    """Runs a function on a thread while the task waits in `yield from`. It must touch no Qt object and no tree."""
    future = _executor().submit(function)
    yield _Wait(future)
    return future.result()


class IdleTask(Job):
    """Runs a generator, which should yield every millisecond or so. It may yield a `Progress`, and return a result."""

    _thread_done = pyqtSignal()

    def __init__(self, parent: QObject | None, seconds: float = 0.012) -> None:
        super().__init__(parent)
        self._seconds = seconds
        self._work: Iterator[object] | None = None
        self._awaited: Future[Any] | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.run_slice)
        self._thread_done.connect(self._wake, Qt.ConnectionType.QueuedConnection)  # type: ignore[call-arg]

    def start(self, work: Iterator[object]) -> None:
        """Begins the work, in place of any that is still running."""
        self._begin()
        self._work, self._awaited = work, None
        self._timer.start(0)

    def _stop_work(self) -> None:
        self._timer.stop()
        self._work = self._awaited = None

    def finish(self) -> None:
        """Does all that is left now, however long it takes."""
        while self.is_running:
            if self._awaited:
                self._awaited.exception()  # This waits for the thread.
            self._wake()

    def run_slice(self) -> None:
        if (work := self._work) is None:
            return
        try:
            self._advance(work)
        except StopIteration as end:
            if self._work is work:  # As its last step, the work may have started this task anew.
                self._succeed(end.value)
        except PotezaError as error:
            self._fail(error.message)
        except Exception as error:  # A mistake of ours ends the task too, and is then reported like any other.
            self._fail(Message("{problem}", problem=excerpt(repr(error))))
            raise

    def _advance(self, work: Iterator[object]) -> None:
        """Takes steps until the slice's time is up, the work has to wait, or it has been cancelled or replaced."""
        end = time.perf_counter() + self._seconds
        while self._work is work:
            step = next(work)
            if isinstance(step, _Wait) and self._work is work:
                self._timer.stop()
                self._awaited = step.future
                step.future.add_done_callback(lambda _: self._thread_done.emit())
                return
            if isinstance(step, Progress):
                self._report(step)
            if time.perf_counter() > end:
                return

    def _wake(self) -> None:
        if self.is_running and (self._awaited is None or self._awaited.done()):
            self._awaited = None
            self._timer.start(0)
            self.run_slice()
