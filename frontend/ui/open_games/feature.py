"""The base of each feature. A feature adds commands and kinds of page, and holds no state of a game."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PyQt6.QtCore import QObject
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QDialog

from frontend.config.settings import Setting
from frontend.document.document import GameDocument
from frontend.game.rules import Rules
from frontend.play.driver import Driver
from frontend.required import required
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.shell.commands import NOWHERE, Command, CommandSet, Test
from frontend.ui.shell.memory import TabMemory
from frontend.ui.shell.menus import Place
from frontend.ui.tab_model import Pane, TabModel

F = TypeVar("F", bound="Feature")


class Frame(NamedTuple):
    """What a window gives to each feature."""

    tabs: TabSet
    commands: CommandSet
    memory: TabMemory
    features: dict[str, "Feature"]
    """The features that have been made so far, by name."""


class Feature(QObject):
    name = ""
    """The ids of the feature's commands begin with this name."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame.tabs)
        self.frame = frame
        self.tabs = frame.tabs
        self.commands = frame.commands
        self.window = required(frame.tabs.window())
        self.context = frame.tabs.context
        self.settings = self.context.settings
        self.notices = self.context.notices
        frame.features[self.name] = self

    def feature(self, kind: type[F]) -> F:
        """Returns a feature that was made before this one."""
        found = self.frame.features[kind.name]
        assert isinstance(found, kind)
        return found

    @property
    def tab(self) -> GameTab:
        """Returns the game on show or, on another kind of page, the game that was last shown."""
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

    def window_command(self, id: str, text: str, run: Callable[[], object], keys: str = "", **more: Any) -> QAction:
        """Adds a command that works on every page. `more` are further fields of `Command`."""
        return self.commands.add(Command(id, text, run, keys, **more))

    def command(self, id: str, text: str, run: Callable[[], object], keys: str = "", **more: Any) -> QAction:
        """Adds a command that acts on the game on show, and is off while another kind of page is shown."""
        return self.window_command(id, text, run, keys, page=GameTab, **more)

    def driver_command(self, id: str, text: str, keys: str = "", **more: Any) -> QAction:
        """Adds a command that the driver carries out. It is on while it is among the handlers of `Driver.actions`."""
        return self.command(id, text, lambda: self.driver.do(id), keys, when=lambda: self.driver.can(id), **more)

    def suggest(self, id: str, when: Test) -> None:
        """Makes a command the main button beside the board whenever `when` holds for the game on show."""
        self.tabs.suggestions[id] = when

    def pane(self, pane: Pane) -> None:
        """Lets a widget of this feature take the place of the notation, in every game's tab."""
        self.tabs.for_each(lambda tab: tab.model.add_pane(pane))

    def switch(self, id: str, text: str, setting: Setting[bool], keys: str = "", place: Place = NOWHERE) -> QAction:
        """Adds a command that turns a setting on and off."""
        settings = self.settings

        def toggle() -> None:
            settings[setting] = not settings[setting]

        return self.window_command(
            id, text, toggle, keys, place=place, checked=lambda: settings[setting], is_switch=True
        )

    def choice(
        self, id: str, text: str, setting: Setting[str], value: str, place: Place, offered: Test | None = None
    ) -> QAction:
        """Adds a command that gives a setting one of its values."""
        settings = self.settings

        def choose() -> None:
            settings[setting] = value

        return self.window_command(
            id, text, choose, place=place, checked=lambda: settings[setting] == value, offered=offered
        )

    def panel_command(self, id: str, text: str, panel: str, offered: Test | None = None, keys: str = "") -> None:
        """Adds a command that opens and closes a panel."""
        self.command(
            id,
            text,
            lambda: self.tab.side.panels.toggle(panel),
            keys,
            place=places.PANELS,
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
