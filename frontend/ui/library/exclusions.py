"""The part of a filter that leaves games out."""

from collections.abc import Callable, Iterator
from functools import partial

from PyQt6.QtWidgets import QMenu, QPushButton, QWidget

from frontend.config.i18n import say, tr
from frontend.library.filter_text import condition_text
from frontend.library.filters import Filter
from frontend.message import PotezaError, excerpt, mark
from frontend.required import required
from frontend.rules import GAMES, rules_for
from frontend.ui.controls import label, plain_tip, row
from frontend.ui.language import follow
from frontend.ui.widgets.choices import link_button

_CONDITIONS = (
    *("player side", "opponent", "result", "from_date to_date", "opening", "event", "speed", "material", "is_rated"),
    *("min_rating max_rating", "min_moves max_moves", "pawns", "pattern", "manoeuvre", "text", "game", "fen"),
)
"""Each has the names of the fields that make up one condition."""
_LONGEST_TEXT = 44


def _turned_round(wanted: Filter) -> Iterator[Filter]:
    """Yields the filter once for each of its conditions, with that one moved to the end of `without`."""
    for names in map(str.split, _CONDITIONS):
        condition = Filter()._replace(**{name: getattr(wanted, name) for name in names})
        if condition._replace(side=None) != Filter():
            rest = wanted._replace(**{name: Filter._field_defaults[name] for name in names})
            condition = condition._replace(either_colour=wanted.either_colour)
            yield rest._replace(without=(*(one for one in wanted.without if one != condition), condition))


def _text(condition: Filter) -> str:
    return excerpt(condition_text(condition, rules_for(GAMES[0])), _LONGEST_TEXT).replace("&", "&&")


class Exclusions(QWidget):
    """A button for each condition that leaves games out. `link` offers to make one of each field that is filled in."""

    def __init__(self, wanted: Callable[[], Filter], use: Callable[[Filter], object]) -> None:
        super().__init__()
        self._wanted, self._use = wanted, use
        self.filters: tuple[Filter, ...] = ()
        self.link, self.menu = link_button(mark("Exclude…"), self._offer), QMenu(self)
        self.buttons: list[QPushButton] = []
        self._row = row(label("Left out:", role="muted"), None)
        self.setLayout(self._row)
        follow(self, lambda: self.show_filters(self.filters))

    def show_filters(self, filters: tuple[Filter, ...]) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.filters, self.buttons = filters, [QPushButton(f"{_text(one)}  ×") for one in filters]
        for one, button in zip(filters, self.buttons, strict=True):
            button.setMinimumWidth(40)
            button.setToolTip(plain_tip(tr("Stop leaving these games out")))
            button.clicked.connect(partial(self._remove, one))
            self._row.insertWidget(self._row.count() - 1, button)
        self.setVisible(bool(filters))

    def _remove(self, condition: Filter) -> None:
        self.show_filters(tuple(one for one in self.filters if one != condition))
        try:
            self._use(self._wanted())
        except PotezaError:  # The list says which field is not understood, and is made again once that is mended.
            return

    def _offer(self) -> None:
        self.menu.clear()
        try:
            choices, advice = list(_turned_round(self._wanted())), tr("Fill in a filter first, then exclude it here.")
        except PotezaError as error:
            choices, advice = [], say(error.message).replace("&", "&&")
        for one in choices:
            action = required(self.menu.addAction(tr("Leave out: {filter}", filter=_text(one.without[-1]))))
            action.triggered.connect(lambda _, one=one: self._use(one))
        if not choices:
            required(self.menu.addAction(advice)).setEnabled(False)
        self.menu.popup(self.link.mapToGlobal(self.link.rect().bottomLeft()))
