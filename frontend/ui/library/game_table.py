"""The table of a list of games: its columns and its keys."""

from PyQt6.QtCore import QItemSelectionModel, QModelIndex, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPalette, QResizeEvent
from PyQt6.QtWidgets import QFrame, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from frontend.library.records import Order
from frontend.required import required
from frontend.ui.language import follow, keep
from frontend.ui.library.game_model import COLUMNS, GameModel

_SAMPLES = {
    Order.NUMBER: "0000000",
    Order.FIRST_RATING: "0000",
    Order.SECOND_RATING: "0000",
    Order.RESULT: "½–½",
    Order.LENGTH: "000",
    Order.DATE: "0000.00.00",
}
_HAS_TEXT = QStyleOptionViewItem.ViewItemFeature.HasDisplay
_SHARES = {Order.FIRST: 6, Order.SECOND: 6, Order.OPENING: 7, Order.EVENT: 5}
_LEAST_WIDTHS = {Order.EVENT: 860, Order.LENGTH: 760, Order.NUMBER: 680}
"""A table that is narrower than this leaves the column out."""


class _Cells(QStyledItemDelegate):
    """It asks the model once for a cell. Qt's own delegate asks for seven roles, each with a call into Python."""

    def __init__(self, table: QTableView, model: GameModel) -> None:
        super().__init__(table)
        self._games = model

    def initStyleOption(self, option: QStyleOptionViewItem | None, index: QModelIndex) -> None:
        option = required(option)
        option.text, colour = self._games.cell(index)
        option.features = option.features | _HAS_TEXT
        if colour:
            option.palette.setColor(QPalette.ColorRole.Text, colour)


class GameTable(QTableView):
    stepped = pyqtSignal(int)
    """Emitted with 1 or -1 when Right or Left asks for another move of the previewed game."""
    new_tab_wanted = pyqtSignal()
    """Emitted when the middle button has been pressed on a game."""
    menu_wanted = pyqtSignal(QPoint)
    """Emitted with the place on the screen where the menu of the selected games should open."""

    def __init__(self, model: GameModel) -> None:
        super().__init__()
        self._games = model
        self.setModel(model)
        self.setItemDelegate(_Cells(self, model))
        keep(self, self.setAccessibleName, "Games")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        rows, header = required(self.verticalHeader()), required(self.horizontalHeader())
        rows.hide()
        rows.setDefaultSectionSize(self.fontMetrics().height() + 9)
        # With the table's selection, a header would ask of millions of rows whether its whole column is selected.
        header.setSelectionModel(QItemSelectionModel(model, header))
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        follow(self, self._fit_figures)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        key = event.key() if event else None
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.stepped.emit(1 if key == Qt.Key.Key_Right else -1)
        elif event and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # The list takes it, as it does from its filters.
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        super().mousePressEvent(event)
        if event and event.button() is Qt.MouseButton.MiddleButton and self.indexAt(event.pos()).isValid():
            self.new_tab_wanted.emit()

    def contextMenuEvent(self, event: QContextMenuEvent | None) -> None:
        if event and self._games.rowCount():
            is_by_key = event.reason() is QContextMenuEvent.Reason.Keyboard
            at_cursor = required(self.viewport()).mapToGlobal(self.visualRect(self.currentIndex()).center())
            self.menu_wanted.emit(at_cursor if is_by_key else event.globalPos())

    def keyboardSearch(self, search: str | None) -> None:
        """Does nothing, because Qt would look through every row."""

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._share_room()

    def _fit_figures(self) -> None:
        width = self.fontMetrics().horizontalAdvance
        for order, sample in _SAMPLES.items():
            title = self._games.headerData(COLUMNS.index(order), Qt.Orientation.Horizontal)
            self.setColumnWidth(COLUMNS.index(order), max(width(sample), width(title)) + 16)
        self._share_room()

    def _share_room(self) -> None:
        """Gives the columns of text the room that the figures leave."""
        for order, least in _LEAST_WIDTHS.items():
            self.setColumnHidden(COLUMNS.index(order), self.width() < least)
        shares = {COLUMNS.index(order): share for order, share in _SHARES.items()}
        shares = {place: share for place, share in shares.items() if not self.isColumnHidden(place)}
        room = required(self.viewport()).width() - sum(self.columnWidth(COLUMNS.index(order)) for order in _SAMPLES)
        for place, share in shares.items():
            self.setColumnWidth(place, room * share // sum(shares.values()))
