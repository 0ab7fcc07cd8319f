"""A few choices side by side, of which one click takes one."""

from functools import partial

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QStandardItemModel
from PyQt6.QtWidgets import QButtonGroup, QComboBox, QGridLayout, QMenu, QSizePolicy, QToolButton, QWidget

from frontend.config.i18n import tr
from frontend.required import required


def tile(height: int = 0) -> QToolButton:
    button = QToolButton()
    button.setProperty("role", "tile")
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    button.setMinimumHeight(height)
    return button


class Tiles(QWidget):
    """Shows the items of a combo box as tiles. If there are too many, the last tile opens a menu of the rest."""

    def __init__(self, combo: QComboBox, columns: int, rows: int = 1, height: int = 0) -> None:
        super().__init__()
        self._combo, self._columns = combo, columns
        self._group, self._grid = QButtonGroup(self), QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._tiles = [tile(height) for _ in range(columns * rows)]
        for index, button in enumerate(self._tiles):
            button.setCheckable(True)
            button.setIconSize(QSize(28, 28))
            button.clicked.connect(partial(self._on_click, index))
            self._group.addButton(button)
            self._grid.addWidget(button, *divmod(index, columns))
        combo.setParent(self)
        combo.hide()
        self.menu = QMenu(self)
        combo.currentIndexChanged.connect(self.refresh)
        self.setFocusProxy(self._tiles[0])
        self.refresh()

    def setAccessibleName(self, name: str | None) -> None:
        super().setAccessibleName(name)
        for button in self._tiles:
            button.setAccessibleDescription(name)

    def refresh(self) -> None:
        """Follows the box. Call it after changing the box's items, or its choice while its signals are blocked."""
        combo, style = self._combo, Qt.ToolButtonStyle
        self._group.setExclusive(False)
        for index, button in enumerate(self._tiles):
            is_used, icon = index < combo.count(), combo.itemIcon(index)
            if self._opens_menu(index):
                is_chosen = combo.currentIndex() >= index
                button.setText(f"{self._text(combo.currentIndex())} …" if is_chosen else tr("Others…"))
            else:
                is_chosen = combo.currentIndex() == index
                button.setText(self._text(index))
            button.setIcon(icon)
            button.setToolButtonStyle(style.ToolButtonTextOnly if icon.isNull() else style.ToolButtonTextUnderIcon)
            button.setEnabled(is_used and (self._opens_menu(index) or self._is_enabled(index)))
            button.setChecked(is_chosen)
            button.setVisible(is_used)
            if is_chosen:
                self.setFocusProxy(button)
        self._group.setExclusive(True)
        for column in range(self._columns):
            self._grid.setColumnStretch(column, int(column < combo.count()))

    def _text(self, index: int) -> str:
        return self._combo.itemText(index).replace("&", "&&")

    def _is_enabled(self, index: int) -> bool:
        model = self._combo.model()
        assert isinstance(model, QStandardItemModel)
        return required(model.item(index)).isEnabled()

    def _opens_menu(self, index: int) -> bool:
        return index == len(self._tiles) - 1 < self._combo.count() - 1

    def _on_click(self, index: int) -> None:
        if not self._opens_menu(index):
            self._combo.setCurrentIndex(index)
            return
        self.refresh()  # The tile is not chosen until one of its menu's entries is.
        self.menu.clear()
        for item in range(index, self._combo.count()):
            action = required(self.menu.addAction(self._text(item)))
            action.setEnabled(self._is_enabled(item))
            action.triggered.connect(partial(self._combo.setCurrentIndex, item))
        self.menu.popup(self.mapToGlobal(self._tiles[index].geometry().bottomLeft()))
