"""A handout on paper or in a PDF: rows divided into columns and numbered pages."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from PyQt6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PyQt6.QtGui import QColor, QImage, QPagedPaintDevice, QPageLayout, QPageSize, QPainter

from frontend.config.i18n import tr
from frontend.config.settings import Settings
from frontend.message import Message, PotezaError, excerpt
from frontend.study.handout.blocks import Block, Exercise, Paragraph, Span, Style, Worksheet
from frontend.study.handout.board import MUTED, RULE
from frontend.study.handout.fonts import serif_font
from frontend.study.handout.heading import Heading
from frontend.study.handout.pdf_text import UsedLetters
from frontend.study.handout.rows import CELL, INDENT, POINT, Row, Typesetter

_MARGINS = QMarginsF(48, 50, 48, 30)
"""In points. The page number stands inside them."""
_FOOTER = 28 * POINT
_GUTTER = 20 * POINT
_NARROWEST_COLUMN = 200 * POINT
_SMALLEST_PAGE = 100 * POINT
_EXERCISES_A_PAGE = 6

Column = list[Row]
Warn = Callable[[Message], object]


class Pictures(NamedTuple):
    """Stands in for a printer, and hands each page over as a picture."""

    layout: QPageLayout
    width: int
    """In pixels."""
    show: Callable[[QImage], object]


def page_layout(paper: str, is_landscape: bool = False) -> QPageLayout:
    """`paper` is one of the values of the setting, such as `a4`."""
    orientation = QPageLayout.Orientation.Landscape if is_landscape else QPageLayout.Orientation.Portrait
    return QPageLayout(QPageSize(QPageSize.PageSizeId[paper.capitalize()]), orientation, QMarginsF())


def print_blocks(
    blocks: Iterable[Block], device: QPagedPaintDevice | Pictures, settings: Settings, warn: Warn | None = None
) -> Generator[None, None, UsedLetters]:
    """It yields every few milliseconds, and returns what a PDF's text is corrected by. Closing it ends its painter."""
    pages = _Pages(device)
    typesetter = Typesetter(settings, pages.column)
    try:
        yield from _flow(blocks, pages, typesetter)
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


def _flow(blocks: Iterable[Block], pages: "_Pages", typesetter: Typesetter) -> Iterator[None]:
    waiting: list[Row] = []
    for block in blocks:
        if isinstance(block, Worksheet):
            yield from _worksheet(block, pages, typesetter)
            continue
        waiting += typesetter.rows(block)
        yield
        while len(columns := _columns(waiting, pages.column.height())) > pages.column_count:
            yield from pages.paint(columns[: pages.column_count])
            waiting = [row for column in columns[pages.column_count :] for row in column]
    if waiting:
        yield from pages.paint(_balanced(waiting, pages.column.height(), pages.column_count))


def _worksheet(sheet: Worksheet, pages: "_Pages", typesetter: Typesetter) -> Iterator[None]:
    """Prints the exercises, and then their solutions from a new page on."""
    head, cells, solved = partial(typesetter.sheet_head, sheet.title), list[Row](), list[Exercise]()
    for exercise in sheet.exercises:
        if exercise:
            cells.append(typesetter.cell(exercise))
            solved += [exercise] if exercise.solution and sheet.has_solutions else []
        yield
        if len(cells) == _EXERCISES_A_PAGE:
            yield from pages.paint_cells(head, cells)
            cells = []
    if cells:
        yield from pages.paint_cells(head, cells)

    def solutions() -> Iterator[Block]:
        yield Heading(solved[0].diagram.position.rules, (tr("Solutions"),), sheet.title)
        for one in solved:
            typesetter.use_fonts_of(one.diagram.position.rules)
            label = Span(tr("Exercise {number}", number=one.number), Style.LABEL)
            yield Paragraph([label, Span(one.source, Style.ASIDE)] if one.source else [label])
            yield from one.solution

    if solved:
        yield from _flow(solutions(), pages, typesetter)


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
    def __init__(self, device: QPagedPaintDevice | Pictures) -> None:
        self._device = device
        self._painter = QPainter()
        self._number = 0
        self._picture = QImage()
        layout, unit = device.layout if isinstance(device, Pictures) else device.pageLayout(), QPageLayout.Unit.Point
        printable = layout.paintRect(unit)
        area = ((layout.fullRect(unit) - _MARGINS) & printable).translated(-printable.topLeft())
        self._area = QRectF(area.topLeft() * POINT, area.size() * POINT)
        width, height = self._area.width(), self._area.height() - _FOOTER
        if min(width, height) < _SMALLEST_PAGE:
            raise PotezaError("The paper is too small for a handout.")
        self.column_count = max(1, int((width + _GUTTER) // (_NARROWEST_COLUMN + _GUTTER)))
        self.column = QSizeF((width + _GUTTER) / self.column_count - _GUTTER, height)

    def paint(self, columns: list[Column]) -> Iterator[None]:
        if self._begin_page():
            for index, column in enumerate(columns):
                yield from self._paint_column(column, self._area.left() + index * (self.column.width() + _GUTTER))
            self._end_page()

    def paint_cells(self, head: Callable[[float], Row], cells: list[Row]) -> Iterator[None]:
        """Paints a page of exercises in two columns, or in three if it lies on its side. `head` takes a width."""
        if not self._begin_page():
            return
        painter, width, height = self._painter, self._area.width(), self.column.height()
        across = 3 if width > height else 2
        down = _EXERCISES_A_PAGE // across
        head_height = head(width).height
        scale = min(width / across / CELL.width(), height / (head_height + down * CELL.height()))
        step = QPointF(width / scale / across, (height / scale - head_height) / down)
        placed = [(QPointF(), head(width / scale))]
        for index, cell in enumerate(cells):
            left = (index % across + 0.5) * step.x() - CELL.width() / 2
            placed.append((QPointF(left, head_height + index // across * step.y()), cell))
        for corner, row in placed:
            painter.save()
            painter.translate(self._area.topLeft() + corner * scale)
            painter.scale(scale, scale)
            row.paint(painter)
            painter.restore()
            yield
        self._end_page()

    def _begin_page(self) -> bool:
        """Returns whether the next page is among those that are wanted."""
        painter, device = self._painter, self._device
        self._number += 1
        if isinstance(device, Pictures):
            paper = device.layout.fullRect(QPageLayout.Unit.Point).size()
            across = down = device.width / paper.width()
            self._picture = QImage((paper * across).toSize(), QImage.Format.Format_RGB32)
            self._picture.fill(QColor("#ffffff"))
            painter.begin(self._picture)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        elif not (device.pageRanges().isEmpty() or device.pageRanges().contains(self._number)):
            return False
        elif device.newPage() if painter.isActive() else painter.begin(device):
            across, down = device.logicalDpiX() / 72, device.logicalDpiY() / 72
        else:
            raise _not_printed()
        painter.resetTransform()
        painter.scale(across / POINT, down / POINT)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        return True

    def _end_page(self) -> None:
        painter, align = self._painter, Qt.AlignmentFlag
        painter.setFont(serif_font(9 * POINT))
        painter.setPen(QColor(MUTED))
        painter.drawText(self._area, align.AlignHCenter | align.AlignBottom, str(self._number))
        if isinstance(self._device, Pictures):
            painter.end()
            self._device.show(self._picture)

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
        if isinstance(self._device, Pictures):
            return
        if not self._painter.isActive():
            raise PotezaError("Nothing was printed, because the handout ends with page {number}.", number=self._number)
        if not self._painter.end():
            raise _not_printed()

    def close(self) -> None:
        if self._painter.isActive():
            self._painter.end()


def _not_printed() -> PotezaError:
    return PotezaError("Cannot print: the printer, or the file that it prints to, refused the pages.")
