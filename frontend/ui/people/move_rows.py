"""Rows of moves that can be pointed at, clicked and read with the keyboard, as an engine's lines can."""

from collections.abc import Sequence
from typing import NamedTuple

from PyQt6.QtCore import QEvent, QPoint, QRect, Qt, pyqtSignal
from PyQt6.QtGui import QFocusEvent, QFont, QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QToolTip, QWidget

from frontend.drawing.colours import colours
from frontend.game.rules import Position
from frontend.text.speech import spoken
from frontend.ui.announcing import announce
from frontend.ui.controls import plain_tip
from frontend.ui.engine_lines.line_keys import ARROWS, is_line_key, keeps_key
from frontend.ui.engine_lines.preview import Preview
from frontend.ui.style import qcolour
from frontend.ui.tab_model import TabModel

_PADDING = 6
_ALIGN = Qt.AlignmentFlag


class Row(NamedTuple):
    caption: str
    line: Sequence[Position]
    speech: str
    """The whole row in sentences, for a user who cannot see it."""
    score: str = ""
    share: float | None = None
    """A bar of this length is drawn behind the caption."""
    note: str = ""
    tone: str = "muted"
    """The note's colour, as a field of `Colours`."""
    tip: str = ""
    """Explains the note."""


class MoveRows(QWidget):
    """With the keyboard, Up and Down choose a row, Left and Right a move in it, and Enter takes that move."""

    chosen = pyqtSignal(Position)
    focus_moved = pyqtSignal(QWidget, int)
    """Emitted with this view and the height of the row that the keyboard has reached, so that it can be scrolled to."""

    def __init__(self, model: TabModel, preview: Preview, is_numbered: bool) -> None:
        """A view without move numbers has a single move in each row, and the whole row stands for it."""
        super().__init__()
        self._notation, self._preview, self._is_numbered = model.context.notation, preview, is_numbered
        self.rows: list[Row] = []
        self.is_stale = False
        self._words: list[list[str]] = []
        self._place = self._ply = 0
        self._pointer: QPoint | None = None
        self._bold = QFont(self.font())
        self._bold.setWeight(QFont.Weight.DemiBold)
        self.row_height = self.fontMetrics().height() + 4
        self._line_left = self._note_left = 0
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_rows(self, rows: list[Row]) -> None:
        was_stale, notation, width = self.is_stale, self._notation, self.fontMetrics().horizontalAdvance
        self.rows, self.is_stale = rows, False
        self._words = [notation.line([*one.line]) if self._is_numbered else [notation.move(*one.line)] for one in rows]
        self._line_left = max(map(width, ["100 %", *(row.caption for row in rows)])) + 2 * _PADDING + 2
        self._note_left = self._line_left + max(map(width, ["Nxd5+", *(one[0] for one in self._words)])) + _PADDING
        self._place = 0 if was_stale else max(0, min(self._place, len(rows) - 1))
        self.setFixedHeight(len(rows) * self.row_height)
        self._show_preview()
        if was_stale and self.hasFocus():
            self._read_row()

    def mark_stale(self) -> None:
        """The rows turn grey and do nothing until new ones come. That is calmer than a blank between two positions."""
        if not self.is_stale:
            self.is_stale = True
            self._show_preview()

    def area_of(self, place: int, ply: int) -> QRect:
        """Returns where a move is written. It is empty for a move that has no room."""
        width, words = self.fontMetrics().horizontalAdvance, self._words[place]
        right = self._line_left + width(" ".join(words[: ply + 1]))
        area = QRect(right - width(words[ply]), place * self.row_height, width(words[ply]), self.row_height)
        return area if not ply or right <= self._text_right(self.rows[place]) else QRect()

    def event(self, event: QEvent | None) -> bool:
        kind = event.type() if event else None
        if isinstance(event, QHelpEvent) and kind is QEvent.Type.ToolTip:
            row = self._row_at(event.pos())
            is_on_note = row and event.pos().x() >= self._note_left
            QToolTip.showText(event.globalPos(), plain_tip(row.tip if row and is_on_note else ""), self)
            return True
        if kind in (QEvent.Type.Leave, QEvent.Type.Hide) and self._pointer is not None:
            self._pointer = None
            self._preview.hide()
            self.update()
        return keeps_key(event) or super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._pointer = event.position().toPoint()
        self._show_preview()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if event.button() is Qt.MouseButton.LeftButton and (position := self._move_at(event.position().toPoint())):
            self.chosen.emit(position)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        """The second click is dropped, or it would play whichever move has taken the first one's place."""

    def focusInEvent(self, event: QFocusEvent | None) -> None:
        super().focusInEvent(event)
        self._place = self._ply = 0
        self._read_row()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event is None or not is_line_key(event):
            super().keyPressEvent(event)
        elif self.rows and not self.is_stale:
            down, across = ARROWS.get(event.key(), (0, 0))
            self._place = max(0, min(self._place + down, len(self.rows) - 1))
            line = self.rows[self._place].line
            self._ply = 0 if down else max(0, min(self._ply + across, len(line) - 1))
            if down:
                self._read_row()
            elif across:
                announce(spoken(line[self._ply]))
            else:
                self.chosen.emit(line[self._ply])
            self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme = QPainter(self), colours()
        pointed = self._row_at(self._pointer) if self._pointer and not self._is_numbered else None
        for place, row in enumerate(self.rows):
            area = QRect(0, place * self.row_height, self.width(), self.row_height)
            if self.hasFocus() and place == self._place:
                painter.fillRect(area, qcolour(scheme.tint))
                move = self.area_of(place, min(self._ply, len(row.line) - 1))
                painter.fillRect(move.adjusted(0, move.height() - 2, 0, 0), qcolour(scheme.accent))
            elif row is pointed:
                painter.fillRect(area, qcolour(scheme.stripe))
            self._paint_row(painter, area, row, self._words[place])

    def _paint_row(self, painter: QPainter, area: QRect, row: Row, words: list[str]) -> None:
        def write(text: str, left: int, right: int, tone: str, align: Qt.AlignmentFlag = _ALIGN.AlignLeft) -> None:
            painter.setPen(qcolour(getattr(colours(), "disabled" if self.is_stale else tone)))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, right - left)
            painter.drawText(QRect(left, area.top(), right - left, area.height()), align | _ALIGN.AlignVCenter, shown)

        caption_right, right = self._line_left - _PADDING, self._text_right(row)
        painter.setFont(self.font())
        if row.share is None:
            write(row.caption, _PADDING, caption_right, "muted")
        else:
            length = max(1, round(row.share * (caption_right - _PADDING + 2)))
            painter.fillRect(_PADDING, area.top() + 2, length, area.height() - 4, qcolour(colours().tint))
            write(row.caption, _PADDING, caption_right, "text", _ALIGN.AlignRight)
        write(" ".join(words), self._line_left, right if self._is_numbered else self._note_left, "text")
        write(row.note, self._note_left, right, row.tone)
        painter.setFont(self._bold)
        write(row.score, right, self.width() - _PADDING, "text", _ALIGN.AlignRight)

    def _text_right(self, row: Row) -> int:
        return self.width() - QFontMetrics(self._bold).horizontalAdvance(row.score) - 2 * _PADDING

    def _row_at(self, point: QPoint) -> Row | None:
        place = point.y() // self.row_height
        return self.rows[place] if 0 <= place < len(self.rows) and not self.is_stale else None

    def _move_at(self, point: QPoint) -> Position | None:
        row, place = self._row_at(point), point.y() // self.row_height
        if row is None or not self._is_numbered:
            return row.line[0] if row else None
        areas = (self.area_of(place, ply) for ply in range(len(row.line)))
        hits = (one for one, area in zip(row.line, areas, strict=True) if self._line_left <= point.x() <= area.right())
        return next(hits, None)

    def _show_preview(self) -> None:
        if self._pointer is not None:
            position = self._move_at(self._pointer)
            self.setCursor(Qt.CursorShape.PointingHandCursor if position else Qt.CursorShape.ArrowCursor)
            if position:
                self._preview.show(position, self, self.width() // 2)
            else:
                self._preview.hide()
        self.update()

    def _read_row(self) -> None:
        if self.rows and not self.is_stale:
            announce(self.rows[self._place].speech)
            self.focus_moved.emit(self, self._place * self.row_height + self.row_height // 2)
