"""A child process that talks in lines, with bounded buffers."""

import atexit
import os
import sys
from pathlib import Path
from typing import NamedTuple

from PyQt6 import sip
from PyQt6.QtCore import QCoreApplication, QObject, QProcess, QProcessEnvironment, QTimer, pyqtSignal

from frontend.engines import guard

MAX_LINE_BYTES = 64 * 1024
_STDERR_TAIL_BYTES = 16 * 1024
_QUIT_GRACE_MS = 1000

# A process stays here until it has ended, because destroying a running QProcess blocks.
_alive: set["Process"] = set()


class Exit(NamedTuple):
    status: int = 0
    by_signal: bool = False
    start_error: str | None = None


class Process(QObject):
    lines_read = pyqtSignal(list)
    wrote = pyqtSignal(int)
    """Carries the number of bytes that have come from standard output or standard error, after their lines."""
    ended = pyqtSignal(Exit)

    def __init__(self, arguments: list[str], folder: str | None = None, max_line: int = MAX_LINE_BYTES) -> None:
        super().__init__()
        self._max_line = max_line
        self._partial = b""
        self._errors = b""
        self._is_shut_down = False
        self._frozen = False
        self.pid = 0
        self.exit: Exit | None = None
        self._process = process = QProcess(self)
        process.setProgram(arguments[0])
        process.setArguments(arguments[1:])
        environment = QProcessEnvironment.systemEnvironment()
        # A wrapper script may expect to find its program on PATH, so the script's own folder is added.
        environment.insert("PATH", environment.value("PATH", os.defpath) + os.pathsep + str(Path(arguments[0]).parent))
        process.setProcessEnvironment(environment)
        if folder:
            process.setWorkingDirectory(folder)
        if sys.platform != "win32":
            process.setUnixProcessParameters(QProcess.UnixProcessFlag.CreateNewSession)
        process.readyReadStandardOutput.connect(self._read)
        process.readyReadStandardError.connect(self._read_errors)
        process.errorOccurred.connect(self._on_error)
        process.finished.connect(self._on_finished)
        self._kill_timer = QTimer(self)
        self._kill_timer.setSingleShot(True)
        self._kill_timer.timeout.connect(self.kill)

    def start(self) -> None:
        _alive.add(self)
        self._process.start()
        if pid := self._process.processId():
            self.pid = pid
            guard.watch(pid)

    @property
    def stderr_lines(self) -> list[str]:
        """The latest lines that the process wrote to standard error, without the blank ones."""
        return [line for line in self._errors.decode(errors="replace").splitlines() if line.strip()]

    @property
    def stderr_tail(self) -> str:
        """The last two of those lines."""
        return " / ".join(line.strip()[:1000] for line in self.stderr_lines[-2:])

    def freeze(self) -> None:
        """Suspends the process until something is sent to it."""
        self._frozen = True
        guard.freeze(self.pid, True)

    def send(self, lines: list[str]) -> None:
        if self._frozen:
            self._frozen = False
            guard.freeze(self.pid, False)
        if self in _alive:
            self._process.write(("\n".join(lines) + "\n").encode(errors="replace"))

    def shut_down(self, quit_lines: list[str] | None = None) -> None:
        """Ends the process, of which nothing more is reported.

        Without `quit_lines` it is killed at once. With them, it is killed only if it has not ended soon after.
        """
        self._is_shut_down = True
        if self not in _alive:
            return
        if quit_lines is None:
            self.kill()
        else:
            self.send(quit_lines)
            self._process.closeWriteChannel()
            self._kill_timer.start(_QUIT_GRACE_MS)

    def kill(self) -> None:
        guard.kill(self.pid)
        self._process.kill()

    def _read(self) -> None:
        data = self._process.readAllStandardOutput().data()
        if self._is_shut_down:
            return
        end = max(data.rfind(b"\n"), data.rfind(b"\r"))
        if end >= 0:
            complete, self._partial = self._partial + data[:end], data[end + 1 :]
            self.lines_read.emit(complete.decode(errors="replace").replace("\r", "\n").split("\n"))
        elif len(self._partial) < self._max_line:
            self._partial = (self._partial + data)[: self._max_line]
        self._report_output(data)

    def _read_errors(self) -> None:
        data = self._process.readAllStandardError().data()
        self._errors = (self._errors + data)[-_STDERR_TAIL_BYTES:]
        self._report_output(data)

    def _report_output(self, data: bytes) -> None:
        if data and not self._is_shut_down:
            self.wrote.emit(len(data))

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error is QProcess.ProcessError.FailedToStart:
            self._end(Exit(start_error=self._process.errorString().rpartition(": ")[2]))

    def _on_finished(self, status: int, kind: QProcess.ExitStatus) -> None:
        self._read_errors()
        self._end(Exit(status, kind is QProcess.ExitStatus.CrashExit))

    def _end(self, exit_: Exit) -> None:
        self._kill_timer.stop()
        guard.kill(self.pid)  # A wrapper script may have left children behind.
        if self in _alive:
            _alive.discard(self)
            self.exit = exit_
            # Qt is still inside this object's signal, so Qt must be the one to delete it.
            self.setParent(QCoreApplication.instance())
            self.deleteLater()
            if not self._is_shut_down:
                self.ended.emit(exit_)


@atexit.register
def end_all(grace_ms: int = 100) -> None:
    """Ends every process and waits for it. This blocks, so it is called only when the program exits."""
    for process in list(_alive):
        if sip.isdeleted(process):
            continue
        is_quitting = process._is_shut_down
        process._is_shut_down = True
        if not (is_quitting and process._process.waitForFinished(grace_ms)):
            process.kill()
            process._process.waitForFinished(_QUIT_GRACE_MS)
