"""A row of buttons for the window's commands."""

from collections.abc import Sequence

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QWIDGETSIZE_MAX, QFrame, QSizePolicy, QToolButton

from frontend.ui.controls import row


class ButtonRow(QFrame):
    def __init__(self, spacing: int, is_card: bool = False) -> None:
        super().__init__()
        self._layout = row(spacing=spacing)
        self._buttons: dict[tuple[QAction, bool], QToolButton] = {}
        self._shown: list[tuple[QAction, bool]] = []
        self.setLayout(self._layout)
        self.setMaximumHeight(0)
        if is_card:
            self.setProperty("role", "card")
            self._layout.setContentsMargins(2, 2, 2, 2)

    def show_actions(self, actions: Sequence[QAction], primary: Sequence[QAction] = ()) -> None:
        wanted = [(action, action in primary) for action in actions]
        if wanted == self._shown:
            return
        for key in self._shown:
            self._layout.removeWidget(self._buttons[key])
            self._buttons[key].setVisible(key in wanted)
        self._shown = wanted
        self.setMaximumHeight(QWIDGETSIZE_MAX if wanted else 0)
        for key in wanted:
            if key not in self._buttons:
                self._buttons[key] = _button(*key)
            self._layout.addWidget(self._buttons[key])
            self._buttons[key].show()


def _button(action: QAction, is_primary: bool) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action.icon().isNull():
        button.setProperty("role", "primary" if is_primary else "command")
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    else:
        button.setProperty("role", "flat")
        button.setIconSize(QSize(18, 18))
        button.setMinimumWidth(30)
    return button
