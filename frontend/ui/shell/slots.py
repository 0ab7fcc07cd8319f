"""Each running window holds a numbered slot in the user's folder, with its tabs and a box for files to open.

A second start puts its files into the box of a running window. No socket is opened for this.
"""

import contextlib
import json
import os
import sys
import time
from pathlib import Path

from PyQt6.QtCore import QFileSystemWatcher, QObject, pyqtSignal

from frontend.config.atomic import write_file
from frontend.message import PotezaError
from frontend.window_locks import is_another_windows, running_windows, try_lock, window_folders

_VERSION = 1
_HAND_OVER_SECONDS = 10
_POLL_SECONDS = 0.02
_ANY_PROCESS = -1


def hand_over(files: list[Path], encoding: str | None) -> bool:
    """Returns whether a running window has taken the files."""
    if (folder := next(running_windows(), None)) is None:
        return False
    return _deliver(folder / "inbox" / f"{time.time_ns()}-{os.getpid()}.json", files, encoding)


def _deliver(request: Path, files: list[Path], encoding: str | None) -> bool:
    """The window takes a request by removing it. One that is still there in the end is withdrawn."""
    fields = {"version": _VERSION, "files": [str(file.absolute()) for file in files], "encoding": encoding}
    if sys.platform == "win32":
        import ctypes

        # A window may come to the front only with the leave of the program that the user has just started.
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
    try:
        write_file(request, json.dumps(fields), lock=False)
        deadline = time.perf_counter() + _HAND_OVER_SECONDS
        while request.exists() and time.perf_counter() < deadline:
            time.sleep(_POLL_SECONDS)
        request.unlink()
    except FileNotFoundError:
        return True
    except (OSError, PotezaError):
        pass
    return False


class Slot(QObject):
    files_handed_over = pyqtSignal(list, object)
    """Paths, and the encoding that was asked for."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.folder: Path | None = None
        """`None` where the user's folder cannot be written. The window then remembers no tabs."""
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self.take_requests)
        with contextlib.suppress(OSError):
            for folder in window_folders():
                (folder / "inbox").mkdir(parents=True, exist_ok=True)
                self._lock = try_lock(folder)
                if self._lock.isLocked():
                    self.folder = folder
                    self._watcher.addPath(str(folder / "inbox"))
                if self.folder or not is_another_windows(self._lock):
                    break

    def release(self) -> None:
        if self.folder:
            self.folder = None
            for watched in self._watcher.directories():  # Windows holds a watched folder open.
                self._watcher.removePath(watched)
            self._lock.unlock()

    def take_requests(self) -> None:
        for request in sorted((self.folder / "inbox").glob("*.json")) if self.folder else ():
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                text = request.read_text(encoding="utf-8")
                request.unlink()
                fields = json.loads(text)
                self.files_handed_over.emit([Path(name) for name in fields["files"]], fields["encoding"])
