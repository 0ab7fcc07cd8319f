"""Finding out which protocol a program speaks.

The likeliest protocol is tried first, and a program that refuses its greeting is started again with the next. A silent
program may be slow, or may ignore what it does not know. So we keep waiting for it, and meanwhile start a trial process
for each of the other protocols.
"""

import re

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.engines.process import Process
from frontend.engines.quirks import launch_arguments
from frontend.protocols.messages import HANDSHAKE_TICK_MS, Protocol
from frontend.protocols.uci import Uci

_REFUSAL = re.compile(r"(?i)(illegal|invalid|unknown|error).*\bu[cs]i\W*$|^feature ")
_GREETING_ANSWERS = {"uci": "uciok", "usi": "usiok", "cecp": "feature "}
_SILENCE_MS = 1000


def protocol_named(name: str) -> Protocol:
    if name == "usi":
        from frontend.protocols.usi import Usi

        return Usi()
    if name == "cecp":
        from frontend.protocols.cecp import Cecp

        return Cecp()
    return Uci()


class Detector(QObject):
    changed = pyqtSignal()
    """The engine must be started again, with `protocol`."""

    def __init__(self, spec: EngineSpec, wanted: tuple[str, ...], parent: QObject) -> None:
        """`wanted` are the protocols of the game that is to be played."""
        super().__init__(parent)
        self._spec = spec
        listed = sorted(spec.protocols, key=lambda name: name not in wanted)[:1]
        # A CECP engine need not answer its greeting, so CECP is tried last, when the others have been refused.
        self._candidates = listed or [*sorted(("uci", "usi"), key=lambda name: name not in wanted), "cecp"]
        self._trials: dict[Protocol, Process] = {}
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll_trials)

    @property
    def protocol(self) -> str:
        return self._candidates[0]

    @property
    def is_guessing(self) -> bool:
        return len(self._candidates) > 1

    def start(self) -> None:
        if self.is_guessing:
            self._timer.start(_SILENCE_MS)

    def stop(self) -> None:
        self._timer.stop()
        trials, self._trials = self._trials, {}
        for process in trials.values():
            process.shut_down()

    def is_refusal(self, line: str) -> bool:
        return self.is_guessing and _REFUSAL.search(line[:200]) is not None

    def confirm(self) -> None:
        self.stop()
        del self._candidates[1:]

    def try_next(self) -> None:
        del self._candidates[0]
        self.changed.emit()

    def _poll_trials(self) -> None:
        if self._trials:
            for protocol, process in self._trials.items():
                protocol.handshake_tick()
                if lines := protocol.replies():
                    process.send(lines)
        elif arguments := launch_arguments(self._spec):
            self._timer.start(HANDSHAKE_TICK_MS)
            for protocol in map(protocol_named, self._candidates[1:]):
                self._trials[protocol] = process = Process(arguments, self._spec.working_folder)
                process.lines_read.connect(lambda lines, protocol=protocol: self._on_lines(protocol, lines))
                process.start()
                process.send(protocol.greet())

    def _on_lines(self, protocol: Protocol, lines: list[str]) -> None:
        if self._trials and any(line.startswith(_GREETING_ANSWERS[protocol.name]) for line in lines):
            self.stop()
            self._candidates = [protocol.name]
            self.changed.emit()
        else:
            protocol.parse(lines[-1])  # CECP sends other lines once the program has printed something.
