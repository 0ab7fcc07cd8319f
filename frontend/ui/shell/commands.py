"""Everything that the user can ask of the window. Menus, buttons, keys and the palette all show the same commands."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from PyQt6.QtCore import QObject
from PyQt6.QtGui import QAction, QKeySequence

from frontend.config.i18n import tr
from frontend.required import required
from frontend.ui import style
from frontend.ui.language import follow
from frontend.ui.shell.menus import Menus, Place
from frontend.ui.shell.page import Page
from frontend.ui.shell.page_set import PageSet

Test = Callable[[], object]

NOWHERE = Place("")
# On macOS Qt's Ctrl is the Command key, with which these hide, minimise and switch programs.
_TAKEN_BY_MACOS = ("Ctrl+H", "Ctrl+M", "Ctrl+Tab", "Ctrl+Shift+Tab")


def shortcuts(keys: str, platform: str = sys.platform) -> list[QKeySequence]:
    """Those that macOS keeps for itself go with the Control key there, which Qt calls Meta."""
    taken = _TAKEN_BY_MACOS if platform == "darwin" else ()
    return [QKeySequence(key.replace("Ctrl", "Meta") if key in taken else key) for key in keys.split()]


class Command(NamedTuple):
    id: str
    """A name such as `play.new_game`, which stays the same when the text changes."""
    text: str
    """It is in English, and marked for translation."""
    run: Callable[[], object]
    """A `PotezaError` from it becomes a notice."""
    keys: str = ""
    """The shortcuts, parted by spaces."""
    place: Place | None = NOWHERE
    """Where it stands in the menus. With `None`, it is only for a button, and the palette leaves it out too."""
    when: Test | None = None
    """Whether it can be run just now."""
    checked: Test | None = None
    offered: Test | None = None
    """Whether it is shown at all, for a command that only some games have."""
    page: type[Page] = Page
    """It can be run only while a page of this class is shown."""
    icon: str = ""
    is_switch: bool = False
    """Whether it turns a setting on and off, so that the Options page shows it too."""


class CommandSet(QObject):
    def __init__(self, pages: PageSet, menus: Menus) -> None:
        super().__init__(pages)
        self.menus = menus
        self.all: dict[str, Command] = {}
        self._pages = pages
        self._actions: dict[str, QAction] = {}
        pages.changed.connect(self.refresh)
        pages.context.settings_changed.connect(self.refresh)
        follow(self, self._translate_all)

    def add(self, command: Command) -> QAction:
        assert command.id not in self.all, command.id
        window = required(self._pages.window())
        self.all[command.id] = command
        self._actions[command.id] = action = QAction(window)
        action.setObjectName(command.id)
        action.setShortcuts(shortcuts(command.keys))
        action.setCheckable(command.checked is not None)
        if command.icon:
            action.setIcon(style.icon(command.icon))
            action.setIconVisibleInMenu(False)
        action.triggered.connect(lambda: self.attempt(command.run))
        window.addAction(action)
        self.menus.add(command.place or NOWHERE, action)
        self._translate(command)
        return action

    def action(self, command_id: str) -> QAction:
        return self._actions[command_id]

    def run(self, command_id: str) -> None:
        """Runs a command, unless it cannot be run just now."""
        if (action := self._actions[command_id]).isEnabled():
            action.trigger()

    def attempt(self, act: Callable[[], object]) -> None:
        """Does something on the user's behalf. A `PotezaError` from it becomes a notice."""
        self._pages.context.notices.attempt(act)
        self.refresh()

    def refresh(self) -> None:
        page = self._pages.page
        for command in self.all.values():
            action = self._actions[command.id]
            if command.offered:
                action.setVisible(bool(command.offered()))
            if action.isVisible():
                action.setEnabled(isinstance(page, command.page) and (not command.when or bool(command.when())))
            if command.checked:
                action.setChecked(bool(command.checked()))

    def _translate_all(self) -> None:
        for command in self.all.values():
            self._translate(command)

    def _translate(self, command: Command) -> None:
        action = self._actions[command.id]
        action.setText(tr(command.text))
        action.setIconText(tr(command.text).rstrip("… "))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText()} ({keys})" if keys else action.iconText())
