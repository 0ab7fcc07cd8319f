"""Typesetting for paper: a handout's blocks as rows of one column's width, each a line of text or a diagram."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QSizeF, Qt
from PyQt6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)

from frontend.config.settings import Settings
from frontend.drawing.scene import Scene
from frontend.required import required
from frontend.study.handout.blocks import Block, Diagram, Paragraph, Style, Variation
from frontend.study.handout.board import INK, LABEL_SIZE, MUTED, DiagramBoard
from frontend.study.handout.heading import Heading

POINT = 4
"""In the units of the layout. They are finer than points because Qt takes a font's size in whole units."""
INDENT = 10 * POINT
SERIF_FAMILIES = ("Charter", "Cambria", "Palatino", "P052", "Noto Serif", "Liberation Serif", "DejaVu Serif")

_LEADING = 1.32
_SQUARE = 23 * POINT
_VARIATION_DIAGRAM_SCALE = 0.85
_WORD_JOINER, _NO_BREAK_SPACE = "\u2060", "\u00a0"


class Row(NamedTuple):
    height: float
    paint: Callable[[QPainter], None]
    """It draws with the row's top left corner at (0, 0)."""
    space_above: float = 0
    """It is left out at the top of a column."""
    stays_with_next: bool = False
    variations: tuple[int, ...] = ()
    """A number for each variation that holds the row, the outermost first."""


class _Face(NamedTuple):
    points: float
    is_bold: bool = False
    is_italic: bool = False
    colour: str = INK


_TITLE, _DETAILS = _Face(12, is_bold=True), _Face(9, colour=MUTED)
_CAPTION = _Face(8.5, is_italic=True, colour=MUTED)
_FACES = {
    Style.MAIN_MOVE: _Face(10, is_bold=True),
    Style.MOVE: _Face(10),
    Style.COMMENT: _Face(10),
    Style.VERDICT: _Face(10, is_italic=True),
}
_FACES_IN_VARIATIONS = {style: face._replace(points=9.25) for style, face in _FACES.items()} | {
    Style.COMMENT: _Face(9.25, is_italic=True)
}


def serif_font(size: float, fallbacks: Iterable[str] = ()) -> QFont:
    font = QFont([next(filter(QFontDatabase.hasFamily, SERIF_FAMILIES), "serif"), *fallbacks])
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # A word with a ligature could not be found in the PDF.
    font.setPixelSize(round(size))
    return font


@functools.cache
def _families_in(font: Path) -> list[str]:
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))


class Typesetter:
    def __init__(self, settings: Settings, column: QSizeF) -> None:
        self._column = column
        self._board_for = functools.cache(functools.partial(DiagramBoard, settings))
        self._fallbacks: list[str] = []
        self._variations: tuple[int, ...] = ()
        self._numbers = itertools.count()

    def rows(self, block: Block) -> Iterator[Row]:
        match block:
            case Heading():
                yield from self._heading(block)
            case Paragraph():
                yield from self._paragraph(block)
            case Diagram():
                yield from self._diagram(block)
            case Variation.BEGIN:
                self._variations += (next(self._numbers),)
            case Variation.END:
                self._variations = self._variations[:-1]

    @property
    def _width(self) -> float:
        return self._column.width() - INDENT * len(self._variations)

    def _heading(self, heading: Heading) -> Iterator[Row]:
        self._board_for(heading.rules)
        self._fallbacks = _families_in(heading.rules.font) if heading.rules.font else []
        centred = Qt.AlignmentFlag.AlignHCenter
        rows = self._lines([(heading.title, _TITLE)], centred, 22 * POINT)
        rows += self._lines([(heading.details, _DETAILS)], centred, POINT) if heading.details else []
        yield from (row._replace(stays_with_next=True) for row in rows)
        yield Row(3 * POINT, lambda painter: None, stays_with_next=True)

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Row]:
        faces = _FACES_IN_VARIATIONS if self._variations else _FACES
        spans = [
            (_unbreakable(text) if style in (Style.MAIN_MOVE, Style.MOVE) else text, faces[style])
            for text, style in paragraph.spans
        ]
        rows = self._lines(spans, Qt.AlignmentFlag.AlignLeft, 3 * POINT)
        # No line of a paragraph is left alone at the foot or the head of a column.
        for index, row in enumerate(rows, 1):
            yield row._replace(stays_with_next=index < len(rows) and index in (1, len(rows) - 1))

    def _diagram(self, diagram: Diagram) -> Iterator[Row]:
        board, width = self._board_for(diagram.position.rules), self._width
        caption = self._lines([(diagram.caption, _CAPTION)], Qt.AlignmentFlag.AlignHCenter, 2 * POINT)
        room = self._column.height() - sum(row.space_above + row.height for row in caption)
        usual = _SQUARE / board.geometry.side * (_VARIATION_DIAGRAM_SCALE if self._variations else 1)
        scale = min(usual, width / board.size.width(), room / board.size.height())
        font = serif_font(LABEL_SIZE, self._fallbacks)

        def paint(painter: QPainter) -> None:
            painter.translate((width - board.size.width() * scale) / 2, 0)
            painter.scale(scale, scale)
            board.paint_empty(painter)
            painter.setFont(font)
            painter.setPen(QColor(MUTED))
            for area, name in board.labels:
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)
            for place, piece in Scene.of(diagram.position).pieces.items():
                board.look.draw_piece(painter, piece, board.geometry.rect(place))
            board.paint_marks(painter, diagram)

        yield Row(board.size.height() * scale, paint, 7 * POINT, True, self._variations)
        yield from (row._replace(stays_with_next=True) for row in caption)
        yield Row(4 * POINT, lambda painter: None, variations=self._variations)

    def _lines(self, spans: list[tuple[str, _Face]], alignment: Qt.AlignmentFlag, space_above: float) -> list[Row]:
        document, option = QTextDocument(), QTextOption(alignment)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        document.setDefaultTextOption(option)
        document.setDocumentMargin(0)
        cursor = QTextCursor(document)
        for face, alike in itertools.groupby(spans, key=lambda span: span[1]):
            text = " ".join(text for text, _ in alike)
            cursor.insertText(text if cursor.atStart() else f" {text}", self._format(face))
        document.setTextWidth(self._width)
        document.size()  # This lays the text out.
        size = spans[0][1].points * POINT

        def paint(index: int, painter: QPainter) -> None:
            # Lines are placed by their baselines, so that a symbol from a taller font does not push them apart.
            line = required(document.firstBlock().layout()).lineAt(index)
            line.draw(painter, QPointF(0, size - line.y() - line.ascent()))

        return [
            Row(size * _LEADING, functools.partial(paint, index), 0 if index else space_above, False, self._variations)
            for index in range(required(document.firstBlock().layout()).lineCount())
        ]

    def _format(self, face: _Face) -> QTextCharFormat:
        font, style = serif_font(face.points * POINT, self._fallbacks), QTextCharFormat()
        font.setBold(face.is_bold)
        font.setItalic(face.is_italic)
        style.setFont(font)
        style.setForeground(QColor(face.colour))
        return style


def _unbreakable(move: str) -> str:
    """Otherwise a line could end after a move's number, at a hyphen, or between two Japanese characters."""
    return _WORD_JOINER.join(move.replace(" ", _NO_BREAK_SPACE))
