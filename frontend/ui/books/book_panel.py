"""The opening book's moves for the position on show, and editing and building books."""

from collections.abc import Iterator
from pathlib import Path

from PyQt6.QtCore import QEvent
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QFileDialog, QLineEdit, QMenu, QTableWidgetItem, QToolButton

from frontend.config import settings as keys
from frontend.config import values
from frontend.config.atomic import unused_name, write_file
from frontend.config.i18n import decimal, tr, typed_letters
from frontend.config.paths import config_folder
from frontend.game.book import Book
from frontend.game.files import Reading
from frontend.game.rules import NULL_MOVE, Position
from frontend.game_specs import DATABASE_SUFFIXES
from frontend.jobs.idle_task import IdleTask
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.required import required
from frontend.rules.files import SUFFIXES, open_source
from frontend.rules.formats import book_builder, open_book
from frontend.ui.books.book_edits import BookEdits
from frontend.ui.books.move_table import MoveTable
from frontend.ui.controls import flat_button
from frontend.ui.dialog import ask_file
from frontend.ui.language import keep
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets import file_kinds

_WEIGHT_COLUMN = 1


class _Entry(QLineEdit):
    """While the field is empty, the keys for undo and redo are the window's."""

    def event(self, event: QEvent | None) -> bool:
        keys = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
        is_override = event and event.type() is QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and not self.text() and any(map(event.matches, keys)):
            event.ignore()
            return False
        return super().event(event)


class BookPanel(MoveTable):
    titles = (mark("Move"), mark("Weight"), mark("Share"))

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._edits = BookEdits.of(self.context)
        self._edits.changed.connect(self.refresh)
        self._undo = flat_button("Undo", lambda: model.notices.attempt(self._edits.undo))
        self.entry = _Entry()
        keep(self, self.entry.setPlaceholderText, "Add a move")
        keep(self, self.entry.setAccessibleName, "Add a move")
        self.entry.returnPressed.connect(lambda: model.notices.attempt(self._add))
        self.table.itemChanged.connect(lambda item: model.notices.attempt(lambda: self._reweigh(item)))
        keep(self, self.table.setToolTip, "Double-click a weight to change it. An empty weight removes the move.")
        self.builder = IdleTask(self)
        self.builder.ended.connect(self.refresh)
        self.builder.failed.connect(self.model.notices.problem)
        self._choices, self._menu = flat_button("Book", lambda: None), QMenu(self)
        self._choices.setMenu(self._menu)
        self._choices.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._choices.setProperty("role", "link")
        self._menu.aboutToShow.connect(self._fill_menu)
        self.lay_out(self.entry, self._undo, self._choices)

    def _fill_menu(self) -> None:
        menu, settings = self._menu, self.context.settings
        menu.clear()
        for text, act in (
            (tr("Open a book…"), self._choose),
            (tr("Build from a file…"), self._build_from_file),
            (tr("Build from a folder…"), self._build_from_folder),
        ):
            required(menu.addAction(text)).triggered.connect(lambda _, act=act: act())
        in_play = required(menu.addAction(tr("Engines play from it")))
        in_play.setCheckable(True)
        in_play.setChecked(settings[keys.BOOK_IN_PLAY])
        in_play.toggled.connect(lambda on: settings.update({keys.BOOK_IN_PLAY: on}))

    def refresh(self) -> None:
        super().refresh()
        self._undo.setVisible(self._edits.can_undo)
        path = self.context.engine_service.factory.book_path(self.model.rules)
        self._choices.setText((excerpt(path.name, 22).replace("&", "&&") if path else tr("Choose a book")) + " ▾")

    def _book(self) -> Book:
        if (path := self.context.engine_service.factory.book_path(self.model.rules)) is None:
            raise PotezaError("Open a Polyglot book (.bin), or build one from your games.")
        return open_book(self.model.rules, path)

    def find_moves(self, position: Position) -> tuple[Message, list[tuple[str, ...]]]:
        book = self._book()
        moves = book.moves(position)
        total = sum(weight for _, weight in moves) or 1
        status = (
            Message("Book: {name}", name=book.path.name)
            if moves
            else Message("{name} has no move here.", name=book.path.name)
        )
        return status, [(move, str(weight), decimal(f"{100 * weight / total:.1f} %")) for move, weight in moves]

    def is_editable(self, place: int) -> bool:
        return place == _WEIGHT_COLUMN

    def _write(self, move: str, weight: int | None) -> None:
        """The shipped book stays as it is: the first change makes a copy among the user's files."""
        if (path := self._book().path) == self.model.rules.shipped_book:
            copy = unused_name(config_folder(), path.stem, path.suffix)
            write_file(copy, path.read_bytes())
            self.use(copy)
        book, position = self._book(), self.model.cursor.position
        self._edits.write(book.path, lambda: book.with_weight(position, move, weight), self.model.game.journal)

    def _reweigh(self, item: QTableWidgetItem) -> None:
        move, text = self.moves[item.row()], item.text().strip()
        try:
            self._write(move, values.whole(0, self._book().max_weight)(text) if text else None)
        finally:
            self.refresh()

    def _add(self) -> None:
        move = self.model.cursor.position.read_move(self.entry.text(), typed_letters(self.model.rules.piece_letters))
        if move not in (*self.moves, NULL_MOVE):
            self._write(move, 1)
        self.entry.clear()
        self.refresh()

    def _choose(self) -> None:
        ask_file(self, self.model.notices, tr("Open a book"), file_kinds.books(self.model.rules), self.use)

    def use(self, path: Path) -> None:
        self.context.settings[keys.OF_FAMILY[self.model.rules.family].book] = str(
            open_book(self.model.rules, path).path
        )
        self.refresh()

    def _build_from_file(self) -> None:
        ask_file(
            self,
            self.model.notices,
            tr("Build a book from these games"),
            file_kinds.readable_games(),
            self.ask_for_target,
        )

    def _build_from_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Build a book from these games")):
            self.ask_for_target(Path(folder))

    def ask_for_target(self, games: Path) -> None:
        name = str(games.parent / (games.stem + self.model.rules.book_suffix))
        kinds = file_kinds.books(self.model.rules)
        ask_file(self, self.model.notices, tr("Save the book"), kinds, lambda book: self.build(games, book), name)

    def build(self, games: Path, target: Path) -> None:
        """From a file, or from all the files of this game in a folder and below it."""
        rules, setting, damage = self.model.rules, keys.OF_FAMILY[self.model.rules.family].book, []

        def readings() -> Iterator[Reading]:
            suffixes = SUFFIXES[rules.family] + (DATABASE_SUFFIXES if rules.family == "chess" else ())
            files = (path for path in sorted(games.rglob("*")) if path.suffix.lower() in suffixes)
            for path in files if games.is_dir() else [games]:
                try:
                    yield from open_source(path).readings()
                except PotezaError as error:
                    damage.append(error.message)

        def work() -> Iterator[None]:
            builder = book_builder(rules)
            for count, reading in enumerate(readings(), 1):
                damage.extend(problem for _, problem in reading.damage)
                if reading.game and reading.game.rules.family == rules.family:
                    builder.add(reading.game)
                self._choices.setText(tr("Reading game {number}…", number=count))
                yield
            self.model.notices.problems(damage, "damage")
            if not builder.weights:
                raise PotezaError("{file} holds no opening.", file=games)
            if target.is_file():
                self._edits.write(target, builder.contents, self.model.game.journal)
            else:
                write_file(target, builder.contents())
            self.context.settings[setting] = str(target)

        self.builder.start(work())
