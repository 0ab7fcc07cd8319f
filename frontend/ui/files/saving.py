"""Saving, copying, printing and exporting the game on show."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QApplication

from frontend.config.atomic import write_file
from frontend.config.i18n import tr
from frontend.game_specs import database_of
from frontend.message import Message, mark
from frontend.required import required
from frontend.ui import places
from frontend.ui.files.commands import FileCommands
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.library.game_menu import GameEntry
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.ui.library.game_list import GameList

_EXPORT = places.SAVING._replace(submenu=mark("Export"))


class SaveCommands(Feature):
    name = "saving"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)

        files = self.feature(FileCommands)

        def in_a_file() -> object:
            is_on_show = self.tabs.page is self.tab or files.is_list_on_show(self.tab)
            return is_on_show and (self.document.storage.origin or self.model.pasted)

        self.command("saving.save", "Save", self.save, "Ctrl+S", place=places.SAVING)
        self.command("saving.save_as", "Save as…", self.save_as, "Ctrl+Shift+S", place=places.SAVING)
        self.command(
            "saving.export_game",
            "The game as PDF or web page…",
            lambda: self._export(whole_file=False),
            "Ctrl+Shift+E",
            place=_EXPORT,
        )
        self.window_command(
            "saving.export_file",
            "The whole file as PDF or web page…",
            lambda: self._export(whole_file=True),
            place=_EXPORT,
            when=in_a_file,
        )
        self.command("saving.export_board", "The board as a picture…", self._ask_to_export, place=_EXPORT)
        self.command(
            "saving.print_game",
            "The game…",
            lambda: self._print(whole_file=False),
            "Ctrl+Alt+P",
            place=places.PRINT,
        )
        self.window_command(
            "saving.print_file",
            "The whole file…",
            lambda: self._print(whole_file=True),
            place=places.PRINT,
            when=in_a_file,
        )
        self.window_command(
            "saving.worksheet",
            "Worksheet…",
            lambda: self._print(bool(in_a_file()), is_worksheet=True),
            place=places.PRINT,
            when=lambda: self.tabs.page is self.tab or in_a_file(),
        )
        self.feature(LibraryCommands).game_entries += (
            GameEntry(mark("Print…"), self._print_selected),
            GameEntry(mark("Worksheet…"), partial(self._print_selected, is_worksheet=True)),
        )
        self.window_command("saving.quit", "Quit", self.window.close, "Ctrl+Q", place=places.LEAVING)
        self.command(
            "saving.copy_position",
            "Copy the position",
            lambda: _copy(self.driver.position.fen()),
            "Ctrl+Shift+C",
            place=places.CLIPBOARD,
        )
        self.command("saving.copy_game", "Copy the game", self._copy_game, "Ctrl+C", place=places.CLIPBOARD)
        self.tabs.for_each(self._connect)

    def save(self) -> None:
        storage = self.document.storage
        if storage.origin and database_of(storage.origin.path):
            reason = Message(
                "Poteza never changes another program's database such as {file}, so the game is saved as PGN.",
                file=storage.origin.path.name,
            )
            self.model.notices.inform(reason, "save")
            self.save_as()
        elif storage.origin:
            storage.save_to(storage.origin.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        """Asks where to save the game. If that file exists, the game is added to those in it."""
        from frontend.rules.formats import usual_format
        from frontend.ui.widgets import file_kinds

        storage, name = self.document.storage, tr("game") + usual_format(self.rules).suffixes[0]
        kinds = file_kinds.writable_games(self.rules)
        self.ask_file(tr("Save the game"), kinds, lambda path: storage.save_to(path.absolute()), name, replaces=False)

    def export_to(self, path: Path) -> None:
        from frontend.ui.board.export import picture

        write_file(path, picture(self.tab.board, as_svg=path.suffix.lower() == ".svg"))
        self.model.notices.inform(Message("Saved as {file}.", file=path))

    def _connect(self, tab: GameTab) -> None:
        tab.reports.save_as_wanted.connect(self.save_as)

    def _export(self, whole_file: bool) -> None:
        from frontend.ui.printing.job import HandoutJob
        from frontend.ui.printing.material import Order, of_tab

        HandoutJob(self.window, self.context, Order(of_tab(self.model, whole_file))).ask_to_save(self.window)

    def _print(self, whole_file: bool, is_worksheet: bool = False) -> None:
        from frontend.ui.printing.dialog import PrintDialog
        from frontend.ui.printing.material import of_tab

        PrintDialog(self.window, self.context, of_tab(self.model, whole_file), is_worksheet).present()

    def _print_selected(self, games: "GameList", is_worksheet: bool = False) -> None:
        from frontend.ui.printing.dialog import PrintDialog
        from frontend.ui.printing.material import of_selection

        games.with_selected_file(
            lambda path: PrintDialog(self.window, self.context, of_selection(path), is_worksheet).present()
        )

    def _ask_to_export(self) -> None:
        self.ask_file(tr("Export the board"), "PNG (*.png);;SVG (*.svg)", self.export_to, tr("board") + ".png")

    def _copy_game(self) -> None:
        from frontend.rules.formats import write_game

        _copy(write_game(self.model.game))


def _copy(text: str) -> None:
    required(QApplication.clipboard()).setText(text)
