"""Entries of the small menus beside engine lines."""

from collections.abc import Callable, Mapping

from PyQt6.QtWidgets import QMenu

from frontend.required import required


def add_choices(menu: QMenu, title: str, items: Mapping[str, Callable[[], object]], current: str) -> None:
    submenu = required(menu.addMenu(title))
    for text, choose in items.items():
        add_entry(submenu, text, choose, text == current)


def add_entry(menu: QMenu, text: str, choose: Callable[[], object], is_checked: bool | None = None) -> None:
    action = required(menu.addAction(text.replace("&", "&&")))
    action.setCheckable(is_checked is not None)
    action.setChecked(bool(is_checked))
    action.triggered.connect(lambda: choose())
