"""Typesetting for paper: a handout's blocks as rows of one column's width, each a line of text or a diagram."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRectF, QSizeF, Qt
from PyQt6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)

from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.drawing.scene import Scene
from frontend.game.rules import Rules
from frontend.required import required
from frontend.study.handout.blocks import MAIN_LINE, Bar, Block, Diagram, Exercise, Paragraph, Style, Variation
from frontend.study.handout.board import BAR, INK, MUTED, RULE, DiagramBoard
from frontend.study.handout.fonts import fallback_families, is_in_a_font, serif_font
from frontend.study.handout.heading import Heading
from frontend.study.handout.invisible import JOINERS, without_invisible
from frontend.study.handout.pdf_text import UsedLetters

POINT = 4
"""In the units of the layout. They are finer than points because Qt takes a font's size in whole units."""
INDENT = 10 * POINT

CELL = QSizeF(240 * POINT, 232 * POINT)
"""The room of one exercise on A4. On other paper it is scaled."""

_LEADING = 1.32
_SQUARE, _LARGEST_SQUARE = 20 * POINT, 24 * POINT
_VARIATION_DIAGRAM_SCALE = 0.9
_PIECE_PIXELS = 240
_WORD_JOINER, _NO_BREAK_SPACE = "\u2060", "\u00a0"
_JAPANESE = re.compile("([▲△\u3000-\u9fff\uff00-\uffef][▲△\u3000-\u9fff\uff00-\uffef\u2060]*)")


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
    is_move: bool = False


_TITLE, _DETAILS = _Face(12, is_bold=True), _Face(9, colour=MUTED)
_CAPTION = _Face(8.5, is_italic=True, colour=MUTED)
_FACES = {
    Style.MAIN_MOVE: _Face(10, is_bold=True, is_move=True),
    Style.MOVE: _Face(10, is_move=True),
    Style.COMMENT: _Face(10),
    Style.ASIDE: _Face(9, colour=MUTED),
    Style.VERDICT: _Face(10, is_italic=True),
    Style.LABEL: _Face(11, is_bold=True),
}
_FACES_IN_VARIATIONS = {style: face._replace(points=9.25) for style, face in _FACES.items()} | {
    Style.COMMENT: _Face(9.25, is_italic=True)
}


class Typesetter:
    def __init__(self, settings: Settings, column: QSizeF) -> None:
        self._column = column
        self._board_for = functools.cache(functools.partial(DiagramBoard, settings))
        self._fallbacks: tuple[str, ...] = ()
        self.missing: set[str] = set()
        """The characters so far that no font has. A question mark stands for each."""
        self.letters = UsedLetters()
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
            case Bar():
                yield self._bar(block)
            case Variation.BEGIN:
                self._variations += (next(self._numbers),)
            case Variation.END:
                self._variations = self._variations[:-1]

    @property
    def _width(self) -> float:
        return self._column.width() - INDENT * len(self._variations)

    def use_fonts_of(self, rules: Rules) -> None:
        self._fallbacks = fallback_families(rules.font)

    def sheet_head(self, title: str, width: float) -> Row:
        """The top of a worksheet's page: its title, and a line for the pupil's name."""
        lines = self._lines([(title, _TITLE)], Qt.AlignmentFlag.AlignLeft, 0, 0.57 * width)[:2]
        name = self._lines([(tr("Name:"), _DETAILS)], Qt.AlignmentFlag.AlignLeft, 0, width)[0]

        def paint(painter: QPainter) -> None:
            painter.save()
            _paint_below(painter, lines)
            painter.restore()
            painter.translate(0.6 * width, 3 * POINT)
            name.paint(painter)
            painter.fillRect(QRectF(0, name.height, 0.4 * width, 0.5 * POINT), QColor(MUTED))

        return Row(34 * POINT, paint)

    def cell(self, exercise: Exercise) -> Row:
        """An exercise in the size of `CELL`: its number and side to move, the board, the task, a line to write on."""
        diagram, width, centred = exercise.diagram, CELL.width(), Qt.AlignmentFlag.AlignHCenter
        self.use_fonts_of(diagram.position.rules)
        spans = [(f"{exercise.number}.", _TITLE), (diagram.caption, _FACES[Style.COMMENT])]
        head = self._lines(spans, centred, 0, width)[0]
        task = self._lines([(exercise.task, _CAPTION._replace(colour=INK))], centred, 0, width)[:2]
        room = CELL.height() - head.height - sum(line.height for line in task) - 22 * POINT
        rows = [head, self._picture(diagram, QSizeF(width, room), _LARGEST_SQUARE), *task]

        def paint(painter: QPainter) -> None:
            rule = QRectF(width / 8, CELL.height() - 9 * POINT, width * 3 / 4, 0.5 * POINT)
            painter.fillRect(rule, QColor(RULE))
            _paint_below(painter, rows)

        return Row(CELL.height(), paint)

    def _heading(self, heading: Heading) -> Iterator[Row]:
        self.use_fonts_of(heading.rules)
        centred, rule = Qt.AlignmentFlag.AlignHCenter, QRectF(0, 0, self._width, 0.5 * POINT)
        title = self._lines([(heading.title, _TITLE)], centred, 0)
        if len(title) > 1:  # Then each player gets a line, rather than a name being broken.
            title = [row for name in heading.names for row in self._lines([(name, _TITLE)], centred, 0)]
        rows = [Row(6 * POINT, lambda painter: painter.fillRect(rule, QColor(RULE)), 14 * POINT), *title]
        for text in filter(None, (heading.details, heading.annotator)):
            rows += self._lines([(text, _DETAILS)], centred, POINT)
        yield Row(0, lambda painter: None)  # The game before may end its column here.
        yield from (row._replace(stays_with_next=True) for row in rows)
        yield Row(3 * POINT, lambda painter: None, stays_with_next=True)

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Row]:
        faces = _FACES_IN_VARIATIONS if self._variations else _FACES
        spans = [
            (_unbreakable(text) if style in (Style.MAIN_MOVE, Style.MOVE) else text, faces[style])
            for text, style, *_ in paragraph.spans
        ]
        is_label = paragraph.spans[0].style is Style.LABEL
        if is_label:
            yield Row(0, lambda painter: None)  # The solution before may end its column here.
        rows = self._lines(spans, Qt.AlignmentFlag.AlignLeft, (10 if is_label else 3) * POINT)
        # No line of a paragraph is left alone at the foot or the head of a column.
        for index, row in enumerate(rows[:-1], 1):
            yield row._replace(stays_with_next=index in (1, len(rows) - 1))
        # A move of the main line stays with the comment or diagram that follows it.
        yield rows[-1]._replace(stays_with_next=is_label or paragraph.spans[-1].style in MAIN_LINE)

    def _bar(self, bar: Bar) -> Row:
        """The figure stands at the end of the name's line or, if the name is long, of the line below it."""
        face, width = _FACES[Style.COMMENT], self._width
        name = self._lines([(bar.name, face)], Qt.AlignmentFlag.AlignLeft, 0)
        figure = self._lines([(bar.figure, face)], Qt.AlignmentFlag.AlignRight, 0)[0]
        metrics = QFontMetricsF(serif_font(face.points * POINT, self._fallbacks))
        is_long = metrics.horizontalAdvance(f"{bar.name}  {bar.figure}") > width

        def paint(painter: QPainter) -> None:
            for line in name[: len(name) - (not is_long)]:
                line.paint(painter)
                painter.translate(0, line.height)
            for line in [figure] if is_long else [*name[-1:], figure]:
                line.paint(painter)
            painter.fillRect(QRectF(0, figure.height + POINT, width * bar.length, 4 * POINT), QColor(BAR))
            if bar.mark is not None:
                painter.fillRect(QRectF((width - POINT) * bar.mark, figure.height, POINT, 6 * POINT), QColor(INK))

        return Row(figure.height * (len(name) + is_long) + 6 * POINT, paint, 2 * POINT)

    def _diagram(self, diagram: Diagram) -> Iterator[Row]:
        caption = self._lines([(diagram.caption, _CAPTION)], Qt.AlignmentFlag.AlignHCenter, 2 * POINT)
        room = self._column.height() - sum(row.space_above + row.height for row in caption)
        square = _SQUARE * (_VARIATION_DIAGRAM_SCALE if self._variations else 1)
        picture = self._picture(diagram, QSizeF(self._width, room), square)
        yield Row(picture.height, picture.paint, 7 * POINT, True, self._variations)
        yield from (row._replace(stays_with_next=True) for row in caption)
        yield Row(4 * POINT, lambda painter: None, variations=self._variations)

    def _picture(self, diagram: Diagram, room: QSizeF, square: float) -> Row:
        """The board stands in the middle of the room's width, with squares no larger than `square`."""
        board, width = self._board_for(diagram.position.rules, diagram.is_flipped), room.width()
        scale = min(square / board.geometry.side, width / board.size.width(), room.height() / board.size.height())
        labels = _outlines(board, self._fallbacks)

        def paint(painter: QPainter) -> None:
            painter.translate((width - board.size.width() * scale) / 2, 0)
            painter.scale(scale, scale)
            board.paint_empty(painter)
            painter.fillPath(labels, QColor(MUTED))
            for place, piece in Scene.of(diagram.position).pieces.items():
                _paint_piece(painter, board, piece, board.geometry.rect(place))
            board.paint_marks(painter, diagram)

        return Row(board.size.height() * scale, paint)

    def _lines(
        self, spans: list[tuple[str, _Face]], alignment: Qt.AlignmentFlag, space_above: float, width: float = 0
    ) -> list[Row]:
        document, option = QTextDocument(), QTextOption(alignment)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        document.setDefaultTextOption(option)
        document.setDocumentMargin(0)
        cursor = QTextCursor(document)
        for face, alike in itertools.groupby(spans, key=lambda span: span[1]):
            text = self._legible(" ".join(text for text, _ in alike))
            for index, part in enumerate(_JAPANESE.split(text if cursor.atStart() else f" {text}")):
                cursor.insertText(part, _format(face, self._fallbacks, is_japanese=index % 2 == 1))
        document.setTextWidth(width or self._width)
        document.size()  # This lays the text out.
        self.letters.add(document.firstBlock())
        size = spans[0][1].points * POINT

        def paint(index: int, painter: QPainter) -> None:
            # Lines are placed by their baselines, so that a symbol from a taller font does not push them apart.
            line = required(document.firstBlock().layout()).lineAt(index)
            line.draw(painter, QPointF(0, size - line.y() - line.ascent()))

        return [
            Row(size * _LEADING, functools.partial(paint, index), 0 if index else space_above, False, self._variations)
            for index in range(required(document.firstBlock().layout()).lineCount())
        ]

    def _legible(self, text: str) -> str:
        """Puts a question mark for each visible character that no font has, which would otherwise just vanish."""
        text = without_invisible(text)
        missing = {char for char in set(text) - JOINERS if not is_in_a_font(char, self._fallbacks)}
        self.missing |= missing
        return text.translate(dict.fromkeys(map(ord, missing), "?"))


def _paint_below(painter: QPainter, rows: list[Row]) -> None:
    """Paints each row under the one before."""
    for row in rows:
        painter.save()
        row.paint(painter)
        painter.restore()
        painter.translate(0, row.height)


def _format(face: _Face, fallbacks: tuple[str, ...], is_japanese: bool) -> QTextCharFormat:
    """Japanese has no italics, and its ▲ and △ are of one size only if they come from one font.

    Moves take the game's own font, the last of the fallbacks, so that they are the same on every computer.
    """
    font, style = serif_font(face.points * POINT, fallbacks), QTextCharFormat()
    if is_japanese and fallbacks:
        font.setFamilies(fallbacks[::-1] if face.is_move else fallbacks)
    font.setBold(face.is_bold)
    font.setItalic(face.is_italic and not is_japanese)
    style.setFont(font)
    style.setForeground(QColor(face.colour))
    return style


def _outlines(board: DiagramBoard, fallbacks: tuple[str, ...]) -> QPainterPath:
    """The coordinates as shapes. As text they would get mixed into what is copied from the next column."""
    font, path = serif_font(board.label_size, fallbacks), QPainterPath()
    metrics = QFontMetricsF(font)
    for area, name in board.labels:
        path.addText(area.center() - QPointF(metrics.horizontalAdvance(name), -metrics.capHeight()) / 2, font, name)
    return path


def _paint_piece(painter: QPainter, board: DiagramBoard, piece: str, area: QRectF) -> None:
    """Shogi's characters would add 180 KB of curves to each diagram. A PDF holds a picture only once."""
    look, is_flipped = board.look, board.geometry.flipped
    if look.rules.has_directional_pieces:
        pixmap = look.pixmap(piece, _PIECE_PIXELS, 1, is_flipped)
        painter.drawPixmap(area, pixmap, QRectF(pixmap.rect()))
    else:
        look.draw_piece(painter, piece, area, is_flipped)


def _unbreakable(move: str) -> str:
    """Otherwise a line could end after a move's number, at a hyphen, or between two Japanese characters."""
    return _WORD_JOINER.join(move.replace(" ", _NO_BREAK_SPACE))
