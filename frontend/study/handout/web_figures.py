"""The diagrams of a web page. Each picture, such as a piece, is defined once, and all boards refer to it."""

import base64
import functools
from collections.abc import Callable, Hashable, Sequence
from html import escape
from pathlib import Path

from PyQt6.QtCore import QBuffer, QPointF, QRectF, QSizeF
from PyQt6.QtGui import QPainter
from PyQt6.QtSvg import QSvgGenerator

from frontend.config.settings import Settings
from frontend.drawing.scene import Scene, Shape
from frontend.game.outcome import Side
from frontend.study.handout.blocks import Diagram
from frontend.study.handout.board import DiagramBoard

_SQUARE_EMS = 2.3


class Figures:
    """The methods that take a board return the id of a picture, and define it if it is new."""

    def __init__(self, settings: Settings) -> None:
        self.board_for = functools.cache(functools.partial(DiagramBoard, settings))
        self.fonts: set[Path | None] = set()
        """The fonts that the notation of the page's games needs."""
        self._names: dict[Hashable, str] = {}
        self._unwritten: list[str] = []

    def drawing(self, diagram: Diagram) -> str:
        position = diagram.position
        board = self.board_for(position.rules, diagram.is_flipped)
        self.fonts.add(position.rules.font)
        width, height, side = board.size.width(), board.size.height(), board.geometry.side
        parts = [f'<use href="#{self.empty(board)}"/>']
        for place, piece in Scene.of(position).pieces.items():
            corner = board.geometry.rect(place).topLeft()
            parts.append(f'<use href="#{self.piece(board, piece)}" x="{corner.x():g}" y="{corner.y():g}"/>')
        marks = _image(board.size, lambda painter: board.paint_marks(painter, diagram))
        return (
            f'<svg viewBox="0 0 {width:g} {height:g}" width="{width / side * _SQUARE_EMS:.1f}em" role="img"'
            f' aria-label="{escape(diagram.caption)} {escape(position.fen())}">'
            f"{self.new_definitions()}<g>{''.join(parts)}{marks}</g></svg>"
        )

    def new_definitions(self) -> str:
        """Returns the pictures that have been defined since the last call, for the page to write."""
        unwritten, self._unwritten = self._unwritten, []
        return f"<defs>{''.join(unwritten)}</defs>" if unwritten else ""

    def empty(self, board: DiagramBoard) -> str:
        return self._name((board, "empty"), lambda: _empty_board(board))

    def piece(self, board: DiagramBoard, piece: str) -> str:
        rules = board.look.rules
        is_flipped = board.geometry.flipped and (rules.has_directional_pieces or piece in board.look.flipped_art)

        def draw() -> str:
            square = QRectF(0, 0, board.geometry.side, board.geometry.side)
            return _image(square.size(), lambda painter: board.look.draw_piece(painter, piece, square, is_flipped))

        return self._name((rules.family, piece, is_flipped), draw)

    def turn(self, board: DiagramBoard, side: Side) -> str:
        return self._name((board, side), lambda: _image(board.size, lambda painter: board.paint_turn(painter, side)))

    def shapes(self, board: DiagramBoard, shapes: Sequence[Shape]) -> str:
        return self._name((board, *shapes), lambda: _image(board.size, lambda on: board.paint_shapes(on, shapes)))

    def _name(self, key: Hashable, draw: Callable[[], str]) -> str:
        if key not in self._names:
            self._names[key] = f"p{len(self._names)}"
            self._unwritten.append(f'<g id="{self._names[key]}">{draw()}</g>')
        return self._names[key]


def _empty_board(board: DiagramBoard) -> str:
    labels = (
        f'<text x="{at.center().x():g}" y="{at.center().y():g}">{escape(name)}</text>' for at, name in board.labels
    )
    return _image(board.size, board.paint_empty) + f'<g font-size="{board.label_size}">{"".join(labels)}</g>'


def _image(size: QSizeF, paint: Callable[[QPainter], None]) -> str:
    """Qt draws a theme's pictures anew, so that no script or link in one of them can reach the page."""
    buffer, drawing = QBuffer(), QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setViewBox(QRectF(QPointF(), size))
    painter = QPainter(drawing)
    paint(painter)
    painter.end()
    source = data_url("image/svg+xml", buffer.data().data())
    return f'<image width="{size.width():g}" height="{size.height():g}" href="{source}"/>'


def data_url(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"
