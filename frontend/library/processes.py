"""More processes for the work that Python itself must do, such as reading shogi or another program's database.

Each is a library worker, which ends when its input does, so none outlives a killed import. They only compute. Whatever
one of them fails to do is done here instead, which also raises any error where it would be without them.
"""

import contextlib
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

from frontend.config.commands import module_command
from frontend.config.cores import cores
from frontend.config.i18n import current_language
from frontend.jobs import wire
from frontend.jobs.requests import Answered, Failed
from frontend.library.requests import Asked, Reply, Task, Where
from frontend.message import PotezaError
from frontend.required import required

T = TypeVar("T")
Item = TypeVar("Item")

SAME_PRIORITY = "--same-priority"
"""The worker's flag for not giving way. On a busy computer, a compiler that did would hold up its import."""
_MOST_PROCESSES = 6
"""Each needs about 80 MB."""
_SECONDS_ALONE = 0.4
"""Starting a process costs about this much, so shorter work starts none."""
_TASKS_AHEAD = 3
_FLAGS = 0
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NO_WINDOW


class Process:
    def __init__(self) -> None:
        command, pipe = [*module_command("frontend.library.worker"), SAME_PRIORITY], subprocess.PIPE
        self._child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, creationflags=_FLAGS
        )

    def ask(self, task: Task[T]) -> T | None:
        """Waits for the answer. Returns `None` if the task or the process has failed."""
        requests, replies = required(self._child.stdin), required(self._child.stdout)
        with contextlib.suppress(OSError, ValueError):
            requests.write(wire.encode(Asked.of(Where(Path()), task, current_language())).encode() + b"\n")
            requests.flush()
            for reply in (wire.decode(line, Reply) for line in replies if line.startswith(b'["')):
                if isinstance(reply, Answered | Failed):
                    return wire.convert(reply.answer, task.answer_type()) if isinstance(reply, Answered) else None
        return None

    def kill(self) -> None:
        """Any thread may call this."""
        self._child.kill()
        self._child.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._child.stdin, self._child.stdout):
            with contextlib.suppress(OSError):
                required(pipe).close()


class _Pool:
    """A thread for each process hands it one task at a time."""

    def __init__(self) -> None:
        self.processes: list[Process] = []
        self.room = 0
        """How many processes may be started."""
        self._seconds_alone = 0.0
        self._tasks: queue.SimpleQueue[tuple[Task[Any], Future[Any]] | None] = queue.SimpleQueue()
        self._lock = threading.Lock()

    def count_work(self, seconds: float) -> None:
        with self._lock:
            self._seconds_alone += seconds
            if self._seconds_alone > _SECONDS_ALONE and self.room > 1 and not self.processes:
                with contextlib.suppress(OSError):
                    for _ in range(self.room):
                        self.processes.append(process := Process())
                        threading.Thread(target=self._serve, args=(process, self._tasks), daemon=True).start()
                self.room = 0

    def submit(self, task: Task[T]) -> Future[T | None]:
        future = Future[T | None]()
        with self._lock:
            if self.processes:
                self._tasks.put((task, future))
            else:
                future.set_result(None)
        return future

    def reset(self, room: int) -> None:
        """Ends the processes. Their tasks then fail, and so are done here."""
        with self._lock:
            for process in self.processes:
                process.kill()
                self._tasks.put(None)
            self.processes, self.room, self._seconds_alone, self._tasks = [], room, 0.0, queue.SimpleQueue()

    @staticmethod
    def _serve(process: Process, tasks: "queue.SimpleQueue[tuple[Task[Any], Future[Any]] | None]") -> None:
        with contextlib.closing(process):
            for task, future in iter(tasks.get, None):
                try:
                    future.set_result(process.ask(task))
                except Exception as error:
                    future.set_exception(error)


_pool = _Pool()


@contextlib.contextmanager
def allowed() -> Iterator[None]:
    """Only within this are processes started, and they end with it."""
    limit(cores())
    try:
        yield
    finally:
        limit(0)


def limit(count: int) -> None:
    """Ends the processes that are running, and allows so many from now on."""
    _pool.reset(min(count, _MOST_PROCESSES))


def in_order(
    items: Iterable[Item], task_for: Callable[[Item], Task[T] | None], alone: Callable[[Item], T]
) -> Iterator[tuple[Item, T]]:
    """Yields each item with its task's answer, or else with what `alone` gives for it in this process.

    If getting an item raises a `PotezaError`, the items before it are yielded first.
    """
    waiting, items = deque[tuple[Item, Future[T | None] | None]](), iter(items)

    def finish() -> tuple[Item, T]:
        item, future = waiting.popleft()
        if future is None or (answer := future.result()) is None:
            began = time.thread_time()
            answer = alone(item)
            _pool.count_work(time.thread_time() - began)
        return item, answer

    failure = None
    while True:
        try:
            item = next(items)
        except StopIteration:
            break
        except PotezaError as error:
            failure = error
            break
        task = task_for(item) if _pool.processes else None
        waiting.append((item, _pool.submit(task) if task else None))
        while len(waiting) > (_TASKS_AHEAD * len(_pool.processes) if task else 0):
            yield finish()
    while waiting:
        yield finish()
    if failure:
        raise failure
