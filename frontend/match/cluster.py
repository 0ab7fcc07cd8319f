"""Playing a match's games on a Dask cluster."""

import contextlib
import logging
import threading
import time
import uuid
from typing import Any

from frontend.config.i18n import tr
from frontend.jobs.wire import encode
from frontend.match.cluster_tasks import end_processes, play_game, run_request
from frontend.match.messages import (
    CheckEngines,
    EnginesChecked,
    PlayGame,
    WorkerFailed,
    WorkerRemark,
    decode_event,
)
from frontend.match.pool import Pool
from frontend.message import PotezaError, excerpt

_CONNECT_SECONDS = 10
_MOST_ATTEMPTS = 4
_POLL_SECONDS = 1
_SECONDS_FOR_A_NEW_WORKER = 30  # Dask or a batch system may be starting another.


class ClusterPool(Pool):
    def __init__(self, address: str, concurrency: int | None) -> None:
        super().__init__()
        try:
            import distributed
        except ImportError:
            raise PotezaError('A cluster needs Dask. In Poteza\'s folder, type: pip install ".[cluster]"') from None
        logging.disable()  # Dask and its libraries log a lost connection with a traceback.
        self._address = address
        try:
            self._client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._threads: dict[str, int] = self._client.nthreads()
        except (OSError, ValueError) as error:
            raise PotezaError("No Dask scheduler answers at {address}.", address=address) from error
        if not self._threads:
            self._client.close()
            raise PotezaError("The Dask scheduler at {address} has no workers.", address=address)
        self.capacity = concurrency or sum(self._threads.values())
        self._match_id = uuid.uuid4().hex
        self._check_line = ""
        self._futures: set[Any] = set()
        self._closed = threading.Event()

    def open(self, check: CheckEngines) -> None:
        self._check_line = encode(check)
        threading.Thread(target=self._check_workers, daemon=True).start()
        threading.Thread(target=self._watch_cluster, daemon=True).start()

    def submit(self, request: PlayGame, attempt: int = 1) -> None:
        """Dask itself moves the task of a lost worker to another. We submit a game again only if its task fails."""
        try:
            future = self._client.submit(play_game, self._match_id, self._check_line, encode(request), pure=False)
        except Exception as error:
            # The caller may have a finished game in hand, which it must write down before the match ends.
            threading.Thread(target=self._report_failure, args=(error,), daemon=True).start()
            return
        self._futures.add(future)
        future.add_done_callback(lambda done: self._on_done(done, request, attempt))

    def close(self) -> None:
        self._closed.set()
        with contextlib.suppress(Exception):  # The cluster may be gone. Idle engines end by themselves anyway.
            if self._client.status == "running":
                self._client.cancel(list(self._futures))
                self._client.run(end_processes, self._match_id, on_error="ignore", callback_timeout=_CONNECT_SECONDS)
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _watch_cluster(self) -> None:
        """Dask waits for ever for a worker, and says nothing."""
        last_seen = time.perf_counter()
        while not self._closed.wait(_POLL_SECONDS):
            try:
                has_workers = bool(self._client.nthreads(callback_timeout=_SECONDS_FOR_A_NEW_WORKER))
            except Exception:
                self._report_lost_scheduler()
                return
            if has_workers:
                last_seen = time.perf_counter()
            elif time.perf_counter() - last_seen < _SECONDS_FOR_A_NEW_WORKER:
                text = tr(
                    "The last Dask worker is gone. Waiting {seconds} s for another.", seconds=_SECONDS_FOR_A_NEW_WORKER
                )
                self.reported.emit(WorkerRemark(text))
            else:
                self.reported.emit(WorkerFailed(tr("No Dask worker is left. The same command resumes the match.")))
                return

    def _check_workers(self) -> None:
        try:
            answers = self._client.run(run_request, self._match_id, self._check_line, on_error="return")
            names = {
                address: one["name"] for address, one in self._client.scheduler_info(n_workers=-1)["workers"].items()
            }
        except Exception as error:  # Whatever the cluster raises must reach the user as a message.
            self._report_failure(error)
            return
        problems: list[str] = []
        for address, answer in answers.items():
            name = str(names.get(address, address))
            problems += _naming_worker(name if name == address else f"{name} ({address})", _problems_in(answer))
        self.reported.emit(EnginesChecked(tuple(problems)))

    def _on_done(self, future: Any, request: PlayGame, attempt: int) -> None:
        self._futures.discard(future)
        if self._closed.is_set():
            return
        try:
            name, line = future.result()
            event = decode_event(line)
        except Exception as error:
            if attempt < _MOST_ATTEMPTS and self._client.status == "running":
                self.submit(request, attempt + 1)
            else:
                self._report_failure(error)
            return
        if isinstance(event, EnginesChecked):  # A worker that joined after the start has failed its check.
            event = EnginesChecked(_naming_worker(name, event.problems))
        self.reported.emit(event)

    def _report_failure(self, error: Exception) -> None:
        if self._client.status != "running":
            self._report_lost_scheduler()
        else:
            self.reported.emit(WorkerFailed(tr("The cluster failed: {reason}.", reason=excerpt(repr(error), 200))))

    def _report_lost_scheduler(self) -> None:
        text = tr("The Dask scheduler at {address} is lost. The same command resumes the match.", address=self._address)
        self.reported.emit(WorkerFailed(text))


def _problems_in(answer: str | Exception) -> tuple[str, ...]:
    """Returns what is wrong with a Dask worker, given its answer to the check of the engines."""
    if isinstance(answer, Exception):
        return (excerpt(repr(answer), 200),)
    event = decode_event(answer)
    assert isinstance(event, EnginesChecked | WorkerFailed)
    return event.problems if isinstance(event, EnginesChecked) else (event.problem,)


def _naming_worker(name: str, problems: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(tr("Worker {name}: {problem}", name=name, problem=problem) for problem in problems)
