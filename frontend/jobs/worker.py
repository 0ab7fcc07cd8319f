"""Starts one of our modules as a worker process, and exchanges typed records with it."""

from typing import Any

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.commands import module_command
from frontend.engines.process import Exit, Process
from frontend.jobs import wire
from frontend.message import excerpt

_LONGEST_LINE = 64 * 2**20


class Worker(QObject):
    """A process that starts when it is first sent something, and again after a crash. It cannot outlive Poteza."""

    heard = pyqtSignal(object)
    """Emitted with each record that the process sends."""
    crashed = pyqtSignal(str)
    """Emitted with the reason when the process has ended without being stopped."""

    def __init__(self, parent: QObject | None, module: str, union: Any) -> None:
        """`union` lists the classes of the records that the module sends."""
        super().__init__(parent)
        self._module, self._union = module, union
        self._process: Process | None = None

    def send(self, message: object) -> None:
        line = wire.encode(message)
        if self._process is None:
            self._process = Process(module_command(self._module), max_line=_LONGEST_LINE)
            self._process.lines_read.connect(self._on_lines)
            self._process.ended.connect(self._on_ended)
            self._process.start()
        if self._process:  # It may have failed to start.
            self._process.send([line])

    def stop(self, last_message: object = None) -> None:
        """Kills the process at once or, with a last message, unless it ends soon. Nothing more is heard from it."""
        if self._process:
            self._process.shut_down(None if last_message is None else [wire.encode(last_message)])
            self._process = None

    def _on_lines(self, lines: list[str]) -> None:
        process = self._process
        for line in lines:
            # A package that the worker uses may print lines of its own.
            if self._process is process and line.startswith('["'):
                try:
                    message = wire.decode(line, self._union)
                except ValueError as error:
                    self.stop()
                    self.crashed.emit(excerpt(str(error), 200))
                else:
                    self.heard.emit(message)

    def _on_ended(self, ending: Exit) -> None:
        last_words = self._process.stderr_lines[-1:] if self._process else []
        self._process = None
        self.crashed.emit(excerpt(ending.start_error or "".join(last_words) or str(ending.status), 200))
