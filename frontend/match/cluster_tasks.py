"""The functions that run on a Dask worker. Each Dask thread drives a worker process like the local ones.

Requests and events cross the cluster as the same lines of JSON that those processes read and write.
"""

import subprocess
import threading

from frontend.config.commands import module_command
from frontend.engines import guard
from frontend.jobs.wire import encode
from frontend.match.messages import EnginesChecked, EnginesLoading, GameFinished, WorkerEvent, decode_event
from frontend.match.pool import WORKER_MODULE

# A coordinator that is killed cannot tell us to stop, so a process that has been idle for this long is ended.
_IDLE_SECONDS = 5


class _WorkerProcess:
    def __init__(self, match_id: str) -> None:
        self.match_id = match_id
        self._process = subprocess.Popen(
            module_command(WORKER_MODULE),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        guard.watch(self._process.pid)
        self.is_busy = True
        self.idle_timer: threading.Timer | None = None

    def ask(self, request: str) -> WorkerEvent:
        assert self._process.stdin and self._process.stdout
        print(request, file=self._process.stdin, flush=True)
        while isinstance(event := decode_event(self._process.stdout.readline()), EnginesLoading):
            pass  # A task can send back only its answer.
        return event

    def kill(self) -> None:
        guard.kill(self._process.pid)
        self._process.wait()


_processes: list[_WorkerProcess] = []
_lock = threading.Lock()


def end_processes(match_id: str, only: _WorkerProcess | None = None) -> None:
    """Ends all the processes of a match or, if `only` is given and is still idle, that one."""
    with _lock:
        ending = [
            one
            for one in _processes
            if one.match_id == match_id and (only is None or (one is only and not one.is_busy))
        ]
        _processes[:] = [one for one in _processes if one not in ending]
    for process in ending:
        process.kill()


def run_request(match_id: str, check: str, play: str | None = None) -> str:
    """Plays a game, or without `play` only checks the engines. Returns the event that results."""
    with _lock:
        process = next((one for one in _processes if one.match_id == match_id and not one.is_busy), None)
        is_new = process is None
        if process is None:
            _processes.append(process := _WorkerProcess(match_id))
        elif process.idle_timer:
            process.idle_timer.cancel()
        process.is_busy = True
    is_usable = False
    try:
        event = process.ask(check) if is_new else EnginesChecked()
        if play and not (isinstance(event, EnginesChecked) and event.problems):
            event = process.ask(play)
        is_usable = isinstance(event, GameFinished) or event == EnginesChecked()
        return encode(event)
    finally:
        process.is_busy = False
        process.idle_timer = threading.Timer(_IDLE_SECONDS if is_usable else 0, end_processes, (match_id, process))
        process.idle_timer.daemon = True
        process.idle_timer.start()


def play_game(match_id: str, check: str, play: str) -> tuple[str, str]:
    """Returns the name of this Dask worker, and the event."""
    from distributed import get_worker

    return str(get_worker().name), run_request(match_id, check, play)
