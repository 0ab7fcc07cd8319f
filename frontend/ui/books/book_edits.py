"""Changing opening books so that each change can be undone."""

import zlib
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config.atomic import write_file
from frontend.config.locks import locked
from frontend.game.journal import Journal
from frontend.message import PotezaError, unreadable


class _Edit(NamedTuple):
    """The way back from one change. A book may be large, so only the bytes that differ are kept."""

    path: Path
    checksum: int
    """The checksum of the whole file after the change."""
    start: int
    end: int
    old: bytes
    """What stood in place of the bytes from `start` to `end`."""
    journal: Journal
    state: int
    """The state of that journal at the time, which places the change among the edits of the game on show."""


class BookEdits(QObject):
    """The changes that one window has made to books."""

    changed = pyqtSignal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._done: list[_Edit] = []
        self._undone: list[_Edit] = []

    @staticmethod
    def of(context: QObject) -> "BookEdits":
        return context.findChild(BookEdits) or BookEdits(context)

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    def is_next_to_undo(self, journal: Journal) -> bool:
        """Returns whether a book was changed from this game's tab after the game itself was."""
        return any(one.journal is journal and one.state >= journal.state for one in self._done[-1:])

    def is_next_to_redo(self, journal: Journal) -> bool:
        return any(one.journal is journal and one.state == journal.state for one in self._undone[-1:])

    def write(self, path: Path, contents: Callable[[], bytes], journal: Journal) -> None:
        """Replaces a book. `contents` is called under the book's lock, so that no other window's change is lost."""
        with locked(path):
            old, new = _read(path), contents()
            write_file(path, new)
        if old != new:
            self._done.append(_way_back(path, old, new, journal, journal.state))
            self._undone.clear()
            self.changed.emit()

    def undo(self) -> None:
        self._revert(self._done, self._undone)

    def redo(self) -> None:
        self._revert(self._undone, self._done)

    def _revert(self, edits: list[_Edit], opposites: list[_Edit]) -> None:
        edit = edits[-1]
        with locked(edit.path):
            now = _read(edit.path)
            if zlib.crc32(now) != edit.checksum:
                edits[:] = [one for one in edits if one.path != edit.path]
                self.changed.emit()
                raise PotezaError("{file} has been changed by another program, so nothing was saved.", file=edit.path)
            before = now[: edit.start] + edit.old + now[edit.end :]
            write_file(edit.path, before)
        edits.pop()
        opposites.append(_way_back(edit.path, now, before, edit.journal, edit.state))
        self.changed.emit()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def _way_back(path: Path, old: bytes, new: bytes, journal: Journal, state: int) -> _Edit:
    view, shorter = memoryview(new), min(len(old), len(new))
    start = bisect_left(range(1, shorter + 1), True, key=lambda size: not old.startswith(view[:size]))
    tail = bisect_left(range(1, shorter - start + 1), True, key=lambda size: not old.endswith(view[-size:]))
    return _Edit(path, zlib.crc32(new), start, len(new) - tail, old[start : len(old) - tail], journal, state)
