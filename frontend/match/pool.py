"""Where games are played: the interface, and worker processes on this machine."""

from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.i18n import tr
from frontend.jobs.worker import Worker
from frontend.match.messages import (
    CheckEngines,
    EnginesChecked,
    EnginesLoading,
    GameFinished,
    PlayGame,
    Quit,
    SetPaused,
    WorkerEvent,
    WorkerFailed,
)

WORKER_MODULE = "frontend.match.worker"


class Pool(QObject):
    """After `open`, a pool reports `EnginesChecked` once. Then it reports one `GameFinished` for each game."""

    reported = pyqtSignal(object)
    """Carries a `WorkerEvent`."""

    capacity = 1
    """How many games it can play at a time."""

    def open(self, check: CheckEngines) -> None:
        raise NotImplementedError

    def submit(self, request: PlayGame) -> None:
        raise NotImplementedError

    def set_paused(self, paused: bool) -> None:
        pass

    def close(self) -> None:
        raise NotImplementedError


class LocalPool(Pool):
    _check: CheckEngines

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self._workers: dict[Worker, PlayGame | None] = {}
        """Each worker, with the game that it is playing."""
        self._unchecked: set[Worker] = set()
        self._loading: dict[Worker, str] = {}
        """What each worker last said about its slow engines."""
        self._is_open = False
        self._replayed: set[int] = set()

    def open(self, check: CheckEngines) -> None:
        self._check = check
        for _ in range(self.capacity):
            self._start_worker()

    def submit(self, request: PlayGame) -> None:
        worker = next(worker for worker, playing in self._workers.items() if playing is None)
        self._workers[worker] = request
        worker.send(request)

    def set_paused(self, paused: bool) -> None:
        for worker in self._workers:
            worker.send(SetPaused(paused))

    def close(self) -> None:
        workers, self._workers = self._workers, {}
        for worker in workers:
            worker.stop(Quit())

    def _start_worker(self, request: PlayGame | None = None) -> None:
        """The worker is sent `request` once its engines have passed the check."""
        worker = Worker(self, WORKER_MODULE, WorkerEvent)
        self._workers[worker] = request
        self._unchecked.add(worker)
        worker.heard.connect(partial(self._on_event, worker))
        worker.crashed.connect(partial(self._on_crash, worker))
        worker.send(self._check)

    def _on_event(self, worker: Worker, event: WorkerEvent) -> None:
        if isinstance(event, GameFinished):
            self._workers[worker] = None
        elif isinstance(event, EnginesLoading):
            self._loading[worker] = event.text
            event = EnginesLoading(next(filter(None, map(self._loading.get, self._workers)), ""))
        elif isinstance(event, EnginesChecked) and not event.problems:
            self._unchecked.discard(worker)
            if request := self._workers[worker]:
                worker.send(request)
            if self._unchecked or self._is_open:
                return
            self._is_open = True
        self.reported.emit(event)

    def _on_crash(self, worker: Worker, reason: str) -> None:
        """A worker that is killed is no engine's fault, so its game is played again, once."""
        request = self._workers.pop(worker, None)
        if request and request.scheduled.number not in self._replayed:
            self._replayed.add(request.scheduled.number)
            self._start_worker(request)
        else:
            problem = tr("A worker process ended unexpectedly. {words}", words=reason)
            self.reported.emit(WorkerFailed(problem))
