"""The pictures of a book's pages. A worker draws them in tiles at the screen's own resolution."""

import zlib
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PyQt6.QtCore import QObject, QRect, QSize, pyqtSignal
from PyQt6.QtGui import QImage

from frontend.message import Message
from frontend.scan.books.requests import DrawPart
from frontend.ui.reading.book import Book

_SIDE = 1024
_MOST_BYTES = 96 * 2**20


class Tile(NamedTuple):
    page: int
    width: int
    height: int
    """The whole page has this size in pixels."""
    left: int
    top: int

    @property
    def rect(self) -> QRect:
        return QRect(self.left, self.top, min(_SIDE, self.width - self.left), min(_SIDE, self.height - self.top))


def tiles_in(page: int, size: QSize, part: QRect) -> Iterator[Tile]:
    """Yields the tiles that cover a part of a page."""
    part = part.intersected(QRect(0, 0, size.width(), size.height()))
    for top in range(part.top() // _SIDE * _SIDE, part.bottom() + 1, _SIDE):
        for left in range(part.left() // _SIDE * _SIDE, part.right() + 1, _SIDE):
            yield Tile(page, size.width(), size.height(), left, top)


def unpacked(data: bytes, size: QSize) -> QImage:
    """Returns the picture in an answer to `DrawPart`."""
    rows = zlib.decompress(data)
    image = QImage(rows, size.width(), size.height(), 3 * size.width(), QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


class Tiles(QObject):
    changed = pyqtSignal()

    def __init__(self, parent: QObject, book: Book) -> None:
        super().__init__(parent)
        self._book = book
        self._images = OrderedDict[Tile, QImage]()
        self._wanted: Sequence[Tile] = ()
        self._is_waiting = False
        self.problems: dict[int, Message] = {}
        """These pages cannot be drawn."""
        book.opened.connect(self._start_afresh)

    @property
    def is_complete(self) -> bool:
        return bool(self._wanted) and self._missing() is None

    def _start_afresh(self) -> None:
        self._images.clear()
        self._wanted, self._is_waiting, self.problems = (), False, {}

    def of(self, page: int, width: int) -> list[tuple[Tile, QImage]]:
        """Returns a page's tiles in the order of painting. Those of other sizes stand in until the right ones come."""
        is_sharp = all(tile in self._images for tile in self._wanted if tile.page == page)
        own = (one for one in self._images.items() if one[0].page == page and (one[0].width == width or not is_sharp))
        return sorted(own, key=lambda one: (one[0].width == width, one[0].width))

    def want(self, tiles: Sequence[Tile]) -> None:
        """Names all the tiles that are needed now, with the most urgent first."""
        self._wanted = tiles
        for tile in filter(self._images.__contains__, reversed(tiles)):
            self._images.move_to_end(tile)
        self._ask()

    def _missing(self) -> Tile | None:
        return next((one for one in self._wanted if one not in self._images and one.page not in self.problems), None)

    def _ask(self) -> None:
        book = self._book
        if book.file and not self._is_waiting and (tile := self._missing()):
            self._is_waiting, rect = True, tile.rect
            part = tile.left, tile.top, rect.width(), rect.height()
            request = DrawPart(book.file, tile.page, (tile.width, tile.height), part)
            book.ask(book.drawer, request, partial(self._on_drawn, tile), partial(self._on_failed, tile))

    def _on_drawn(self, tile: Tile, data: bytes) -> None:
        self._images[tile] = unpacked(data, tile.rect.size())
        spare = [one for one in self._images if one not in self._wanted]
        while spare and sum(image.sizeInBytes() for image in self._images.values()) > _MOST_BYTES:
            del self._images[spare.pop(0)]
        self._go_on()

    def _on_failed(self, tile: Tile, problem: Message) -> None:
        self.problems[tile.page] = problem
        self._go_on()

    def _go_on(self) -> None:
        self._is_waiting = False
        self._ask()
        self.changed.emit()
