"""One player's name, rating, captured pieces and clock."""

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import decimal, tr
from frontend.drawing.colours import DARK, colours
from frontend.drawing.look import Look
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.text.numbers import clock_text
from frontend.ui.board.board_area import player_height
from frontend.ui.board.game_sounds import low_time

_PIECE_SIZE = 17
_NAME_LEFT = 22


class PlayerBar(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.name = self.rating = ""
        self.is_white = True
        self.to_move = False
        self.captured: list[str] = []
        self.lead = 0
        self.seconds: float | None = None
        self.is_low = False
        self.overtime = ""
        self.setFixedHeight(player_height(self))

    def show_side(self, look: Look, position: Position, side: Side, name: str, is_live: bool) -> None:
        self.look, self.name, self.is_white = look, name, side is position.rules.white
        self.to_move = is_live and side is position.side
        self.captured, self.lead = position.captured_by(side), position.material_lead(side)

    def show_clock(self, left: float | None, control: TimeControl | None) -> None:
        self.seconds = control.displayed_time(left) if control and left is not None else left
        self.is_low, self.overtime = left is not None and left < low_time(control), ""
        if control and control.byoyomi and left is not None:
            seconds = decimal(f"{control.byoyomi:g}")
            self.overtime = tr("Byoyomi") if left <= control.byoyomi else tr("then {seconds} s a move", seconds=seconds)
        parts = [
            self.name,
            tr("to move") if self.to_move else "",
            "" if self.seconds is None else clock_text(self.seconds),
        ]
        self.setAccessibleName(", ".join(filter(None, parts)))
        self.setAccessibleDescription(", ".join(tr(self.look.rules.piece_names[piece]) for piece in self.captured))
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        """The name comes first. What follows it is left out where there is no room."""
        painter, scheme = QPainter(self), colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        right, centre = self._paint_clock(painter), QPointF(10, self.height() / 2)
        if self.to_move:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(scheme.accent))
            painter.drawEllipse(centre, 8.5, 8.5)
        painter.setPen(QColor(scheme.base if self.to_move else scheme.muted))
        painter.setBrush(QColor("#ffffff" if self.is_white else "#111111"))
        painter.drawEllipse(centre, 6, 6)

        bold = QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        room = right - _NAME_LEFT - 4 - self.fontMetrics().horizontalAdvance(self.rating and f"  {self.rating}")
        name = QFontMetrics(bold).elidedText(self.name, Qt.TextElideMode.ElideRight, int(room))
        left = self._paint_text(painter, name, _NAME_LEFT + 2, right, scheme.text, bold)
        left = self._paint_text(painter, self.rating, left, right, scheme.muted, self.font())
        left = self._paint_captures(painter, left, right)
        left = self._paint_text(painter, f"+{self.lead}" * (self.lead > 0), left, right, scheme.muted, self.font())
        start = max(left, right - self.fontMetrics().horizontalAdvance(self.overtime) - 1)
        self._paint_text(painter, self.overtime, start, right, scheme.muted, self.font())

    def _paint_text(self, painter: QPainter, text: str, left: float, right: float, colour: str, font: QFont) -> float:
        """Returns where the next thing begins."""
        width = QFontMetrics(font).horizontalAdvance(text)
        if not text or left + width > right + 6:
            return left
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(QRectF(left, 0, width + 2, self.height()), Qt.AlignmentFlag.AlignVCenter, text)
        return left + width + 7

    def _paint_captures(self, painter: QPainter, start: float, right: float) -> float:
        lefts, left, top = [], round(start) - _PIECE_SIZE + 2, (self.height() - _PIECE_SIZE) // 2
        for index, piece in enumerate(self.captured):
            left += _PIECE_SIZE // 3 if index and piece == self.captured[index - 1] else _PIECE_SIZE - 2
            lefts.append(left)
        end = left + _PIECE_SIZE
        if not lefts or end + self.fontMetrics().horizontalAdvance(" +00") > right:
            return start
        if colours() is DARK:  # Black pieces would vanish on a dark window.
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("#77726b"))
            painter.drawRoundedRect(QRectF(start - 1, top - 1, end - start + 2, _PIECE_SIZE + 2), 4, 4)
        for piece, at in zip(self.captured, lefts, strict=True):
            painter.drawPixmap(at, top, self.look.pixmap(piece, _PIECE_SIZE, self.devicePixelRatioF()))
        return end + 5

    def _paint_clock(self, painter: QPainter) -> float:
        """Returns where the clock begins."""
        if self.seconds is None:
            return self.width()
        font, scheme = QFont(self.font()), colours()
        font.setPointSizeF(max(font.pointSizeF(), 9) * 1.55)
        font.setFeature(QFont.Tag("tnum"), 1)
        width = QFontMetrics(font).horizontalAdvance("0:00:00" if self.seconds >= 3600 else "0:00.0") + 14
        area = QRectF(self.width() - width - 0.5, 1.5, width, self.height() - 3)
        painter.setPen(QColor(scheme.accent if self.to_move else scheme.line))
        painter.setBrush(QColor(scheme.tint if self.to_move else scheme.base))
        painter.drawRoundedRect(area, 5, 5)
        painter.setFont(font)
        painter.setPen(QColor(scheme.bad if self.is_low else scheme.text))
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(area.adjusted(0, 0, -7, 0), align, clock_text(self.seconds))
        return area.left() - 8
