"""Loads the piece sets and chess fonts of Debian's packages. They are trained on, and never shipped."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QImage, QPainter, QPainterPath, QRawFont
from PyQt6.QtSvg import QSvgRenderer

from frontend.config.themes import piece_sets
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.squares import PIECES

SIZE = 96
PieceSet = dict[str, Array]
"""Each piece has two planes from 0 to 1: its brightness multiplied by its opacity, and its opacity."""

_NAMES = dict(zip("pnbrqk", ("Pawn", "Knight", "Bishop", "Rook", "Queen", "King"), strict=True))
# These sets are of other games, or so fanciful that they would teach the network wrong shapes.
_LEFT_OUT = "ada alfonso bauhaus blindfold freak line makruk metaltops millenia prmi sittuyin skulls ttf".split()
# These characters stand for the pieces in each kind of font.
_USUAL_KEYS, _CHEQ_KEYS, _TEX_KEYS, UNICODE_KEYS = "pnbrqkomvtwl", "phbrqkojntwl", "PNBRQKpnbrqk", "♙♘♗♖♕♔♟♞♝♜♛♚"
# FreeSerif and Noto Sans Symbols 2 have pieces too. They are kept back to measure fonts that training did not see.
_UNICODE_FONTS = ("DejaVuSans.ttf", "Symbola_hint.ttf")


def load_sets(root: Path) -> dict[str, PieceSet]:
    """Returns every set by its name. `root` is `/`, or a folder into which the packages were unpacked."""
    return dict(_all_sets(root / "usr/share"))


def _all_sets(share: Path) -> Iterator[tuple[str, PieceSet]]:
    drawn = [one for one in sorted(share.glob("pychess/pieces/*/")) if one.name not in _LEFT_OUT]
    for folder in [*drawn, piece_sets("chess")["geometric"]]:
        yield folder.name, from_drawings(folder)
    for path in sorted(share.glob("pychess/pieces/ttf/*.ttf")):
        if path.stem not in _LEFT_OUT:
            yield f"font-{path.stem}", from_font(path, _CHEQ_KEYS if path.stem == "cheq" else _USUAL_KEYS)
    for path in sorted(share.glob("texlive/**/skaknew/*Dia*.otf")):
        yield f"font-{path.stem}", from_font(path, _TEX_KEYS)
    for path in sorted(one for name in _UNICODE_FONTS for one in share.glob(f"fonts/**/{name}")):
        yield f"font-{path.stem}", from_font(path, UNICODE_KEYS)
    for folder in sorted(share.glob("scid/img/pieces/*/")):
        if folder.name.lower() not in _LEFT_OUT:
            yield f"scid-{folder.name}", _from_strip(max(map(QImage, map(str, folder.iterdir())), key=QImage.height))


def from_drawings(folder: Path) -> PieceSet:
    """Reads a folder that has an SVG file for each piece, or one file in which each piece has its name."""
    files = {path.stem.lower(): path for path in folder.glob("*.svg")}
    pieces = {}
    for piece in PIECES:
        colour = "White" if piece.isupper() else "Black"
        painter = QPainter(image := _blank())
        if path := files.get((colour[0] + piece).lower()):
            QSvgRenderer(str(path)).render(painter)
        else:
            renderer, name = QSvgRenderer(str(files[folder.name])), colour + _NAMES[piece.lower()]
            size = renderer.boundsOnElement(name).size() * (
                0.88 * SIZE / renderer.boundsOnElement("WhiteKing").height()
            )
            renderer.render(
                painter,
                name,
                QRectF((SIZE - size.width()) / 2, 0.94 * SIZE - size.height(), size.width(), size.height()),
            )
        painter.end()
        pieces[piece] = _planes(image)
    return pieces


def from_font(path: Path, keys: str = _USUAL_KEYS) -> PieceSet:
    """A glyph is only ink, so whatever it encloses is filled with white."""
    font = QRawFont(str(path), SIZE)
    outlines = [font.pathForGlyph(glyph) for glyph in font.glyphIndexesForString(keys)]
    extent = QRectF()
    for outline in outlines:
        extent |= outline.boundingRect()
    return {piece: _filled(_ink(outline, extent)) for piece, outline in zip(PIECES, outlines, strict=True)}


def _ink(outline: QPainterPath, extent: QRectF) -> Array:
    painter, scale = QPainter(image := _blank()), 0.86 * SIZE / max(extent.width(), extent.height())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(SIZE / 2, SIZE / 2)
    painter.scale(scale, scale)
    painter.translate(-extent.center())
    painter.fillPath(outline, Qt.GlobalColor.black)
    painter.end()
    return _planes(image)[..., 1]


def _filled(ink: Array) -> Array:
    closed = cv2.morphologyEx((ink > 0.3).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((4, 4), np.uint8))
    cv2.drawContours(
        closed, cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], -1, (1,), cv2.FILLED
    )
    opacity = np.maximum(ink, cv2.erode(closed, np.ones((3, 3), np.uint8)))
    return np.dstack([opacity - ink, opacity]).astype(np.float32)


def _from_strip(strip: QImage) -> PieceSet:
    side, smooth = strip.height(), Qt.TransformationMode.SmoothTransformation
    parts = (strip.copy(index * side, 0, side, side).scaledToHeight(SIZE, smooth) for index in range(len(PIECES)))
    return dict(zip(PIECES, map(_planes, parts), strict=True))


def _blank() -> QImage:
    image = QImage(SIZE, SIZE, QImage.Format.Format_RGBA8888_Premultiplied)
    image.fill(0)
    return image


def _planes(image: QImage) -> Array:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888_Premultiplied)
    bits = image.constBits()
    assert bits is not None
    pixels = np.frombuffer(bits.asstring(image.sizeInBytes()), np.uint8).reshape(SIZE, SIZE, 4)
    return np.dstack([cv2.cvtColor(pixels, cv2.COLOR_RGBA2GRAY), pixels[..., 3]]).astype(np.float32) / 255
