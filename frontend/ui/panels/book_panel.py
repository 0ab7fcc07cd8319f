"""The opening book's moves for the position on show, and editing and building books."""

from collections.abc import Iterator
from pathlib import Path

from PyQt6.QtWidgets import QLineEdit, QTableWidgetItem

from frontend.config import settings as keys
from frontend.config import values
from frontend.config.atomic import write_file
from frontend.config.i18n import decimal, tr, typed_letters
from frontend.config.paths import from_config
from frontend.game.rules import PASS, Position
from frontend.message import Message, PotezaError, mark
from frontend.rules.chess.book import MAX_WEIGHT, Book, BookBuilder
from frontend.rules.files import open_source
from frontend.ui.commands.parts import Parts
from frontend.ui.controls import button, check_box, row
from frontend.ui.language import keep
from frontend.ui.panels.move_table import MoveTable
from frontend.ui.slices import Slices

_WEIGHT_COLUMN = 1


class BookPanel(MoveTable):
    titles = (mark("Move"), mark("Weight"), mark("Share"))

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        settings = self.bench.settings
        self.entry = QLineEdit()
        keep(self, self.entry.setPlaceholderText, "Add a move")
        keep(self, self.entry.setAccessibleName, "Add a move")
        self.entry.returnPressed.connect(lambda: parts.menus.attempt(self._add))
        self.table.itemChanged.connect(lambda item: parts.menus.attempt(lambda: self._reweigh(item)))
        keep(self, self.table.setToolTip, "Double-click a weight to change it. An empty weight removes the move.")
        in_play = check_box("Engines play from it", settings[keys.BOOK_IN_PLAY])
        in_play.toggled.connect(lambda on: settings.update({keys.BOOK_IN_PLAY: on}))
        self.builder = Slices(self)
        self.builder.failed.connect(self.bench.notices.problem)
        self.lay_out(
            row(button("Open a book…", self._choose), button("Build from PGN…", self._ask_to_build), None),
            row(self.entry, in_play),
        )

    def _book(self) -> Book:
        if not self.bench.settings[keys.BOOK]:
            raise PotezaError("Open a Polyglot book (.bin), or build one from your games.")
        return Book(from_config(self.bench.settings[keys.BOOK]))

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
        book = self._book()
        write_file(book.path, book.with_weight(self.bench.session.node.position, move, weight))

    def _reweigh(self, item: QTableWidgetItem) -> None:
        move, text = self.moves[item.row()], item.text().strip()
        try:
            self._write(move, values.whole(0, MAX_WEIGHT)(text) if text else None)
        finally:
            self.refresh()

    def _add(self) -> None:
        move = self.bench.session.node.position.read_move(self.entry.text(), typed_letters())
        if move not in (*self.moves, PASS):
            self._write(move, 1)
        self.entry.clear()
        self.refresh()

    def _choose(self) -> None:
        self.parts.ask_file(tr("Open a book"), tr("Polyglot books (*.bin)"), self.use)

    def use(self, path: Path) -> None:
        self.bench.settings[keys.BOOK] = str(Book(path).path)
        self.refresh()

    def _ask_to_build(self) -> None:
        def ask_for_target(games: Path) -> None:
            name = str(games.with_suffix(".bin"))
            self.parts.ask_file(
                tr("Save the book"), tr("Polyglot books (*.bin)"), lambda book: self.build(games, book), name
            )

        self.parts.ask_file(tr("Build a book from these games"), tr("Games (*.pgn)"), ask_for_target)

    def build(self, games: Path, target: Path) -> None:
        def work() -> Iterator[None]:
            builder, damage = BookBuilder(), []
            for count, reading in enumerate(open_source(games).readings(), 1):
                damage += [problem for _, problem in reading.damage]
                if reading.game:
                    builder.add(reading.game)
                self.status.setText(tr("Reading game {number}…", number=count))
                yield
            write_file(target, b"".join(builder.entries()))
            self.bench.notices.problems(damage, "damage")
            self.use(target)

        self.builder.start(work())
