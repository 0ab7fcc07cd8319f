"""Finding out which protocol a program speaks.

The likeliest protocol is tried first, and a program that refuses its greeting is started again with the next. One that
says nothing may be slow or may ignore what it does not know, so other copies are asked about the other protocols while
the first is still waited for.
"""

import re

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.engines.process import Process
from frontend.engines.quirks import launch_arguments
from frontend.protocols.messages import NUDGE_MS, Protocol
from frontend.protocols.uci import Uci

_REFUSAL = re.compile(r"(?i)(illegal|invalid|unknown|error).*\bu[cs]i\W*$|^feature ")
_PROOFS = {"uci": "uciok", "usi": "usiok", "cecp": "feature "}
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
        # CECP has no greeting that must be answered, so it is what remains when the others are refused.
        self._candidates = listed or [*sorted(("uci", "usi"), key=lambda name: name not in wanted), "cecp"]
        self._scouts: dict[Protocol, Process] = {}
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._ask)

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
        scouts, self._scouts = self._scouts, {}
        for scout in scouts.values():
            scout.dismiss()

    def is_refusal(self, line: str) -> bool:
        return self.is_guessing and _REFUSAL.search(line[:200]) is not None

    def confirm(self) -> None:
        self.stop()
        del self._candidates[1:]

    def try_next(self) -> None:
        del self._candidates[0]
        self.changed.emit()

    def _ask(self) -> None:
        if self._scouts:
            for protocol, scout in self._scouts.items():
                protocol.nudge()
                if lines := protocol.replies():
                    scout.send(lines)
        elif arguments := launch_arguments(self._spec):
            self._timer.start(NUDGE_MS)
            for protocol in map(protocol_named, self._candidates[1:]):
                self._scouts[protocol] = scout = Process(arguments, self._spec.folder)
                scout.lines_read.connect(lambda lines, protocol=protocol: self._on_lines(protocol, lines))
                scout.start()
                scout.send(protocol.greet())

    def _on_lines(self, protocol: Protocol, lines: list[str]) -> None:
        if self._scouts and any(line.startswith(_PROOFS[protocol.name]) for line in lines):
            self.stop()
            self._candidates = [protocol.name]
            self.changed.emit()
        else:
            protocol.parse(lines[-1])  # how it nudges depends on whether the program has spoken
