"""The chances of a win, a draw and a loss, as an engine gives them for its best line."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QPainter, QPainterPath, QPaintEvent
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.game.rules import Rules
from frontend.ui.language import keep

_LIGHT, _GREY, _DARK = "#fbfaf8", "#b9b6b0", "#403d39"
_MARGIN = 7


def odds_text(percents: tuple[int, ...], rules: Rules) -> str:
    first, second = map(tr, rules.side_names)
    win, draw, loss = percents
    return tr(
        "{first} wins {win} %, draw {draw} %, {second} wins {loss} %",
        first=first,
        second=second,
        win=win,
        draw=draw,
        loss=loss,
    )


class OddsBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.percents: tuple[int, ...] = ()
        """The first side's wins, the draws and the second side's wins."""
        self._is_first_white = True
        font = QFont(self.font())
        font.setPointSizeF(max(7, font.pointSizeF() * 0.82))
        self.setFont(font)
        self.setFixedHeight(self.fontMetrics().height() + 3)
        keep(self, self.setAccessibleName, "Win, draw and loss")

    def show_odds(self, percents: tuple[int, ...], rules: Rules) -> None:
        self.percents, self._is_first_white = percents, not rules.white
        self.setToolTip(odds_text(percents, rules) if percents else "")
        self.setAccessibleDescription(self.toolTip())
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, outline = QPainter(self), QPainterPath()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(self.rect()).adjusted(_MARGIN + 0.5, 1.5, -_MARGIN - 0.5, -0.5)
        outline.addRoundedRect(area, 3, 3)
        painter.setClipPath(outline)
        fills = (_LIGHT, _GREY, _DARK) if self._is_first_white else (_DARK, _GREY, _LIGHT)
        # Each part is wide enough for its figure, and the rest of the width is shared out.
        least = self.fontMetrics().horizontalAdvance("00 %") + 6
        left, spare = area.left(), area.width() - 3 * least
        for place, (percent, fill) in enumerate(zip(self.percents, fills, strict=False)):
            part = QRectF(left, area.top(), least + spare * percent / max(1, sum(self.percents)), area.height())
            text = f"{percent} %"
            if place == 1 and self.fontMetrics().horizontalAdvance(named := f"{tr('Draw')} {text}") + 6 < part.width():
                text = named
            painter.fillRect(part, QColor(fill))
            painter.setPen(QColor(_LIGHT if fill == _DARK else _DARK))
            painter.drawText(part, Qt.AlignmentFlag.AlignCenter, text)
            left = part.right()
        painter.setClipping(False)
        painter.strokePath(outline, QColor(colours().disabled))
