"""A choice among tiles, which wrap to the width that there is."""

from collections.abc import Callable

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QIcon, QPixmap, QResizeEvent
from PyQt6.QtWidgets import QToolButton, QWidget

_GAP = 6
_PADDING = 14


class Tiles(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tiles: dict[str, QToolButton] = {}
        self._size = QSize()

    def add(self, key: str, text: str, choose: Callable[[], object], picture: QPixmap | None = None) -> None:
        self.tiles[key] = tile = QToolButton(self)
        tile.setProperty("role", "tile")
        tile.setCheckable(True)
        tile.setAutoExclusive(True)
        tile.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tile.setText(text.replace("&", "&&"))
        if picture:
            tile.setIcon(QIcon(picture))
            tile.setIconSize(picture.deviceIndependentSize().toSize())
            tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tile.clicked.connect(lambda: choose())
        tile.ensurePolished()
        width = max(tile.fontMetrics().horizontalAdvance(text), tile.iconSize().width()) + _PADDING
        self._size = self._size.expandedTo(QSize(width, tile.sizeHint().height()))
        self.setMinimumWidth(self._size.width())
        self._arrange()
        tile.show()

    def mark(self, key: str) -> None:
        """Marks the tile with this key, or none if there is no such tile."""
        for own, tile in self.tiles.items():
            tile.setAutoExclusive(False)
            tile.setChecked(own == key)
        for tile in self.tiles.values():
            tile.setAutoExclusive(True)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = self._size.width() + _GAP, self._size.height() + _GAP
        across = max(1, (self.width() + _GAP) // width)
        for place, tile in enumerate(self.tiles.values()):
            tile.setGeometry(place % across * width, place // across * height, width - _GAP, height - _GAP)
        self.setFixedHeight(max(0, -(-len(self.tiles) // across) * height - _GAP))
