"""Playing a match's games on a Dask cluster. Each Dask thread drives a worker process like the local ones."""

import contextlib
import json
import logging
import subprocess
import threading
import uuid
from typing import Any

from frontend.config.i18n import tr
from frontend.engines import guard
from frontend.match.bout import News
from frontend.match.pool import WORKER_COMMAND, Pool
from frontend.message import PotezaError, excerpt

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 5  # after which engines are ended, for a coordinator that was killed and cannot say so
_MOST_ATTEMPTS = 4


class _Hand:
    """A worker process, on a Dask worker's machine."""

    def __init__(self, check: News) -> None:
        self.match = check["match"]
        self._process = subprocess.Popen(
            WORKER_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        guard.watch(self._process.pid)
        self.is_busy = True
        self.idle_timer: threading.Timer | None = None

    def ask(self, order: News) -> News:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(order), file=self._process.stdin, flush=True)
        news: News = json.loads(self._process.stdout.readline())
        return news

    def dismiss(self) -> None:
        guard.kill(self._process.pid)
        self._process.wait()


_hands: list[_Hand] = []
_lock = threading.Lock()


def _dismiss(match: str, only: _Hand | None = None) -> None:
    with _lock:
        leaving = [
            hand for hand in _hands if hand.match == match and (only is None or (hand is only and not hand.is_busy))
        ]
        _hands[:] = [hand for hand in _hands if hand not in leaving]
    for hand in leaving:
        hand.dismiss()


def _serve(check: News, order: News | None) -> News:
    """Runs on a Dask worker: plays a game, or with no order only checks the engines."""
    with _lock:
        hand = next((one for one in _hands if one.match == check["match"] and not one.is_busy), None)
        is_new = hand is None
        if hand is None:
            _hands.append(hand := _Hand(check))
        elif hand.idle_timer:
            hand.idle_timer.cancel()
        hand.is_busy = True
    news: News = {"news": "broken"}
    try:
        news = hand.ask(check) if is_new else {"news": "checked", "problems": []}
        if order and not news.get("problems"):
            news = {"news": "broken"}
            news = hand.ask(order)
        return news
    finally:
        hand.is_busy = False
        is_usable = news["news"] != "broken" and not news.get("problems")
        hand.idle_timer = threading.Timer(_IDLE_SECONDS if is_usable else 0, _dismiss, (hand.match, hand))
        hand.idle_timer.daemon = True
        hand.idle_timer.start()


def _serve_by_name(check: News, order: News | None) -> News:
    from distributed import get_worker

    news, worker = _serve(check, order), get_worker()
    return news | {"worker": str(worker.name)}


class ClusterPool(Pool):
    def __init__(self, address: str, concurrency: int | None) -> None:
        super().__init__()
        try:
            import distributed
        except ImportError:
            raise PotezaError('A cluster needs Dask. In Poteza\'s folder, type: pip install ".[cluster]"') from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PotezaError("No Dask scheduler answers at {address}.", address=address) from error
        self._threads: dict[str, int] = self._client.nthreads()
        if not self._threads:
            self._client.close()
            raise PotezaError("The Dask scheduler at {address} has no workers.", address=address)
        self.capacity = concurrency or sum(self._threads.values())
        self._check: News = {}
        self._futures: set[Any] = set()
        self._is_closed = False

    def open(self, check: News) -> None:
        self._check = check | {"match": uuid.uuid4().hex}
        threading.Thread(target=self._check_workers, daemon=True).start()

    def submit(self, order: News, attempt: int = 1) -> None:
        """Dask itself moves the task of a lost worker to another."""
        future = self._client.submit(_serve_by_name, self._check, order, pure=False)
        self._futures.add(future)
        future.add_done_callback(lambda done: self._on_done(done, order, attempt))

    def close(self) -> None:
        self._is_closed = True
        with contextlib.suppress(Exception):  # the cluster may be gone, and its engines end by themselves
            self._client.cancel(list(self._futures))
            self._client.run(_dismiss, self._check["match"], on_error="ignore", callback_timeout=_CONNECT_SECONDS)
        self._client.close()

    def _check_workers(self) -> None:
        try:
            answers = self._client.run(_serve, self._check, None, on_error="return")
            names = {
                address: one["name"] for address, one in self._client.scheduler_info(n_workers=-1)["workers"].items()
            }
        except Exception as error:  # whatever the cluster raises must reach the user as a message
            self._break(error)
            return
        problems = []
        for address, answer in answers.items():
            own = (
                [excerpt(repr(answer), 200)]
                if isinstance(answer, Exception)
                else answer.get("problems", [answer.get("problem")])
            )
            name = str(names.get(address, address))
            problems += _of_worker(name if name == address else f"{name} ({address})", own)
        self.told.emit({"news": "checked", "problems": problems})

    def _on_done(self, future: Any, order: News, attempt: int) -> None:
        self._futures.discard(future)
        if self._is_closed:
            return
        try:
            news = future.result()
        except Exception as error:
            if attempt < _MOST_ATTEMPTS and self._client.status == "running":
                self.submit(order, attempt + 1)
            else:
                self._break(error)
            return
        if news.get("problems"):  # a worker that joined later
            news["problems"] = _of_worker(news["worker"], news["problems"])
        self.told.emit(news)

    def _break(self, error: Exception) -> None:
        self.told.emit(
            {"news": "broken", "problem": tr("The cluster failed: {reason}.", reason=excerpt(repr(error), 200))}
        )


def _of_worker(name: str, problems: list[str]) -> list[str]:
    return [tr("Worker {name}: {problem}", name=name, problem=problem) for problem in problems]
