"""The bar beside the board that shows who stands better, and by how much."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QPainter, QPainterPath, QPaintEvent
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import decimal
from frontend.drawing.colours import colours
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.text.numbers import mate_length
from frontend.ui.language import keep

_LIGHT, _DARK = "#fbfaf8", "#403d39"


class EvalBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.percent: float | None = None
        self.text = ""
        self._flipped = False
        self._white = Side.FIRST
        keep(self, self.setAccessibleName, "Evaluation")

    def show_score(self, score: Score | None, outcome: Outcome | None, flipped: bool, position: Position) -> None:
        rules = position.rules
        percent, text, white = None, "", rules.white
        if outcome:
            percent, text = (50.0, "½") if outcome.winner is None else (100.0 * outcome.winner.other, "#")
        elif score:
            from frontend.evaluation.accuracy import winning_percent

            size = abs(score.value)
            percent = winning_percent(score, rules)
            mate = "#" if score.is_mate_of_unknown_length else f"#{mate_length(score, position)}"
            pawns = decimal(f"{size / 100:.{1 if size < 995 else 0}f}")
            text = mate if score.mate else str(min(size, 9999)) if rules.scores_in_points else pawns
        if (percent, text, flipped, white) != (self.percent, self.text, self._flipped, self._white):
            self.percent, self.text, self._flipped, self._white = percent, text, flipped, white
            self.setAccessibleDescription("" if percent is None else f"{percent:.0f} %")
            self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.percent is None:
            return
        painter, outline = QPainter(self), QPainterPath()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        outline.addRoundedRect(area, 3, 3)
        first, second = (_DARK, _LIGHT) if self._white else (_LIGHT, _DARK)
        painter.fillPath(outline, QColor(second))
        height = area.height() * self.percent / 100
        painter.setClipRect(QRectF(0, 0 if self._flipped else area.bottom() - height, self.width(), height + 1))
        painter.fillPath(outline, QColor(first))
        painter.setClipping(False)
        painter.fillRect(QRectF(0, area.center().y() - 1, self.width(), 2), QColor(colours().accent))
        painter.strokePath(outline, QColor(colours().disabled))

        # The number stands at the end of the side that is ahead.
        is_first_ahead, font = self.percent >= 50, QFont(self.font())
        font.setPixelSize(10 if len(self.text) < 4 else 8)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(second if is_first_ahead else first))
        end = Qt.AlignmentFlag.AlignBottom if is_first_ahead != self._flipped else Qt.AlignmentFlag.AlignTop
        painter.drawText(area.adjusted(-2, 4, 2, -4), Qt.AlignmentFlag.AlignHCenter | end, self.text)
