"""The base of each feature's commands. They hold no state of a game, and act on the current tab."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QDialog, QMenu

from frontend.document.document import GameDocument
from frontend.game.rules import Rules
from frontend.play.driver import Driver
from frontend.required import required
from frontend.ui.menus import Menus
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tab.model import TabModel
from frontend.ui.tabs.tab_set import TabSet


class Commands(QObject):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs)
        self.tabs = tabs
        self.menus = menus
        self.window = required(tabs.window())
        self.context = tabs.context
        self.settings = tabs.context.settings
        self.notices = tabs.context.notices

    @property
    def tab(self) -> GameTab:
        return self.tabs.current

    @property
    def model(self) -> TabModel:
        return self.tabs.current.model

    @property
    def document(self) -> GameDocument:
        return self.model.document

    @property
    def driver(self) -> Driver:
        return self.model.driver

    @property
    def rules(self) -> Rules:
        return self.model.rules

    def panel_command(
        self, menu: QMenu, text: str, panel: str, offered: Callable[[], object] | None = None, keys: str = ""
    ) -> None:
        """Adds a command that opens and closes a panel."""
        self.menus.command(
            menu,
            text,
            lambda: self.tab.side.panels.toggle(panel),
            keys,
            checked=lambda: self.tab.side.panels.current == panel,
            offered=offered,
        )

    def ask(self, dialog: QDialog, accepted: Callable[[], object] | None = None) -> None:
        from frontend.ui.dialog import ask

        ask(dialog, self.notices, accepted)

    def ask_file(
        self,
        title: str,
        kinds: str,
        chosen: Callable[[Path], object],
        save_as: str | None = None,
        replaces: bool = True,
    ) -> None:
        from frontend.ui.dialog import ask_file

        ask_file(self.window, self.notices, title, kinds, chosen, save_as, replaces)
