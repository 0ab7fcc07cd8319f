"""The one list of games, for the library and for plain files: filters, table, preview and export."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QPoint, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PyQt6.QtWidgets import QAbstractButton, QMenu, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.config.tab_list import Fields
from frontend.jobs.job import Job
from frontend.jobs.requests import Request
from frontend.library import requests
from frontend.library.filters import Filter
from frontend.library.records import Place
from frontend.library.requests import Selection
from frontend.message import Message, PotezaError, mark
from frontend.required import required
from frontend.rules.source import Source
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, button, card, column, row
from frontend.ui.dialog import ask_file
from frontend.ui.language import follow
from frontend.ui.library.filter_bar import FilterBar
from frontend.ui.library.filter_record import filter_record, recorded_filter
from frontend.ui.library.game_menu import GROUPS, OPENING, GameEntry
from frontend.ui.library.game_model import COLUMNS, GameModel
from frontend.ui.library.game_table import GameTable
from frontend.ui.library.preview import Preview
from frontend.ui.notices import Notice, Notices
from frontend.ui.widgets.choices import EmptyNote, main_button
from frontend.ui.widgets.job_bar import JobBar
from frontend.ui.widgets.notice_area import NoticeArea

T = TypeVar("T")

_SIZE_FOR_PREVIEW = 900, 480
_ROOMY_HEIGHT = 520
_REMEMBER_AFTER_MS = 300
_MOST_OPENED = 20


class GameList(QWidget):
    """A list of games with its filters and its preview. A subclass says where the games are."""

    chosen = pyqtSignal(Place, bool)
    """Emitted with the game to open, and whether it should get a new tab."""
    left = pyqtSignal()
    """Emitted when the user wants to go back to the board."""
    changed = pyqtSignal()
    """Emitted when the filter, the order or the row has changed."""

    kind = ""
    """The name under which the list's tab is recorded."""

    def __init__(self, parent: QWidget | None, context: AppContext, board_position: Callable[[], str]) -> None:
        super().__init__(parent)
        self.hide()
        self.context = context
        self.service = context.library
        self.notices = Notices()
        self.model = GameModel(self, self.service)
        self.filters = FilterBar(context, lambda: self.model.where, board_position)
        self.preview = Preview(context)
        self.status, self.table = ElidedLabel("muted"), GameTable(self.model)
        self.entries: Sequence[GameEntry] = ()
        """The entries that features have added to the menu of the selected games."""
        self._own_entries: list[GameEntry] = []
        self.add_entries(
            GameEntry(mark("Open"), GameList.choose, OPENING),
            GameEntry(mark("Export…"), lambda _: self._export(self.selected_ranges())),
        )
        self.menu = QMenu(self)
        self._previewed: object = None
        self._scrolled_to: int | None = None
        self._steps: Callable[[], None] | None = None
        """What waits for the list to be up to date: opening a game, or a step to the next."""
        self._remember = QTimer(self)  # A held arrow key must not refresh the window's commands at each row.
        self._remember.setSingleShot(True)
        self._remember.timeout.connect(self.changed)
        self.empty_offers = row()
        self._clear = button("Clear the filters", self._clear_filters)
        offers = QWidget()
        offers.setLayout(self.empty_offers)
        self.empty = EmptyNote(self._clear, offers)
        required(self.table.viewport()).setLayout(column(self.empty))
        self.empty.hide()
        self._for_games = (
            button("Export…", lambda: self._export(self._exported_ranges())),
            button("Open in a new tab", partial(self.choose, in_new_tab=True)),
            main_button(mark("Open"), self.choose),
        )
        self.stop = button("Stop", self.model.stop)
        self.stop.hide()
        progress = row(self.stop, self.status)  # Here no other button takes the place of Stop when a search ends.
        progress.setStretch(1, 1)
        self.above, self.jobs, self.footer = row(), column(spacing=2), row(progress, *self._for_games)
        self.footer.setStretch(0, 1)
        self._notice_area = NoticeArea(context.notices, self.notices)
        self._notice_area.setFocusProxy(self.table)
        middle = row(card(column(self.table, margin=2)), self.preview)
        layout = column(self.above, self.filters, middle, self.jobs, self._notice_area, self.footer)
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)
        self.filters.changed.connect(self.apply_filter)
        self.model.listed.connect(self._on_listed)
        self.model.progressed.connect(lambda: self._describe() if self.model.listing else None)
        self.model.modelAboutToBeReset.connect(self._hold_scrolling)
        self.model.dataChanged.connect(self._on_row)
        self.model.failed.connect(self._on_failure)
        self.table.doubleClicked.connect(lambda: self.choose())
        self.table.new_tab_wanted.connect(partial(self.choose, in_new_tab=True))
        self.table.menu_wanted.connect(self._show_menu)
        self.table.stepped.connect(self.preview.moves.step)
        required(self.table.selectionModel()).currentRowChanged.connect(self._on_row)
        follow(self, lambda: self._describe() if self.model.listing else None)

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def tip(self) -> str:
        return ""

    @property
    def is_loading(self) -> bool:
        """Whether more games are still to come."""
        return False

    @property
    def can_change(self) -> bool:
        """Whether the selected games can be changed just now."""
        return self.model.is_up_to_date and not self.is_loading

    def set_tags(self, selection: Selection, tags: dict[str, str]) -> None:
        """Gives the games these tags, and offers to undo that. A tag with an empty value is removed."""
        raise NotImplementedError

    def source_of(self, place: Place) -> Source:
        raise NotImplementedError

    def look_again(self) -> None:
        """Brings the list up to date. It is called whenever the list comes into view."""
        raise NotImplementedError

    def record(self) -> Fields:
        order, is_descending = self.model.order
        wanted, game = filter_record(self.model.wanted), self.model.current_id
        return {"filter": wanted, "order": order.value, "is_descending": is_descending, "game": game}

    def restore(self, fields: Fields) -> None:
        """Takes the filter, the order and the row from a record. The games are listed when they come into view."""
        wanted = recorded_filter(fields.get("filter", {}))
        place = next((at for at, order in enumerate(COLUMNS) if order.value == fields.get("order")), 0)
        self.table.sortByColumn(place, Qt.SortOrder(int(bool(fields.get("is_descending")))))
        self.set_filter(wanted)
        self.model.current_id = int(fields.get("game", 0))
        if self.model.listing:  # The sorting has already asked for a list, without this filter and row.
            self.model.refresh()

    def set_filter(self, wanted: Filter) -> None:
        """Fills in the filter's fields, without listing the games."""
        self.filters.show_filter(wanted)
        self.model.wanted = self.whole_filter()

    def show_filter(self, wanted: Filter) -> None:
        self.model.current_id = 0
        self.set_filter(wanted)
        self.apply_filter()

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
        """Lists the games again without scrolling. While more are coming, it waits if several are selected."""
        ranges = self.selected_ranges()
        if not self.is_loading or sum(map(len, ranges)) <= 1:
            self._scrolled_to = required(self.table.verticalScrollBar()).value() if ranges else None
            self.model.refresh()

    def select(self, game_id: int) -> None:
        """Puts the cursor on a game the next time that the games are listed."""
        if game_id != self.model.current_id:
            self.table.clearSelection()
        self.model.current_id = game_id

    def choose(self, in_new_tab: bool = False) -> None:
        """Opens the game under the cursor or, if several are selected, each of them in a tab of its own."""
        if not self.model.is_up_to_date:
            self._steps = partial(self.choose, in_new_tab)
        elif (count := self.selected_count) > _MOST_OPENED:
            self.notices.problem(
                Message("At most {most} games can be opened at once. Selected: {count}", count=count, most=_MOST_OPENED)
            )
        elif count > 1:
            self.model.ask(requests.GetPlaces(self.model.listing, self.selected_ranges()), self._open_all)
        elif self.model.rowCount():
            self.open_game(self.model.current_id, lambda place: self.chosen.emit(place, in_new_tab))

    def _open_all(self, places: list[Place]) -> None:
        for place in places:
            self.chosen.emit(place, True)

    def add_entries(self, *entries: GameEntry) -> None:
        """Adds entries that only this list has to the menu of the selected games."""
        self._own_entries += entries
        for entry in entries:
            if entry.keys:
                run, only_here = partial(self._run_entry, entry), Qt.ShortcutContext.WidgetShortcut
                QShortcut(QKeySequence(entry.keys), self.table, run, context=only_here)

    def _can_run(self, entry: GameEntry) -> bool:
        return bool(self.selected_count and (entry.when is None or entry.when(self)))

    def _run_entry(self, entry: GameEntry) -> None:
        if self._can_run(entry):
            self.notices.attempt(lambda: entry.run(self))

    def _show_menu(self, point: QPoint) -> None:
        self.menu.clear()
        for group in GROUPS:
            for entry in [one for one in (*self._own_entries, *self.entries) if one.group == group]:
                keys = QKeySequence(entry.keys).toString(QKeySequence.SequenceFormat.NativeText)
                action = required(self.menu.addAction(f"{tr(entry.text)}\t{keys}".rstrip()))
                action.setEnabled(self._can_run(entry))
                action.triggered.connect(lambda _, entry=entry: self._run_entry(entry))
            self.menu.addSeparator()
        self.menu.popup(point)

    def open_game(self, game_id: int, show: Callable[[Place], object]) -> None:
        self.model.ask(requests.GetPlace(game_id, self.model.wanted), show)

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

    @property
    def selected_count(self) -> int:
        return sum(map(len, self.selected_ranges()))

    def with_selected(self, use: Callable[[Selection], object]) -> None:
        """Calls `use` with just the selected games, in the order of the list."""
        self.with_rows(self.selected_ranges(), use)

    def with_selected_file(self, use: Callable[[Path], object]) -> None:
        """Calls `use` with a scratch file that holds the selected games. It lasts until the window closes."""
        path = self.service.new_scratch_path() / (tr("games") + (".kifu" if self._is_at_shogi else ".pgn"))
        self.with_selected(lambda chosen: self.run(requests.Export(chosen.file, path), lambda count: use(path)))

    def with_selection(self, use: Callable[[Selection], object], is_for_deleting: bool = False) -> None:
        self.with_rows(self.selected_ranges() if is_for_deleting else self._exported_ranges(), use, is_for_deleting)

    def with_rows(self, ranges: list[range], use: Callable[[Selection], object], is_for_deleting: bool = False) -> None:
        if ranges:
            path = self.service.new_scratch_path()
            self.model.ask(requests.Select(self.model.listing, ranges, path, is_for_deleting), use)

    def run(
        self, request: Request[T], done: Callable[[T], object], can_cancel: bool = True, is_for_library: bool = False
    ) -> Job:
        """Starts a job on this list's games or, with `is_for_library`, on the library even if the list is a file's."""
        self.notices.clear("job", "job problems", "job remarks", "problem")
        job = self.service.start(request, done, None if is_for_library else self.model.where)
        job.ended.connect(lambda: self._report(job))
        self.jobs.addWidget(JobBar(job, can_cancel))
        if self.is_loading and self.empty.isVisible():
            self._describe()
        return job

    @property
    def news(self) -> Notices:
        """Returns where the list's news will be seen, which is the window's notices while another tab is shown."""
        return self.notices if self.isVisible() else self.context.notices

    def _report(self, job: Job) -> None:
        if job.remarks:
            self.news.add("job remarks", Notice(job.remarks, is_problem=False))
        self.news.problems(job.problems, "job problems")
        if report := self.news.current.get("job"):  # Where only two notices fit, the remarks wait behind this one.
            self.news.add("job", report)

    def _on_failure(self, problem: Message) -> None:
        self.news.problem(problem)

    def selected_ranges(self) -> list[range]:
        chosen = required(self.table.selectionModel()).selection()
        ranges: list[range] = []
        for top, bottom in sorted((chosen[at].top(), chosen[at].bottom()) for at in range(len(chosen))):
            last = ranges.pop() if ranges and top <= ranges[-1].stop else range(top, top)
            ranges.append(range(last.start, max(last.stop, bottom + 1)))
        return ranges

    def _hold_scrolling(self) -> None:
        if self.model.is_continued:
            self._scrolled_to = required(self.table.verticalScrollBar()).value() or None

    def _on_listed(self, place: int) -> None:
        wanted = self.model.current_id
        self.table.selectRow(place)
        if self._scrolled_to is not None:
            required(self.table.verticalScrollBar()).setValue(self._scrolled_to)
        else:  # After a restart the table has not been laid out for its rows yet, and so has not scrolled.
            self.table.updateGeometries()
            self.table.scrollTo(self.table.currentIndex())
        self._on_row()
        if (self.is_loading or self.model.is_searching) and wanted:  # The wanted game may not have been found yet.
            self.model.current_id = wanted
        self._describe()
        self._fit_preview()
        self.changed.emit()
        steps, self._steps = self._steps, None
        if steps:
            steps()

    @property
    def total(self) -> int:
        """Returns the number of games that the list has without its filters."""
        return sum(one.games for one in self.model.overview.collections)

    def _describe(self) -> None:
        shown, total = self.model.rowCount(), self.total
        part = tr_n("{shown} of {count} game", "{shown} of {count} games", total, shown=shown)
        self.status.setText(tr_n("{count} game", "{count} games", total) if shown == total else part)
        is_searching, percent = self.model.is_searching, int(100 * self.model.share)
        if is_searching:
            self.status.setText(tr("Searching… Found so far: {count}", count=shown))
        elif percent < 100:
            self.status.setText(
                tr("Stopped after {percent}% of the games. Found: {count}", percent=percent, count=shown)
            )
        self.stop.setVisible(is_searching)
        for widget in self._for_games:
            widget.setEnabled(bool(shown))
        if self.is_loading:
            self.empty.say(tr("No games so far."), tr("The games are still being read."))
        else:
            self.empty.say(tr("No game fits these filters.") if total else tr("There are no games here yet."))
        self.empty.setVisible(not shown and percent == 100)
        self._clear.setVisible(bool(total))

    def _clear_filters(self) -> None:
        self.filters.clear()
        self.table.setFocus()

    def _on_row(self) -> None:
        game, wanted = self.model.row_at(self.table.currentIndex().row()), self.model.wanted
        if game and self.model.is_up_to_date and game.id != self.model.current_id:
            self.model.current_id = game.id
            self._remember.start(_REMEMBER_AFTER_MS)
        if game and (game, wanted) != self._previewed and self.isVisible():
            self._previewed = game, wanted
            self.model.ask(
                requests.GetLine(game.id, wanted), lambda line: self.preview.show_game(game, line, wanted.fen)
            )
        elif not self.model.rowCount():
            self._previewed = None
            self.preview.show_game(None, None)

    def _exported_ranges(self) -> list[range]:
        """Returns the selected rows. One selected row is just the cursor, and stands for the whole list."""
        ranges = self.selected_ranges()
        return [range(self.model.rowCount())] if sum(map(len, ranges)) == 1 else ranges

    @property
    def _is_at_shogi(self) -> bool:
        game = self.model.row_at(self.table.currentIndex().row())
        return bool(game and game.game == "shogi")

    def _export(self, ranges: list[range]) -> None:
        count = sum(map(len, ranges))
        kinds = ["PGN (*.pgn)", "KIF (*.kifu)"][:: -1 if self._is_at_shogi else 1]
        title, name = tr_n("Export {count} game", "Export {count} games", count), tr("games") + kinds[0][6:-1]
        self.with_rows(
            ranges,
            lambda chosen: ask_file(self, self.notices, title, ";;".join(kinds), partial(self.export_to, chosen), name),
        )

    def export_to(self, selection: Selection, path: Path) -> None:
        def done(count: int) -> None:
            self.news.inform(Message("Saved as {file}. Games: {count}", file=path, count=count), "job")

        self.run(requests.Export(selection.file, path.absolute()), done)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Enter opens the game under the cursor, also from a filter's field, and Escape stops or goes back."""
        key, focus = event.key() if event else None, self.focusWidget()
        if key == Qt.Key.Key_Escape and self.model.is_searching:
            self.model.stop()
        elif key == Qt.Key.Key_Escape:
            self.left.emit()
        elif not event or key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focus, QAbstractButton):
            focus.click()
        else:
            self.choose(in_new_tab=bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._notice_area.set_roomy(self.height() >= _ROOMY_HEIGHT)
        self._fit_preview()

    def _fit_preview(self) -> None:
        width, height = _SIZE_FOR_PREVIEW
        self.preview.set_width(max(1, min(self.width() * 27 // 100, self.height() // 2 - 30)))
        self.preview.setVisible(self.width() >= width and self.height() >= height and self.model.rowCount() > 0)
