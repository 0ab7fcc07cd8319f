"""Saving, copying, printing and exporting the game on show."""

from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QApplication

from frontend.config.atomic import write_file
from frontend.config.i18n import tr
from frontend.message import Message
from frontend.required import required
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tabs.tab_set import TabSet

if TYPE_CHECKING:
    from frontend.ui.files.handouts import Handouts


class SaveCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs, menus)
        menu, command = menus.game, menus.command

        def in_a_file() -> object:
            return self.document.storage.origin or self.model.pasted

        command(menu, "Save", self.save, "Ctrl+S")
        command(menu, "Save as…", self.save_as, "Ctrl+Shift+S")
        exports = menus.submenu(menu, "Export")
        command(
            exports, "The game as PDF or web page…", lambda: self._handouts().export(whole_file=False), "Ctrl+Shift+E"
        )
        command(
            exports,
            "The whole file as PDF or web page…",
            lambda: self._handouts().export(whole_file=True),
            enabled=in_a_file,
        )
        command(exports, "The board as a picture…", self._ask_to_export)
        printing = menus.submenu(menu, "Print")
        command(printing, "The game…", lambda: self._handouts().print(whole_file=False), "Ctrl+Alt+P")
        command(printing, "The whole file…", lambda: self._handouts().print(whole_file=True), enabled=in_a_file)
        menu.addSeparator()
        command(menu, "Quit", self.window.close, "Ctrl+Q")
        command(menus.edit, "Copy the position", lambda: _copy(self.driver.position.fen()), "Ctrl+Shift+C")
        command(menus.edit, "Copy the game", self._copy_game, "Ctrl+C")
        tabs.for_each(self._connect)

    def save(self) -> None:
        storage = self.document.storage
        if storage.origin:
            storage.save_to(storage.origin.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        """A file that exists is never overwritten: the game joins the others in it."""
        from frontend.rules.formats import usual_format
        from frontend.ui.files import file_kinds

        storage, name = self.document.storage, tr("game") + usual_format(self.rules).suffixes[0]
        kinds = file_kinds.writable_games(self.rules)
        self.ask_file(tr("Save the game"), kinds, lambda path: storage.save_to(path.absolute()), name, replaces=False)

    def export_to(self, path: Path) -> None:
        from frontend.ui.board.export import picture

        write_file(path, picture(self.tab.board, as_svg=path.suffix.lower() == ".svg"))
        self.model.notices.inform(Message("Saved as {file}.", file=path))

    def _connect(self, tab: GameTab) -> None:
        tab.reports.save_as_wanted.connect(self.save_as)

    def _handouts(self) -> "Handouts":
        from frontend.ui.files.handouts import Handouts

        return Handouts(self.window, self.model)

    def _ask_to_export(self) -> None:
        self.ask_file(tr("Export the board"), "PNG (*.png);;SVG (*.svg)", self.export_to, tr("board") + ".png")

    def _copy_game(self) -> None:
        from frontend.rules.formats import write_game

        _copy(write_game(self.model.game))


def _copy(text: str) -> None:
    required(QApplication.clipboard()).setText(text)
