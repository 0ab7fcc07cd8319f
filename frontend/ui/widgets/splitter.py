"""A splitter of two parts whose division is a setting, and so the same in every tab and at the next start."""

import contextlib

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QSplitter, QWidget

from frontend.config.settings import Setting, Settings
from frontend.message import PotezaError

_HANDLE = 6
_SAVE_AFTER_MS = 400


class RememberedSplitter(QSplitter):
    def __init__(self, orientation: Qt.Orientation, settings: Settings, share: Setting[int], part: int) -> None:
        """`share` is the percentage of `full_length` that the widget at index `part` takes."""
        super().__init__(orientation)
        self._settings, self.share, self._part = settings, share, part
        self.setHandleWidth(_HANDLE)
        self.setChildrenCollapsible(False)
        self._dragged = QTimer(self)
        self._dragged.setSingleShot(True)
        self._dragged.timeout.connect(self._remember)
        self.splitterMoved.connect(lambda: self._dragged.start(_SAVE_AFTER_MS))

    def fill(self, first: QWidget, second: QWidget) -> None:
        self.addWidget(first)
        self.addWidget(second)

    def length(self) -> int:
        return (self.width() if self.orientation() is Qt.Orientation.Horizontal else self.height()) - _HANDLE

    def full_length(self) -> int:
        return self.length()

    def divide(self) -> None:
        if not self._dragged.isActive():
            size = round(self.full_length() * self._settings[self.share] / 100)
            self.setSizes([self.length() - size, size] if self._part else [size, self.length() - size])

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.divide()

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        self.divide()

    def hideEvent(self, event: QHideEvent | None) -> None:
        if self._dragged.isActive():
            self._remember()

    def _remember(self) -> None:
        self._dragged.stop()
        percent = round(100 * self.sizes()[self._part] / max(1, self.full_length()))
        with contextlib.suppress(PotezaError):  # A share outside the setting's range is not kept.
            self._settings[self.share] = self.share.read(min(percent, 100))
