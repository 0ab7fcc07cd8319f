"""Pictures of boards as Poteza itself draws them."""

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QImage, QPainter

from frontend.config.settings import Settings
from frontend.drawing.look import load_look
from frontend.drawing.painting import paint_static_board
from frontend.drawing.scene import Scene
from tests.helpers import CHESS

SPANISH = "r1bqkb1r/pppp1ppp/2n2n2/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 0 1"
ENDING = "8/5pk1/6p1/3R3p/7P/r5P1/5PK1/8 w - - 0 1"
_BOARD, _GAP = 384, 48


def drawn(*fens, flipped=False):
    """Returns a white page with these positions in a row."""
    page = QImage(_GAP + max(1, len(fens)) * (_BOARD + _GAP), _BOARD + 2 * _GAP, QImage.Format.Format_RGB32)
    page.fill(QColor("white"))
    painter, look = QPainter(page), load_look(Settings(), CHESS)
    for index, fen in enumerate(fens):
        area = QRectF(_GAP + index * (_BOARD + _GAP), _GAP, _BOARD, _BOARD)
        paint_static_board(painter, area, look, Scene.of(CHESS.read_position(fen)), flipped)
    painter.end()
    return page


def saved(path, *fens, flipped=False):
    assert drawn(*fens, flipped=flipped).save(str(path), quality=90)
    return path
