"""Small pictures of themes, squares and piece sets."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QPainter, QPixmap

from frontend.config.themes import Theme, piece_files
from frontend.drawing.look import Look, Surface, load_art, load_surface
from frontend.message import PotezaError

_RATIO = 2
_THEME_SQUARE, _PIECE_SQUARE = 16, 34
_SHOWN_PIECES = {"chess": ("wk", "bn"), "shogi": ("sk", "gr")}


@contextlib.contextmanager
def _painting(pixmap: QPixmap) -> Iterator[QPainter]:
    pixmap.setDevicePixelRatio(_RATIO)
    pixmap.fill(Qt.GlobalColor.transparent)
    painter = QPainter(pixmap)
    try:
        yield painter
    finally:
        painter.end()


def of_squares(light: Surface, dark: Surface, across: int = 4, down: int = 3) -> QPixmap:
    side = _THEME_SQUARE
    with _painting(pixmap := QPixmap(across * side * _RATIO, down * side * _RATIO)) as painter:
        for row in range(down):
            for file in range(across):
                (dark if (row + file) % 2 else light).paint(painter, QRectF(file * side, row * side, side, side))
    return pixmap


def of_theme(theme: Theme, usual: Look) -> QPixmap:
    """A square that cannot be loaded is shown as `usual` has it. Choosing the theme then names the problem."""
    surfaces = [usual.light, usual.dark]
    for place, text in enumerate((theme.light_square, theme.dark_square)):
        with contextlib.suppress(PotezaError):
            surfaces[place] = load_surface(text, theme.file.path.parent)
    return of_squares(surfaces[0], surfaces[1])


def of_pieces(board: Look, name: str, folder: Path | None) -> QPixmap:
    """Shows two pieces of a set on the board's own squares. A set without a folder is built in."""
    look, shown, side = Look(board.rules), _SHOWN_PIECES[board.rules.family], _PIECE_SQUARE
    if folder:
        for piece, path in piece_files(folder, shown)[0].items():
            with contextlib.suppress(PotezaError):
                look.art[piece] = load_art(path)
    else:
        look.piece_set = name
    with _painting(pixmap := QPixmap(2 * side * _RATIO, side * _RATIO)) as painter:
        for place, piece in enumerate(shown):
            square = QRectF(place * side, 0, side, side)
            (board.light if place or not board.rules.grid.is_chequered else board.dark).paint(painter, square)
            look.draw_piece(painter, piece, square)
    return pixmap
