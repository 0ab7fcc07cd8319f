"""The pages with their diagrams outlined and their moves ready to be clicked."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPen
from PyQt6.QtWidgets import QToolTip

from frontend.config.i18n import say
from frontend.drawing.colours import LIGHT
from frontend.message import Message
from frontend.scan.books.lines import Line, ReadMove
from frontend.scan.books.records import Box, Spot
from frontend.ui.controls import plain_tip
from frontend.ui.reading.book import Book
from frontend.ui.reading.page_view import PageView

_DOUBT = "#e8590c"
_AROUND_MOVE, _AROUND_DIAGRAM = 1.5, 2


def _tinted(colour: str, alpha: int) -> QColor:
    tinted = QColor(colour)
    tinted.setAlpha(alpha)
    return tinted


class BookView(PageView):
    """The paper is white in both colour schemes, so the marks have the light one's colours."""

    diagram_clicked = pyqtSignal(Spot)
    move_clicked = pyqtSignal(ReadMove)

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        self.chosen: Spot | None = None
        self.is_on_board: Callable[[Line], bool] = lambda line: False
        self._pointer: QPointF | None = None
        self._pointed: Spot | ReadMove | None = None
        self.canvas.setMouseTracking(True)
        for signal in (self.moved, book.changed):
            signal.connect(self._follow_pointer)

    def box_of(self, spot: Spot) -> Box:
        return Box.of(self.book.figures[spot.page][spot.place].diagram)

    def spots_on(self, page: int) -> list[Spot]:
        return [Spot(page, place) for place in range(len(self.book.figures.get(page, ())))]

    def _at(self, point: QPointF) -> Spot | ReadMove | None:
        for page in self.pages_in_view:
            for move in self.book.moves_on(page):
                if self.rect_of(page, move.box.grown(_AROUND_MOVE)).contains(point):
                    return move
            for spot in self.spots_on(page):
                if self.rect_of(page, self.box_of(spot)).contains(point):
                    return spot
        return None

    def _follow_pointer(self) -> None:
        pointed = None if self._pointer is None else self._at(self._pointer)
        if pointed != self._pointed:
            self._pointed = pointed
            acts = isinstance(pointed, Spot) or (pointed is not None and isinstance(pointed.line, Line))
            self.canvas.setCursor(Qt.CursorShape.PointingHandCursor if acts else Qt.CursorShape.ArrowCursor)
            self.canvas.update()

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self._pointer = event.position() if event else None
        self._follow_pointer()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() is Qt.MouseButton.LeftButton and (found := self._at(event.position())):
            (self.diagram_clicked if isinstance(found, Spot) else self.move_clicked).emit(found)

    def viewportEvent(self, event: QEvent | None) -> bool:
        if event and event.type() is QEvent.Type.Leave:
            self._pointer = None
            self._follow_pointer()
        elif isinstance(event, QHelpEvent):
            found = self._at(QPointF(event.pos()))
            line = self.book.diagram(found).line if isinstance(found, Spot) else found.line if found else None
            QToolTip.showText(event.globalPos(), plain_tip(say(line)) if isinstance(line, Message) else "", self.canvas)
            return True
        return super().viewportEvent(event)

    def paint_over(self, painter: QPainter, page: int) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for spot in self.spots_on(page):
            self._paint_diagram(painter, spot)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        for move in self.book.moves_on(page):
            is_shown = isinstance(move.line, Line) and self.is_on_board(move.line)
            if is_shown or (move == self._pointed and isinstance(move.line, Line)):
                painter.setBrush(_tinted(LIGHT.accent, 90 if is_shown else 45))
                painter.drawRoundedRect(self.rect_of(page, move.box.grown(_AROUND_MOVE)), 3, 3)

    def _paint_diagram(self, painter: QPainter, spot: Spot) -> None:
        _, diagram, line = self.book.diagram(spot)
        rect = self.rect_of(spot.page, Box.of(diagram))
        colour = LIGHT.accent if isinstance(line, Line) and not diagram.doubts else _DOUBT
        is_lit = spot in (self.chosen, self._pointed)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(_tinted(colour, 255 if is_lit else 150), 3 if spot == self.chosen else 1.5))
        margin = _AROUND_DIAGRAM
        painter.drawRoundedRect(rect.adjusted(-margin, -margin, margin, margin), 3, 3)
        painter.setPen(QPen(QColor(_DOUBT), 2))
        width, height = rect.width() / 8, rect.height() / 8
        for row, column in (divmod(place, 8) for place in diagram.doubts):
            painter.drawRoundedRect(QRectF(rect.x() + column * width, rect.y() + row * height, width, height), 2, 2)
