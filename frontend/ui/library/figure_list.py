"""A list whose lines have figures in columns and perhaps a result bar. Each line is drawn in one call, for speed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PyQt6.QtCore import QModelIndex, QRectF, QSize, QStringListModel, Qt
from PyQt6.QtGui import QKeyEvent, QPainter
from PyQt6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from frontend.drawing.colours import colours
from frontend.game.outcome import Side
from frontend.library.records import Tally
from frontend.required import required
from frontend.ui.library.result_bar import paint_result_bar
from frontend.ui.style import qcolour

_MARGIN, _GAP = 6, 8


class Column(NamedTuple):
    sample: str = ""
    """The column is as wide as the widest line of this text. Those without one share the room that is left."""
    is_figure: bool = False


class ListLine(NamedTuple):
    columns: Sequence[Column]
    cells: Sequence[str | Tally]
    act: Callable[[], object] | None = None
    """A line that does nothing is a heading."""


def _spoken(cell: str | Tally) -> str:
    return cell if isinstance(cell, str) else f"+{cell.first_wins} ={cell.draws} −{cell.second_wins}"


class FigureList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[ListLine] = ()
        self.white = Side.FIRST
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self.setItemDelegate(_Delegate(self))
        self.setUniformItemSizes(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(40)
        self.clicked.connect(lambda index: self.act(index.row()))

    def show_lines(self, lines: Sequence[ListLine], keeps_place: bool = False) -> None:
        bar = required(self.verticalScrollBar())
        self.lines, place = lines, bar.value() if keeps_place else 0
        self._texts.setStringList(", ".join(filter(None, map(_spoken, line.cells))) for line in lines)
        self.executeDelayedItemsLayout()
        bar.setValue(place)

    def act(self, place: int) -> None:
        if 0 <= place < len(self.lines) and (act := self.lines[place].act):
            act()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.act(self.currentIndex().row())
        else:
            super().keyPressEvent(event)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: FigureList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(1, option.fontMetrics.height() + 6)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter
        line, scheme, metrics, area = self._view.lines[index.row()], colours(), option.fontMetrics, QRectF(option.rect)
        if line.act and option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(area, qcolour(scheme.tint))
        elif not line.act:
            painter.fillRect(area, qcolour(scheme.stripe))
        widths = [max(map(metrics.horizontalAdvance, column.sample.split("\n"))) for column in line.columns]
        room = area.width() - 2 * _MARGIN - _GAP * (len(widths) - 1) - sum(widths)
        left = area.left() + _MARGIN
        for column, cell, fixed in zip(line.columns, line.cells, widths, strict=True):
            part = QRectF(left, area.top(), fixed or max(0, room) // widths.count(0), area.height())
            if isinstance(cell, str):
                side = Qt.AlignmentFlag.AlignRight if column.is_figure else Qt.AlignmentFlag.AlignLeft
                painter.setPen(qcolour(scheme.text if line.act else scheme.muted))
                text = metrics.elidedText(cell, Qt.TextElideMode.ElideRight, int(part.width()) + 1)
                painter.drawText(part, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
            else:
                paint_result_bar(painter, part.adjusted(0, 3, 0, -3), cell, self._view.white)
            left = part.right() + _GAP
