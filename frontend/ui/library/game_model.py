"""A list of any length. The worker sorts and filters it, and sends the rows that are on show."""

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, pyqtSignal
from PyQt6.QtGui import QColor

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.game.outcome import HUMAN_NAME, Side
from frontend.game_specs import SPEC_OF, SPECS
from frontend.jobs.requests import Request
from frontend.library import requests
from frontend.library.filters import Filter
from frontend.library.records import Order, Overview, Row
from frontend.library.requests import ROWS_IN_PAGE, Listed, Where
from frontend.message import Message, mark
from frontend.text.numbers import date_text
from frontend.text.openings import opening_text
from frontend.text.outcomes import result_text
from frontend.text.tags import value_text
from frontend.ui.services.library import LibraryService
from frontend.ui.style import qcolour

COLUMNS = tuple(Order)
_TITLES = {
    Order.NUMBER: mark("No."),
    Order.FIRST_RATING: mark("Elo"),
    Order.SECOND_RATING: mark("Elo"),
    Order.RESULT: mark("Result"),
    Order.LENGTH: mark("Moves"),
    Order.DATE: mark("Date"),
    Order.OPENING: mark("Opening"),
    Order.EVENT: mark("Event"),
}
_MOST_PAGES = 50
_LISTING = "listing"
_ROOT = QModelIndex()
_MODELS: "weakref.WeakSet[GameModel]" = weakref.WeakSet()
_DISPLAY, _FOREGROUND = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ForegroundRole.value


def shown_name(name: str) -> str:
    return tr(HUMAN_NAME) if name == HUMAN_NAME else name


def _cell(row: Row, column: Order) -> str:
    match column:
        case Order.FIRST if row.is_draft:
            return tr("Draft")
        case Order.EVENT:
            return value_text(row.event)
        case Order.FIRST | Order.SECOND:
            return shown_name(getattr(row, column.value))
        case Order.RESULT:
            return result_text(row.result)
        case Order.LENGTH:
            return str((row.plies if SPEC_OF[row.game].family.numbers_plies else (row.plies + 1) // 2) or "")
        case Order.DATE:
            return date_text(row.date)
        case Order.OPENING:
            return opening_text(row.opening)
    return str(getattr(row, column.value) or "")


class GameModel(QAbstractTableModel):
    listed = pyqtSignal(int)
    """Emitted when a new listing is on show, with the row of `current_id` or else 0."""
    progressed = pyqtSignal()
    """Emitted when a search has got further or has been stopped, and the list stays as it is."""
    failed = pyqtSignal(Message)

    def __init__(self, parent: QObject, service: LibraryService) -> None:
        super().__init__(parent)
        self.service = service
        self.where: Where | None = None
        """`None` stands for the library."""
        self.wanted = Filter()
        self.current_id = 0
        self.overview = Overview([], (), False)
        self.listing = 0
        self.is_up_to_date = False
        self.order = Order.NUMBER, False
        self.share = 1.0
        """The share of the games that has been searched for the listing on show."""
        self.is_searching = False
        """Whether a search that takes several requests is under way."""
        self.is_continued = False
        """Whether the listing on show has only added games to the one before it."""
        self._shown: tuple[Filter, tuple[Order, bool]] | None = None
        self._count = 0
        self._listings: set[int] = set()
        """The numbers of the listing on show and of the next one. The worker must keep both."""
        _MODELS.add(self)
        self._pages: dict[int, list[Row]] = {}
        self._asked_pages: dict[int, int] = {}

    def ask(self, request: Request[Any], answered: Callable[[Any], object], topic: str = "") -> None:
        self.service.ask(self, request, answered, self.failed.emit, self.where, topic)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.order, self.current_id = (COLUMNS[max(column, 0)], order is Qt.SortOrder.DescendingOrder), 0
        if self._listings:
            self.refresh()

    def refresh(self) -> None:
        self.is_up_to_date = self.is_searching = False
        self._ask_for_listing(0)

    def stop(self) -> None:
        """Ends a long search, and keeps the games that are on show."""
        if self.is_searching:
            self.is_searching, self.is_up_to_date = False, True
            self.ask(requests.GetOverview(), lambda overview: None, _LISTING)  # This replaces the search's request.
            self.progressed.emit()

    def _ask_for_listing(self, continues: int) -> None:
        number = self.service.new_number()
        self._listings = {self.listing, number}
        kept = frozenset(one for model in _MODELS for one in model._listings)
        request = requests.MakeListing(number, kept, self.wanted, *self.order, self.current_id, continues)
        self.service.ask(self, request, partial(self._on_answer, request), self._on_failure, self.where, _LISTING)

    def _on_failure(self, problem: Message) -> None:
        self.is_searching = False
        self.progressed.emit()
        self.failed.emit(problem)

    def _on_answer(self, request: requests.MakeListing, listed: Listed) -> None:
        """Part of a search is not shown in place of a longer list of the same search, or if the cursor has moved."""
        asked = request.wanted, (request.order, request.descends)
        is_poorer = listed.share < self.share and asked == self._shown
        has_moved = listed.share < 1 and bool(request.continues) and request.game_id != self.current_id
        self.is_searching = listed.share < 1
        if is_poorer or has_moved:
            self.progressed.emit()
        else:
            self.is_continued = bool(request.continues) and self.is_up_to_date
            self.share, self._shown = listed.share, asked
            self._show(request.listing, listed)
        if self.is_searching and request.listing in self._listings:
            self._ask_for_listing(request.listing if asked == (self.wanted, self.order) else 0)

    def _show(self, number: int, listed: Listed) -> None:
        self.beginResetModel()
        self.listing, self.is_up_to_date = number, True
        self._count, self.overview, self._pages, self._asked_pages = (
            listed.count_shown,
            listed.overview,
            listed.pages,
            {},
        )
        self.endResetModel()
        self.listed.emit(listed.row)

    def row_at(self, place: int) -> Row | None:
        """Returns the game in a row, or `None` until the worker has sent it."""
        page, inside = divmod(place, ROWS_IN_PAGE)
        # Two neighbouring pages can be on show. A request for any other is one that the user has scrolled past.
        if page not in self._pages and self._asked_pages.get(page % 2) != page and 0 <= place < self._count:
            self._asked_pages[page % 2] = page
            self.ask(requests.GetPage(self.listing, page), partial(self._fill, self.listing, page), f"page {page % 2}")
        rows = self._pages.get(page, ())
        return rows[inside] if inside < len(rows) else None

    def _fill(self, listing: int, page: int, rows: list[Row]) -> None:
        if listing == self.listing:
            if len(self._pages) > _MOST_PAGES:
                self._pages = {}
            self._pages[page] = rows
            self._asked_pages.pop(page % 2, None)
            first = page * ROWS_IN_PAGE
            self.dataChanged.emit(self.index(first, 0), self.index(first + max(0, len(rows) - 1), len(COLUMNS) - 1))

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return self._count

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY or orientation is not Qt.Orientation.Horizontal:
            return None
        if (column := COLUMNS[section]) in _TITLES:
            return tr(_TITLES[column])
        specs = [SPEC_OF[game] for game in self.overview.games] or SPECS[:1]
        side = Side.FIRST if column is Order.FIRST else Side.SECOND
        return " / ".join(dict.fromkeys(tr(spec.family.side_names[side]) for spec in specs))

    def cell(self, index: QModelIndex) -> tuple[str, QColor | None]:
        """Returns a cell's text, and its colour if that is not the usual one."""
        if (row := self.row_at(index.row())) is None:
            return "", None
        return _cell(row, COLUMNS[index.column()]), qcolour(colours().bad) if row.is_damaged else None

    def data(self, index: QModelIndex, role: int = _DISPLAY) -> Any:
        if role in (_DISPLAY, _FOREGROUND) and self.row_at(index.row()):
            return self.cell(index)[role == _FOREGROUND]
        return None
