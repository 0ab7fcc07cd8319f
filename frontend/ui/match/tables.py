"""A match's standings, and the list of its games."""

from collections.abc import Collection, Iterable

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem, QTreeWidget, QTreeWidgetItem

from frontend.match import report
from frontend.match.standings import Standings
from frontend.required import required
from frontend.text.outcomes import result_text
from frontend.ui.controls import plain_tip
from frontend.ui.language import keep

_NAME, _FIRST_OPPONENT = 1, 6
_MOST_ROWS_IN_VIEW = 6
_LEAST_WIDTHS = {3: 460, 4: 380}
"""Narrower standings leave these columns out."""


class StandingsTable(QTableWidget):
    chosen = pyqtSignal(object)
    """Emitted with the indexes of the one or two entrants whose games are behind the figure that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._ranking: list[int] = []
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        rows, columns = required(self.verticalHeader()), required(self.horizontalHeader())
        rows.hide()
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        columns.setMinimumSectionSize(20)
        required(self.viewport()).setCursor(Qt.CursorShape.PointingHandCursor)
        keep(self, self.setAccessibleName, "Standings")
        self.cellClicked.connect(self._choose)
        self.cellActivated.connect(self._choose)

    def show_standings(self, standings: Standings) -> None:
        self._ranking = standings.ranking()
        titles, *rows = report.cross_table(standings)
        shown = len(titles) if len(rows) > 2 else _FIRST_OPPONENT  # With two engines, the points say it all.
        self.setColumnCount(shown)
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(titles[:shown])
        required(self.horizontalHeaderItem(_NAME)).setTextAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        for rank, cells in enumerate(rows):
            for place, text in enumerate(cells[:shown]):
                item = QTableWidgetItem(text)
                if place == _NAME:
                    item.setToolTip(plain_tip(text))
                else:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(rank, place, item)
        self._fit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Gives the names the room that the figures leave. If that is too little, the table scrolls sideways."""
        for place, least in _LEAST_WIDTHS.items():
            self.setColumnHidden(place, self.width() < least)
        self.resizeColumnsToContents()
        header, rows = required(self.horizontalHeader()), min(self.rowCount(), _MOST_ROWS_IN_VIEW)
        room = required(self.viewport()).width() - header.length() + self.columnWidth(_NAME)
        self.setColumnWidth(_NAME, max(room, 90))
        bar = required(self.horizontalScrollBar()).sizeHint().height() * (room < 90)
        self.setFixedHeight(header.sizeHint().height() + rows * self.rowHeight(0) + bar + 2)

    def _choose(self, rank: int, place: int) -> None:
        opponents = [self._ranking[place - _FIRST_OPPONENT]] if place >= _FIRST_OPPONENT else []
        self.chosen.emit(frozenset([self._ranking[rank], *opponents]))


class GamesTable(QTreeWidget):
    """Lists a match's games, with the newest first."""

    def __init__(self) -> None:
        super().__init__()
        self.items_by_number: dict[int, QTreeWidgetItem] = {}
        self.entrants: frozenset[int] = frozenset()
        """Only the games in which all of these play are listed."""
        self.setColumnCount(4)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(1, 1)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Two entrants often differ only at the end of their names.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = required(self.header())
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(10)
        for place in (1, 2):
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(3, self.fontMetrics().horizontalAdvance("½–½") + 12)
        keep(self, self.setAccessibleName, "Games")

    @property
    def number(self) -> int:
        """Returns the number of the game under the cursor, or 0."""
        return int(item.text(0)) if (item := self.currentItem()) else 0

    def select(self, number: int) -> None:
        """Puts the cursor on a game or, if that is not listed, on the newest."""
        self.setCurrentItem(self.items_by_number.get(number) or self.topLevelItem(0))

    def list_all(self, standings: Standings, running: Collection[int]) -> None:
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)
        self.items_by_number = {}
        self.show_games(standings, sorted({*standings.outcomes, *running}, reverse=True))

    def show_games(self, standings: Standings, numbers: Iterable[int]) -> None:
        """Adds games at the top, or brings their results up to date."""
        new = []
        for number in numbers:
            _, first, second = standings.spec.scheduled_game(number)
            if self.entrants <= {first, second}:
                if number not in self.items_by_number:
                    new.append(QTreeWidgetItem([str(number), standings.names[first], standings.names[second]]))
                    new[-1].setSizeHint(0, QSize(1, self.fontMetrics().height() + 6))
                    self.items_by_number[number] = new[-1]
                outcome = standings.outcomes.get(number)
                self.items_by_number[number].setText(3, result_text(outcome.result) if outcome else "▶")
        self.insertTopLevelItems(0, new)
        self.setColumnWidth(0, self.fontMetrics().horizontalAdvance(str(standings.spec.total)) + 14)
