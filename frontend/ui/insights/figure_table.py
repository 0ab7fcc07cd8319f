"""The list of all figures, each with a bar, a mark for what people would lose, and a link that trains it."""

from typing import NamedTuple

from PyQt6.QtCore import QModelIndex, QRect, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter
from PyQt6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.insights import wording
from frontend.insights.figures import Figure
from frontend.insights.report import Report
from frontend.insights.weaknesses import is_weakness
from frontend.required import required
from frontend.training.losses import Topic
from frontend.training.people import is_the_user
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_MARGIN, _GAP = 8, 8
_FOLDED = 8
"""A longer section begins with so many figures, so that the sections below it are in reach."""
_NAME_SHARE, _WIDEST_NAME = 0.72, 260
_LEFT, _RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | one for one in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class _Line(NamedTuple):
    cells: tuple[str, str, str]
    figure: Figure | None = None
    scale: float = 1
    unfolds: bool = False
    """Whether the line stands for the rest of its section. Any other line without a figure is a heading."""


class FigureTable(QListWidget):
    train_wanted = pyqtSignal(object)
    """Emitted with the figure whose link was clicked, or on which Enter was pressed."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[_Line] = []
        self._report: Report | None = None
        self._is_unfolded = False
        self.clicked.connect(self._unfold)
        self.setItemDelegate(_Delegate(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.setMinimumHeight(60)
        keep(self, self.setAccessibleName, "Points lost in a game")

    @property
    def figure(self) -> Figure | None:
        return self.lines[self.currentRow()].figure if self.currentRow() >= 0 else None

    def show_report(self, report: Report, chosen: Topic | None) -> None:
        """Keeps its place while games are being added. It emits no signal."""
        bar = required(self.verticalScrollBar())
        place, self.lines, self._report = bar.value(), [], report
        player = tr("You") if is_the_user(report.player) else tr("Player")
        for title, figures in wording.sections_of(report).items():
            scale = wording.scale_of(figures)
            self.lines.append(_Line((title, player, tr("People"))))
            is_whole = self._is_unfolded or len(figures) <= _FOLDED + 1
            shown = [one for row, one in enumerate(figures) if is_whole or row < _FOLDED or is_weakness(one)]
            for one in shown:
                self.lines.append(
                    _Line((wording.title_of(one.topic, report.family), *wording.cells_of(one)), one, scale)
                )
            if rest := len(figures) - len(shown):
                self.lines.append(_Line((tr("Show the others ({count})", count=rest), "", ""), unfolds=True))
        self.blockSignals(True)
        self.clear()
        for line in self.lines:
            item = QListWidgetItem(", ".join(filter(None, line.cells)), self)
            if not (line.figure or line.unfolds):
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        self.choose(chosen)
        self.blockSignals(False)
        self.executeDelayedItemsLayout()
        bar.setValue(place)

    def choose(self, topic: Topic | None) -> None:
        """A topic that the list does not have leads to its first figure."""
        rows = (row for row, line in enumerate(self.lines) if line.figure and line.figure.topic == topic)
        self.setCurrentRow(next(rows, 1))

    def link_area(self, line: QRect) -> QRect:
        width = self.fontMetrics().horizontalAdvance(tr("Train it")) + _GAP + _MARGIN
        return line.adjusted(line.width() - width, 0, 0, 0)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        figure = self.figure  # A click on the line that unfolds puts a figure in its place.
        super().mouseReleaseEvent(event)
        link = self.link_area(self.visualRect(self.currentIndex()))
        if event and event.button() is Qt.MouseButton.LeftButton and link.contains(event.pos()) and figure:
            self._train()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._train()
            self._unfold()
        else:
            super().keyPressEvent(event)

    def _unfold(self) -> None:
        if self._report and (row := self.currentRow()) >= 0 and self.lines[row].unfolds:
            self._is_unfolded = True
            self.show_report(self._report, None)
            self.setCurrentRow(row)

    def _train(self) -> None:
        if self.figure:
            self.train_wanted.emit(self.figure)


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: FigureTable) -> None:
        super().__init__(table)
        self._table = table

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(1, option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter
        (name, own, by_people), figure, scale, unfolds = self._table.lines[index.row()]
        scheme, metrics, link = colours(), option.fontMetrics, self._table.link_area(option.rect)
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        if not (figure or unfolds) or is_chosen or option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, qcolour(scheme.tint if is_chosen else scheme.stripe))
        painter.save()
        width = max(map(metrics.horizontalAdvance, (tr("Player"), tr("People"), "100 %"))) + _GAP
        rest = option.rect.adjusted(_MARGIN, 0, -link.width() - 2 * width, 0)
        painter.setPen(qcolour(scheme.muted))
        painter.drawText(QRect(rest.right() + width, rest.top(), width, rest.height()), _RIGHT, by_people)
        painter.setPen(qcolour(scheme.text if figure else scheme.muted))
        painter.drawText(QRect(rest.right(), rest.top(), width, rest.height()), _RIGHT, own)
        room = min(_WIDEST_NAME, round(rest.width() * _NAME_SHARE)) if figure else rest.width()
        if figure:
            painter.setPen(qcolour(scheme.accent))
            painter.drawText(link.adjusted(0, 0, -_MARGIN, 0), _RIGHT, tr("Train it"))
            _paint_bar(painter, QRectF(rest.adjusted(room + _GAP, 0, 0, 0)), figure, scale)
        elif not unfolds:
            font = QFont(option.font)
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
        painter.setPen(qcolour(scheme.accent if unfolds else scheme.text))
        painter.drawText(rest, _LEFT, painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room))
        painter.restore()


def _paint_bar(painter: QPainter, area: QRectF, figure: Figure, scale: float) -> None:
    (own, by_people), scheme, middle = wording.values_of(figure), colours(), area.center().y()
    colour = scheme.warning if is_weakness(figure) else scheme.accent
    painter.fillRect(QRectF(area.left(), middle - 4, area.width() * own / scale, 8), qcolour(colour))
    if by_people is not None:
        left = area.left() + (area.width() - 2) * by_people / scale
        painter.fillRect(QRectF(left, middle - 7, 2, 14), qcolour(scheme.text))
