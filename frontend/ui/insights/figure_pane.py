"""One figure in full: its evidence, its course over time, and the positions behind it."""

from collections.abc import Sequence
from typing import NamedTuple

from PyQt6.QtCore import QModelIndex, QRectF, QSize, QStringListModel, Qt, pyqtSignal
from PyQt6.QtGui import QFont, QKeyEvent, QPainter, QPixmap
from PyQt6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.drawing.painting import paint_static_board
from frontend.drawing.scene import Scene, extent
from frontend.insights import wording
from frontend.insights.figures import Case, Figure
from frontend.insights.positions import explanation_of, shapes_of
from frontend.rules import rules_for
from frontend.ui.context import AppContext
from frontend.ui.controls import column, label, plain_label
from frontend.ui.insights.trend import Trend
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_BOARD, _MARGIN = 128, 5


class _Shown(NamedTuple):
    board: QPixmap
    text: str


class CaseList(QListView):
    chosen = pyqtSignal(object)
    """Emitted with the case that was clicked."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.cases: Sequence[Case] = []
        self._shown: dict[int, _Shown] = {}
        self._texts = QStringListModel(self)
        self.setModel(self._texts)
        self.setItemDelegate(_Delegate(self))
        self.setUniformItemSizes(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.setMinimumHeight(40)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        keep(self, self.setAccessibleName, "Mistakes")
        self.clicked.connect(lambda index: self.chosen.emit(self.cases[index.row()]))
        context.settings_changed.connect(self._shown.clear)

    def show_cases(self, cases: Sequence[Case]) -> None:
        texts = [wording.case_text(case, self._context.notation) for case in cases]
        self._shown.clear()
        if cases != self.cases or texts != self._texts.stringList():
            self.cases = cases
            self._texts.setStringList(texts)
            self.scrollToTop()

    def shown(self, row: int) -> _Shown:
        """Draws a position and words its explanation when it first comes into view."""
        if row not in self._shown:
            moment, ratio = self.cases[row].moment, self.devicePixelRatioF()
            position, look = moment.position, self._context.look_of(rules_for(moment.game))
            columns, rows = extent(position.rules.grid)
            area = QRectF(0, 0, _BOARD * columns / rows, _BOARD)
            board = QPixmap((area.size() * ratio).toSize())
            board.setDevicePixelRatio(ratio)
            board.fill(Qt.GlobalColor.transparent)
            scene, painter = Scene.of(position)._replace(shapes=tuple(shapes_of(moment))), QPainter(board)
            had_coordinates, look.coordinates = look.coordinates, False  # They would be too small to read.
            paint_static_board(painter, area, look, scene, bool(position.side))
            look.coordinates = had_coordinates
            painter.end()
            self._shown[row] = _Shown(board, explanation_of(moment, self._context.notation))
        return self._shown[row]

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: CaseList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(1, _BOARD + 2 * _MARGIN)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter
        (board, text), scheme, line = self._view.shown(index.row()), colours(), option.fontMetrics.height()
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            painter.fillRect(option.rect, qcolour(scheme.tint))
        area = option.rect.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        painter.drawPixmap(area.topLeft(), board)
        area.setLeft(area.left() + round(board.deviceIndependentSize().width()) + 2 * _MARGIN)
        move, _, game = index.data().partition(" · ")
        lost = tr("Points lost: {points}", points=round(self._view.cases[index.row()].points))
        painter.save()
        painter.setPen(qcolour(scheme.muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, lost)
        game = option.fontMetrics.elidedText(game, Qt.TextElideMode.ElideMiddle, area.width())
        painter.drawText(area.adjusted(0, line, 0, 0), Qt.AlignmentFlag.AlignLeft, game)
        painter.setPen(qcolour(scheme.text))
        painter.drawText(area.adjusted(0, 2 * line + 4, 0, 0), Qt.TextFlag.TextWordWrap, text)
        font = QFont(option.font)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.drawText(area, Qt.AlignmentFlag.AlignLeft, move)
        painter.restore()


class FigurePane(QFrame):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title, self.summary = plain_label(role="title", wrap=True), plain_label(role="muted", wrap=True)
        self.trend, self.cases = Trend(), CaseList(context)
        self._none = label("There are no positions to show.", role="muted", wrap=True)
        self._none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            layout := column(self.title, self.summary, self.trend, self.cases, self._none, margin=10, spacing=4)
        )
        for widget in (self.cases, self._none):
            layout.setStretchFactor(widget, 1)

    def show_figure(self, figure: Figure, family: str) -> None:
        self.title.setText(wording.title_of(figure.topic, family))
        self.summary.setText(wording.summary_of(figure))
        self.trend.plot(figure.periods)
        self.trend.setVisible(len(figure.periods) > 1)
        self.cases.show_cases(figure.cases)
        self.cases.setVisible(bool(figure.cases))
        self._none.setVisible(not figure.cases)
