"""A panel with a table of moves for the position on show, and a few controls below it."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from frontend.config.i18n import say, tr
from frontend.game.rules import Position
from frontend.message import Message, PotezaError
from frontend.required import required
from frontend.ui.controls import column, plain_label, row
from frontend.ui.tab_model import TabModel


class MoveTable(QWidget):
    """Subclasses give `titles` and `find_moves`. A click on a move makes it, as on the board."""

    titles: tuple[str, ...]

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self.model = model
        self.context = model.context
        self.moves: list[str] = []
        self.status = plain_label(role="muted", wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.status.setMinimumSize(1, 1)
        self.table = table = QTableWidget(0, len(self.titles))
        table.setTabKeyNavigation(False)
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setShowGrid(False)
        table.setMinimumHeight(40)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        required(table.verticalHeader()).hide()
        required(table.verticalHeader()).setMinimumSectionSize(1)
        required(table.verticalHeader()).setDefaultSectionSize(self.fontMetrics().height() + 6)
        required(table.horizontalHeader()).setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        required(table.horizontalHeader()).setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        table.cellClicked.connect(self._on_click)
        self.has_warning = False
        """`find_moves` sets it to have its status shown even when there are moves."""
        model.changed.connect(self.refresh)
        self.context.settings_changed.connect(self.refresh)

    def lay_out(self, *controls: QWidget | None, offer: QWidget | None = None) -> None:
        layout = column(self.table, self.status, *filter(None, [offer]), row(*controls), margin=3, spacing=2)
        layout.setStretch(0, 100)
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
        position = self.model.cursor.position
        self.setEnabled(self.model.may_help)
        self.has_warning = False
        try:
            status, rows = self.find_moves(position) if self.isEnabled() else (self.model.no_help or Message(""), [])
        except PotezaError as error:
            status, rows = error.message, []
        self.status.setText(say(status))
        self.table.setAccessibleDescription(self.status.text())
        self.table.setVisible(bool(rows))
        self.status.setVisible(not rows or self.has_warning)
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
            self.model.driver.submit_move(self.moves[number])
