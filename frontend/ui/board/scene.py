"""What a board shows, and where its squares are."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRectF

from frontend.game.rules import Gesture, Grid, Position, Square


class Shape(NamedTuple):
    """An arrow, or a circle if both squares are the same. The colour is a letter, as in `%cal`."""

    origin: Square
    target: Square
    colour: str = "G"
    weight: float = 1


@dataclass(frozen=True, slots=True)
class Scene:
    pieces: dict[Square, str] = field(default_factory=dict)
    last_move: tuple[Square, ...] = ()
    checked: Square | None = None
    gestures: tuple[Gesture, ...] = ()
    premove: tuple[Square, ...] = ()
    shapes: tuple[Shape, ...] = ()

    @staticmethod
    def of(position: Position) -> "Scene":
        last = position.parent.span(position.move) if position.parent else None
        return Scene(position.pieces(), last or (), position.checked())


class Geometry(NamedTuple):
    grid: Grid
    side: float
    """Of one square."""
    flipped: bool = False
    left: float = 0
    top: float = 0

    @staticmethod
    def fitted(grid: Grid, area: QRectF, flipped: bool, ratio: float = 1) -> "Geometry":
        """Squares are whole device pixels, so that no seam shows between them."""
        columns, rows = len(grid.columns), len(grid.rows)
        side = max(1, math.floor(min(area.width() / columns, area.height() / rows) * ratio)) / ratio
        left, top = ((area.width() - columns * side) / 2, (area.height() - rows * side) / 2)
        return Geometry(
            grid, side, flipped, area.x() + round(left * ratio) / ratio, area.y() + round(top * ratio) / ratio
        )

    @property
    def area(self) -> QRectF:
        return QRectF(self.left, self.top, len(self.grid.columns) * self.side, len(self.grid.rows) * self.side)

    def cell(self, square: Square) -> tuple[int, int]:
        """Column and row on the screen. Applied twice, it gives the square again."""
        column, row = square
        return (len(self.grid.columns) - 1 - column, row) if self.flipped else (column, len(self.grid.rows) - 1 - row)

    def rect(self, square: Square) -> QRectF:
        column, row = self.cell(square)
        return QRectF(self.left + column * self.side, self.top + row * self.side, self.side, self.side)

    def square_at(self, point: QPointF) -> Square | None:
        column, row = math.floor((point.x() - self.left) / self.side), math.floor((point.y() - self.top) / self.side)
        inside = 0 <= column < len(self.grid.columns) and 0 <= row < len(self.grid.rows)
        return self.cell((column, row)) if inside else None
