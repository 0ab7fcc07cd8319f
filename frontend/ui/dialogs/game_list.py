"""The games of one file, or the user's saved games."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.game.files import Entry
from frontend.game.outcome import RESULTS, UNFINISHED
from frontend.idle_task import IdleTask
from frontend.message import PotezaError
from frontend.play.autosave import discard, saved_games
from frontend.rules.files import open_source
from frontend.rules.source import Source
from frontend.text.outcomes import result_text
from frontend.ui.controls import ElidedLabel, button, combo_box, label, row
from frontend.ui.dialogs.base import Dialog
from frontend.ui.dialogs.game_model import FIELDS, Filter, GameModel
from frontend.ui.opening_names import OpeningNames

_ENCODINGS = (
    "utf-8", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1257", "iso8859-2", "cp437", "cp850", "cp852",
    "mac-roman", "utf-16", "cp932", "euc_jp", "gb18030",
)  # fmt: skip
_BATCH = 200
# Redrawing the table after every slice would take a third of the time that a large file needs.
_SECONDS_BETWEEN_REDRAWS = 0.25
# Naming an opening from the moves means reading the game, which is too slow for more.
_MOST_GAMES_NAMED_BY_MOVES = 3000
_WIDTHS = {"number": 64, "result": 76, "date": 96}


class GameList(Dialog):
    chosen = pyqtSignal(Source, Entry)

    def __init__(self, parent: QWidget, title: str, names: OpeningNames) -> None:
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
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for name, width in _WIDTHS.items():
            header.setSectionResizeMode(FIELDS.index(name), QHeaderView.ResizeMode.Interactive)
            header.resizeSection(FIELDS.index(name), width)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.doubleClicked.connect(self.accept)
        self.accepted.connect(self._choose)
        self.finished.connect(self.loader.stop)
        self.footer = row(self.status)
        self.footer.setStretch(0, 1)
        self.fill(row(self.player, self.result_choice, self.date, self.opening), table, self.footer)
        self.resize(940, 560)
        table.setFocus()

    def source_of(self, entry: Entry) -> tuple[Source, Entry]:
        raise NotImplementedError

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
        current, scrolled = self.table.currentIndex().row(), self.table.verticalScrollBar().value()
        number = self.model.shown[current].number if current >= 0 else 0
        self.model.rearrange()
        self.table.selectRow(next((place for place, one in enumerate(self.model.shown) if one.number == number), 0))
        self.table.verticalScrollBar().setValue(scrolled)

    def _opening_of(self, entry: Entry, by_moves: bool) -> str:
        if by_moves:
            try:
                source, own = self.source_of(entry)
                game = source.read(own).game
            except PotezaError:
                game = None
            if game and (name := self._names.of(game.root.end().position)):
                return (entry.opening or name[:3]) + name[3:]  # the file's own code stands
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
        if not self.table.currentIndex().isValid():
            self.table.selectRow(0)
        shown, total = len(self.model.shown), len(self.model.entries)
        games = tr_n("{count} game", "{count} games", total)
        self.status.setText(games if shown == total else tr("{games}; shown: {shown}", games=games, shown=shown))
        self.confirm.setEnabled(bool(shown))

    def _choose(self) -> None:
        if (current := self.table.currentIndex().row()) >= 0:
            self.chosen.emit(*self.source_of(self.model.shown[current]))


class FileGames(GameList):
    def __init__(self, parent: QWidget, source: Source, names: OpeningNames) -> None:
        super().__init__(parent, source.path.name, names)
        self._source = source
        self.encoding = combo_box(
            [(tr("Guess"), None), *((name, name) for name in _ENCODINGS)], source.file.chosen_encoding
        )
        self.model.side_names[source.rules.side_names] = None
        self.encoding.setAccessibleName(tr("Encoding"))
        self.encoding.activated.connect(self._reread)
        for widget in (label("Encoding"), self.encoding) if source.file.stamp else ():
            self.footer.addWidget(widget)
        self.load(source.entries(), _BATCH)

    def source_of(self, entry: Entry) -> tuple[Source, Entry]:
        return self._source, entry

    def _reread(self) -> None:
        self._source = open_source(self._source.path, self.encoding.currentData())
        self.load(self._source.entries(), _BATCH)


class SavedGames(GameList):
    deleted = pyqtSignal(Path)

    def __init__(self, parent: QWidget, names: OpeningNames) -> None:
        super().__init__(parent, tr("My games"), names)
        self._places: list[tuple[Source, Entry]] = []
        self.footer.addWidget(button("Delete", self._delete))
        self.load(self._entries(), 1)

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
        chosen = [self.source_of(self.model.shown[index.row()]) for index in self.table.selectionModel().selectedRows()]
        for path in {source.path for source, _ in chosen}:
            held = sum(source.path == path for source, _ in self._places)
            if held > sum(source.path == path for source, _ in chosen):
                self.status.setText(tr("{file} holds other games too, so it was not deleted.", file=path.name))
                return
            discard(path)
            self.deleted.emit(path)
        self.load(self._entries(), 1)
