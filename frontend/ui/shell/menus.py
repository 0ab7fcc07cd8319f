"""The menu bar. A command says where it stands, so the menus need to know none of them."""

from typing import NamedTuple

from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMainWindow, QMenu

from frontend.message import mark
from frontend.required import required
from frontend.ui.language import keep

GAME, EDIT, VIEW, ENGINES, HELP = TITLES = mark("&Game"), mark("&Edit"), mark("&View"), mark("E&ngines"), mark("&Help")
_GROUPS = 6


class Place(NamedTuple):
    """Where a command stands in the menus."""

    menu: str
    """One of the menu bar's titles, or "" for a command that is in no menu."""
    group: int = 0
    """A line parts the groups of a menu."""
    submenu: str = ""
    """The title of a submenu in that group, marked for translation. The palette shows it before the command's text."""


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.bar = required(window.menuBar())
        self.top = {title: self._new_menu(title) for title in TITLES}
        self._ends: dict[str, list[QAction | None]] = {}
        """For each menu, the line after each of its groups. Qt hides those that would part nothing."""
        self._submenus: dict[Place, QMenu] = {}
        for menu in self.top.values():
            self.bar.addMenu(menu)

    def add(self, place: Place, action: QAction) -> None:
        if place.menu and place.submenu:
            self.submenu(place).addAction(action)
        elif place.menu:
            self.top[place.menu].insertAction(self._end_of(place), action)

    def submenu(self, place: Place) -> QMenu:
        """Returns the place's submenu, which is made when it is first wanted."""
        if place not in self._submenus:
            self._submenus[place] = self._new_menu(place.submenu)
            self.top[place.menu].insertMenu(self._end_of(place), self._submenus[place])
        return self._submenus[place]

    def _end_of(self, place: Place) -> QAction | None:
        if place.menu not in self._ends:
            self._ends[place.menu] = [self.top[place.menu].addSeparator() for _ in range(_GROUPS)]
        return self._ends[place.menu][place.group]

    def _new_menu(self, title: str) -> QMenu:
        menu = QMenu(self._window)
        keep(menu, menu.setTitle, title)
        return menu
