"""What the graphs of a game share: the moves run from left to right, and a click chooses one."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

MARGIN = 5


class PlyGraph(QWidget):
    chosen = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
        self.plies = 0
        """The number of positions, the start included."""
        self.current: int | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_current(self, ply: int | None) -> None:
        if ply != self.current:
            self.current = ply
            self.update()

    def across(self, ply: int) -> float:
        return MARGIN + (self.width() - 2 * MARGIN) * ply / max(1, self.plies - 1)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and self.plies:
            share = (event.position().x() - MARGIN) / (self.width() - 2 * MARGIN)
            self.chosen.emit(round(max(0, min(1, share)) * (self.plies - 1)))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self.mousePressEvent(event)
