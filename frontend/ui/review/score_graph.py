"""Winning chances move by move. A click goes to that move."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF

from frontend.drawing.colours import LIGHT, colours
from frontend.evaluation.accuracy import Judgement, chances, judgement_of, winning_percent
from frontend.game.outcome import Side
from frontend.game.tree import Game
from frontend.study.verdict import merit_of
from frontend.ui.language import keep
from frontend.ui.review.ply_graph import MARGIN, PlyGraph

if TYPE_CHECKING:
    from frontend.study.review import Review

JUDGEMENT_COLOURS = {Judgement.INACCURACY: "accent", Judgement.MISTAKE: "warning", Judgement.BLUNDER: "bad"}
"""The names of fields of `Colours`."""


class ScoreGraph(PlyGraph):
    def __init__(self) -> None:
        super().__init__()
        self.percents: list[float | None] = []
        self.white = Side.FIRST
        self._marks: dict[int, str] = {}
        self.setMinimumSize(120, 26)
        keep(self, self.setAccessibleName, "Evaluation graph")

    def plot(self, percents: list[float | None], marks: dict[int, str] | None = None) -> None:
        """The first side's winning percentage after each ply, and a colour for the plies to mark."""
        self.percents, self._marks, self.plies = percents, marks or {}, len(percents)
        self.update()

    def show_game(self, game: Game, review: "Review | None") -> None:
        """Plots a game's notes with a dot for each verdict or, while a review is judging, what that has found."""
        self.white, nodes = game.rules.white, game.main_line
        if review and review.moves is None:
            scores = (review.evaluations[node].score if node in review.evaluations else None for node in nodes)
            self.plot([winning_percent(score, game.rules) if score else None for score in scores])
            return
        verdicts = ((node.ply, judgement_of(node), merit_of(node)) for node in nodes)
        marks = {ply: JUDGEMENT_COLOURS[fault] if fault else "good" for ply, fault, merit in verdicts if fault or merit}
        self.plot([chances(node) for node in nodes], {ply: getattr(colours(), name) for ply, name in marks.items()})

    def point(self, ply: int) -> QPointF:
        percent = self.percents[ply]
        down = (self.height() - 2 * MARGIN) * (1 - (50 if percent is None else percent) / 100)
        return QPointF(self.across(ply), MARGIN + down)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme = QPainter(self), colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#d9d5cf" if scheme is LIGHT else "#4d4a45"))
        painter.drawRoundedRect(QRectF(self.rect()), 4, 4)
        middle = self.height() / 2
        points = [self.point(ply) for ply, percent in enumerate(self.percents) if percent is not None]
        if points:
            outline = QPolygonF([QPointF(points[0].x(), middle), *points, QPointF(points[-1].x(), middle)])
            for side in Side:
                painter.setClipRect(QRectF(0, side * middle, self.width(), middle))
                black = "#34322f" if scheme is LIGHT else "#121110"
                painter.setBrush(QColor("#ffffff" if side is self.white else black))
                painter.drawPolygon(outline)
            painter.setClipping(False)
        painter.setPen(QPen(QColor(scheme.muted), 1))
        painter.drawLine(QPointF(0, middle), QPointF(self.width(), middle))
        painter.drawPolyline(QPolygonF(points))
        if self.current is not None and self.current < len(self.percents):
            across = self.point(self.current).x()
            painter.setPen(QPen(QColor(scheme.accent), 2))
            painter.drawLine(QPointF(across, 0), QPointF(across, self.height()))
        painter.setPen(QPen(QColor("#ffffff"), 1))
        for ply, colour in self._marks.items():
            painter.setBrush(QColor(colour))
            painter.drawEllipse(self.point(ply), 4, 4)
