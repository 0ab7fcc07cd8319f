"""One player's name, captured pieces and clock."""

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

_LOW_SECONDS = 20
_PIECE_SIZE = 19


class PlayerBar(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.name = ""
        self.is_white = True
        self.to_move = False
        self.captured: list[str] = []
        self.lead = 0
        self.seconds: float | None = None
        self.is_low = False
        self.overtime = ""
        self.setFixedHeight(self.fontMetrics().height() + _PIECE_SIZE + 10)

    def show_side(self, look: Look, position: Position, side: Side, name: str, is_live: bool) -> None:
        self.look, self.name, self.is_white = look, name, side is position.rules.white
        self.to_move = is_live and side is position.side
        self.captured, self.lead = position.captured_by(side), position.material_lead(side)

    def show_clock(self, left: float | None, control: TimeControl | None) -> None:
        self.seconds = control.on_the_dial(left) if control and left is not None else left
        self.is_low, self.overtime = left is not None and left < _LOW_SECONDS, ""
        if control and control.byoyomi and left is not None:
            self.is_low = left <= min(control.byoyomi, _LOW_SECONDS)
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
        painter, scheme, line = QPainter(self), colours(), self.fontMetrics().height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        right = self._paint_clock(painter)
        painter.setPen(QColor(scheme.muted))
        painter.setBrush(QColor("#ffffff" if self.is_white else "#111111"))
        painter.drawEllipse(QPointF(9, 4 + line / 2), 6, 6)

        bold = QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        turn = f"  {tr('to move')}" if self.to_move else ""
        room = int(right - 24 - self.fontMetrics().horizontalAdvance(turn))
        name = QFontMetrics(bold).elidedText(self.name, Qt.TextElideMode.ElideRight, room)
        baseline = 4 + self.fontMetrics().ascent()
        painter.setFont(bold)
        painter.setPen(QColor(scheme.text))
        painter.drawText(24, baseline, name)
        painter.setFont(self.font())
        painter.setPen(QColor(scheme.good))
        painter.drawText(24 + QFontMetrics(bold).horizontalAdvance(name), baseline, turn)
        self._paint_captures(painter, line + 6)
        painter.setPen(QColor(scheme.muted))
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(QRectF(0, line + 6, right, _PIECE_SIZE), align, self.overtime)

    def _paint_captures(self, painter: QPainter, top: int) -> None:
        lefts, left = [], 24 - _PIECE_SIZE
        for index, piece in enumerate(self.captured):
            left += _PIECE_SIZE // 2 if index and piece == self.captured[index - 1] else _PIECE_SIZE
            lefts.append(left)
        if lefts and colours() is DARK:  # black pieces would vanish
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("#77726b"))
            painter.drawRoundedRect(QRectF(22, top - 1, left + _PIECE_SIZE - 20, _PIECE_SIZE + 2), 4, 4)
        for piece, at in zip(self.captured, lefts, strict=True):
            painter.drawPixmap(at, top, self.look.pixmap(piece, _PIECE_SIZE, self.devicePixelRatioF()))
        if self.lead > 0:
            painter.setPen(QColor(colours().muted))
            area = QRectF(left + _PIECE_SIZE + 6, top, 50, _PIECE_SIZE)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, f"+{self.lead}")

    def _paint_clock(self, painter: QPainter) -> float:
        """Returns where the clock begins."""
        if self.seconds is None:
            return self.width()
        font, scheme = QFont(self.font()), colours()
        font.setPointSizeF(max(font.pointSizeF(), 9) * 1.9)
        font.setFeature(QFont.Tag("tnum"), 1)
        width = QFontMetrics(font).horizontalAdvance("0:00:00" if self.seconds >= 3600 else "0:00.0") + 18
        area = QRectF(self.width() - width - 0.5, 3.5, width, self.height() - 7)
        painter.setPen(QColor(scheme.accent if self.to_move else scheme.line))
        painter.setBrush(QColor(scheme.tint if self.to_move else scheme.base))
        painter.drawRoundedRect(area, 5, 5)
        painter.setFont(font)
        painter.setPen(QColor(scheme.bad if self.is_low else scheme.text))
        align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(area.adjusted(0, 0, -9, 0), align, clock_text(self.seconds))
        return area.left() - 8
