"""The notation. Only the rows that are in view are measured and painted."""

from bisect import bisect_right
from itertools import accumulate
from operator import attrgetter

from PyQt6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, pyqtSignal
from PyQt6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
)
from PyQt6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from frontend.config import settings as keys
from frontend.config.i18n import current_language, tr
from frontend.document.document import Change
from frontend.drawing.colours import colours
from frontend.game.tree import Node
from frontend.required import required
from frontend.text.speech import spoken
from frontend.ui.controls import plain_tip
from frontend.ui.language import keep
from frontend.ui.notation.layout import INDENT, PADDING, Typesetter, Word, indent_of
from frontend.ui.notation.rows import Kind, Outline, Row
from frontend.ui.notation.transpositions import Transpositions
from frontend.ui.style import qcolour
from frontend.ui.tab_model import TabModel

_PLIES_IN_A_TIP = 24


def _struck_out(font: QFont) -> QFont:
    font = QFont(font)
    font.setStrikeOut(True)
    font.setWeight(QFont.Weight.Normal)
    return font


class NotationView(QAbstractScrollArea):
    menu_wanted = pyqtSignal(QPoint)

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._bar, self._viewport = required(self.verticalScrollBar()), required(self.viewport())
        self._style: object = None
        self._current: Node | None = None
        self.transpositions = Transpositions(self, model.game)
        self.transpositions.indexed.connect(self._viewport.update)
        self._restyle()
        self.outline = Outline(model.game, self.typesetter.pair_height)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(self.typesetter.pair_height)
        keep(self, self.setAccessibleName, "Moves")
        model.replaced.connect(self._on_replaced)
        model.tree_changed.connect(self._on_tree_changed)
        model.changed.connect(self._refresh)
        model.context.settings_changed.connect(self._refresh)
        self._on_replaced()

    def rect_of(self, node: Node) -> QRect:
        row = self.outline.row_of[node]
        box = next(box for box in self.typesetter.boxes(row) if box.word.is_move and box.word.node is node)
        return box.area.translated(0, self._tops[required(self.outline.index_of(row))] - self._bar.value())

    def set_folded(self, firsts: list[Node], is_folded: bool) -> None:
        """A cursor inside a variation that is folded goes to its first move."""
        model = self._model
        if is_folded and (hiding := [node for node in model.game.path_from_main_line(model.cursor) if node in firsts]):
            model.document.go_to(hiding[0])
        anchor = self._anchor()
        self.outline.set_folded(firsts, is_folded)
        self._place_rows(anchor)

    def _restyle(self) -> bool:
        """Returns whether anything has changed that the rows' measurements depend on."""
        model, context = self._model, self._model.context
        # The scroll bar's width is always left free, so that nothing wraps anew when it appears.
        width = self.width() - self._bar.sizeHint().width()
        shows_scores, user = model.shows_scores, model.reviewed_user
        notation = context.settings[keys.OF_FAMILY[model.rules.family].notation]
        style = width, shows_scores, user, current_language(), notation
        if is_new := style != self._style:
            self._style, twin = style, self.transpositions.twin
            self.typesetter = Typesetter(context.notation, self.font(), width, shows_scores, user, twin)
        return is_new

    def _on_replaced(self) -> None:
        if self.outline.game is not self._model.game:
            self.transpositions.set_game(self._model.game)
            self.outline = Outline(self._model.game, self.typesetter.pair_height)
        self._current, self._revision = None, self._model.game.journal.revision
        self._place_rows(None)
        self._bar.setValue(0)
        self._refresh()

    def _on_tree_changed(self, change: Change) -> None:
        self._revision = self._model.game.journal.revision
        if change.children or change.notes:
            anchor, was_in_view = self._anchor(), self._is_current_in_view()
            self.transpositions.apply(change)
            self.outline.apply(change)
            self._place_rows(anchor)
            # A review adds many rows above the current move, which must not push it out of view.
            if was_in_view and self._current is self._model.cursor:
                self._reveal()

    def _is_current_in_view(self) -> bool:
        row = self.outline.row_of.get(self._current) if self._current else None
        index = self.outline.index_of(row) if row else None
        top = self._bar.value()
        return index is not None and top < self._tops[index + 1] and self._tops[index] < top + self._viewport.height()

    def _refresh(self) -> None:
        cursor = self._model.cursor
        if self._restyle() or cursor is not self._current:
            self._current = cursor
            self._describe()
            self._reveal()
        self._viewport.update()

    def _describe(self) -> None:
        """Sets what a screen reader says on coming here. Steps taken from here are announced, so it then stays."""
        cursor = self._model.cursor
        if not self.hasFocus():
            self.setAccessibleDescription(f"{spoken(cursor.position)} {cursor.notes.text[:1000]}".strip())

    def _anchor(self) -> tuple[Row, int] | None:
        """The top row in view, and how far it has scrolled out."""
        index = bisect_right(self._tops, self._bar.value()) - 1
        return (
            (self.outline.rows[index], self._bar.value() - self._tops[index])
            if index < len(self.outline.rows)
            else None
        )

    def _place_rows(self, anchor: tuple[Row, int] | None) -> None:
        """Adds up the rows' heights, and keeps the anchor where it was."""
        rows = self.outline.rows
        self._tops = [0, *accumulate(map(attrgetter("height"), rows))]
        self._fit_bar()
        if anchor and (index := self.outline.index_of(anchor[0])) is not None:
            self._bar.setValue(self._tops[index] + anchor[1])
        self._viewport.update()

    def _fit_bar(self) -> None:
        self._bar.setRange(0, max(0, self._tops[-1] - self._viewport.height()))
        self._bar.setPageStep(self._viewport.height())
        self._bar.setSingleStep(self.typesetter.pair_height)

    def _measure(self, start: int, step: int) -> bool:
        """Measures a screenful of rows from one on, downwards or upwards. Returns whether any height has changed."""
        rows, room, has_changed = self.outline.rows, self._viewport.height(), False
        for index in range(start, len(rows) if step > 0 else -1, step):
            before = rows[index].height
            self.typesetter.boxes(rows[index])
            has_changed |= rows[index].height != before
            room -= rows[index].height if index != start else 0
            if room < 0:
                break
        return has_changed

    def _reveal(self) -> None:
        cursor, game = self._model.cursor, self._model.game
        if game is not self.outline.game or game.journal.revision != self._revision:
            self._current = None  # The rows are out of date. The signal of the change will call this again.
            return
        if folded := [node for node in game.path_from_main_line(cursor)[:-1] if self.outline.is_folded(node)]:
            self.set_folded(folded, False)
        if cursor.parent is None:
            self._bar.setValue(0)
            return
        rows, anchor = self.outline.rows, self._anchor()
        index = required(self.outline.index_of(self.outline.row_of[cursor]))
        if self._measure(index, 1) | self._measure(index, -1):
            self._place_rows(anchor)
        area, height = self.rect_of(cursor), self._viewport.height()
        margin = max(0, min(area.height(), (height - area.height()) // 4))
        # A move's comment comes into view with it, as far as there is room.
        comment = sum(row.height for row in rows[index + 1 : index + 2] if row.kind is Kind.COMMENT)
        down = max(0, area.bottom() + max(margin, comment) - height)
        self._bar.setValue(self._bar.value() + min(down, area.top() - (0 if down else margin)))

    def _rows_in_view(self) -> list[tuple[Row, int]]:
        """Each with the height at which it begins."""
        while self._measure(bisect_right(self._tops, self._bar.value()) - 1, 1):
            self._place_rows(self._anchor())
        top, rows = self._bar.value(), self.outline.rows
        first, last = bisect_right(self._tops, top) - 1, bisect_right(self._tops, top + self._viewport.height())
        return [(rows[index], self._tops[index] - top) for index in range(first, min(last, len(rows)))]

    def paintEvent(self, event: QPaintEvent | None) -> None:
        rows, scheme = self._rows_in_view(), colours()
        painter, width = QPainter(self._viewport), self._viewport.width()
        for row, top in rows:
            painter.resetTransform()
            painter.translate(0, top)
            shaded = self.typesetter.number_width if row.kind is Kind.PAIR else width
            painter.fillRect(0, 0, shaded, row.height, qcolour(scheme.stripe))
            if row.kind is Kind.VARIATION:
                self._paint_margin(painter, row)
            is_taken_back = False
            for word, area, font, alignment, padding in self.typesetter.boxes(row):
                if word.is_move and word.node:
                    is_taken_back = self._model.is_taken_back(word.node)
                if is_taken_back and word.is_move:
                    word, font = word._replace(colour="muted"), _struck_out(font)
                elif is_taken_back and word.colour == "muted":  # That is the move's score.
                    continue
                if word.is_move and word.node is self._current:
                    painter.fillRect(area, qcolour(scheme.tint))
                painter.setFont(font)
                painter.setPen(qcolour(getattr(scheme, word.colour)))
                flags = alignment | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
                painter.drawText(area.adjusted(padding, 0, -padding, 0), flags, word.text)
        if self.hasFocus():
            painter.resetTransform()
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(qcolour(scheme.accent), 2))
            painter.drawRect(self._viewport.rect().adjusted(1, 1, -1, -1))

    def _paint_margin(self, painter: QPainter, row: Row) -> None:
        """A rule for each level of variation, and a triangle that folds the variation where one begins."""
        middle, scheme = 2 + self.typesetter.line_height // 2, colours()
        for across in {indent_of(depth) - INDENT // 4 for depth in range(1, row.depth + 1)}:
            is_own = row.starts_variation and across == indent_of(row.depth) - INDENT // 4
            start = middle + PADDING if is_own else 0
            painter.fillRect(across, start, 1, max(0, row.height - start), qcolour(scheme.line))
        if row.starts_variation:
            centre = QPointF(indent_of(row.depth) - INDENT // 4 + 0.5, middle)
            corners = ((-2, -4), (3, 0), (-2, 4)) if row.is_folded else ((-4, -2), (0, 3), (4, -2))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(scheme.muted))
            painter.drawPolygon(QPolygonF([centre + QPointF(x, y) for x, y in corners]))

    def _choose_at(self, point: QPoint, is_click: bool) -> bool:
        """Returns whether a move was chosen. Only a click also folds a variation or plays a proof."""
        for row, top in self._rows_in_view():
            if not top <= point.y() < top + row.height:
                continue
            boxes = self.typesetter.boxes(row)
            hits = [box.word for box in boxes if box.area.translated(0, top).contains(point)]
            hits = [word for word in reversed(hits) if is_click or not word.is_transposition]
            if node := next((word.node for word in hits if word.node), None):
                self._model.document.go_to(node)
                if is_click and any(word.plays_proof for word in hits):
                    self._model.proof_wanted.emit(node)
                return True
            if is_click and row.starts_variation and (hits or point.x() < boxes[0].area.left()):
                self.set_folded([row.nodes[0]], not row.is_folded)
            break
        return False

    def _transposition_at(self, point: QPoint) -> Word | None:
        boxes = ((box, top) for row, top in self._rows_in_view() for box in self.typesetter.boxes(row))
        hits = (box.word for box, top in boxes if box.area.translated(0, top).contains(point))
        return next((word for word in hits if word.is_transposition), None)

    def viewportEvent(self, event: QEvent | None) -> bool:
        """Gives the sign of a transposition a tip that has the other order of moves."""
        if isinstance(event, QHelpEvent) and (word := self._transposition_at(event.pos())) and word.node:
            line = self._model.context.notation.line([one.position for one in word.node.path()[-_PLIES_IN_A_TIP:]])
            tip = tr("The same position arises after {moves}.", moves=" ".join(line))
            QToolTip.showText(event.globalPos(), plain_tip(tip), self._viewport)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() is Qt.MouseButton.LeftButton:
            self._choose_at(event.position().toPoint(), is_click=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent | None) -> None:
        if event and event.reason() is QContextMenuEvent.Reason.Keyboard:
            if (cursor := self._model.cursor).parent:
                self._reveal()
                self.menu_wanted.emit(self._viewport.mapToGlobal(self.rect_of(cursor).bottomLeft()))
        elif event and self._choose_at(event.pos(), is_click=False):
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """The arrow keys are the window's commands, and letters begin a typed move, so neither scrolls the view."""
        if event and event.key() == Qt.Key.Key_Escape:
            self._model.board_wanted.emit()
        elif event:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent | None) -> None:
        self._viewport.update()

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        self._describe()
        self._viewport.update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._fit_bar()
        # The scroll bar's coming and going changes only the viewport's width, which is no reason to scroll.
        if self._restyle() or (event and event.size().height() != event.oldSize().height()):
            self._reveal()
