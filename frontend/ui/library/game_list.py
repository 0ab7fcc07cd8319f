"""The one list of games, for the library and for plain files: filters, table, preview and export."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QItemSelectionModel, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QDialogButtonBox, QTableView, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.library import requests
from frontend.library.filters import Filter
from frontend.library.records import Order, Place
from frontend.library.requests import Request, Selection
from frontend.message import Message, PotezaError
from frontend.required import required
from frontend.rules.source import Source
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, button, column, row
from frontend.ui.dialog import Dialog, ask_file
from frontend.ui.library.filter_bar import FilterBar
from frontend.ui.library.game_model import COLUMNS, GameModel
from frontend.ui.library.preview import Preview
from frontend.ui.notices import Notice, Notices
from frontend.ui.services.workers import Job
from frontend.ui.widgets.job_bar import JobBar
from frontend.ui.widgets.notice_area import NoticeArea

T = TypeVar("T")

_SAMPLES = {
    Order.NUMBER: "0000000",
    Order.FIRST_RATING: "0000",
    Order.SECOND_RATING: "0000",
    Order.RESULT: "½–½",
    Order.LENGTH: "000",
    Order.DATE: "0000.00.00",
}
_SHARES = {Order.FIRST: 6, Order.SECOND: 6, Order.OPENING: 7, Order.EVENT: 5}
_LEAST_WIDTHS = {Order.EVENT: 860, Order.LENGTH: 760, Order.NUMBER: 640}
"""A narrower table leaves the column out."""
_WIDTH_FOR_PREVIEW = 940


class _Table(QTableView):
    stepped = pyqtSignal(int)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Left and Right go through the previewed game."""
        if event and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """The columns of text share the room that the figures leave."""
        super().resizeEvent(event)
        width = required(self.viewport()).width()
        for order, least in _LEAST_WIDTHS.items():
            self.setColumnHidden(COLUMNS.index(order), self.width() < least)
        shares = {
            COLUMNS.index(order): share
            for order, share in _SHARES.items()
            if not self.isColumnHidden(COLUMNS.index(order))
        }
        room = width - sum(self.columnWidth(COLUMNS.index(order)) for order in _SAMPLES)
        for place, share in shares.items():
            self.setColumnWidth(place, room * share // sum(shares.values()))

    def keyboardSearch(self, search: str | None) -> None:
        """Qt would look through every row."""


class GameList(Dialog):
    """It is kept while it is closed, and with it its filter, its order and its row."""

    chosen = pyqtSignal(Place, bool)
    """The flag asks for a new tab."""

    def __init__(
        self, parent: QWidget | None, context: AppContext, title: str, board_position: Callable[[], str]
    ) -> None:
        super().__init__(parent, title, tr("Open"))
        self.context = context
        self.service = context.library
        self.notices = Notices()
        self.model = GameModel(self, self.service)
        self.filters, self.preview = FilterBar(self.model, board_position), Preview(context)
        self.status = ElidedLabel("muted")
        self.table = self._make_table(title)
        self._previewed: object = None
        self._scrolled_to: int | None = None
        self._steps: Callable[[], None] | None = None
        """What waits for the list to be up to date: opening a game, or a step to the next."""
        self.export = button("Export…", self._export)
        self.footer = row(self.status, self.export)
        self.footer.setStretch(0, 1)
        self.above, self.jobs = row(), column(spacing=2)
        self.fill(
            self.above, self.filters, row(self.table, self.preview, spacing=10), self.jobs, NoticeArea(self.notices)
        )
        footer = QWidget()
        footer.setLayout(self.footer)
        self.beside_buttons(footer)
        self.filters.changed.connect(self.apply_filter)
        self.model.listed.connect(self._on_listed)
        self.model.dataChanged.connect(self._on_row)
        self.model.failed.connect(self._on_failure)
        self.accepted.connect(lambda: self.choose(in_new_tab=False))
        required(self.buttons.button(QDialogButtonBox.StandardButton.Cancel)).setText(tr("Close"))
        self.resize(1200, 660)
        self.table.setFocus()

    def _make_table(self, title: str) -> _Table:
        table = _Table()
        table.setModel(self.model)
        table.setAccessibleName(title)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setAlternatingRowColors(True)
        rows, header = required(table.verticalHeader()), required(table.horizontalHeader())
        rows.hide()
        rows.setDefaultSectionSize(self.fontMetrics().height() + 9)
        # With the table's selection, a header would ask of millions of rows whether its whole column is selected.
        header.setSelectionModel(QItemSelectionModel(self.model, header))
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for order, sample in _SAMPLES.items():
            place, width = COLUMNS.index(order), self.fontMetrics().horizontalAdvance
            header.resizeSection(
                place, max(width(sample), width(self.model.headerData(place, header.orientation()))) + 16
            )
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.doubleClicked.connect(self.accept)
        table.stepped.connect(lambda step: self.preview.slider.setValue(self.preview.slider.value() + step))
        required(table.selectionModel()).currentRowChanged.connect(self._on_row)
        return table

    @property
    def is_loading(self) -> bool:
        """Whether more games are still to come."""
        return False

    def source_of(self, place: Place) -> Source:
        raise NotImplementedError

    def whole_filter(self) -> Filter:
        return self.filters.filter()

    def apply_filter(self) -> None:
        try:
            self.model.wanted = self.whole_filter()
        except PotezaError as error:
            self.status.setText(say(error.message))
        else:
            self._scrolled_to = None
            self.model.refresh()

    def show_changes(self) -> None:
        """The games have changed. The list stays where it is scrolled to, and keeps a selection of several games."""
        ranges = self._selected_ranges()
        if not self.is_loading or sum(map(len, ranges)) <= 1:
            self._scrolled_to = required(self.table.verticalScrollBar()).value() if ranges else None
            self.model.refresh()

    def select(self, game_id: int) -> None:
        self.model.current_id = game_id
        self.apply_filter()

    def choose(self, in_new_tab: bool) -> None:
        if not self.model.is_up_to_date:
            self._steps = partial(self.choose, in_new_tab)
        elif self.model.rowCount():
            self.open_game(self.model.current_id, lambda place: self.chosen.emit(place, in_new_tab))

    def open_game(self, game_id: int, show: Callable[[Place], object]) -> None:
        self.model.ask(requests.GetPlace(game_id), show)

    def find_neighbour(self, game_id: int, step: int, found: Callable[[int | None], object]) -> None:
        """Finds the game before or after one, as the list is filtered and sorted."""

        def answered(neighbour: int | None) -> None:
            if neighbour is None and (self.is_loading or not self.model.is_up_to_date):
                self._steps = partial(self.find_neighbour, game_id, step, found)
            else:
                found(neighbour)

        if self.model.is_up_to_date:
            self.model.ask(requests.GetNeighbour(self.model.listing, game_id, step), answered)
        else:
            answered(None)

    def with_selection(self, use: Callable[[Selection], object], is_for_deleting: bool = False) -> None:
        if ranges := self._selected_ranges() if is_for_deleting else self._exported_ranges():
            path = self.service.new_scratch_path()
            self.model.ask(requests.Select(self.model.listing, ranges, path, is_for_deleting), use)

    def run(self, request: Request[T], done: Callable[[T], object], can_cancel: bool = True) -> Job:
        self.notices.clear("job", "job problems", "job remarks", "problem")
        job = self.service.start(request, done, self.model.where)
        job.ended.connect(lambda: self._report(job))
        self.jobs.addWidget(JobBar(job, can_cancel))
        return job

    @property
    def news(self) -> Notices:
        """While the list is closed, its news goes to the main window."""
        return self.notices if self.isVisible() else self.context.notices

    def _report(self, job: Job) -> None:
        if job.remarks:
            self.news.add("job remarks", Notice(job.remarks, is_problem=False))
        self.news.problems(job.problems, "job problems")
        if report := self.news.current.get("job"):  # Where only two notices fit, the remarks wait behind this one.
            self.news.add("job", report)

    def _on_failure(self, problem: Message) -> None:
        self.news.problem(problem)

    def _selected_ranges(self) -> list[range]:
        chosen = required(self.table.selectionModel()).selection()
        ranges = {range(chosen[at].top(), chosen[at].bottom() + 1) for at in range(len(chosen))}
        return sorted(ranges, key=lambda one: one.start)

    def _on_listed(self, place: int) -> None:
        shown, wanted = self.model.rowCount(), self.model.current_id
        self.table.selectRow(place)
        if self._scrolled_to is not None:
            required(self.table.verticalScrollBar()).setValue(self._scrolled_to)
        self._on_row()
        if self.is_loading and wanted:  # The wanted game may not have been read yet.
            self.model.current_id = wanted
        only = self.model.wanted.collection
        total = sum(one.games for one in self.model.overview.collections if only in ("", one.name))
        games = tr_n("{count} game", "{count} games", total)
        self.status.setText(games if shown == total else tr("{games}; shown: {shown}", games=games, shown=shown))
        for widget in (self.confirm, self.export):
            widget.setEnabled(bool(shown))
        steps, self._steps = self._steps, None
        if steps:
            steps()

    def _on_row(self) -> None:
        game, fen = self.model.row_at(self.table.currentIndex().row()), self.model.wanted.fen
        if game and self.model.is_up_to_date:
            self.model.current_id = game.id
        if game and (game, fen) != self._previewed and self.isVisible():
            self._previewed = game, fen
            self.model.ask(requests.GetLine(game.id), lambda line: self.preview.show_game(game, line, fen))
        elif not self.model.rowCount():
            self._previewed = None
            self.preview.show_game(None, None)

    def _exported_ranges(self) -> list[range]:
        """With one row selected, which is just the cursor, the whole list is meant."""
        ranges = self._selected_ranges()
        return [range(self.model.rowCount())] if sum(map(len, ranges)) == 1 else ranges

    def _export(self) -> None:
        first, count = self.model.row_at(self.table.currentIndex().row()), sum(map(len, self._exported_ranges()))
        kinds = ["PGN (*.pgn)", "KIF (*.kifu)"][:: -1 if first and first.game == "shogi" else 1]
        title, name = tr_n("Export {count} game", "Export {count} games", count), tr("games") + kinds[0][6:-1]
        self.with_selection(
            lambda chosen: ask_file(self, self.notices, title, ";;".join(kinds), partial(self.export_to, chosen), name)
        )

    def export_to(self, selection: Selection, path: Path) -> None:
        def done(count: int) -> None:
            self.news.inform(Message("Saved as {file}. Games: {count}", file=path, count=count), "job")

        self.run(requests.Export(selection.file, path.absolute()), done)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.preview.setVisible(self.width() >= _WIDTH_FOR_PREVIEW and self.height() >= 2 * self.preview.width())
