"""A book's pages in one column that scrolls. All lengths are in the screen's own pixels, so that text stays sharp."""

import math
from bisect import bisect_right
from itertools import accumulate

from PyQt6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QNativeGestureEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QWheelEvent
from PyQt6.QtWidgets import QAbstractScrollArea, QFrame

from frontend.config.i18n import say
from frontend.drawing.colours import LIGHT, colours
from frontend.required import required
from frontend.scan.books.records import Box
from frontend.scan.books.store import Bookmark
from frontend.ui.reading.book import Book
from frontend.ui.reading.tiles import Tile, Tiles, tiles_in
from frontend.ui.style import qcolour

_GAP, _LINE = 6, 40
_LEAST_ZOOM, _MOST_ZOOM, _ZOOM_STEP = 0.25, 8, 2**0.25
_LONGEST_RANGE = 2**31 - 1
_SCROLLING_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End


def is_plain(event: QKeyEvent) -> bool:
    """Whether a key is pressed by itself. macOS counts the arrows as keys of the number pad."""
    return not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier


def _scrolls(event: QKeyEvent) -> bool:
    return event.key() in _SCROLLING_KEYS and is_plain(event)


class PageView(QAbstractScrollArea):
    moved = pyqtSignal()
    """Emitted when the view has been scrolled or zoomed."""

    def __init__(self, book: Book) -> None:
        super().__init__()
        self.book, self.tiles = book, Tiles(self, book)
        self.zoom = 1.0
        """At 1, each page is as wide as the view."""
        self.canvas = required(self.viewport())
        self._across, self._down = required(self.horizontalScrollBar()), required(self.verticalScrollBar())
        self._ratio, self._width, self._gap = 1.0, 1, 0
        self._tops = [0]
        """Where each page begins, and then where the column ends."""
        self._top = 1.0
        """The page at the top of the view, with a fraction. It outlasts changes of size, unlike the scroll bar."""
        self._is_arranging = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.tiles.changed.connect(self.canvas.update)
        book.changed.connect(self.canvas.update)
        book.opened.connect(self._start)

    def _start(self) -> None:
        page, zoom = self.book.bookmark
        self._top, self.zoom = min(max(1, page), self.book.pages + 0.99), min(max(_LEAST_ZOOM, zoom), _MOST_ZOOM)
        self._arrange()
        self._across.setValue(self._across.maximum() // 2)

    @property
    def bookmark(self) -> Bookmark:
        return Bookmark(self._top, self.zoom)

    @property
    def _room(self) -> QSize:
        return self.canvas.size() * self._ratio

    @property
    def _pages(self) -> int:
        return len(self._tops) - 1

    def _arrange(self) -> None:
        self._is_arranging, self._ratio = True, self.devicePixelRatioF()
        self._gap = gap = round(_GAP * self._ratio)
        self._width = width = max(16, round((self._room.width() - 2 * gap) * self.zoom))
        self._tops = list(accumulate((max(1, round(width * h / w)) + gap for w, h in self.book.facts.sizes), initial=0))
        for bar, whole, shown in (
            (self._across, width + 2 * gap, self._room.width()),
            (self._down, self._tops[-1] + gap, self._room.height()),
        ):
            bar.setRange(0, min(max(0, whole - shown), _LONGEST_RANGE))
            bar.setSingleStep(round(_LINE * self._ratio))
            bar.setPageStep(max(1, shown - bar.singleStep()))
        if self._pages:
            self._down.setValue(min(self._offset_of(self._top), _LONGEST_RANGE))
        self._is_arranging = False
        self._follow()

    def _offset_of(self, place: float) -> int:
        page = min(int(place), self._pages)
        return round(self._tops[page - 1] + (place - page) * (self._tops[page] - self._tops[page - 1]))

    def _place_at(self, offset: float) -> float:
        page = min(max(1, bisect_right(self._tops, offset)), self._pages)
        return page + min(0.9999, (offset - self._tops[page - 1]) / (self._tops[page] - self._tops[page - 1]))

    def _pages_between(self, top: float, bottom: float) -> range:
        first = self._down.value()
        return range(int(self._place_at(max(0, first + top))), int(self._place_at(first + bottom)) + 1)

    @property
    def pages_in_view(self) -> range:
        return self._pages_between(0, self._room.height()) if self._pages else range(0)

    @property
    def page(self) -> int:
        """Returns the page that is being read. At the end of the book, that is the last."""
        if not self._pages or 0 < self._down.maximum() == self._down.value():
            return self._pages
        shortest = min(self._room.height(), self.page_rect(int(self._top)).height())
        return int(self._place_at(self._down.value() + shortest / 3))

    def page_rect(self, page: int) -> QRect:
        """Returns where a page is in the view."""
        left = max(self._gap, (self._room.width() - self._width) // 2) - self._across.value()
        top, height = self._tops[page - 1] + self._gap, self._tops[page] - self._tops[page - 1] - self._gap
        return QRect(left, top - self._down.value(), self._width, height)

    def rect_of(self, page: int, box: Box) -> QRectF:
        """Returns where a part of a page is in the view, in the units of Qt's widgets."""
        whole, scale = self.page_rect(page), self._width / self.book.facts.sizes[page - 1][0]
        left, top = whole.x() + box.left * scale, whole.y() + box.top * scale
        return QRectF(*(length / self._ratio for length in (left, top, box.width * scale, box.height * scale)))

    def go_to(self, page: int) -> None:
        if self._pages:
            self._down.setValue(min(self._tops[min(max(1, page), self._pages) - 1], _LONGEST_RANGE))

    def reveal(self, page: int, box: Box) -> None:
        """Scrolls until a part of a page is in view, with room for what the book says below it."""
        rect, room = self.rect_of(page, box), QRectF(self.canvas.rect())
        if not room.top() <= rect.top() <= rect.bottom() <= room.bottom():
            above = max(0, (room.height() - rect.height()) / 4)
            self._down.setValue(self._down.value() + round((rect.top() - above) * self._ratio))
        if not room.left() <= rect.left() <= rect.right() <= room.right():
            self._across.setValue(self._across.value() + round((rect.center().x() - room.center().x()) * self._ratio))

    def scroll_screens(self, count: int) -> None:
        self._down.setValue(self._down.value() + count * self._down.pageStep())

    def step_zoom(self, steps: float, around: QPointF | None = None) -> None:
        self.set_zoom(self.zoom * _ZOOM_STEP**steps, around)

    def set_zoom(self, zoom: float, around: QPointF | None = None) -> None:
        """What is at the point `around`, or else in the middle of the view, stays where it is."""
        if not self._pages:
            return
        point = (QRectF(self.canvas.rect()).center() if around is None else around) * self._ratio
        place = self._place_at(self._down.value() + point.y())
        share = (point.x() - self.page_rect(1).x()) / self._width
        self.zoom = 1 if math.isclose(zoom, 1, rel_tol=1e-3) else min(max(_LEAST_ZOOM, zoom), _MOST_ZOOM)
        self._arrange()
        self._down.setValue(min(self._offset_of(place) - round(point.y()), _LONGEST_RANGE))
        self._across.setValue(round(self._gap + share * self._width - point.x()))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if not self._is_arranging and self._pages:
            self._top = self._place_at(self._down.value()) if dy else self._top
            self._follow()

    def _follow(self) -> None:
        """Asks for what is in view, and then for a screen below and above it."""
        if self._pages and self.isVisible():
            room, tiles = self._room, list[Tile]()
            for top in (0, room.height(), -room.height()):
                for page in self._pages_between(top, max(0, top + room.height())):
                    whole = self.page_rect(page)
                    tiles += tiles_in(page, whole.size(), QRect(QPoint(0, top) - whole.topLeft(), room))
            self.tiles.want(tiles)
        if self._pages:
            self.book.want(self.pages_in_view)
            self.moved.emit()
        self.canvas.update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._arrange()

    def event(self, event: QEvent | None) -> bool:
        if event and event.type() is QEvent.Type.DevicePixelRatioChange:
            self._arrange()
        # While the pages have the focus, these keys scroll them and do not step through the game.
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride and _scrolls(event):
            event.accept()
            return True
        return super().event(event)

    def viewportEvent(self, event: QEvent | None) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() is Qt.NativeGestureType.ZoomNativeGesture:
            self.set_zoom(self.zoom * (1 + event.value()), event.position())
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._down.setValue(0 if event.key() == Qt.Key.Key_Home else self._down.maximum())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.step_zoom(event.angleDelta().y() / 120, event.position())
        else:
            super().wheelEvent(event)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter = QPainter(self.canvas)
        painter.fillRect(self.canvas.rect(), qcolour(colours().line))
        for page in self.pages_in_view:
            self._paint_paper(painter, page)
            painter.save()
            self.paint_over(painter, page)
            painter.restore()

    def _paint_paper(self, painter: QPainter, page: int) -> None:
        whole = self.page_rect(page)
        painter.save()
        painter.scale(1 / self._ratio, 1 / self._ratio)
        painter.fillRect(whole, Qt.GlobalColor.white)
        for tile, image in self.tiles.of(page, whole.width()):
            scale, part = whole.width() / tile.width, QRectF(tile.rect)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale != 1)
            painter.drawImage(QRectF(QPointF(whole.topLeft()) + part.topLeft() * scale, part.size() * scale), image)
        painter.restore()
        if problem := self.tiles.problems.get(page):
            area = self.rect_of(page, Box(0, 0, *self.book.facts.sizes[page - 1])) & QRectF(self.canvas.rect())
            painter.setPen(qcolour(LIGHT.bad))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, say(problem))

    def paint_over(self, painter: QPainter, page: int) -> None:
        """A subclass draws its marks on a page here."""
