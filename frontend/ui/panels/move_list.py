"""The move list."""

from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRect, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QContextMenuEvent, QFont, QMouseEvent, QPainter, QResizeEvent
from PyQt6.QtWidgets import QFrame, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from frontend.drawing.colours import colours
from frontend.game.tree import Game, Node
from frontend.text.notation import Notation, spoken
from frontend.text.numbers import score_text
from frontend.ui.language import keep
from frontend.ui.panels.move_rows import Pair, Row, Word, glyph_text, rows_of

_PADDING = 8
_ROOT = QModelIndex()


def glyph_colour(node: Node) -> str | None:
    scheme = colours()
    by_glyph = {4: scheme.bad, 2: scheme.warning, 6: scheme.accent, 1: scheme.good, 3: scheme.good}
    return next((by_glyph[glyph] for glyph in node.notes.glyphs if glyph in by_glyph), None)


class _Model(QAbstractTableModel):
    def __init__(self, notation: Notation) -> None:
        super().__init__()
        self.notation = notation
        self.rows: list[Row] = []

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 3

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        row = self.rows[index.row()]
        if not isinstance(row, Pair):
            return "".join(" " * (not word.is_joined) + word.text for word in row).lstrip()
        if index.column() == 0:
            return str(row.number)
        if (node := row.moves[index.column() - 1]) is None:
            return ""
        shown = role == Qt.ItemDataRole.DisplayRole
        return (self.notation.move(node.position) if shown else spoken(node.position)) + glyph_text(node)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "MoveList") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        assert painter
        view, area, scheme = self._view, option.rect, colours()
        row = view.rows[index.row()]
        painter.setFont(view.font())
        if not isinstance(row, Pair):
            painter.fillRect(area, QColor(scheme.stripe))
            for word, box in view.boxes(index.row()):
                self._paint_word(painter, word, box.translated(area.topLeft()))
        elif index.column() == 0:
            painter.fillRect(area, QColor(scheme.stripe))
            painter.setPen(QColor(scheme.muted))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, index.data())
        elif node := row.moves[index.column() - 1]:
            self._paint_move(painter, node, index.data(), area)
        elif index.column() == 1:
            painter.setPen(QColor(scheme.muted))
            painter.drawText(area.adjusted(_PADDING, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, "…")

    def _paint_move(self, painter: QPainter, node: Node, text: str, area: QRect) -> None:
        scheme, inner = colours(), area.adjusted(_PADDING, 0, -_PADDING, 0)
        if node is self._view.current:
            painter.fillRect(area, QColor(scheme.tint))
        if self._view.shows_scores and (score := node.notes.score):
            painter.setPen(QColor(scheme.muted))
            painter.drawText(inner, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, score_text(score))
        font = QFont(self._view.font())
        font.setPointSizeF(font.pointSizeF() * 1.1)
        font.setBold(node is self._view.current)
        painter.setFont(font)
        painter.setPen(QColor(glyph_colour(node) or scheme.text))
        painter.drawText(inner, Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_word(self, painter: QPainter, word: Word, box: QRect) -> None:
        scheme = colours()
        if word.is_move and word.node is self._view.current:
            painter.fillRect(box.adjusted(-2, 0, 2, 0), QColor(scheme.tint))
        painter.setPen(QColor((glyph_colour(word.node) or scheme.text) if word.is_move else scheme.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, word.text)


class MoveList(QTableView):
    chosen = pyqtSignal(Node)
    menu_wanted = pyqtSignal(QPoint)

    def __init__(self, notation: Notation) -> None:
        super().__init__()
        self.current: Node | None = None
        self.shows_scores = True
        self._model = _Model(notation)
        self._shown: object = None
        self._boxes: dict[int, list[tuple[Word, QRect]]] = {}
        self._row_of: dict[Node, int] = {}
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        header = self.horizontalHeader()
        header.hide()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(0, self.fontMetrics().horizontalAdvance("0000") + 12)
        self.setMinimumHeight(40)
        keep(self, self.setAccessibleName, "Moves")

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    def show_game(self, game: Game, current: Node, rebuild: bool = False) -> None:
        moved, self.current = current is not self.current, current
        if rebuild or self._shown != (game, game.journal.revision):
            self._shown = game, game.journal.revision
            scrolled = self.verticalScrollBar().value()
            self._model.beginResetModel()
            self._model.rows = rows_of(game.root, self._model.notation)
            self._model.endResetModel()
            self._row_of = {}
            self.clearSpans()
            for number, row in enumerate(self.rows):
                nodes = row.moves if isinstance(row, Pair) else [word.node for word in row if word.is_move]
                self._row_of |= {node: number for node in nodes if node}
                if not isinstance(row, Pair):
                    self.setSpan(number, 0, 1, 3)
            self._flow()
            self.verticalScrollBar().setValue(scrolled)
        if moved:
            self.setAccessibleDescription(spoken(current.position))
            self._reveal()
        self.viewport().update()

    def set_hidden_moves(self, hidden: bool) -> None:
        self.viewport().setVisible(not hidden)

    def boxes(self, row: int) -> list[tuple[Word, QRect]]:
        return self._boxes.get(row, [])

    def rect_of(self, node: Node) -> QRect:
        number = self._row_of[node]
        row = self.rows[number]
        if isinstance(row, Pair):
            return self.visualRect(self._model.index(number, 1 + row.moves.index(node)))
        box = next(box for word, box in self.boxes(number) if word.is_move and word.node is node)
        return box.translated(0, self.rowViewportPosition(number))

    def _reveal(self) -> None:
        bar = self.verticalScrollBar()
        if self.current not in self._row_of:
            bar.setValue(0)
        elif self.current:
            area = self.rect_of(self.current)
            margin = min(area.height(), self.viewport().height() // 4)
            below = max(0, area.bottom() + margin - self.viewport().height())
            bar.setValue(bar.value() + min(0, area.top() - margin) + below)

    def _flow(self) -> None:
        """Wraps the words of comments and variations to the width of the list."""
        metrics, width = self.fontMetrics(), self.viewport().width() - _PADDING
        line, space = metrics.height() + 4, metrics.horizontalAdvance(" ") + 1
        self._boxes = {}
        for number, row in enumerate(self.rows):
            if not isinstance(row, Pair):
                left, top, boxes = _PADDING, 3, []
                for word in row:
                    advance = metrics.horizontalAdvance(word.text)
                    left -= space * word.is_joined
                    if left + advance > width and left > _PADDING:
                        left, top = _PADDING, top + line
                    boxes.append((word, QRect(left, top, advance, line)))
                    left += advance + space
                self._boxes[number] = boxes
                self.setRowHeight(number, top + line + 3)
        self.updateGeometries()

    def _choose_at(self, point: QPoint) -> bool:
        number = self.rowAt(point.y())
        row, node = self.rows[number] if number >= 0 else [], None
        if isinstance(row, Pair):
            node = row.moves[max(0, self.columnAt(point.x()) - 1)]
        elif row:
            inside = point - QPoint(0, self.rowViewportPosition(number))
            node = next(
                (word.node for word, box in self.boxes(number) if box.adjusted(-2, 0, 2, 0).contains(inside)), None
            )
        if node:
            self.chosen.emit(node)
        return node is not None

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() is Qt.MouseButton.LeftButton:
            self._choose_at(event.position().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent | None) -> None:
        if event and self._choose_at(event.pos()):
            self.menu_wanted.emit(event.globalPos())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._flow()
        self._reveal()
