"""A panel with a table of moves for the position on show, and a few controls beside it."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QFrame, QLayout, QTableWidget, QTableWidgetItem, QWidget

from frontend.config.i18n import say, tr
from frontend.game.rules import Position
from frontend.message import Message, PotezaError
from frontend.ui.commands.parts import Parts
from frontend.ui.controls import ElidedLabel, column, row

_COLUMN_WIDTH = 130


class MoveTable(QFrame):
    """Subclasses give `titles` and `find_moves`. A click on a move plays it."""

    titles: tuple[str, ...]

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.parts = parts
        self.context = parts.context
        self.moves: list[str] = []
        self.status = ElidedLabel("muted")
        self.table = table = QTableWidget(0, len(self.titles))
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setShowGrid(False)
        table.setMinimumHeight(40)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(1)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        table.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        table.horizontalHeader().setStretchLastSection(True)
        table.cellClicked.connect(self._on_click)
        self.context.session.changed.connect(self.refresh)
        self.context.settings_changed.connect(self.refresh)

    def lay_out(self, *controls: QWidget | QLayout) -> None:
        layout = row(self.table, column(self.status, *controls, None, spacing=4), margin=6, spacing=12)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def find_moves(self, position: Position) -> tuple[Message, list[tuple[str, ...]]]:
        """A status, and for each move its code and the cells that follow it."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent | None) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        position = self.context.session.node.position
        try:
            status, rows = self.find_moves(position)
        except PotezaError as error:
            status, rows = error.message, []
        self.status.setText(say(status))
        self.moves = [move for move, *_ in rows]
        self.table.blockSignals(True)
        self.table.setHorizontalHeaderLabels(map(tr, self.titles))
        self.table.setRowCount(len(rows))
        for number, (move, *cells) in enumerate(rows):
            for place, text in enumerate((self.context.notation.move(position.after(move)), *cells)):
                item = QTableWidgetItem(text)
                if not self.is_editable(place):
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self.table.setItem(number, place, item)
        self.table.blockSignals(False)

    def is_editable(self, place: int) -> bool:
        return False

    def _on_click(self, number: int, place: int) -> None:
        if place == 0:
            self.context.session.play(self.moves[number])
