"""One of the evaluator's engines. Whatever it finds goes into the store."""

import time

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.strength import COMPILED, COMPILING
from frontend.engines.engine import Engine, State
from frontend.engines.failure import Failure
from frontend.engines.search import Search
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.fingerprint import Fingerprint, fingerprint
from frontend.evaluation.store import Store
from frontend.protocols.messages import Info, Request

_MOST_MEN = 7
_SAVING_MS = 1500


class Worker(QObject):
    """Its signals carry the worker itself, so that one listener can serve many workers."""

    ready = pyqtSignal(object)
    answered = pyqtSignal(object, Evaluation)
    failed = pyqtSignal(object, Failure)
    stored = pyqtSignal()

    def __init__(self, engine: Engine, family: str, made_as: Fingerprint, store: Store) -> None:
        super().__init__()
        self.engine = engine
        self.family = family
        self.fingerprint = made_as
        """What the engine's next search will run with."""
        self._searching_as: Fingerprint | None = None
        self._first_spec = engine.spec  # An engine keeps its command when its entry changes.
        self._store = store
        self._search: Search | None = None
        self._began_at = self._reported_at = 0.0
        self._used_tablebases = self._has_been_started = self._is_compiling = False
        self._has_left_out_moves = False
        self._saving = QTimer(self)
        self._saving.timeout.connect(self.save_analysis)
        engine.state_changed.connect(self._on_state)
        engine.ready.connect(self._on_ready)
        engine.failed.connect(self._on_failure)
        engine.remarked.connect(self._on_remark)
        engine.began.connect(self._on_began)
        engine.informed.connect(self._on_info)
        engine.finished.connect(self._on_finished)

    def search(self, request: Request) -> Search:
        """Replaces the running search."""
        self.cancel()
        if self._has_left_out_moves:
            self.engine.new_game()  # Its table may hold that search's score as the position's own.
        self._has_left_out_moves = bool(request.moves)
        self._search = search = Search(request)
        if request.is_endless:
            self._saving.start(_SAVING_MS)
        self.engine.search(search)
        return search

    def cancel(self) -> None:
        self._saving.stop()
        self.save_analysis()
        self._search = self._searching_as = None
        self.engine.cancel()

    def save_analysis(self) -> None:
        """Stores what an endless search has found so far."""
        if (search := self._search) and search.request.is_endless:
            self._save(search, Evaluation.of(search, self.engine.name)._replace(seconds=self._seconds))

    def follow_options(self) -> None:
        """Takes note of changed options. The running program stays the one that was started."""
        now = self.fingerprint._replace(options=fingerprint(self.engine.spec, self.engine.defaults).options)
        if now != self.fingerprint:
            self.fingerprint = now
            self.engine.new_game()  # Its table holds scores that were found with the old options.

    @property
    def _seconds(self) -> float:
        return self._reported_at - self._began_at

    def _on_state(self) -> None:
        """An engine that is started again, as after a crash, may have been replaced on disk in the meantime."""
        if self.engine.state is State.AWAITING_HANDSHAKE:
            if self._has_been_started:
                options = fingerprint(self.engine.spec, self.engine.defaults).options
                self.fingerprint = Fingerprint(fingerprint(self._first_spec, {}).program, options)
            self._has_been_started, self._is_compiling = True, False

    def _on_ready(self) -> None:
        self.ready.emit(self)

    def _on_failure(self, failure: Failure) -> None:
        self._search = None
        self.failed.emit(self, failure)

    def _on_remark(self, text: str) -> None:
        """What Pogon finds before its search is compiled is not stored, or it would stand in for far better results."""
        if text == COMPILING:
            self._is_compiling, self._searching_as = True, None
        elif text == COMPILED:
            self._is_compiling = False

    def _on_began(self) -> None:
        self._searching_as, self._began_at = None if self._is_compiling else self.fingerprint, time.perf_counter()
        self._reported_at, self._used_tablebases = self._began_at, False

    def _on_info(self, search: Search, info: Info) -> None:
        self._used_tablebases |= bool(info.number("tbhits"))
        if info.score:
            self._reported_at = time.perf_counter()

    def _on_finished(self, search: Search) -> None:
        if search is self._search:
            self._search, evaluation = None, Evaluation.of(search, self.engine.name)
            self._save(search, evaluation)
            self.answered.emit(self, evaluation)

    def _save(self, search: Search, evaluation: Evaluation) -> None:
        # An engine that answers from tablebases at the root may report no hits.
        has_tablebases = "SyzygyPath" in self.engine.defaults and len(evaluation.position.pieces()) <= _MOST_MEN
        if self._searching_as and self._store.put(
            self._searching_as, search.request, evaluation, self._used_tablebases or has_tablebases
        ):
            self.stored.emit()
