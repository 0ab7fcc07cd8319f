"""The library's list of games, with what only the library can do around it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QResizeEvent, QShortcut
from PyQt6.QtWidgets import QFileDialog, QMenu, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import say, tr
from frontend.jobs.progress import Progress
from frontend.library import requests
from frontend.library.filters import Filter
from frontend.library.places import ARCHIVE_SUFFIXES, AwayError, holds_library, is_away, is_cut_off_copy
from frontend.library.records import ME, MY_GAMES, Collection, Double, ImportReport, Place
from frontend.library.requests import Selection
from frontend.message import Message, mark
from frontend.required import required
from frontend.rules.files import open_source
from frontend.rules.source import Source
from frontend.ui.context import AppContext
from frontend.ui.controls import button, combo_box
from frontend.ui.dialog import ask
from frontend.ui.language import keep
from frontend.ui.library.dialogs import ImportDialog, SyncDialog
from frontend.ui.library.doubles_dialog import DoublesDialog
from frontend.ui.library.game_list import GameList
from frontend.ui.library.game_menu import REMOVING, GameEntry
from frontend.ui.library.game_model import shown_name
from frontend.ui.notices import Notice, Notices, Offer
from frontend.ui.widgets import file_kinds
from frontend.ui.widgets.choices import link_button

_NARROWEST_COLLECTION = 120


class LibraryList(GameList):
    explore_wanted = pyqtSignal(Filter)
    page_wanted = pyqtSignal(Filter)
    report_wanted = pyqtSignal(Filter)
    insights_wanted = pyqtSignal(Filter)
    synced = pyqtSignal(object, str, Notices)
    """Emitted after a sync, with its `ImportReport`, the account's name, and where to say more about it."""
    deleting = pyqtSignal(list)
    """Emitted with the files of My games that are about to be deleted, so that their tabs can close."""

    tagged = pyqtSignal(list)
    """Emitted when tags have changed, with the open files of My games that are still to get theirs."""

    kind = "library"

    def __init__(self, parent: QWidget, context: AppContext, board_position: Callable[[], str]) -> None:
        super().__init__(parent, context, board_position)
        self.setAcceptDrops(True)
        self.open_files: Callable[[], list[Path]] = list
        """Returns the files of My games that are open in tabs."""
        self._undo_tags: Callable[[], None] | None = None
        self._collection_name, self._without_my_games = "", False
        self.collection = combo_box([(tr("All collections"), Filter())])
        self.collection.setMinimumContentsLength(22)
        self.collection.setMinimumWidth(90)
        keep(self, self.collection.setAccessibleName, "Collection")
        self.collection.activated.connect(self._on_collection)
        more, self._menu = button("More", lambda: None), QMenu(self)
        more.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._fill_menu)
        for widget in (self.collection, button("Import…", self.ask_for_files), button("Sync…", self.ask_to_sync), more):
            self.above.addWidget(widget)
        self.above.addStretch(1)
        self.above.addWidget(link_button(mark("Insights"), lambda: self.insights_wanted.emit(self.model.wanted)))
        self.above.addWidget(link_button(mark("Player's page"), self._show_player))
        self._report_link = link_button(mark("Opponent's report"), lambda: self.report_wanted.emit(self.model.wanted))
        self.above.addWidget(self._report_link)
        self.above.addWidget(
            link_button(mark("Explore these games"), lambda: self.explore_wanted.emit(self.model.wanted))
        )
        self._first_steps = button("Import games…", self.ask_for_files), button("Sync an account…", self.ask_to_sync)
        for widget in self._first_steps:
            self.empty_offers.addWidget(widget)
        self.delete = button("Delete", self._delete)
        self.footer.insertWidget(1, self.delete)
        self.add_entries(GameEntry(mark("Delete"), lambda _: self._delete(), REMOVING, keys="Del"))
        QShortcut(QKeySequence.StandardKey.Undo, self.table, self._undo_last, context=Qt.ShortcutContext.WidgetShortcut)
        self.model.listed.connect(lambda: self.notices.clear("away"))
        self.service.changed.connect(self._on_changed)
        self.service.progressed.connect(self._on_progress)

    @property
    def title(self) -> str:
        return tr(MY_GAMES) if self._collection_name == MY_GAMES else tr("Library")

    @property
    def total(self) -> int:
        wanted = self.model.wanted
        chosen = (one for one in self.model.overview.collections if wanted.collection in ("", one.name))
        return sum(one.games for one in chosen if not (wanted.without_my_games and one.name == MY_GAMES))

    @property
    def is_loading(self) -> bool:
        return bool(self.jobs.count() and self.service.jobs)

    @property
    def _current(self) -> Collection | None:
        return next((one for one in self.model.overview.collections if one.name == self._collection_name), None)

    def source_of(self, place: Place) -> Source:
        return open_source(place.path)

    def whole_filter(self) -> Filter:
        return (
            super().whole_filter()._replace(collection=self._collection_name, without_my_games=self._without_my_games)
        )

    def set_filter(self, wanted: Filter) -> None:
        self._collection_name, self._without_my_games = wanted.collection, wanted.without_my_games
        super().set_filter(wanted)

    def look_again(self) -> None:
        if not is_away(self.service.where.folder):
            self.service.take_in_changes()
        self.show_changes()
        if self.model.wanted.collection != MY_GAMES:  # Somebody who only plays needs no reader of many games.
            self.service.get_ready()

    def _on_progress(self, progress: Progress) -> None:
        if not self.model.is_up_to_date:
            self.status.setText(say(progress.text))

    def _on_failure(self, problem: Message) -> None:
        if is_away(self.service.where.folder):
            self._say_away()
        else:
            super()._on_failure(problem)

    def _say_away(self) -> None:
        offers: list[Offer] = [
            (mark("Try again"), self.look_again),
            (mark("Find it…"), self._ask_for_place),
            (mark("Start a new library"), partial(self.run, requests.StartAnew(), self._use)),
        ]
        self.news.problem(AwayError(self.service.where.folder).message, "away", offers)

    def _on_changed(self) -> None:
        if self.isVisible():
            self.show_changes()

    def _on_collection(self) -> None:
        chosen = Filter(*self.collection.currentData())
        self._collection_name, self._without_my_games = chosen.collection, chosen.without_my_games
        self.apply_filter()

    def _show_player(self) -> None:
        """Asks for the page of the player in the filter or, without one, of the first player of the current game."""
        wanted, game = self.model.wanted, self.model.row_at(self.table.currentIndex().row())
        self.page_wanted.emit(wanted._replace(player=wanted.player or (shown_name(game.first) if game else "")))

    def _describe(self) -> None:
        super()._describe()
        collections = self.model.overview.collections
        titles = {Filter(): tr("All collections"), Filter(without_my_games=True): tr("Imported games")}
        titles |= {
            Filter(name): f"{tr(name) if name == MY_GAMES else name} ({games})" for name, games, _ in collections
        }
        self.collection.clear()
        for scope, title in titles.items():
            self.collection.addItem(title, scope)
            if scope == Filter(self._collection_name, self._without_my_games):
                self.collection.setCurrentIndex(self.collection.count() - 1)
        self.delete.setEnabled(bool(self.model.rowCount()))
        is_mine = self._collection_name == MY_GAMES
        is_empty = not self.total and not self.is_loading
        for widget in self._first_steps:
            widget.setVisible(is_empty and not is_mine)
        if is_empty:
            advice = (
                tr("Every game that you play or enter is kept here.")
                if is_mine
                else tr("Drop PGN or KIF files, folders or archives here, or fetch your games from a website.")
            )
            self.empty.say(tr("There are no games here yet."), advice)

    def _fill_menu(self) -> None:
        self._menu.clear()
        is_removable, can_undo = self._collection_name not in ("", MY_GAMES), self.model.overview.can_undo
        for text, act, is_enabled in (
            (tr("Import a folder…"), self._ask_for_folder, True),
            (tr("Remove this collection"), self._remove, is_removable),
            (tr("Probable doubles…"), self._find_doubles, self._collection_name != MY_GAMES),
            (tr("Undo the last deletion"), self._undo, can_undo),
            (tr("Free the space of deleted games…"), self._ask_to_compact, can_undo),
            (tr("Check the library"), lambda: self.run(requests.Check(), self._on_checked), True),
            (tr("Mend and rebuild the library"), self._rebuild, not self.service.jobs),
            (tr("Choose or move the library's folder…"), self._ask_for_place, not self.service.jobs),
        ):
            action = required(self._menu.addAction(text))
            action.setEnabled(is_enabled)
            action.triggered.connect(lambda _, act=act: self.notices.attempt(act))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """A narrow list leaves the way to the report to the player's page."""
        super().resizeEvent(event)
        widgets = (required(self.above.itemAt(place)).widget() for place in range(self.above.count()))
        widths = (
            one.sizeHint().width() + self.above.spacing() for one in widgets if one and one is not self.collection
        )
        self._report_link.setVisible(self.width() >= _NARROWEST_COLLECTION + sum(widths))

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and (data := event.mimeData()) and any(url.isLocalFile() for url in data.urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event and (data := event.mimeData()):
            event.acceptProposedAction()
            self.ask_to_import([Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()])

    def _ask_for_paths(self, title: str, mode: QFileDialog.FileMode, use: Callable[[list[Path]], object]) -> None:
        dialog = QFileDialog(self, title)
        dialog.setFileMode(mode)
        if mode is QFileDialog.FileMode.ExistingFiles:
            dialog.setNameFilter(file_kinds.readable_games("", *ARCHIVE_SUFFIXES))
        ask(dialog, self.notices, lambda: use([Path(name) for name in dialog.selectedFiles()]))

    def ask_for_files(self) -> None:
        self._ask_for_paths(tr("Import games"), QFileDialog.FileMode.ExistingFiles, self.ask_to_import)

    def _ask_for_folder(self) -> None:
        self._ask_for_paths(tr("Import games"), QFileDialog.FileMode.Directory, self.ask_to_import)

    def ask_to_import(self, paths: Sequence[Path], encoding: str | None = None) -> None:
        def begin() -> None:
            files = [path.absolute() for path in paths]
            request = requests.Import(files, dialog.collection.currentText(), dialog.encoding.currentData())
            self.run(request, self._on_imported)

        if paths:
            self.service.get_ready()
            dialog = ImportDialog(self, paths, self.model.overview.collections, self._collection_name, encoding)
            ask(dialog, self.notices, begin)

    def ask_to_sync(self) -> None:
        accounts = (one.account for one in (self._current, *self.model.overview.collections) if one and one.account)
        dialog = SyncDialog(self, next(accounts, None))

        def begin() -> None:
            name, is_mine = dialog.name.text().strip().removeprefix("@"), dialog.is_mine.isChecked()

            def done(report: ImportReport) -> None:
                if is_mine:
                    self.service.ask(self, requests.JoinNames(ME, [name], keeps_others=True))
                self._on_imported(report)
                self.synced.emit(report, name, self.news)

            self.run(requests.SyncAccount(dialog.site.currentData(), name), done)

        ask(dialog, self.notices, begin)

    def _on_imported(self, report: ImportReport) -> None:
        offers = [(mark("Compare the doubles"), partial(self._find_doubles, report.collection))]
        self.news.inform(report.message, "job", offers if report.doubles else ())

    def _find_doubles(self, collection: str | None = None) -> None:
        def show(found: list[Double]) -> None:
            if found:
                dialog = DoublesDialog(self, self.service, found)
                dialog.open_wanted.connect(self._open_both)
                ask(dialog, self.notices)
            else:
                self.news.inform(Message("No game seems to be there twice."), "job")

        self.run(requests.FindDoubles(collection or self._collection_name), show)

    def _open_both(self, double: Double) -> None:
        for game in double.games:
            self.model.ask(requests.GetPlace(game.id), lambda place: self.chosen.emit(place, True), f"open {game.id}")

    def _delete(self) -> None:
        def delete(selection: Selection) -> None:
            self.deleting.emit(selection.my_files)
            self.run(requests.Delete(selection.file), self._on_deleted, can_cancel=False)

        self.with_selection(delete, is_for_deleting=True)

    def set_tags(self, selection: Selection, tags: dict[str, str]) -> None:
        backup = self.service.new_scratch_path()

        def undone(answer: requests.Tagged) -> None:
            self.tagged.emit(answer.left)
            self.news.inform(Message("The old tags are back."), "job")

        def undo() -> None:
            self._undo_tags = None
            self.run(requests.RestoreTags(backup, self.open_files()), undone, can_cancel=False)

        def done(answer: requests.Tagged) -> None:
            self._undo_tags = undo
            self.tagged.emit(answer.left)
            report = Message("Games whose tags were changed: {count}", count=answer.count_changed)
            self.news.inform(report, "job", [(mark("Undo"), undo)])

        self.run(requests.TagGames(selection.file, tags, backup, self.open_files()), done, can_cancel=False)

    def _undo_last(self) -> None:
        (self._undo_tags or self._undo)()

    def _remove(self) -> None:
        name, self._collection_name = self._collection_name, ""
        self.run(requests.RemoveCollection(name), self._on_deleted, can_cancel=False)
        self.apply_filter()

    def _on_deleted(self, count: int) -> None:
        self._undo_tags = None
        self.news.inform(Message("Games deleted: {count}", count=count), "job", [(mark("Undo"), self._undo)])

    def _undo(self) -> None:
        def done(count: int) -> None:
            self.news.inform(Message("Games brought back: {count}", count=count), "job")

        self.run(requests.Undo(), done, can_cancel=False)

    def _ask_to_compact(self) -> None:
        compact = partial(self.run, requests.Compact(), lambda answer: None)
        warning = Message("Deleted games can then no longer be brought back.")
        self.notices.inform(warning, "job", [(mark("Free the space"), compact)])

    def _on_checked(self, problems: list[Message]) -> None:
        if problems:
            self.news.add("job", Notice(problems, True, [(mark("Mend it"), self._rebuild)]))
        else:
            games = sum(one.games for one in self.model.overview.collections)
            self.news.inform(Message("The library is sound. Games: {count}", count=games), "job")

    def _rebuild(self) -> None:
        self.run(requests.Rebuild(), lambda answer: self.news.inform(Message("The library has been rebuilt."), "job"))

    def _ask_for_place(self) -> None:
        title = tr("Choose a library's folder, or a folder to move this library to")
        self._ask_for_paths(title, QFileDialog.FileMode.Directory, lambda paths: self.use_folder(paths[0]))

    def use_folder(self, folder: Path) -> None:
        """Uses the library in this folder or, if the folder has none, moves the present library there."""
        self.service.ask(self, requests.Close())
        if holds_library(folder) and not is_cut_off_copy(folder, self.service.where.folder):
            self._use(folder)
        elif is_away(self.service.where.folder):
            self._say_away()
            self.news.problem(Message("{folder} holds no library.", folder=folder))
        else:
            self.run(requests.Move(folder.absolute()), lambda answer: self._use(folder))

    def _use(self, folder: Path) -> None:
        self.context.settings[keys.LIBRARY_FOLDER] = str(folder.absolute())
        self.news.inform(Message("The library is now in {folder}.", folder=folder), "job")
        self.show_filter(Filter())
        self.service.take_in_changes()
