"""The column of labelled buttons at the window's left, which leads to its main pages."""

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QSizePolicy, QToolButton, QWidget

from frontend.ui import style
from frontend.ui.controls import column
from frontend.ui.language import keep
from frontend.ui.shell.sizes import rail_width

AT_THE_FOOT = 100
"""Buttons from this order on stand at the foot of the rail."""


class Rail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        """Each button, by the id of its command."""
        self._orders = [AT_THE_FOOT - 1]
        self._lit = ""
        self._layout = column(None, margin=3, spacing=2)
        self.setLayout(self._layout)
        self.setFixedWidth(rail_width(self))

    def add(self, action: QAction, text: str, icon: str, order: int) -> None:
        """Adds a button that runs a command. Lower orders stand higher."""
        self.buttons[action.objectName()] = button = QToolButton()
        button.setProperty("role", "rail")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setIcon(style.icon(icon))
        button.setIconSize(QSize(22, 22))
        button.setCheckable(True)
        keep(button, button.setText, text)
        action.changed.connect(lambda: button.setToolTip(action.toolTip()))
        button.setToolTip(action.toolTip())
        button.clicked.connect(action.trigger)
        button.clicked.connect(lambda: self.light(self._lit))
        self._orders = sorted([*self._orders, order])
        self._layout.insertWidget(self._orders.index(order), button)

    def light(self, command_id: str) -> None:
        self._lit = command_id
        for own_id, button in self.buttons.items():
            button.setChecked(own_id == command_id)
