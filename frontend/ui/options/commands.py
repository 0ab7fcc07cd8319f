"""The Options and Help menus."""

import contextlib
import functools
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QMenu

from frontend.config import i18n
from frontend.config import settings as keys
from frontend.config.paths import config_folder, data_folder
from frontend.message import Message, PotezaError
from frontend.ui import desktop
from frontend.ui.commands import Commands
from frontend.ui.menus import Menus
from frontend.ui.tabs.tab_set import TabSet

if TYPE_CHECKING:
    from frontend.ui.options.backup import Backups


def _show_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder))):
        raise PotezaError("No file manager could be started. The folder is {folder}.", folder=folder)


class OptionCommands(Commands):
    def __init__(self, tabs: TabSet, menus: Menus) -> None:
        super().__init__(tabs, menus)
        menu = menus.options
        menus.command(menu, "Board and pieces…", self._restyle)
        colours = menus.submenu(menu, "Window colours")
        menus.choice(colours, "As the system", keys.APPEARANCE, "system")
        menus.choice(colours, "Light", keys.APPEARANCE, "light")
        menus.choice(colours, "Dark", keys.APPEARANCE, "dark")
        self._notation = menus.submenu(menu, "Notation")
        self._families: set[str] = set()
        self._add_notations()
        self._notation.aboutToShow.connect(self._add_notations)
        self._add_languages(menus.submenu(menu, "Language"))
        menu.addSeparator()
        menus.switch(menu, "Sound", keys.SOUND)
        menus.switch(menu, "Animate moves", keys.ANIMATION)
        menu.addSeparator()
        menus.command(menu, "Back up…", lambda: self.backups.ask_to_back_up())
        menus.command(menu, "Restore a backup…", lambda: self.backups.ask_to_restore())
        menus.command(menu, "Show my folder", lambda: _show_folder(data_folder()))
        if config_folder() != data_folder():
            menus.command(menu, "Show the folder of settings", lambda: _show_folder(config_folder()))
        if sys.platform == "linux":
            menu.addSeparator()
            menus.command(menu, "Add to the applications menu", self._add_to_menu)
        menus.command(menus.help, "Mouse and keyboard", self._explain, "F1")
        menus.command(menus.help, "About Poteza", self._about)

    @functools.cached_property
    def backups(self) -> "Backups":
        from frontend.ui.options.backup import Backups

        return Backups(self.tabs)

    def _add_notations(self) -> None:
        rules = self.rules
        for value, name in () if rules.family in self._families else rules.notations.items():
            self.menus.choice(
                self._notation,
                name,
                keys.OF_FAMILY[rules.family].notation,
                value,
                lambda: self.rules.family == rules.family,
            )
        self._families.add(rules.family)
        self.menus.refresh()

    def _add_languages(self, menu: QMenu) -> None:
        self.menus.command(
            menu,
            "As the system",
            lambda: self._use_language(i18n.SYSTEM),
            checked=lambda: self.settings[keys.LANGUAGE] == i18n.SYSTEM,
        )
        for code in i18n.codes():
            self._add_language(menu, code)

    def _add_language(self, menu: QMenu, code: str) -> None:
        name = i18n.language_name(code)
        self.menus.command(
            menu, name, lambda: self._use_language(code), checked=lambda: self.settings[keys.LANGUAGE] == code
        )

    def _use_language(self, code: str) -> None:
        self.settings[keys.LANGUAGE] = code
        self.context.apply({keys.LANGUAGE})  # --language may have overridden a setting that has not changed.

    def _restyle(self) -> None:
        from frontend.ui.options.appearance import AppearanceDialog

        self.ask(AppearanceDialog(self.window, self.context, self.driver.position))

    def _add_to_menu(self) -> None:
        desktop.add_to_menu()
        self.notices.inform(Message("Poteza is now in the applications menu, under Games."))

    def _explain(self) -> None:
        from frontend.ui.options.help import controls_dialog

        self.ask(controls_dialog(self.window))

    def _about(self) -> None:
        from frontend.ui.options.help import about_dialog

        self.ask(about_dialog(self.window))
