"""A part of the panel that scrolls up and down only."""

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget


class Scroller(QScrollArea):
    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._content = QWidget()
        self._content.setLayout(layout)
        self._content.setMinimumWidth(1)
        self._content.setBackgroundRole(QPalette.ColorRole.Base)
        self.setWidget(self._content)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(1, 1)

    def reveal(self, part: QWidget, height: int) -> None:
        """Scrolls to a height within one of its parts."""
        self.ensureVisible(0, part.mapTo(self._content, QPoint(0, height)).y(), 0, self.fontMetrics().height())
