"""A list of games that sorts and filters, and can grow while it is on show."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt

from frontend.config.i18n import tr
from frontend.game.files import Entry
from frontend.game.outcome import HUMAN_NAME
from frontend.message import mark
from frontend.text.outcomes import result_text

FIELDS = ("number", "first", "second", "result", "date", "opening", "event")
_TITLES = (mark("No."), "", "", mark("Result"), mark("Date"), mark("Opening"), mark("Event"))
_ROOT = QModelIndex()
_DASHED_YEARS = re.compile(r"(\d{4})\s*[-–]\s*(\d{4})")


def _folded(text: str) -> str:
    """Without case and accents, so that "belic" finds "Belič"."""
    if text.isascii():
        return text.lower()
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))


def _shown_name(name: str) -> str:
    return tr(HUMAN_NAME) if name == HUMAN_NAME else name


class Filter(NamedTuple):
    player: str = ""
    result: str = ""
    date: str = ""
    """The start of a date, such as `1997.05`, or years such as `1990-1999`."""
    opening: str = ""

    def test(self) -> Callable[[Entry], bool]:
        names, openings = _folded(self.player).replace(",", " ").split(), _folded(self.opening).split()
        years = _DASHED_YEARS.fullmatch(self.date.strip())
        date = ".".join(part.zfill(2) if index else part for index, part in enumerate(re.findall(r"\d+", self.date)))

        def passes(entry: Entry) -> bool:
            if self.result and entry.result != self.result:
                return False
            if not (years[1] <= entry.date[:4] <= years[2] if years else entry.date.replace("-", ".").startswith(date)):
                return False
            players = _folded(f"{_shown_name(entry.first)} {_shown_name(entry.second)}") if names else ""
            opening = _folded(entry.opening) if openings else ""
            return all(word in players for word in names) and all(word in opening for word in openings)

        return passes


class GameModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.shown: list[Entry] = []
        self.side_names: dict[tuple[str, str], None] = {}
        """Of each game that is in the list."""
        self._taken = 0
        self._filter = Filter()
        self._order = 0, Qt.SortOrder.AscendingOrder

    @property
    def is_in_file_order(self) -> bool:
        """Whether games that are read later can only join at the end."""
        return self._order == (0, Qt.SortOrder.AscendingOrder) and not self._filter.opening

    def take_new(self) -> None:
        """Shows what has been added to `entries`, at the end; `rearrange` sorts it in."""
        new, self._taken = self._passing(self.entries[self._taken :]), len(self.entries)
        if new:
            self.beginInsertRows(_ROOT, len(self.shown), len(self.shown) + len(new) - 1)
            self.shown += new
            self.endInsertRows()

    def set_filter(self, new: Filter) -> None:
        self._filter = new
        self.rearrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = max(column, 0), order
        self.rearrange()

    def rearrange(self) -> None:
        column, order = self._order
        place = Entry._fields.index(FIELDS[column])
        self.beginResetModel()
        self._taken, self.shown = len(self.entries), self._passing(self.entries)
        if column:
            self.shown.sort(key=lambda entry: _folded(str(entry[place])))
        if order is Qt.SortOrder.DescendingOrder:
            self.shown.reverse()
        self.endResetModel()

    def _passing(self, entries: list[Entry]) -> list[Entry]:
        return list(filter(self._filter.test(), entries)) if any(self._filter) else list(entries)

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.shown)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(FIELDS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        if not is_title:
            return None
        return tr(_TITLES[section]) or " / ".join(tr(names[section - 1]) for names in self.side_names)

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        name = FIELDS[index.column()]
        text = str(getattr(self.shown[index.row()], name))
        return result_text(text) if name == "result" else _shown_name(text.replace(".??", "").strip("?"))
