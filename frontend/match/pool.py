"""Where games are played: the interface, and worker processes on this machine."""

import json
import sys
from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.i18n import tr
from frontend.engines.process import Exit, Process
from frontend.match.bout import News

WORKER_COMMAND = [sys.executable, "-P", "-m", "frontend.match.worker"]
_LONGEST_NEWS = 16 * 2**20


class Pool(QObject):
    """After `open`, a pool tells `checked` once. Then each game that is submitted is told `finished` once."""

    told = pyqtSignal(object)

    capacity = 1

    def open(self, check: News) -> None:
        raise NotImplementedError

    def submit(self, order: News) -> None:
        raise NotImplementedError

    def set_paused(self, paused: bool) -> None:
        pass

    def close(self) -> None:
        raise NotImplementedError


class LocalPool(Pool):
    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self._check: News = {}
        self._orders: dict[Process, News | None] = {}
        self._unchecked: set[Process] = set()
        self._is_open = False
        self._replayed: set[int] = set()

    def open(self, check: News) -> None:
        self._check = check
        for _ in range(self.capacity):
            self._hire()

    def submit(self, order: News) -> None:
        worker = next(worker for worker, busy in self._orders.items() if busy is None)
        self._orders[worker] = order
        worker.send([json.dumps(order)])

    def set_paused(self, paused: bool) -> None:
        for worker in self._orders:
            worker.send([json.dumps({"order": "pause" if paused else "resume"})])

    def close(self) -> None:
        orders, self._orders = self._orders, {}
        for worker in orders:
            worker.dismiss([json.dumps({"order": "quit"})])

    def _hire(self, order: News | None = None) -> None:
        worker = Process(WORKER_COMMAND, max_line=_LONGEST_NEWS)
        self._orders[worker] = order
        self._unchecked.add(worker)
        worker.lines_read.connect(partial(self._on_lines, worker))
        worker.ended.connect(partial(self._on_exit, worker))
        worker.start()
        worker.send([json.dumps(self._check)])

    def _on_lines(self, worker: Process, lines: list[str]) -> None:
        for news in (json.loads(line) for line in lines if line.startswith("{")):
            if worker not in self._orders:
                return
            if news["news"] == "finished":
                self._orders[worker] = None
            elif news["news"] == "checked" and not news["problems"]:
                self._unchecked.discard(worker)
                if order := self._orders[worker]:
                    worker.send([json.dumps(order)])
                if self._unchecked or self._is_open:
                    continue
                self._is_open = True
            self.told.emit(news)

    def _on_exit(self, worker: Process, exit_: Exit) -> None:
        """A worker that is killed is no engine's fault, so its game is played again, once."""
        order = self._orders.pop(worker, None)
        if order and order["number"] not in self._replayed:
            self._replayed.add(order["number"])
            self._hire(order)
        else:
            problem = tr("A worker process ended unexpectedly. {words}", words=worker.last_words)
            self.told.emit({"news": "broken", "problem": problem})
