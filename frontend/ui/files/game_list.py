"""The games of one file."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PyQt6.QtCore import QItemSelection, QItemSelectionModel, Qt, pyqtSignal
from PyQt6.QtWidgets import QMenu, QToolButton, QWidget

from frontend.config.atomic import replacing
from frontend.config.i18n import tr
from frontend.config.paths import to_config
from frontend.config.tab_list import Fields
from frontend.jobs.job import Job
from frontend.library import requests
from frontend.library.records import Place
from frontend.library.requests import SMALL_FILE_BYTES, Selection, Where
from frontend.required import required
from frontend.rules.files import open_source
from frontend.rules.source import Source
from frontend.ui.context import AppContext
from frontend.ui.controls import flat_button, label
from frontend.ui.files.file_changes import FileChanges
from frontend.ui.language import keep
from frontend.ui.library.game_list import GameList
from frontend.ui.library.game_menu import FileUse
from frontend.ui.widgets.encodings import encoding_box

_MOST_RECORDED_BYTES = 2**20
_MANY_GAMES = 1000


class FileGames(GameList):
    """The id of each game in this list is its number in the file."""

    rewritten = pyqtSignal(bool)
    """Emitted when the user has changed the file from this list, with whether only tags have changed."""

    kind = "file"

    def __init__(
        self, parent: QWidget | None, context: AppContext, source: Source, board_position: Callable[[], str]
    ) -> None:
        super().__init__(parent, context, board_position)
        self.source = source
        self._job: Job | None = None
        self._moved_rows: range | None = None
        self._changes = FileChanges(self)
        self.model.listed.connect(self._select_moved_rows)
        self.encoding = encoding_box(source.file.chosen_encoding)
        self.encoding.setMinimumContentsLength(6)  # In a narrow window, the number of games needs the room.
        view = required(self.encoding.view())
        view.setMinimumWidth(view.sizeHintForColumn(0) + 2 * view.fontMetrics().height())
        keep(self, lambda text: self.encoding.setItemText(0, text), "Guess")
        self.encoding.activated.connect(lambda: self.notices.attempt(self._reread))
        self.uses: Sequence[FileUse] = ()
        self.uses_menu = QMenu(self)
        self.uses_menu.aboutToShow.connect(self._list_uses)
        use = flat_button("Use this file…", lambda: None)
        use.setMenu(self.uses_menu)
        use.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        use.setProperty("role", "link")
        for place, widget in enumerate((use, label("Encoding"), self.encoding) if source.file.stamp else (), 1):
            self.footer.insertWidget(place, widget)

    def _list_uses(self) -> None:
        self.uses_menu.clear()
        for text, run in self.uses:
            action = required(self.uses_menu.addAction(tr(text)))
            action.triggered.connect(lambda _, run=run: self.notices.attempt(partial(run, self.source)))

    @property
    def title(self) -> str:
        return self.source.path.name

    @property
    def tip(self) -> str:
        return str(self.source.path) if self.source.file.stamp else ""

    @property
    def is_loading(self) -> bool:
        return self._job is not None

    @property
    def can_change(self) -> bool:
        is_file = self.source.file.stamp is not None and self.source.path.is_file() and not self.source.is_database
        return super().can_change and is_file and not self._changes.is_busy

    def set_tags(self, selection: Selection, tags: dict[str, str]) -> None:
        self._changes.set_tags(selection, tags)

    def show_rewritten(self, rows: range | None, is_of_tags: bool) -> None:
        """Lists the file after a change. With `rows`, the list takes the file's order, and they are selected."""
        self._moved_rows, ranges = rows, self.selected_ranges()
        if rows:
            self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
            self.model.current_id = rows.start + 1
        elif ranges and not is_of_tags and (first := self.model.row_at(ranges[0].start)):
            self.model.current_id = min(first.id, max(1, self.total - self.selected_count))
        self.read_changes()
        self.rewritten.emit(is_of_tags)

    def _select_moved_rows(self) -> None:
        if (rows := self._moved_rows) and not self.is_loading:
            self._moved_rows, flags = None, QItemSelectionModel.SelectionFlag
            block = QItemSelection(self.model.index(rows[0], 0), self.model.index(rows[-1], 0))
            required(self.table.selectionModel()).select(block, flags.ClearAndSelect | flags.Rows)

    def source_of(self, place: Place) -> Source:
        return self.source

    def record(self) -> Fields:
        """Games that are in no file, such as pasted ones, are recorded as text."""
        path, file = self.source.path, self.source.file
        if file.stamp:
            return {"path": to_config(path), "encoding": file.chosen_encoding, **super().record()}
        return {"name": path.name, "text": self._text, **super().record()}

    def look_again(self) -> None:
        if not self.read_changes():
            self.show_changes()

    def read_changes(self) -> bool:
        """Lists the file if that has not been done, or if the file has changed since. Returns whether it does."""
        if self.source.file.has_changed():
            self.source = self.source.reopened()
        elif self.model.where:
            return False
        self._load()
        return True

    def apply_filter(self) -> None:
        if self.model.where:  # Until the file has been read, the model would ask the library.
            super().apply_filter()

    def discard(self) -> None:
        """Stops the reading of the file, and frees the space of its list."""
        if self._job:
            self._job.cancel()
        if where := self.model.where:
            self.service.ask(self.service, requests.Close(), where=where, topic=str(where.folder))

    def _load(self) -> None:
        self.discard()
        folder, path, file = self.service.new_scratch_path(), self.source.path, self.source.file
        encoding = file.chosen_encoding
        if not (file.stamp and path.is_file()):  # The worker needs a file even for what was pasted or piped.
            path, encoding = folder / "text" / path.name, "utf-8" if file.wide else encoding
            with replacing(path, lock=False) as copy:
                copy.writelines(file.pieces(0))
        self.model.where = Where(folder, path, encoding)
        if path.stat().st_size <= SMALL_FILE_BYTES and not self.source.is_database:
            self.model.ask(requests.ListFile(), lambda answer: None, topic=str(folder))
        else:
            self._job = self.run(requests.ListFile(), lambda answer: None)
            self._job.committed.connect(self.show_changes)
            self._job.ended.connect(self._on_loaded)
        self.apply_filter()

    def _on_loaded(self) -> None:
        self._job = None
        self.show_changes()
        if self.total >= _MANY_GAMES:  # The job's own compiler has ended with it.
            self.service.get_ready()

    @cached_property
    def _text(self) -> str:
        file = self.source.file
        with file.opened() as stream:
            data = stream.read(_MOST_RECORDED_BYTES + 1)
        return file.decode(data) if len(data) <= _MOST_RECORDED_BYTES else ""

    def _reread(self) -> None:
        self.source = open_source(self.source.path, self.encoding.currentData())
        self._load()
