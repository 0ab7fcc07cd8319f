"""One state machine for every protocol. Each state that awaits something has a deadline."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from PyQt6.QtCore import QObject, Qt, QTimer, pyqtSignal

from frontend.config.engine_list import PROTOCOLS_OF, EngineSpec
from frontend.engines import failure
from frontend.engines.detection import Detector, protocol_named
from frontend.engines.failure import Failure
from frontend.engines.options import OptionKeeper, checked_options
from frontend.engines.process import Exit, Process
from frontend.engines.quirks import launch_arguments
from frontend.engines.search import Search
from frontend.engines.stop_gate import StopGate
from frontend.message import Message, excerpt
from frontend.protocols.messages import (
    NUDGE_MS,
    Answer,
    Event,
    Greeted,
    Identity,
    Info,
    Protocol,
    Refusal,
    Remark,
    Request,
    Synced,
)
from frontend.protocols.uci import Uci

# An engine that keeps its time should not be told to stop in the instant in which it answers.
_MOVETIME_SLACK = 0.02
# Reading more reports than this in one go would stall the window, and only the latest matter.
_MOST_REPORTS_PER_READ = 100
# Some engines, such as GNU Chess, burn CPU while they wait for a command.
_IDLE_BEFORE_FREEZING = 2
_REFUSAL_MS = 500  # for the move that may follow a claim
_MOST_OPTION_PROBLEMS = 10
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


class Deadlines(NamedTuple):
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
        self,
        spec: EngineSpec,
        deadlines: Deadlines | None = None,
        defaults: dict[str, str] | None = None,
        family: str | None = None,
    ) -> None:
        """`defaults` are options to set if the engine has them and `spec` does not name them.

        `family` is that of the game to be played. Without one, the engine speaks its first protocol.
        """
        super().__init__()
        self.spec = spec
        self.deadlines = deadlines or Deadlines()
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
        self._options = OptionKeeper(self.protocol, {})
        self._wants_new_game = True
        self._queued: Search | None = None
        self._current: Search | None = None
        self._began_at = 0.0
        self._unanswered_syncs = 0
        self._deadline = _timer(self, self._on_deadline)
        self._stop_gate = StopGate(self, self._send_stop)
        self._nudge_timer = _timer(self, self._nudge)
        self._refusal_timer = _timer(self, self._on_refused)
        self._refusal = ""
        self._detector = Detector(spec, PROTOCOLS_OF[family] if family else (), self)
        self._detector.changed.connect(self._launch)

    @property
    def pid(self) -> int:
        return self._process.pid if self._process else 0

    @property
    def is_settled(self) -> bool:
        """Whether starting is over, for better or worse."""
        return self.state in (State.IDLE, State.FAILED)

    def objection_to(self, game: str) -> Failure | None:
        return None if self.protocol.plays(game) else failure.wrong_game(self.spec.name, game)

    def start(self) -> None:
        if self.state in (State.OFF, State.FAILED):
            self._launch()

    def new_game(self) -> None:
        self._wants_new_game = True

    def end_game(self, has_won: bool | None) -> None:
        self._send(self.protocol.end_game(has_won))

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
        if self._current and self._current.request.is_endless and not self.protocol.survives_analysis:
            self.close()
        elif self.state is State.SEARCHING:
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
        self.protocol = protocol_named(self._detector.protocol)
        self._wants_new_game, self._unanswered_syncs = True, 0
        self._enter(State.AWAITING_HANDSHAKE, self.deadlines.handshake)
        if (arguments := launch_arguments(self.spec)) is None:
            self._deadline.start(0)  # callers may count on a failure coming from the event loop
            return
        self._process = process = Process(arguments, self.spec.folder, code_page=self.protocol.code_page)
        process.lines_read.connect(self._on_lines)
        process.ended.connect(self._on_exit, Qt.ConnectionType.QueuedConnection)  # type: ignore[call-arg]
        process.start()
        self._send(self.protocol.greet())
        self._nudge_timer.start(NUDGE_MS)
        self._detector.start()

    def _nudge(self) -> None:
        if self.state is State.AWAITING_HANDSHAKE:
            self._nudge_timer.start(NUDGE_MS)
            self._on_events(self.protocol.nudge())

    def _release(self, politely: bool) -> None:
        self._detector.stop()
        self._end_search()
        if process := self._process:
            self._process = None
            process.dismiss(self.protocol.quit() if politely else None)

    def _end_search(self) -> None:
        self._stop_gate.close()
        self._refusal_timer.stop()
        self._current = None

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
        objection = self.objection_to(search.request.position.rules.name)
        if search.request.is_endless and not self.protocol.can_analyse:
            objection = failure.no_analysis(self.spec.name)
        if objection:
            self._fail(objection)
            return
        preparation = self._options.changes(self.protocol.implied_options(search.request))
        is_new, self._wants_new_game = self._wants_new_game, False
        if (preparation or is_new) and self._await_ready(preparation + (self.protocol.new_game() if is_new else [])):
            return
        self._queued, self._current = None, search
        # Whatever comes before the answer to this sync, such as a second bestmove, belongs to an earlier search.
        self._send(self._counted(self.protocol.fence()) + self.protocol.search(search.request))
        if not self._unanswered_syncs:
            self._stop_gate.open_soon()
        self._enter(State.SEARCHING)
        self._time(search)

    def _counted(self, sync: list[str]) -> list[str]:
        self._unanswered_syncs += bool(sync)
        return sync

    def _await_ready(self, preparation: list[str]) -> bool:
        """Setting up may be slow, and is waited for apart so that no clock is charged for it."""
        sync = self._counted(self.protocol.sync())
        self._send(preparation + sync)
        if sync:
            self._enter(State.AWAITING_READY, self.deadlines.ready)
        return bool(sync)

    def _time(self, search: Search) -> None:
        self._began_at = time.monotonic()
        if not (search.request.ponder or search.request.is_endless):
            allowed = search.allowed_seconds
            self._set_deadline(self.deadlines.silence if allowed is None else allowed + _MOVETIME_SLACK)
        self.began.emit(search)

    def _ask_to_stop(self, state: State) -> None:
        self._stop_gate.ask()
        deadlines = self.deadlines.stop
        if state is State.AWAITING_MOVE and self._current and (allowed := self._current.allowed_seconds):
            # An engine that ignores "stop" may still keep its time.
            deadlines += max(0, self._began_at + allowed - time.monotonic())
        self._enter(state, deadlines)

    def _send_stop(self) -> None:
        self._send(self.protocol.stop())

    def _on_lines(self, lines: list[str]) -> None:
        process = self._process
        self._log("< ", lines)
        if len(lines) > _MOST_REPORTS_PER_READ:
            old, new = lines[:-_MOST_REPORTS_PER_READ], lines[-_MOST_REPORTS_PER_READ:]
            lines = [line for line in old if line and not self.protocol.is_progress(line)] + new
        for line in lines:
            if self._process is not process:
                return
            if self._detector.is_refusal(line):
                self._detector.try_next()
            else:
                self._on_events(self.protocol.parse(line))

    def _on_events(self, events: list[Event]) -> None:
        if replies := self.protocol.replies():
            self._send(replies)
        for event in events:
            self._on_event(event)

    def _on_event(self, event: Event) -> None:
        search = None if self._unanswered_syncs else self._current
        if isinstance(event, Info):
            if search:
                self._on_info(search, event)
        elif isinstance(event, Answer):
            if search:
                self._on_answer(search, event)
        elif isinstance(event, Refusal):
            if search:
                self._refusal = event.text
                self._refusal_timer.start(_REFUSAL_MS)
        elif isinstance(event, Synced):
            self._unanswered_syncs = max(0, self._unanswered_syncs - 1)
            if self.state is State.AWAITING_READY and not self._unanswered_syncs:
                self._become_idle()
            elif self._current and not self._unanswered_syncs:
                self._stop_gate.open_soon()
        elif isinstance(event, Remark):
            text = excerpt(event.text, 300)
            if (
                self.state is State.AWAITING_READY
                and text.lower().startswith("error")
                and len(self.option_problems) < _MOST_OPTION_PROBLEMS
            ):
                self.option_problems.append(Message("{engine}: {text}", engine=self.spec.name, text=text))
            self.remarked.emit(text)
        elif isinstance(event, Identity):
            self.name = excerpt(event.name) or self.name
        elif isinstance(event, Greeted) and self.state is State.AWAITING_HANDSHAKE:
            self._on_greeted()

    def _on_greeted(self) -> None:
        self._detector.confirm()
        declared = self.protocol.options
        defaults, _ = checked_options(self.spec.name, declared, self.defaults)
        own, self.option_problems = checked_options(self.spec.name, declared, self.spec.options)
        self._options = OptionKeeper(self.protocol, defaults | own)
        if not self._await_ready(self._options.changes({})):
            self._become_idle()

    def _become_idle(self) -> None:
        self._enter(State.IDLE, _IDLE_BEFORE_FREEZING)
        self.ready.emit()
        self._advance()

    def _on_info(self, search: Search, info: Info) -> None:
        self._stop_gate.open()
        self._refusal_timer.stop()
        if self.state is State.AWAITING_STOP:
            return
        search.record(info)
        if self.state is State.SEARCHING and not search.request.ponder:
            if search.exceeds_limit(info):
                search.has_overrun = True
                self._ask_to_stop(State.AWAITING_MOVE)
            elif search.request.limit and search.allowed_seconds is None:
                self._set_deadline(self.deadlines.silence)
        self.informed.emit(search, info)

    def _on_answer(self, search: Search, answer: Answer) -> None:
        search.seconds = time.monotonic() - self._began_at
        wanted = self.state is not State.AWAITING_STOP
        self._end_search()
        if wanted and (cause := search.take(answer, self.spec.name)):
            self._fail(cause)
            return
        search.done, self.has_answered = wanted, self.has_answered or wanted
        self._enter(State.IDLE, _IDLE_BEFORE_FREEZING)
        if wanted:
            self.finished.emit(search)
        self._advance()

    def _on_deadline(self) -> None:
        name = self.spec.name
        if self._process is None:
            self._fail(failure.not_found(self.spec))
        elif self.state is State.AWAITING_HANDSHAKE:
            self._fail(failure.no_handshake(name, self.deadlines.handshake))
        elif self.state is State.IDLE:
            self._process.freeze()
        elif self.state is State.AWAITING_READY:
            self._fail(failure.hung(name, self.deadlines.ready))
        elif self.state is State.SEARCHING:
            self._ask_to_stop(State.AWAITING_MOVE)
        elif self.state is State.AWAITING_MOVE:
            self._on_stop_ignored()
        else:
            self._replace_process()

    def _on_stop_ignored(self) -> None:
        """An engine that is searching well, and only past a limit that it does not know, is cut short and replaced."""
        search, seconds = self._current, time.monotonic() - self._began_at
        if search and search.has_overrun and 1 in search.best and search.best[1].line:
            search.move, search.seconds = search.request.position.legal_move(search.best[1].line[0]), seconds
        if search and search.move:
            search.done = True
            self.close()
            self.finished.emit(search)
        else:
            self._fail(failure.hung(self.spec.name, round(seconds)))

    def _on_refused(self) -> None:
        if self.state is State.AWAITING_STOP:
            self._replace_process()
        elif lines := self.protocol.retry():
            self._began_at += _REFUSAL_MS / 1000  # our waiting is not the engine's time
            self._send(lines)
        else:
            self._fail(failure.refused(self.spec.name, self._refusal))

    def _on_exit(self, exit_: Exit) -> None:
        if self._process is None or self._process.exit is not exit_:
            return
        if self.state is State.AWAITING_STOP:
            self._replace_process()
        elif self._detector.is_guessing and exit_.start_error is None:
            self._detector.try_next()  # Fairy-Max may crash on "uci"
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
