"""A handout on paper or in a PDF: rows divided into columns and numbered pages."""

from collections.abc import Callable, Generator, Iterable, Iterator

from PyQt6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PyQt6.QtGui import QColor, QPagedPaintDevice, QPageLayout, QPainter

from frontend.config.settings import Settings
from frontend.game.tree import Game
from frontend.message import Message, PotezaError, excerpt
from frontend.study.handout.blocks import Block, blocks_of
from frontend.study.handout.board import MUTED, RULE
from frontend.study.handout.fonts import serif_font
from frontend.study.handout.pdf_text import UsedLetters
from frontend.study.handout.rows import INDENT, POINT, Row, Typesetter

_MARGINS = QMarginsF(48, 50, 48, 30)
"""In points. The page number stands inside them."""
_FOOTER = 28 * POINT
_GUTTER = 20 * POINT
_NARROWEST_COLUMN = 200 * POINT
_SMALLEST_PAGE = 100 * POINT

Column = list[Row]
Warn = Callable[[Message], object]


def print_handout(
    games: Iterable[Game], device: QPagedPaintDevice, settings: Settings, warn: Warn | None = None
) -> Generator[None, None, UsedLetters]:
    return print_blocks(blocks_of(games, settings), device, settings, warn)


def print_blocks(
    blocks: Iterable[Block], device: QPagedPaintDevice, settings: Settings, warn: Warn | None = None
) -> Generator[None, None, UsedLetters]:
    """It yields every few milliseconds, and returns what a PDF's text is corrected by. Closing it ends its painter."""
    pages = _Pages(device)
    typesetter = Typesetter(settings, pages.column)
    waiting: list[Row] = []
    try:
        for block in blocks:
            waiting += typesetter.rows(block)
            yield
            while len(columns := _columns(waiting, pages.column.height())) > pages.column_count:
                yield from pages.paint(columns[: pages.column_count])
                waiting = [row for column in columns[pages.column_count :] for row in column]
        yield from pages.paint(_balanced(waiting, pages.column.height(), pages.column_count))
        pages.finish()
    finally:
        pages.close()
    if warn and typesetter.missing:
        warn(
            Message(
                "No installed font has “{letters}”, so question marks stand there. Install a font with these letters.",
                letters=excerpt("".join(sorted(typesetter.missing, reverse=True)), 12),
            )
        )
    return typesetter.letters


def _columns(rows: list[Row], height: float) -> list[Column]:
    """Rows that stay together are parted only if they fill a whole column."""
    columns: list[Column] = []
    start, end, used = 0, 0, 0.0
    index = 0
    while index < len(rows):
        is_first = not used
        used += rows[index].height + (0 if is_first else rows[index].space_above)
        if used > height and not is_first:
            end = end if end > start else index
            columns.append(rows[start:end])
            start, index, used = end, end, 0
            continue
        index += 1
        if not rows[index - 1].stays_with_next:
            end = index if used else end
    return [*columns, rows[start:]]


def _balanced(rows: list[Row], height: float, count: int) -> list[Column]:
    """The last page's columns, as level as rows that stay together allow. A few lines are not divided."""
    columns, shortest = _columns(rows, height), height / 2
    while (height := height - 4 * POINT) > shortest:
        shorter = _columns(rows, height)
        if len(shorter) > count or any(column[-1].stays_with_next for column in shorter[:-1]):
            break
        columns = shorter
    return columns


class _Pages:
    def __init__(self, device: QPagedPaintDevice) -> None:
        self._device = device
        self._painter = QPainter()
        self._number = 0
        self._wanted = device.pageRanges()
        layout, unit = device.pageLayout(), QPageLayout.Unit.Point
        printable = layout.paintRect(unit)
        area = ((layout.fullRect(unit) - _MARGINS) & printable).translated(-printable.topLeft())
        self._area = QRectF(area.topLeft() * POINT, area.size() * POINT)
        width, height = self._area.width(), self._area.height() - _FOOTER
        if min(width, height) < _SMALLEST_PAGE:
            raise PotezaError("The paper is too small for a handout.")
        self.column_count = max(1, int((width + _GUTTER) // (_NARROWEST_COLUMN + _GUTTER)))
        self.column = QSizeF((width + _GUTTER) / self.column_count - _GUTTER, height)

    def paint(self, columns: list[Column]) -> Iterator[None]:
        painter, area = self._painter, self._area
        self._number += 1
        if not (self._wanted.isEmpty() or self._wanted.contains(self._number)):
            return
        if not (self._device.newPage() if painter.isActive() else painter.begin(self._device)):
            raise _not_printed()
        painter.resetTransform()
        painter.scale(self._device.logicalDpiX() / 72 / POINT, self._device.logicalDpiY() / 72 / POINT)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        for index, column in enumerate(columns):
            yield from self._paint_column(column, area.left() + index * (self.column.width() + _GUTTER))
        painter.setFont(serif_font(9 * POINT))
        painter.setPen(QColor(MUTED))
        painter.drawText(area, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, str(self._number))

    def _paint_column(self, column: Column, left: float) -> Iterator[None]:
        painter, bottom = self._painter, self._area.top()
        extents: dict[tuple[int, int], tuple[float, float]] = {}
        for row in column:
            top = bottom + (row.space_above if bottom > self._area.top() else 0)
            bottom = top + row.height
            painter.save()
            painter.translate(left + INDENT * len(row.variations), top)
            row.paint(painter)
            painter.restore()
            for variation in enumerate(row.variations):
                extents[variation] = extents.get(variation, (top,))[0], bottom
            yield
        # A rule runs down beside each variation.
        for (depth, _), (top, bottom) in extents.items():
            rule = QRectF(left + INDENT * (depth + 0.3), top + POINT, 0.75 * POINT, bottom - top - POINT)
            painter.fillRect(rule, QColor(RULE))

    def finish(self) -> None:
        if not self._painter.isActive():
            raise PotezaError("Nothing was printed, because the handout ends with page {number}.", number=self._number)
        if not self._painter.end():
            raise _not_printed()

    def close(self) -> None:
        if self._painter.isActive():
            self._painter.end()


def _not_printed() -> PotezaError:
    return PotezaError("Cannot print: the printer, or the file that it prints to, refused the pages.")
