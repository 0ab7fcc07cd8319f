"""The view of a `SearchModel`."""

from PyQt6.QtCore import QEvent, QModelIndex, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PyQt6.QtWidgets import QFrame, QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from frontend.drawing.colours import colours
from frontend.required import required
from frontend.text.notation import Notation
from frontend.ui import style
from frontend.ui.engine_lines.line_keys import ENTER, is_line_key, keeps_key
from frontend.ui.engine_lines.search_model import COLUMNS, LINE, SearchModel
from frontend.ui.language import keep

PADDING = 6
_NARROWEST_LINE = 280


class _Delegate(QStyledItemDelegate):
    """Asks the model four things for a cell where the default asks a dozen, which keeps a repaint within a frame."""

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter
        role, area = Qt.ItemDataRole, option.rect.adjusted(PADDING, 0, -PADDING, 0)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, style.qcolour(colours().tint))
        painter.setFont(index.data(role.FontRole) or option.font)
        painter.setPen(index.data(role.ForegroundRole) or style.qcolour(colours().text))
        text = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, int(index.data(role.TextAlignmentRole)), text)


class SearchTable(QTableView):
    chosen = pyqtSignal(list, object)
    """Emitted with a row's first move, as a list of one position, and its score, when Enter is pressed."""

    def __init__(self, notation: Notation) -> None:
        super().__init__()
        self.search = SearchModel(notation)
        self.setModel(self.search)
        self.setItemDelegate(_Delegate(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(40)
        required(self.verticalHeader()).hide()
        required(self.verticalHeader()).setMinimumSectionSize(1)
        required(self.verticalHeader()).setDefaultSectionSize(self.fontMetrics().height() + 5)
        required(self.horizontalHeader()).setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.search.modelReset.connect(self._fit)
        self.search.rowsInserted.connect(self._hold_scroll)
        self.search.refreshed.connect(required(self.viewport()).update)
        keep(self, self.setAccessibleName, "Engine lines")

    def move_at(self, point: QPoint) -> tuple[int, int] | None:
        """The row under a point of the viewport, and how far into its line the point lies, in pixels."""
        index = self.indexAt(point)
        if not index.isValid() or self.search.columns[index.column()] != LINE:
            return None
        return index.row(), point.x() - self.visualRect(index).left() - PADDING

    def event(self, event: QEvent | None) -> bool:
        return keeps_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        row = self.currentIndex().row()
        if event is None or not is_line_key(event):
            QWidget.keyPressEvent(self, event)  # A typed move goes on to the window.
        elif event.key() not in ENTER:
            super().keyPressEvent(event)
        elif row >= 0 and (line := self.search.line(row)):
            self.chosen.emit(line[:1], self.search.score(row))

    def _hold_scroll(self, parent: QModelIndex, first: int, last: int) -> None:
        """New depths arrive at the top, and must not push away the rows that someone has scrolled to."""
        if scrolled := required(self.verticalScrollBar()).value():
            self.updateGeometries()
            required(self.verticalScrollBar()).setValue(scrolled + last - first + 1)

    def refit(self) -> None:
        self._fit()
        required(self.viewport()).update()
        required(required(self.horizontalHeader()).viewport()).update()

    def _fit(self) -> None:
        """The line takes the room that is left. Where that is too little, it follows the score and the rest scrolls."""
        header, metrics, columns = required(self.horizontalHeader()), self.fontMetrics(), self.search.columns
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if columns else policy.ScrollBarAlwaysOff)
        widths = {}
        for name in columns:
            texts = self.search.title(name), COLUMNS.get(name, ("", "00.0 M"))[1]
            widths[name] = max(map(metrics.horizontalAdvance, texts)) + 2 * PADDING + 6
        order = list(columns)
        if LINE in widths:
            room = required(self.viewport()).width() - sum(width for name, width in widths.items() if name != LINE)
            if room < _NARROWEST_LINE:
                first = [name for name in ("depth", "score") if name in widths]
                order = [*first, LINE, *(name for name in columns if name not in (*first, LINE))]
                room = required(self.viewport()).width() - sum(widths[name] for name in first)
            widths[LINE] = max(room, 80)
        for place, name in enumerate(order):
            header.resizeSection(columns.index(name), widths[name])
            header.moveSection(header.visualIndex(columns.index(name)), place)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit()
