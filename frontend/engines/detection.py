"""Finding out which protocol a program speaks.

UCI is tried first. A program that refuses `uci` is started again as a CECP engine. One that says nothing may be a slow
UCI engine or a quiet CECP one, so a second copy is asked about CECP while the first is still waited for.
"""

import re

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.engine_list import EngineSpec
from frontend.engines.process import Process

_REFUSAL = re.compile(r"(?i)(illegal|invalid|unknown|error).*\buci\s*$|^feature ")
_SILENCE_MS = 1000
_NUDGE_MS = 200


def refuses_uci(line: str) -> bool:
    return _REFUSAL.search(line[:200]) is not None


class Scout(QObject):
    found_cecp = pyqtSignal()

    def __init__(self, spec: EngineSpec, parent: QObject) -> None:
        super().__init__(parent)
        self._spec = spec
        self._process: Process | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._ask)

    def start(self) -> None:
        self._timer.start(_SILENCE_MS)

    def stop(self) -> None:
        self._timer.stop()
        if process := self._process:
            self._process = None
            process.dismiss()

    def _ask(self) -> None:
        if self._process:
            self._process.send(["easy"])  # GNU Chess speaks only when it is spoken to
        elif arguments := self._spec.arguments():
            self._timer.start(_NUDGE_MS)
            self._process = Process(arguments, self._spec.folder)
            self._process.lines_read.connect(self._on_lines)
            self._process.start()
            self._process.send(["xboard", "protover 2"])

    def _on_lines(self, lines: list[str]) -> None:
        if any(line.startswith("feature ") for line in lines):
            self.stop()
            self.found_cecp.emit()
