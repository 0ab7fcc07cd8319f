"""An engine's lines, each in one row that keeps its place. The first row ends with the depth of the search."""

from PyQt6.QtCore import QEvent, QPoint, QRect, Qt, pyqtSignal
from PyQt6.QtGui import QFocusEvent, QFont, QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QToolTip, QWidget

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.text.speech import spoken
from frontend.ui.announcing import announce
from frontend.ui.engine_lines.line_keys import ARROWS, is_line_key, keeps_key
from frontend.ui.engine_lines.line_speech import line_speech
from frontend.ui.engine_lines.odds_bar import odds_text
from frontend.ui.engine_lines.search_model import LINE, SearchModel
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_PADDING = 7


class LinesView(QWidget):
    """With the keyboard, Up and Down choose a line, Left and Right a move in it, and Enter takes it up to there.

    In analysis, the question mark asks the coach about the chosen line.
    """

    chosen = pyqtSignal(list, object)
    """Emitted with the positions along the line, and its score."""
    why_wanted = pyqtSignal(object)
    """Emitted with the position after a line's first move, when the user asks for its reason."""

    def __init__(self, search: SearchModel) -> None:
        super().__init__()
        self._search = search
        self._count = 1
        self._offers_why = False
        self._place = self._ply = 0
        self._bold = QFont(self.font())
        self._bold.setWeight(QFont.Weight.DemiBold)
        self.row_height = self.fontMetrics().height() + 4
        self._score_right = _PADDING + QFontMetrics(self._bold).horizontalAdvance("+00.00")
        self.line_left = self._score_right + _PADDING + 2
        search.refreshed.connect(self.update)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        keep(self, self.setAccessibleName, "Engine lines")
        keep(self, self.setAccessibleDescription, "The arrow keys read the lines, and Enter adds one to the game.")
        self.set_count(1)

    def set_count(self, count: int) -> None:
        self._count = count
        self.setFixedHeight(count * self.row_height + 2)

    def offer_why(self, is_offered: bool) -> None:
        """Ends each row with a question mark, which asks the coach about the line's first move."""
        if is_offered != self._offers_why:
            self._offers_why = is_offered
            self.update()

    def why_area(self, place: int) -> QRect:
        side = self.row_height * self._offers_why
        return QRect(self.width() - side - 2, place * self.row_height, side, self.row_height)

    def texts(self) -> list[tuple[str, ...]]:
        return [tuple(self._search.text(row, name) for name in ("score", "depth", LINE)) for row in self._rows()]

    def depth_text(self) -> str:
        """A move from the engine's book has no depth."""
        depth = next((self._search.text(row, "depth") for row in self._rows()), "")
        return tr("depth {depth}", depth=depth) if depth not in ("", "0") else ""

    def row_at(self, point: QPoint) -> int | None:
        """Returns the model's row at the height of a point."""
        rows, place = self._rows(), point.y() // self.row_height
        return rows[place] if 0 <= place < len(rows) else None

    def move_at(self, point: QPoint) -> tuple[int, int] | None:
        """Returns the model's row under a point, and how far into its line the point lies, in pixels."""
        rows, place = self._rows(), point.y() // self.row_height
        is_on_a_line = 0 <= place < len(rows) and self.line_left <= point.x() <= self._line_area(place).right()
        return (rows[place], point.x() - self.line_left) if is_on_a_line else None

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QHelpEvent) and self._why_at(event.pos()) is not None:
            QToolTip.showText(event.globalPos(), tr("Why this move?"), self)
            return True
        if isinstance(event, QHelpEvent) and event.pos().x() < self.line_left and (position := self._search.position):
            row = self.row_at(event.pos())
            odds = () if row is None else self._search.odds(row)
            QToolTip.showText(event.globalPos(), odds_text(odds, position.rules) if odds else "", self)
            return True
        return keeps_key(event) or super().event(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() is Qt.MouseButton.LeftButton and (place := self._why_at(event.pos())) is not None:
            self._ask_why(place)

    def focusInEvent(self, event: QFocusEvent | None) -> None:
        super().focusInEvent(event)
        self._place = self._ply = 0
        self._read_line()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.text() == "?" and self._offers_why:
            self._ask_why(self._place)
            return
        if event is None or not is_line_key(event):
            super().keyPressEvent(event)
            return
        down, across = ARROWS.get(event.key(), (0, 0))
        rows = self._rows()
        self._place = max(0, min(self._place + down, len(rows) - 1))
        line = self._search.line(rows[self._place]) if rows else []
        self._ply = 0 if down else max(0, min(self._ply + across, len(line) - 1))
        if down or not line:
            self._read_line()
        elif across:
            announce(spoken(line[self._ply]))
        else:
            ply, self._ply = self._ply, 0
            self.chosen.emit(line[: ply + 1], self._search.score(rows[self._place]))
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme, align = QPainter(self), colours(), Qt.AlignmentFlag
        if self.hasFocus():
            self._paint_focus(painter)
        for place, (score, _, line) in enumerate(self.texts()):
            cell, area = QRect(0, place * self.row_height, self._score_right, self.row_height), self._line_area(place)
            painter.setFont(self._bold)
            painter.setPen(qcolour(scheme.text))
            painter.drawText(cell, align.AlignRight | align.AlignVCenter, score.lstrip("≤≥"))
            painter.setFont(self.font())
            shown = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, align.AlignVCenter, shown)
            if self._offers_why and line:
                self._paint_why(painter, self.why_area(place))
        painter.setPen(qcolour(scheme.muted))
        first_row = QRect(0, 0, self.why_area(0).left() + 2 - _PADDING, self.row_height)
        painter.drawText(first_row, align.AlignRight | align.AlignVCenter, self.depth_text())

    def _rows(self) -> list[int]:
        return self._search.latest_rows()[: self._count]

    def _line_area(self, place: int) -> QRect:
        label = 0 if place else self.fontMetrics().horizontalAdvance(tr("depth {depth}", depth="00")) + _PADDING
        width = self.why_area(place).left() + 2 - self.line_left - _PADDING - label
        return QRect(self.line_left, place * self.row_height, width, self.row_height)

    def _why_at(self, point: QPoint) -> int | None:
        return next((place for place in range(len(self._rows())) if self.why_area(place).contains(point)), None)

    def _ask_why(self, place: int) -> None:
        if line := next((self._search.line(row) for row in self._rows()[place:]), []):
            self.why_wanted.emit(line[0])

    def _paint_why(self, painter: QPainter, area: QRect) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(colours().tint))
        painter.drawEllipse(area.adjusted(1, 1, -1, -1))
        painter.setFont(self._bold)
        painter.setPen(qcolour(colours().accent))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "?")
        painter.restore()

    def _read_line(self) -> None:
        rows = self._rows()
        announce(line_speech(self._search, rows[self._place]) if rows else tr("The engine has no line yet."))

    def _paint_focus(self, painter: QPainter) -> None:
        rows, scheme, metrics = self._rows(), colours(), self.fontMetrics()
        place = max(0, min(self._place, len(rows) - 1))
        area = self._line_area(place)
        painter.fillRect(QRect(0, area.top(), self.width(), area.height()), qcolour(scheme.tint))
        if rows and (words := self._search.notation.line(self._search.line(rows[place]))[: self._ply + 1]):
            right, width = metrics.horizontalAdvance(" ".join(words)), metrics.horizontalAdvance(words[-1])
            underline = QRect(area.left() + right - width, area.bottom() - 1, width, 2)
            painter.fillRect(underline.intersected(area), qcolour(scheme.accent))
