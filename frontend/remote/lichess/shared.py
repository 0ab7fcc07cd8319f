"""What the windows of one user's folder tell each other about Lichess, through small files in `windows/lichess-1/`.

A file counts only while some window keeps touching it, so what a killed window leaves behind lapses by itself. Where
the folder cannot be written, each window acts as if it were alone.
"""

import contextlib
import os
import time
from pathlib import Path
from urllib.parse import quote, unquote

from PyQt6.QtCore import QFileSystemWatcher, QLockFile, QObject, QTimer, pyqtSignal

from frontend.config.paths import data_folder
from frontend.message import Message
from frontend.window_locks import is_another_windows

NO_HELP = Message("Engines, books and tables are off during your game on Lichess, which forbids all help.")
HEARTBEAT_MS = 3000
_ABANDONED_SECONDS = 12
_BAN_SECONDS = 600
"""A ban lasts this long after the last word that its game is going on, so that it ends even without a network."""
_PLAYING = ".playing"


def _folder() -> Path:
    """Returns the folder, whose name holds the version of its files."""
    return data_folder() / "windows" / "lichess-1"


def _make_folder() -> None:
    with contextlib.suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)


def _file(name: str, suffix: str) -> Path:
    _make_folder()
    return _folder() / (quote(name, safe="")[:100] + suffix)


def _age(file: Path) -> float:
    return abs(time.time() - file.stat().st_mtime)


def mark_playing(game_id: str, account: str) -> None:
    """Tells all windows that a real-time game of this account is going on just now."""
    with contextlib.suppress(OSError):
        if not (file := _file(game_id, _PLAYING)).exists():
            file.write_text(quote(account), "ascii")
    renew_mark(game_id)


def renew_mark(game_id: str) -> None:
    """Confirms a game that is marked. One that has been unmarked meanwhile stays so."""
    with contextlib.suppress(OSError):
        os.utime(_file(game_id, _PLAYING))


def mark_ended(game_id: str) -> None:
    with contextlib.suppress(OSError):
        _file(game_id, _PLAYING).unlink()


def marked_games(account: str | None = None) -> dict[str, float]:
    """Returns the ids of all marked games, or of one account's, with the seconds since each was last confirmed."""
    ages = {}
    for file in _folder().glob(f"*{_PLAYING}"):
        with contextlib.suppress(OSError):
            if account is None or file.read_bytes() == quote(account).encode():
                ages[unquote(file.stem)] = _age(file)
    return ages


def forget_lapsed_games() -> None:
    for game_id, age in marked_games().items():
        if age >= _BAN_SECONDS:
            mark_ended(game_id)


class BanWatch(QObject):
    """Follows the marked games for one window, whether or not that is logged in."""

    changed = pyqtSignal()
    doubted = pyqtSignal()
    """Emitted while there is a game that no window follows any more. Only Lichess can say whether it has ended."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        _make_folder()
        self.ban: Message | None = None
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self.look)
        self._timer = QTimer(self)
        self._timer.setInterval(HEARTBEAT_MS)
        self._timer.timeout.connect(self.look)

    def stop(self) -> None:
        self._watcher.blockSignals(True)
        for watched in self._watcher.directories():  # Windows holds a watched folder open.
            self._watcher.removePath(watched)
        self._timer.stop()

    def look(self) -> None:
        is_watched = self._watcher.directories() or (_folder().is_dir() and self._watcher.addPath(str(_folder())))
        ages = marked_games().values()
        self._timer.start() if ages or not is_watched else self._timer.stop()
        if (ban := NO_HELP if any(age < _BAN_SECONDS for age in ages) else None) is not self.ban:
            self.ban = ban
            self.changed.emit()
        if any(age > _ABANDONED_SECONDS for age in ages):
            self.doubted.emit()


class StreamClaim:
    """Says which window may have an account's event stream, of which Lichess allows only one."""

    def __init__(self, account: str) -> None:
        self._file = _file(account, ".stream")
        self._name = os.urandom(8).hex().encode()

    @property
    def is_with_another(self) -> bool:
        try:
            return self._file.read_bytes() != self._name and _age(self._file) < _ABANDONED_SECONDS
        except OSError:
            return False

    def take(self) -> None:
        """Claims the stream for this window, which must do so again at each heartbeat."""
        with contextlib.suppress(OSError):
            is_ours = self._file.exists() and self._file.read_bytes() == self._name
            self._file.touch() if is_ours else self._file.write_bytes(self._name)

    def give_up(self) -> None:
        if not self.is_with_another:
            with contextlib.suppress(OSError):
                self._file.unlink()


def lock_game(account: str, game_id: str) -> QLockFile | None:
    """Returns the lock of the window that plays a game, or `None` if another has it. It ends with its process."""
    lock = QLockFile(str(_file(f"{account} {game_id}", ".lock")))
    lock.setStaleLockTime(0)
    # Qt removes a lock only if nobody holds it, as with one that was copied here from another computer.
    is_taken = lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))
    return lock if is_taken or not is_another_windows(lock) else None
