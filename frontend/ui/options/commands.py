"""The settings, as commands, and the user's folder."""

import contextlib
import functools
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices

from frontend.config import i18n
from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.paths import config_folder, data_folder
from frontend.game.rules import Rules
from frontend.message import Message, PotezaError, mark
from frontend.ui import desktop, places
from frontend.ui.open_games.feature import Feature, Frame
from frontend.ui.options.catalogue import BOARD, OPTIONS, Field
from frontend.ui.shell.menus import Place
from frontend.ui.shell.rail import AT_THE_FOOT

if TYPE_CHECKING:
    from frontend.ui.options.backup import Backups
    from frontend.ui.options.page import OptionsPage

_COLOURS = Place("", submenu=mark("Window colours"))
_NOTATION = Place("", submenu=mark("Notation"))
_LANGUAGE = Place("", submenu=mark("Language"))
_OPTIONS = Place("", submenu=mark("Options"))
_ON_THE_PAGE = (
    "add_ons.show engines.manage options.back_up options.restore"
    " options.folder options.settings_folder options.add_to_menu"
)
_MY_FOLDER = places.SAVING._replace(submenu=mark("My folder"))


def _show_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder))):
        raise PotezaError("No file manager could be started. The folder is {folder}.", folder=folder)


class OptionCommands(Feature):
    name = "options"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        show = self.window_command("options.show", "Options", self._show_page, "Ctrl+,", place=places.PAGES)
        self.window_command("options.board", "Board and pieces…", partial(self._show_page, BOARD))
        for option in (one for one in OPTIONS if one.field is not Field.COMMANDS):
            self.window_command(option.id, option.title, partial(self._show_page, option.title), place=_OPTIONS)
        self.tabs.register("options", lambda fields: self._show_page())
        self.choice("options.system_colours", "As the system", keys.APPEARANCE, "system", place=_COLOURS)
        self.choice("options.light", "Light", keys.APPEARANCE, "light", place=_COLOURS)
        self.choice("options.dark", "Dark", keys.APPEARANCE, "dark", place=_COLOURS)
        self.tabs.rail.add(show, mark("rail|Options"), "options", AT_THE_FOOT)
        self._families: set[str] = set()
        self.tabs.changed.connect(lambda: self._add_notations(self.rules))
        self._add_language(i18n.SYSTEM, mark("As the system"))
        for code in i18n.codes():
            self._add_language(code, i18n.language_name(code))
        self.switch("options.sound", "Sound", keys.SOUND)
        self.switch("options.animation", "Animate moves", keys.ANIMATION)
        self.window_command("options.back_up", "Back up…", lambda: self.backups.ask_to_back_up(), place=_MY_FOLDER)
        self.window_command(
            "options.restore", "Restore a backup…", lambda: self.backups.ask_to_restore(), place=_MY_FOLDER
        )
        self.window_command("options.folder", "Show my folder", lambda: _show_folder(data_folder()), place=_MY_FOLDER)
        if config_folder() != data_folder():
            self.window_command(
                "options.settings_folder",
                "Show the folder of settings",
                lambda: _show_folder(config_folder()),
                place=_MY_FOLDER,
            )
        if sys.platform == "linux":
            self.window_command("options.add_to_menu", "Add to the applications menu", self._add_to_menu)

    @functools.cached_property
    def backups(self) -> "Backups":
        from frontend.ui.options.backup import Backups

        return Backups(self.tabs)

    def _add_notations(self, rules: Rules) -> None:
        """A game's notations become commands when such a game is first shown."""
        if rules.family not in self._families:
            self._families.add(rules.family)
            for value, name in rules.notations.items():
                setting = keys.OF_FAMILY[rules.family].notation
                self.choice(
                    f"options.{rules.family}_{value}",
                    name,
                    setting,
                    value,
                    _NOTATION,
                    lambda: self.rules.family == rules.family,
                )
            self.commands.refresh()

    def _add_language(self, code: str, name: str) -> None:
        self.window_command(
            f"options.language_{code}",
            name,
            lambda: self._use_language(code),
            place=_LANGUAGE,
            checked=lambda: self.settings[keys.LANGUAGE] == code,
        )

    def _use_language(self, code: str) -> None:
        self.settings[keys.LANGUAGE] = code
        self.context.apply({keys.LANGUAGE})  # --language may have overridden a setting that has not changed.

    def _show_page(self, wanted: str = "") -> "OptionsPage":
        """Shows the Options page, and on it only what has the title `wanted`, if one is given."""
        from frontend.ui.options.page import OptionsPage

        def make() -> OptionsPage:
            self._add_notations(self.rules)
            page = OptionsPage(self.context, self.commands, self.rules, _ON_THE_PAGE.split())
            page.family_shown.connect(self._add_notations)
            return page

        page = self.tabs.show_only(OptionsPage, make)
        page.search.setText(tr(wanted))
        return page

    def _add_to_menu(self) -> None:
        desktop.add_to_menu()
        self.notices.inform(Message("Poteza is now in the applications menu, under Games."))
