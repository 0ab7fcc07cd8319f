"""The panels beside the notation. One is open at a time, and each is built when it is first opened."""

from functools import partial
from importlib import import_module
from typing import NamedTuple

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QStackedWidget, QToolButton, QWidget

from frontend.message import mark
from frontend.ui.controls import column, flat_button, row
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel

_NO_MAXIMUM = 2**24 - 1
_LEAST_LINES = 5
_BAR_MARGINS = 8


class _Kind(NamedTuple):
    title: str
    module: str
    widget: str
    is_always_listed: bool = True


PANELS = {
    "chat": _Kind(mark("Chat"), "remote.chat_panel", "ChatPanel", is_always_listed=False),
    "comment": _Kind(mark("Comment"), "editing.comment_panel", "CommentPanel"),
    "people": _Kind(mark("People"), "people.panel", "PeoplePanel"),
    "explorer": _Kind(mark("Explorer"), "library.explorer_panel", "ExplorerPanel"),
    "review": _Kind(mark("Review"), "review.panel", "ReviewPanel"),
    "book": _Kind(mark("Book"), "books.book_panel", "BookPanel"),
    "tablebase": _Kind(mark("Endgame"), "books.tablebase_panel", "TablebasePanel", is_always_listed=False),
    "deep": _Kind(mark("Deep analysis"), "analysis.deep_panel", "DeepPanel", is_always_listed=False),
    "log": _Kind(mark("Log"), "engines.log_panel", "LogPanel", is_always_listed=False),
}


class PanelArea(QFrame):
    changed = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._model = model
        self.current = ""
        """The open panel's key in `PANELS`, or nothing."""
        self._panels: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._stack.setMinimumSize(1, self.fontMetrics().height() * _LEAST_LINES + 12)
        self._buttons: dict[str, QToolButton] = {}
        for name, kind in PANELS.items():
            self._buttons[name] = button = flat_button(kind.title, partial(self.toggle, name), checkable=True)
            button.setProperty("role", "panel")
        self._bar = row(*self._buttons.values(), None, spacing=2)
        self._bar.setContentsMargins(4, 0, 4, 0)
        self.setLayout(column(self._bar, self._stack, margin=1, spacing=0))
        self.open("")
        model.driver_replaced.connect(self._drop_unfit)
        follow(self, self._list_buttons)

    @property
    def has_been_used(self) -> bool:
        return bool(self._panels)

    @property
    def _has_chat(self) -> bool:
        return self._model.driver.chat is not None

    def panel(self, name: str) -> QWidget:
        if name not in self._panels:
            kind = PANELS[name]
            self._panels[name] = getattr(import_module(f"frontend.ui.{kind.module}"), kind.widget)(self._model)
            self._stack.addWidget(self._panels[name])
        return self._panels[name]

    def open(self, name: str) -> None:
        """Opens the panel with this key in `PANELS`. An empty name closes the open panel."""
        self.current = name
        if name:
            self._stack.setCurrentWidget(self.panel(name))
        self._stack.setVisible(bool(name))
        self._list_buttons()
        self.setMaximumHeight(_NO_MAXIMUM if name else self._bar.sizeHint().height() + 4)
        self.changed.emit()

    def toggle(self, name: str) -> None:
        self.open("" if name == self.current else name)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._list_buttons()

    def _list_buttons(self) -> None:
        """The last titles are left out where they would be cut short. The View menu still has their panels."""
        listed = [key for key, kind in PANELS.items() if kind.is_always_listed or (key == "chat" and self._has_chat)]
        room = self.width() - _BAR_MARGINS
        for key in dict.fromkeys(filter(None, [self.current, *listed, *PANELS])):
            button = self._buttons[key]
            room -= button.sizeHint().width() + self._bar.spacing()
            button.setChecked(key == self.current)
            button.setVisible(key == self.current or (key in listed and room >= 0))

    def _drop_unfit(self) -> None:
        fits = {"tablebase": self._model.rules.has_tablebases, "chat": self._has_chat}
        fits["people"] = fits["deep"] = not self._model.is_contest  # A game against an opponent starts without help.
        if not fits.get(self.current, True):
            self.open("")
        else:
            self._list_buttons()
