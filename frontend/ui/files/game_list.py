"""The games of one file, or the user's saved games."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from PyQt6.QtCore import QModelIndex, Qt, pyqtSignal
from PyQt6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.document.my_games import discard, saved_games
from frontend.game.files import Entry
from frontend.game.outcome import RESULTS, UNFINISHED
from frontend.idle_task import IdleTask
from frontend.message import PotezaError
from frontend.required import required
from frontend.rules.files import open_source
from frontend.rules.source import Source
from frontend.text.outcomes import result_text
from frontend.ui.controls import ElidedLabel, button, combo_box, label, row
from frontend.ui.dialog import Dialog
from frontend.ui.files.game_model import FIELDS, Filter, GameModel
from frontend.ui.notation.opening_names import OpeningNames

_ENCODINGS = (
    "utf-8", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1257", "iso8859-2", "cp437", "cp850", "cp852",
    "mac-roman", "utf-16", "cp932", "euc_jp", "gb18030",
)  # fmt: skip
_BATCH = 200
# Redrawing the table after every slice would take a third of the time that a large file needs.
_SECONDS_BETWEEN_REDRAWS = 0.5
# Naming an opening from the moves means reading the game, which is too slow for more.
_MOST_GAMES_NAMED_BY_MOVES = 3000
_WIDTHS = {"number": 64, "result": 76, "date": 96}


class GameList(Dialog):
    """It is kept while it is closed, and with it its filter, its order and its row."""

    chosen = pyqtSignal(Source, Entry, bool)
    """The flag asks for a new tab."""

    def __init__(self, parent: QWidget | None, title: str, names: OpeningNames) -> None:
        super().__init__(parent, title, tr("Open"))
        self._names = names
        self.model = GameModel()
        self.loader = IdleTask(self, seconds=0.04)
        self.loader.progressed.connect(self._on_progress)
        self._redraw_at = 0.0
        self.status = ElidedLabel("muted")
        self.loader.failed.connect(lambda problem: self.status.setText(say(problem)))
        self.player, self.date, self.opening = map(
            self._filter_field, (tr("Player"), tr("Date: 1997.05 or 1990-1999"), tr("Opening"))
        )
        self.result_choice = combo_box(
            [(tr("Any result"), ""), *((result_text(one), one) for one in (*RESULTS.values(), UNFINISHED))]
        )
        self.result_choice.setAccessibleName(tr("Result"))
        self.result_choice.currentIndexChanged.connect(self._filter)
        self.table = table = QTableView()
        table.setModel(self.model)
        table.setAccessibleName(title)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setAlternatingRowColors(True)
        required(table.verticalHeader()).hide()
        required(table.verticalHeader()).setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = required(table.horizontalHeader())
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for name, width in _WIDTHS.items():
            header.setSectionResizeMode(FIELDS.index(name), QHeaderView.ResizeMode.Interactive)
            header.resizeSection(FIELDS.index(name), width)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: self._choose(in_new_tab=False))
        self.model.modelReset.connect(self._select_wanted)
        required(table.selectionModel()).currentRowChanged.connect(self._on_row)
        self._wanted: object = None
        self.footer = row(self.status)
        self.footer.setStretch(0, 1)
        self.fill(row(self.player, self.result_choice, self.date, self.opening), table, self.footer)
        self.resize(940, 560)
        table.setFocus()

    def source_of(self, entry: Entry) -> tuple[Source, Entry]:
        raise NotImplementedError

    def identity(self, entry: Entry) -> object:
        """What a game is known by when the list is read again."""
        return entry.number

    def select(self, identity: object) -> None:
        self._wanted = identity
        self._select_wanted()

    def _select_wanted(self) -> None:
        """The row stays on its game through sorting, filtering and reading again. Without it, it is the first."""
        wanted = self._wanted
        places = (place for place, one in enumerate(self.model.shown) if self.identity(one) == wanted)
        self.table.selectRow(0 if wanted is None else next(places, 0))
        self.table.scrollTo(self.table.currentIndex())
        self._wanted = wanted

    def _on_row(self, index: QModelIndex) -> None:
        if index.isValid():
            self._wanted = self.identity(self.model.shown[index.row()])

    def load(self, entries: Iterator[Entry], batch: int) -> None:
        self.model.entries = []
        self.model.rearrange()
        self._redraw_at = 0.0
        self.loader.start(self._read(entries, batch))

    def _read(self, entries: Iterator[Entry], batch: int) -> Iterator[None]:
        listed = self.model.entries
        while more := list(islice(entries, batch)):
            listed += more
            yield
        self._show_new()
        yield from self._names.wait()
        is_small = len(listed) <= _MOST_GAMES_NAMED_BY_MOVES
        for place, entry in enumerate(listed):
            if len(entry.opening) <= 3 and (name := self._opening_of(entry, is_small)):
                listed[place] = entry._replace(opening=name)
            if is_small or not place % _BATCH:
                yield
        bar = required(self.table.verticalScrollBar())
        scrolled = bar.value()
        self.model.rearrange()
        bar.setValue(scrolled)

    def _opening_of(self, entry: Entry, by_moves: bool) -> str:
        if by_moves:
            try:
                source, own = self.source_of(entry)
                game = source.read(own).game
            except PotezaError:
                game = None
            if game and (name := self._names.of(game.root.end().position)):
                return (entry.opening or name[:3]) + name[3:]  # The file's own code stands.
        return self._names.of_code(entry.opening) if entry.opening else ""

    def _filter_field(self, hint: str) -> QLineEdit:
        field = QLineEdit()
        field.setPlaceholderText(hint)
        field.setAccessibleName(hint)
        field.setClearButtonEnabled(True)
        field.textChanged.connect(self._filter)
        return field

    def _filter(self) -> None:
        self.model.set_filter(
            Filter(self.player.text(), self.result_choice.currentData(), self.date.text(), self.opening.text())
        )
        self._show_new()

    def _on_progress(self) -> None:
        if not self.loader.is_running or time.monotonic() >= self._redraw_at:
            self._show_new()

    def _show_new(self) -> None:
        self._redraw_at = time.monotonic() + _SECONDS_BETWEEN_REDRAWS
        self.model.take_new()
        current = self.table.currentIndex().row()
        if current < 0 or self._wanted not in (None, self.identity(self.model.shown[current])):
            self._select_wanted()
        shown, total = len(self.model.shown), len(self.model.entries)
        games = tr_n("{count} game", "{count} games", total)
        self.status.setText(games if shown == total else tr("{games}; shown: {shown}", games=games, shown=shown))
        self.confirm.setEnabled(bool(shown))

    def _choose(self, in_new_tab: bool) -> None:
        if (current := self.table.currentIndex().row()) >= 0:
            self.chosen.emit(*self.source_of(self.model.shown[current]), in_new_tab)


class FileGames(GameList):
    def __init__(self, parent: QWidget | None, source: Source, names: OpeningNames) -> None:
        super().__init__(parent, source.path.name, names)
        self.source = source
        self.encoding = combo_box(
            [(tr("Guess"), None), *((name, name) for name in _ENCODINGS)], source.file.chosen_encoding
        )
        self.model.side_names[source.rules.side_names] = None
        self.encoding.setAccessibleName(tr("Encoding"))
        self.encoding.activated.connect(self._reread)
        for widget in (label("Encoding"), self.encoding) if source.file.stamp else ():
            self.footer.addWidget(widget)
        self.footer.addWidget(button("Open in a new tab", self._open_in_new_tab))
        self.load(source.entries(), _BATCH)

    def source_of(self, entry: Entry) -> tuple[Source, Entry]:
        return self.source, entry

    def refresh(self) -> None:
        if self.source.file.has_changed():
            self.source = self.source.reopened()
            self.load(self.source.entries(), _BATCH)

    def neighbour(self, number: int, step: int) -> Entry | None:
        """The game before or after one, as the list is filtered and sorted."""
        while True:
            self.model.take_new()
            shown = self.model.shown
            place = next((place for place, one in enumerate(shown) if one.number == number), None)
            if place is None:  # The filter hides the game, so the file's order decides.
                found = next((one for one in shown[::step] if (one.number - number) * step > 0), None)
            else:
                found = shown[place + step] if 0 <= place + step < len(shown) else None
            if not self.loader.is_running or (found and self.model.is_in_file_order):
                return found
            self.loader.run_slice()

    def _open_in_new_tab(self) -> None:
        self.reject()
        self._choose(in_new_tab=True)

    def _reread(self) -> None:
        self.source = open_source(self.source.path, self.encoding.currentData())
        self.load(self.source.entries(), _BATCH)


class SavedGames(GameList):
    deleting = pyqtSignal(Path)
    """A tab that shows this file must let go of it."""

    def __init__(self, parent: QWidget | None, names: OpeningNames) -> None:
        super().__init__(parent, tr("My games"), names)
        self._places: list[tuple[Source, Entry]] = []
        self.footer.addWidget(button("Delete", self._delete))

    def refresh(self) -> None:
        self.load(self._entries(), 1)

    def identity(self, entry: Entry) -> object:
        source, own = self.source_of(entry)
        return source.path, own.number

    def source_of(self, entry: Entry) -> tuple[Source, Entry]:
        return self._places[entry.number - 1]

    def _entries(self) -> Iterator[Entry]:
        self._places = []
        for path in saved_games():
            try:
                source = open_source(path)
                self.model.side_names[source.rules.side_names] = None
                for entry in source.entries():
                    self._places.append((source, entry))
                    yield entry._replace(number=len(self._places))
            except PotezaError as error:
                self.loader.failed.emit(error.message)

    def _delete(self) -> None:
        chosen = [
            self.source_of(self.model.shown[index.row()])
            for index in required(self.table.selectionModel()).selectedRows()
        ]
        for path in {source.path for source, _ in chosen}:
            held = sum(source.path == path for source, _ in self._places)
            if held > sum(source.path == path for source, _ in chosen):
                self.status.setText(tr("{file} holds other games too, so it was not deleted.", file=path.name))
                return
            self.deleting.emit(path)
            if path.exists():
                discard(path)
        self.refresh()
