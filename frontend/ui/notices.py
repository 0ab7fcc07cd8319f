"""Information and problems for the user. They are shown in the window, and never in a modal box."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.message import Message, PotezaError

Offer = tuple[str, Callable[[], object]]
"""A button's text, marked for translation, and what it does."""


ABOUT_THE_POSITION = "position"
"""The key of a notice that goes when another move is shown."""


class Notice(NamedTuple):
    messages: list[Message]
    is_problem: bool
    offers: Sequence[Offer] = ()
    on_close: Callable[[], object] | None = None
    """It is called when the user closes the notice without taking an offer."""
    is_optional: bool = False
    """Whether a low window may leave it out."""


class Notices(QObject):
    """A notice replaces an earlier one with the same key."""

    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.current: dict[str, Notice] = {}

    def inform(
        self,
        message: Message,
        key: str = "info",
        offers: Sequence[Offer] = (),
        on_close: Callable[[], object] | None = None,
    ) -> None:
        self.add(key, Notice([message], False, offers, on_close))

    def problem(self, message: Message, key: str = "problem", offers: Sequence[Offer] = ()) -> None:
        self.problems([message], key, offers)

    def problems(self, messages: list[Message], key: str, offers: Sequence[Offer] = ()) -> None:
        if messages:
            self.add(key, Notice(messages, True, offers))
        else:
            self.clear(key)

    def add(self, key: str, notice: Notice) -> None:
        self.current.pop(key, None)
        self.current[key] = notice
        self.changed.emit()

    def clear(self, *keys: str) -> None:
        if [key for key in keys if self.current.pop(key, None)]:
            self.changed.emit()

    def attempt(self, act: Callable[[], object]) -> None:
        """A `PotezaError` from `act` becomes a notice."""
        try:
            act()
        except PotezaError as error:
            self.problem(error.message)
