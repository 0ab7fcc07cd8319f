"""The dialog in which the user ticks the moves that the engine is to search."""

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from frontend.config.i18n import tr
from frontend.evaluation.evaluation import legal_moves
from frontend.game.rules import Position
from frontend.text.notation import Notation
from frontend.ui.controls import button, label, row
from frontend.ui.dialog import Dialog

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class MoveChoice(Dialog):
    def __init__(self, parent: QWidget, position: Position, notation: Notation, chosen: tuple[str, ...]) -> None:
        """Without `chosen`, no move is ticked at first."""
        super().__init__(parent, tr("Moves to search"), tr("Search these"))
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Moves to search"))
        self.list.setWrapping(True)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setMinimumSize(400, 230)
        self.items: dict[str, QListWidgetItem] = {}
        named = sorted((notation.move(position.after(move)), move) for move in legal_moves(position))
        metrics = self.fontMetrics()
        size = QSize(max(metrics.horizontalAdvance(name) for name, _ in named) + 48, metrics.height() + 8)
        for name, move in named:
            self.items[move] = item = QListWidgetItem(name, self.list)
            item.setSizeHint(size)
            item.setCheckState(_TICKS[move in chosen])
        self._pressed_as = Qt.CheckState.Unchecked
        self.list.itemPressed.connect(self._on_pressed)
        self.list.itemClicked.connect(self._on_clicked)
        self.list.itemChanged.connect(self._refresh)
        buttons = button("Tick all", lambda: self._tick_all(True)), button("Tick none", lambda: self._tick_all(False))
        hint = label("Tick the moves to search. To exclude a few, tick all and clear those.", role="muted", wrap=True)
        self.fill(hint, self.list, row(*buttons, None))
        self._refresh()

    @property
    def chosen(self) -> tuple[str, ...]:
        return tuple(move for move, item in self.items.items() if item.checkState() is Qt.CheckState.Checked)

    def _on_pressed(self, item: QListWidgetItem) -> None:
        self._pressed_as = item.checkState()

    def _on_clicked(self, item: QListWidgetItem) -> None:
        """A click on a move's name counts like one on its box."""
        item.setCheckState(_TICKS[self._pressed_as is Qt.CheckState.Unchecked])

    def _tick_all(self, is_ticked: bool) -> None:
        for item in self.items.values():
            item.setCheckState(_TICKS[is_ticked])

    def _refresh(self) -> None:
        self.confirm.setEnabled(bool(self.chosen))
