"""The conversation with an engine's process: the handshake, the log, and turning its lines into events."""

from collections import deque
from collections.abc import Callable

from PyQt6.QtCore import QObject, Qt, pyqtSignal

from frontend.config.engine_list import PROTOCOLS_OF, EngineSpec
from frontend.engines.detection import Detector, protocol_named
from frontend.engines.failure import is_folder_missing
from frontend.engines.process import Exit, Process
from frontend.engines.quirks import launch_arguments
from frontend.engines.timers import single_shot_timer
from frontend.protocols.messages import (
    HANDSHAKE_TICK_MS,
    Answer,
    Event,
    Greeted,
    Info,
    Protocol,
    Refusal,
    Request,
    Synced,
)
from frontend.protocols.uci import Uci

# Reading more reports than this in one go would stall the window, and only the latest matter.
_MOST_REPORTS_PER_READ = 100
_LOG_LINES = 2000
_LOG_LINE_LENGTH = 1000
_DROPPED_UNTIL_SYNCED = Info | Answer | Refusal | Synced


class Connection(QObject):
    """Runs one process at a time, and passes on only those of its events that are still current.

    Reports and answers that arrive while a sync is unanswered belong to an earlier search, and are dropped. `Synced`
    is passed on when no sync is left unanswered, and `Greeted` once for each process.
    """

    restart_needed = pyqtSignal()
    """The engine does not speak the protocol that was tried. The next `open` tries another."""
    exited = pyqtSignal(Exit)
    wrote = pyqtSignal(int)
    logged = pyqtSignal(list)

    def __init__(
        self, parent: QObject, spec: EngineSpec, family: str | None, on_event: Callable[[Event], None]
    ) -> None:
        super().__init__(parent)
        self.protocol: Protocol = Uci()
        self.process: Process | None = None
        self.log: deque[str] = deque(maxlen=_LOG_LINES)
        self._spec = spec
        self._on_event = on_event
        self._is_greeted = False
        self._unanswered_syncs = 0
        self._handshake_timer = single_shot_timer(self, self._on_handshake_tick)
        self._detector = Detector(spec, PROTOCOLS_OF[family] if family else (), self)
        self._detector.changed.connect(self.restart_needed)

    @property
    def is_synced(self) -> bool:
        return not self._unanswered_syncs

    def open(self) -> None:
        """Starts a process and greets it. If the program or its folder does not exist, `process` stays `None`."""
        self.protocol = protocol_named(self._detector.protocol)
        self._is_greeted, self._unanswered_syncs = False, 0
        if (arguments := launch_arguments(self._spec)) is None or is_folder_missing(self._spec):
            return
        self.process = process = Process(arguments, self._spec.working_folder)
        process.lines_read.connect(self._on_lines)
        process.wrote.connect(self.wrote)
        process.ended.connect(self._on_exit, Qt.ConnectionType.QueuedConnection)  # type: ignore[call-arg]
        process.start()
        self.send(self.protocol.greet())
        self._handshake_timer.start(HANDSHAKE_TICK_MS)
        self._detector.start()

    def close(self, send_quit: bool) -> None:
        """Without `send_quit`, the process is killed at once."""
        self._handshake_timer.stop()
        self._detector.stop()
        if process := self.process:
            self.process = None
            process.shut_down(self.protocol.quit() if send_quit else None)

    def send(self, lines: list[str]) -> None:
        if lines and self.process:
            self.process.send(lines)
            self._log("> ", lines)

    def send_with_sync(self, lines: list[str]) -> bool:
        """Sends `lines` and then a sync. Returns whether `Synced` will come, since some engines have no sync."""
        sync = self.protocol.sync()
        self._unanswered_syncs += bool(sync)
        self.send(lines + sync)
        return bool(sync)

    def send_search(self, request: Request) -> None:
        """A sync goes first, so that a late line of the last search, such as a second bestmove, is dropped."""
        sync = self.protocol.sync_before_search()
        self._unanswered_syncs += bool(sync)
        self.send(sync + self.protocol.search(request))

    def _log(self, direction: str, lines: list[str]) -> None:
        entries = [direction + line[:_LOG_LINE_LENGTH] for line in lines[-_MOST_REPORTS_PER_READ:] if line]
        self.log.extend(entries)
        self.logged.emit(entries)

    def _on_handshake_tick(self) -> None:
        self._handshake_timer.start(HANDSHAKE_TICK_MS)
        self._pass_on(self.protocol.handshake_tick())

    def _on_lines(self, lines: list[str]) -> None:
        process = self.process
        self._log("< ", lines)
        if len(lines) > _MOST_REPORTS_PER_READ:
            old, new = lines[:-_MOST_REPORTS_PER_READ], lines[-_MOST_REPORTS_PER_READ:]
            lines = [line for line in old if line and not self.protocol.is_progress(line)] + new
        for line in lines:
            if self.process is not process:
                return
            if self._detector.is_refusal(line):
                self._detector.try_next()
            else:
                self._pass_on(self.protocol.parse(line))

    def _pass_on(self, events: list[Event]) -> None:
        self.send(self.protocol.replies())
        for event in events:
            if isinstance(event, Synced):
                self._unanswered_syncs = max(0, self._unanswered_syncs - 1)
            if isinstance(event, Greeted):
                self._on_greeted(event)
            elif self.is_synced or not isinstance(event, _DROPPED_UNTIL_SYNCED):
                self._on_event(event)

    def _on_greeted(self, event: Greeted) -> None:
        if not self._is_greeted:
            self._is_greeted = True
            self._handshake_timer.stop()
            self._detector.confirm()
            self._on_event(event)

    def _on_exit(self, exit_: Exit) -> None:
        if self.process is None or self.process.exit is not exit_:
            return
        if self._detector.is_guessing and exit_.start_error is None:
            self._detector.try_next()  # The wrong greeting can crash an engine, as "uci" may Fairy-Max.
        else:
            self.exited.emit(exit_)
