"""One state machine for every protocol. Each state that awaits something has a deadline."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from PyQt6.QtCore import QObject, Qt, QTimer, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.engines import failure
from frontend.engines.failure import Failure
from frontend.engines.options import checked_options
from frontend.engines.process import Exit, Process
from frontend.engines.search import Search
from frontend.message import Message, excerpt
from frontend.protocols.messages import BestMove, Event, Greeted, Identity, Info, Protocol, Remark, Request, Synced
from frontend.protocols.uci import Uci

# Ethereal loses a stop that arrives before its search has begun, and never recovers. So a stop waits for the
# search's first report, or this long.
_MIN_SEARCH_BEFORE_STOP = 0.1
# An engine that keeps its time should not be told to stop in the instant in which it answers.
_MOVETIME_SLACK = 0.02
# Reading more reports than this in one go would stall the window, and only the latest matter.
_MOST_REPORTS_PER_READ = 150
# Some engines, such as GNU Chess, burn CPU while they wait for a command.
_IDLE_BEFORE_FREEZING = 2
_LOG_LINES = 2000
_LOG_LINE_LENGTH = 1000


class State(Enum):
    OFF = auto()
    AWAITING_HANDSHAKE = auto()
    AWAITING_READY = auto()
    IDLE = auto()
    SEARCHING = auto()
    AWAITING_MOVE = auto()  # told to stop; its answer counts
    AWAITING_STOP = auto()  # the answer still to come belongs to a position we have left
    FAILED = auto()


class Patience(NamedTuple):
    """Deadlines in seconds."""

    handshake: float = 15
    ready: float = 30
    stop: float = 3
    silence: float = 60
    """For searches that no time limits."""


class Engine(QObject):
    """Starts its process when it is first needed, and again after a failure."""

    state_changed = pyqtSignal()
    ready = pyqtSignal()
    began = pyqtSignal(Search)
    informed = pyqtSignal(Search, Info)
    finished = pyqtSignal(Search)
    failed = pyqtSignal(Failure)
    remarked = pyqtSignal(str)
    logged = pyqtSignal(list)

    def __init__(
        self, spec: EngineSpec, patience: Patience | None = None, defaults: dict[str, str] | None = None
    ) -> None:
        """`defaults` are options to set if the engine has them and `spec` does not name them."""
        super().__init__()
        self.spec = spec
        self.patience = patience or Patience()
        self.defaults = defaults or {}
        self.state = State.OFF
        self.protocol: Protocol = Uci()
        self.name = spec.name
        """As the engine gives it."""
        self.failure: Failure | None = None
        self.has_answered = False
        self.option_problems: list[Message] = []
        self.log: deque[str] = deque(maxlen=_LOG_LINES)
        self._process: Process | None = None
        self._wanted_options: dict[str, str] = {}
        self._sent_options: dict[str, str] = {}
        self._wants_new_game = True
        self._queued: Search | None = None
        self._current: Search | None = None
        self._began_at = 0.0
        self._unanswered_syncs = 0
        self._has_reported = False
        self._deadline = _timer(self, self._on_deadline)
        self._stop_timer = _timer(self, self._send_stop)

    @property
    def pid(self) -> int:
        return self._process.pid if self._process else 0

    @property
    def can_ponder(self) -> bool:
        return self.protocol.can_ponder and "ponder" in self.protocol.options

    def start(self) -> None:
        if self.state in (State.OFF, State.FAILED):
            self._launch()

    def new_game(self) -> None:
        self._wants_new_game = True

    def search(self, search: Search) -> None:
        """Replaces any earlier search, which will not be heard of again."""
        self.cancel()
        self._queued = search
        self.start()
        self._advance()

    def move_now(self) -> None:
        if self.state is State.SEARCHING:
            self._ask_to_stop(State.AWAITING_MOVE)

    def cancel(self) -> None:
        self._queued = None
        if self.state is State.SEARCHING:
            self._ask_to_stop(State.AWAITING_STOP)
        elif self.state is State.AWAITING_MOVE:
            self._enter(State.AWAITING_STOP, keep_deadline=True)

    def ponder_hit(self, search: Search, request: Request) -> bool:
        """Turns a running ponder search into the real one."""
        if search is not self._current or self.state is not State.SEARCHING:
            return False
        search.request = replace(request, ponder=False)
        self._send(self.protocol.ponder_hit())
        self._time(search)
        return True

    def press(self, button: str) -> None:
        if self.state is State.IDLE:
            self._send(self.protocol.set_option(self.protocol.options[button.lower()], ""))

    def close(self) -> None:
        self._release(politely=self.state is State.IDLE)
        self._queued = None
        if self.state is not State.FAILED:
            self._enter(State.OFF)

    def _launch(self) -> None:
        self._release(politely=False)
        self.failure = None
        self.protocol = Uci()
        self._sent_options, self._wants_new_game, self._unanswered_syncs = {}, True, 0
        self._enter(State.AWAITING_HANDSHAKE, self.patience.handshake)
        if (arguments := self.spec.arguments()) is None:
            self._deadline.start(0)  # callers may count on a failure coming from the event loop
            return
        self._process = process = Process(arguments, self.spec.folder)
        process.lines_read.connect(self._on_lines)
        process.ended.connect(self._on_exit, Qt.ConnectionType.QueuedConnection)  # type: ignore[call-arg]
        process.start()
        self._send(self.protocol.greet())

    def _release(self, politely: bool) -> None:
        self._stop_timer.stop()
        self._current = None
        if process := self._process:
            self._process = None
            process.dismiss(self.protocol.quit() if politely else None)

    def _enter(self, state: State, deadline: float | None = None, keep_deadline: bool = False) -> None:
        self.state = state
        if not keep_deadline:
            self._set_deadline(deadline)
        self.state_changed.emit()

    def _set_deadline(self, seconds: float | None) -> None:
        if seconds is None:
            self._deadline.stop()
        else:
            self._deadline.start(min(round(seconds * 1000), 2**31 - 1))

    def _send(self, lines: list[str]) -> None:
        if lines and self._process:
            self._process.send(lines)
            self._log("> ", lines)

    def _log(self, direction: str, lines: list[str]) -> None:
        entries = [direction + line[:_LOG_LINE_LENGTH] for line in lines[-_MOST_REPORTS_PER_READ:] if line]
        self.log.extend(entries)
        self.logged.emit(entries)

    def _advance(self) -> None:
        """From idle, takes the next step towards the queued search."""
        search = self._queued
        if self.state is not State.IDLE or search is None:
            return
        game = search.request.position.rules.name
        if not self.protocol.plays(game):
            self._fail(failure.wrong_game(self.spec.name, game))
            return
        preparation = self._option_changes(self.protocol.implied_options(search.request))
        if self._wants_new_game:
            self._wants_new_game = False
            preparation += self.protocol.new_game()
        if preparation and self._await_ready(preparation):
            return
        self._queued, self._current, self._has_reported = None, search, False
        # Whatever comes before the answer to this sync, such as a second bestmove, belongs to an earlier search.
        self._send(self._sync() + self.protocol.search(search.request))
        self._enter(State.SEARCHING)
        self._time(search)

    def _sync(self) -> list[str]:
        lines = self.protocol.sync()
        self._unanswered_syncs += bool(lines)
        return lines

    def _await_ready(self, preparation: list[str]) -> bool:
        """Setting up may be slow, and is waited for apart so that no clock is charged for it."""
        sync = self._sync()
        self._send(preparation + sync)
        if sync:
            self._enter(State.AWAITING_READY, self.patience.ready)
        return bool(sync)

    def _option_changes(self, implied: dict[str, str]) -> list[str]:
        lines = []
        defaults = {name: self.protocol.options[name].default for name in self._sent_options}
        for name, value in (defaults | self._wanted_options | implied).items():
            option = self.protocol.options.get(name)
            if (
                option
                and self._sent_options.get(name, None if name in self._wanted_options else option.default) != value
            ):
                self._sent_options[name] = value
                lines += self.protocol.set_option(option, value)
        return lines

    def _time(self, search: Search) -> None:
        self._began_at = time.monotonic()
        if not (search.request.ponder or search.request.is_endless):
            allowed = search.allowed_seconds
            self._set_deadline(self.patience.silence if allowed is None else allowed + _MOVETIME_SLACK)
        self.began.emit(search)

    def _ask_to_stop(self, state: State) -> None:
        wait = 0 if self._has_reported else self._began_at + _MIN_SEARCH_BEFORE_STOP - time.monotonic()
        if wait > 0:
            self._stop_timer.start(round(wait * 1000))
        else:
            self._send_stop()
        patience = self.patience.stop
        if state is State.AWAITING_MOVE and self._current and (allowed := self._current.allowed_seconds):
            # An engine that ignores "stop" may still keep its time.
            patience += max(0, self._began_at + allowed - time.monotonic())
        self._enter(state, patience)

    def _send_stop(self) -> None:
        self._send(self.protocol.stop())

    def _on_lines(self, lines: list[str]) -> None:
        process = self._process
        self._log("< ", lines)
        if len(lines) > _MOST_REPORTS_PER_READ:
            old, new = lines[:-_MOST_REPORTS_PER_READ], lines[-_MOST_REPORTS_PER_READ:]
            lines = [line for line in old if line and not self.protocol.is_progress(line)] + new
        for line in lines:
            for event in self.protocol.parse(line):
                if self._process is not process:
                    return
                self._on_event(event)

    def _on_event(self, event: Event) -> None:
        search = None if self._unanswered_syncs else self._current
        if isinstance(event, Info):
            if search:
                self._on_info(search, event)
        elif isinstance(event, BestMove):
            if search:
                self._on_answer(search, event)
        elif isinstance(event, Synced):
            self._unanswered_syncs = max(0, self._unanswered_syncs - 1)
            if self.state is State.AWAITING_READY and not self._unanswered_syncs:
                self._become_idle()
        elif isinstance(event, Remark):
            text = excerpt(event.text, 300)
            if (
                self.state is State.AWAITING_READY
                and text.lower().startswith("error")
                and len(self.option_problems) < 9
            ):
                self.option_problems.append(Message("{engine}: {text}", engine=self.spec.name, text=text))
            self.remarked.emit(text)
        elif isinstance(event, Identity):
            self.name = excerpt(event.name) or self.name
        elif isinstance(event, Greeted) and self.state is State.AWAITING_HANDSHAKE:
            self._on_greeted()

    def _on_greeted(self) -> None:
        declared = self.protocol.options
        defaults, _ = checked_options(self.spec.name, declared, self.defaults)
        own, self.option_problems = checked_options(self.spec.name, declared, self.spec.options)
        self._wanted_options = defaults | own
        if not self._await_ready(self._option_changes({})):
            self._become_idle()

    def _become_idle(self) -> None:
        self._enter(State.IDLE, _IDLE_BEFORE_FREEZING)
        self.ready.emit()
        self._advance()

    def _on_info(self, search: Search, info: Info) -> None:
        self._has_reported = True
        if self.state is State.AWAITING_STOP:
            return
        search.record(info)
        if self.state is State.SEARCHING and not search.request.ponder:
            if search.exceeds_limit(info):
                self._ask_to_stop(State.AWAITING_MOVE)
            elif search.request.limit and search.allowed_seconds is None:
                self._set_deadline(self.patience.silence)
        self.informed.emit(search, info)

    def _on_answer(self, search: Search, answer: BestMove) -> None:
        search.seconds = time.monotonic() - self._began_at
        wanted = self.state is not State.AWAITING_STOP
        self._stop_timer.stop()
        self._current = None
        if wanted:
            search.move = search.request.position.legal_move(answer.move)
            if search.move is None:
                self._fail(failure.illegal_move(self.spec.name, answer.move))
                return
            search.ponder_move, search.done, self.has_answered = answer.ponder, True, True
        self._enter(State.IDLE, _IDLE_BEFORE_FREEZING)
        if wanted:
            self.finished.emit(search)
        self._advance()

    def _on_deadline(self) -> None:
        name = self.spec.name
        if self._process is None:
            self._fail(failure.not_found(self.spec))
        elif self.state is State.AWAITING_HANDSHAKE:
            self._fail(failure.no_handshake(name, self.patience.handshake))
        elif self.state is State.IDLE:
            self._process.freeze()
        elif self.state is State.AWAITING_READY:
            self._fail(failure.hung(name, self.patience.ready))
        elif self.state is State.SEARCHING:
            self._ask_to_stop(State.AWAITING_MOVE)
        elif self.state is State.AWAITING_MOVE:
            self._fail(failure.hung(name, round(time.monotonic() - self._began_at)))
        else:
            self._replace_process()

    def _on_exit(self, exit_: Exit) -> None:
        if self._process is None or self._process.exit is not exit_:
            return
        if self.state is State.AWAITING_STOP:
            self._replace_process()
        else:
            self._fail(failure.exited(self.spec.name, exit_))

    def _replace_process(self) -> None:
        """An engine that is stuck in a search nobody wants has cost nothing, so it is replaced without a word."""
        if self._queued:
            self._launch()
        else:
            self.close()

    def _fail(self, cause: Failure) -> None:
        self.failure = cause.with_last_words(self._process.last_words if self._process else "")
        self._release(politely=False)
        self._queued = None
        self._enter(State.FAILED)
        self.failed.emit(self.failure)


def _timer(owner: QObject, slot: Callable[[], None]) -> QTimer:
    timer = QTimer(owner)
    timer.setSingleShot(True)
    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(slot)
    return timer
