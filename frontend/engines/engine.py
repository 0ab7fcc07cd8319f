"""The state machine of an engine, which is the same for every protocol."""

import time
from dataclasses import replace

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.engines import failure
from frontend.engines.connection import Connection
from frontend.engines.delayed_stop import DelayedStop
from frontend.engines.errors import ErrorWatch, is_error
from frontend.engines.failure import Failure
from frontend.engines.loading import LoadingWait
from frontend.engines.options import OptionTracker, checked_options
from frontend.engines.process import Exit
from frontend.engines.search import Search
from frontend.engines.states import Deadlines, State
from frontend.engines.timers import single_shot_timer
from frontend.message import Message, excerpt
from frontend.protocols.messages import (
    Answer,
    ErrorReport,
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

__all__ = ["Deadlines", "Engine", "State"]

# An engine that keeps to its time should not be told to stop just as it answers.
_MOVETIME_SLACK = 0.02
# Some engines, such as GNU Chess, burn CPU while they wait for a command.
_IDLE_BEFORE_FREEZING = 2
# An engine that claims the game is over may still send a move, so we wait this long for one.
_REFUSAL_MS = 500
_MOST_OPTION_PROBLEMS = 10
_LOADING = (State.AWAITING_HANDSHAKE, State.AWAITING_READY)


class Engine(QObject):
    """Starts its process when it is first needed, and again after a failure."""

    state_changed = pyqtSignal()
    loading_changed = pyqtSignal()
    """`is_slow_to_load` has changed."""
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
        self.name = spec.name
        """The name that the engine gives itself, once it has done so."""
        self.failure: Failure | None = None
        self.has_answered = False
        self.option_problems: list[Message] = []
        self._connection = Connection(self, spec, family, self._on_event)
        self._connection.restart_needed.connect(self._launch)
        self._connection.exited.connect(self._on_exit)
        self._connection.logged.connect(self.logged)
        self.log = self._connection.log
        self._options = OptionTracker(self.protocol, {})
        self._wants_new_game = True
        self._queued: Search | None = None
        self._current: Search | None = None
        self._began_at = 0.0
        self._deadline = single_shot_timer(self, self._on_deadline)
        self._stop = DelayedStop(self, self._send_stop)
        self._refusal_timer = single_shot_timer(self, self._on_refused)
        self._refusal = ""
        self._loading = LoadingWait(self, self._loading_limits, self.deadlines.slow)
        self._loading.timed_out.connect(self._on_loading_timed_out)
        self._loading.slow_changed.connect(self.loading_changed)
        self._connection.wrote.connect(self._loading.on_output)
        self._errors = ErrorWatch(self, self.deadlines.error)
        self._errors.fell_silent.connect(self._on_silence_after_error)
        self._connection.wrote.connect(self._errors.on_output)

    @property
    def protocol(self) -> Protocol:
        return self._connection.protocol

    @property
    def pid(self) -> int:
        return self._connection.process.pid if self._connection.process else 0

    @property
    def is_settled(self) -> bool:
        """Whether the engine has either become ready or failed."""
        return self.state in (State.IDLE, State.FAILED)

    @property
    def is_searching(self) -> bool:
        return self.state in (State.SEARCHING, State.AWAITING_MOVE)

    @property
    def is_slow_to_load(self) -> bool:
        return self._loading.is_slow

    @property
    def loading_message(self) -> Message:
        return Message("{engine} is still loading…", engine=self.spec.name)

    @property
    def may_ponder(self) -> bool:
        wanted = self._options.wanted
        return self.protocol.can_ponder and "false" not in (wanted.get("ponder"), wanted.get("usi_ponder"))

    def objection_to(self, game: str) -> Failure | None:
        return None if self.protocol.plays(game) else failure.wrong_game(self.spec.name, game)

    def start(self) -> None:
        if self.state in (State.OFF, State.FAILED):
            self._launch()

    def new_game(self) -> None:
        self._wants_new_game = True

    def end_game(self, has_won: bool | None) -> None:
        self._connection.send(self.protocol.end_game(has_won))

    def search(self, search: Search) -> None:
        """Replaces any earlier search, of which no more signals are emitted."""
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
        self._connection.send(self.protocol.ponder_hit())
        self._start_timing(search)
        return True

    def press(self, button: str) -> None:
        if self._options.press(button) and not self._restart_analysis() and self.state is State.IDLE:
            self._connection.send(self._options.changes({}))

    def reconfigure(self, spec: EngineSpec, defaults: dict[str, str]) -> None:
        """Takes over other options. They reach an analysis at once, and any other search when the next one begins."""
        self.spec, self.defaults, before = spec, defaults, self._options.wanted
        if self.pid and self.state is not State.AWAITING_HANDSHAKE:
            self._options.wanted = self._wanted_options()
            if self._options.wanted != before:
                self._restart_analysis()

    def cancel_loading(self) -> None:
        if self.state in _LOADING:
            self._errors.clear()
            self._fail(failure.loading_cancelled(self.spec.name))

    def close(self) -> None:
        self._disconnect(send_quit=self.state is State.IDLE)
        self._queued = None
        if self.state is not State.FAILED:
            self._enter(State.OFF)

    def _restart_analysis(self) -> bool:
        """Engines take options only between searches. Returns whether there was an analysis to begin anew."""
        search = self._current
        if not (search and search.request.is_endless and self.state is State.SEARCHING):
            return False
        search.best.clear()
        self.search(search)
        return True

    def _launch(self) -> None:
        self._disconnect(send_quit=self.state is State.IDLE)
        self.failure, self._wants_new_game = None, True
        self._errors.clear()
        self._connection.open()
        # A missing program fails through a deadline of zero, because callers expect failures from the event loop.
        self._enter(State.AWAITING_HANDSHAKE, None if self._connection.process else 0)

    def _disconnect(self, send_quit: bool) -> None:
        self._end_search()
        self._connection.close(send_quit)

    def _end_search(self) -> None:
        self._stop.reset()
        self._refusal_timer.stop()
        self._errors.stop_waiting()
        self._current = None

    def _enter(self, state: State, deadline: float | None = None, keep_deadline: bool = False) -> None:
        self.state = state
        if not keep_deadline:
            self._set_deadline(deadline)
        if state in _LOADING:
            self._loading.start()
        else:
            self._loading.stop()
        self.state_changed.emit()

    def _loading_limits(self) -> tuple[float, float]:
        if seconds := self.spec.start_seconds or self.protocol.loading_seconds:
            return seconds, seconds
        silence = self.deadlines.handshake if self.state is State.AWAITING_HANDSHAKE else self.deadlines.ready
        return silence, self.deadlines.loading

    def _set_deadline(self, seconds: float | None) -> None:
        if seconds is None:
            self._deadline.stop()
        else:
            self._deadline.start(min(round(seconds * 1000), 2**31 - 1))

    def _advance(self) -> None:
        """If the engine is idle, takes the next step towards the queued search."""
        search = self._queued
        if self.state is not State.IDLE or search is None:
            return
        objection = self.objection_to(search.request.position.rules.name)
        if search.request.is_endless and not self.protocol.can_analyse:
            objection = failure.no_analysis(self.spec.name)
        if not (objection or self.protocol.can_set_up(search.request.position)):
            objection = failure.no_set_up(self.spec.name)
        if objection:
            self._fail(objection)
            return
        if self.protocol.needs_new_process(search.request, self._wants_new_game):
            self._launch()
            return
        preparation = self._options.changes(self.protocol.implied_options(search.request))
        is_new, self._wants_new_game = self._wants_new_game, False
        if (preparation or is_new) and self._await_ready(preparation + (self.protocol.new_game() if is_new else [])):
            return
        self._queued, self._current = None, search
        self._connection.send_search(search.request)
        if self._connection.is_synced:
            self._stop.request_delivered()
        self._enter(State.SEARCHING)
        self._start_timing(search)

    def _await_ready(self, preparation: list[str]) -> bool:
        """Setting up may be slow, so it is awaited before any clock starts. Returns whether the engine will answer."""
        if will_answer := self._connection.send_with_sync(preparation):
            self._enter(State.AWAITING_READY)
        return will_answer

    def _start_timing(self, search: Search) -> None:
        self._began_at = time.perf_counter()
        if not (search.request.ponder or search.request.is_endless):
            allowed = search.allowed_seconds
            self._set_deadline(self.deadlines.silence if allowed is None else allowed + _MOVETIME_SLACK)
        self.began.emit(search)

    def _ask_to_stop(self, state: State) -> None:
        self._stop.send_when_safe()
        seconds = self.deadlines.stop
        if state is State.AWAITING_MOVE and self._current and (allowed := self._current.allowed_seconds):
            # An engine that ignores "stop" may still answer within its time.
            seconds += max(0, self._began_at + allowed - time.perf_counter())
        self._enter(state, seconds)

    def _send_stop(self) -> None:
        self._connection.send(self.protocol.stop())

    def _on_event(self, event: Event) -> None:
        search = self._current
        if isinstance(event, Info | Answer | Synced | Greeted):
            self._errors.clear()
        if isinstance(event, Info) and search:
            self._on_info(search, event)
        elif isinstance(event, Answer) and search:
            self._on_answer(search, event)
        elif isinstance(event, Refusal) and search:
            self._refusal = event.text
            self._refusal_timer.start(_REFUSAL_MS)
        elif isinstance(event, Synced) and self.state is State.AWAITING_READY:
            self._become_idle()
        elif isinstance(event, Synced) and search:
            self._stop.request_delivered()
        elif isinstance(event, Remark):
            self._on_remark(self._errors.note(event.text))
        elif isinstance(event, ErrorReport) and self.state is not State.IDLE:
            self._errors.await_more()
        elif isinstance(event, Identity):
            self.name = excerpt(event.name) or self.name
        elif isinstance(event, Greeted):
            self._on_greeted()

    def _on_remark(self, text: str) -> None:
        if is_error(text) and self.state is State.AWAITING_READY and len(self.option_problems) < _MOST_OPTION_PROBLEMS:
            self.option_problems.append(Message("{engine}: {text}", engine=self.spec.name, text=text))
        self.remarked.emit(text)

    def _wanted_options(self) -> dict[str, str]:
        declared = self.protocol.options
        defaults, _ = checked_options(self.spec.name, declared, self.defaults)
        own, self.option_problems = checked_options(self.spec.name, declared, self.spec.options)
        return defaults | own

    def _on_greeted(self) -> None:
        self._options = OptionTracker(self.protocol, self._wanted_options())
        if not self._await_ready(self._options.changes({})):
            self._become_idle()

    def _become_idle(self) -> None:
        self._enter(State.IDLE, _IDLE_BEFORE_FREEZING)
        self.ready.emit()
        self._advance()

    def _on_info(self, search: Search, info: Info) -> None:
        self._stop.search_began()
        self._refusal_timer.stop()
        if self.state is State.AWAITING_STOP or not search.admits(info):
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
        search.seconds = time.perf_counter() - self._began_at
        wanted = self.state is not State.AWAITING_STOP
        self._end_search()
        if wanted and (cause := search.accept_answer(answer, self.spec.name)):
            self._fail(cause)
            return
        search.done, self.has_answered = wanted, self.has_answered or wanted
        self._enter(State.IDLE, _IDLE_BEFORE_FREEZING)
        if wanted:
            self.finished.emit(search)
        self._advance()

    def _on_deadline(self) -> None:
        if (process := self._connection.process) is None:
            self._fail(failure.not_found(self.spec))
        elif self.state is State.IDLE:
            process.freeze()
        elif self.state is State.SEARCHING:
            self._ask_to_stop(State.AWAITING_MOVE)
        elif self.state is State.AWAITING_MOVE:
            self._on_stop_ignored()
        else:
            self._replace_process()

    def _on_loading_timed_out(self, seconds: float) -> None:
        cause = failure.no_handshake if self.state is State.AWAITING_HANDSHAKE else failure.not_ready
        self._fail(cause(self.spec.name, seconds))

    def _on_silence_after_error(self) -> None:
        if self.state is State.AWAITING_STOP or (self._current and self._current.request.ponder):
            self._replace_process()
        else:
            self._fail(failure.hung(self.spec.name, self.deadlines.error))

    def _on_stop_ignored(self) -> None:
        """Ends the process. If the engine has only ignored a depth or node limit, its best move so far counts."""
        search, seconds = self._current, time.perf_counter() - self._began_at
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
            self._began_at += _REFUSAL_MS / 1000  # Our wait is not charged to the engine.
            self._connection.send(lines)
        else:
            self._fail(failure.refused(self.spec.name, self._refusal))

    def _on_exit(self, exit_: Exit) -> None:
        if self.state is State.AWAITING_STOP:
            self._replace_process()
        else:
            self._fail(failure.exited(self.spec.name, exit_))

    def _replace_process(self) -> None:
        """Ends an engine that is stuck in a cancelled search. Nothing was lost, so no failure is reported."""
        if self._queued:
            self._launch()
        else:
            self.close()

    def _fail(self, cause: Failure) -> None:
        self.failure, errors = (
            self._errors.explain(self.spec.name, cause, self._connection.process),
            self._errors.errors,
        )
        self.option_problems = [one for one in self.option_problems if one.values.get("text") not in errors]
        self._disconnect(send_quit=False)
        self._queued = None
        self._enter(State.FAILED)
        self.failed.emit(self.failure)
