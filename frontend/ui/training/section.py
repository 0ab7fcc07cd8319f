"""What the sections of the Training page share."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from PyQt6.QtCore import QModelIndex, Qt
from PyQt6.QtWidgets import QFrame, QLayout, QScrollArea, QToolButton, QWidget

from frontend.game.rules import Position
from frontend.message import Message
from frontend.required import required
from frontend.training.cards import Card
from frontend.training.deck import Deck
from frontend.training.endgames import Endgame
from frontend.training.exercises import Exercise
from frontend.training.repertoires import Repertoire
from frontend.ui.controls import card, column, flat_button, row
from frontend.ui.library.figure_list import FigureList, ListLine
from frontend.ui.notices import Offer
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.training.service import TrainingService

MOST_LISTED = 50
GAP = 8
PADDING = 14
_BUTTON_WIDTH = 230


class Actions(NamedTuple):
    """What a section can ask of the window."""

    train: Callable[[], object]
    solve: Callable[[str], object]
    """Asks puzzles of a theme. The empty theme stands for all."""
    edit: Callable[[Repertoire, Sequence[Position]], object]
    open_game: Callable[[Deck, Card], object]
    show_section: Callable[[str], object]
    run_command: Callable[[str], object]
    play_endgame: Callable[[Endgame], object]
    drill: Callable[[Iterator[Exercise], Message, Offer], object]
    """Asks exercises, and after the last shows a message with a button."""
    tabs: TabSet


class Section(QWidget):
    is_personal = True
    """Whether each player has their own, so that the page offers the choice of a player."""

    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__()
        self._service = service
        self._actions = actions
        self._notices = service.context.notices

    def refresh(self) -> None:
        """Shows the present state of the training, in the user's language."""
        raise NotImplementedError

    def begin(self) -> None:
        """Does what the section's main button does, if it has one."""

    def main_button(self) -> QToolButton:
        """Returns the large button that calls `begin`. It takes the keyboard when the section is shown."""
        widget = flat_button("Start", lambda: self._notices.attempt(self.begin))
        widget.setProperty("role", "primary")
        widget.setProperty("big", True)
        widget.setMinimumWidth(_BUTTON_WIDTH)
        self.setFocusProxy(widget)
        return widget


def lead_card(texts: Sequence[QWidget | QLayout], controls: Sequence[QWidget | QLayout]) -> QFrame:
    """Returns the card that opens a section: what there is to do on the left, and how to begin on the right."""
    layout = row(column(*texts, spacing=4), column(*controls), margin=PADDING, spacing=2 * PADDING)
    layout.setStretch(0, 1)
    for place in range(2):
        if item := layout.itemAt(place):
            item.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    return card(layout)


class ListCard(QFrame):
    """A list under a heading. While it has no lines, a sentence in its place says how to get some."""

    def __init__(self, heading: QWidget | QLayout, when_empty: QWidget | None = None) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.list = FigureList()
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        required(self.list.selectionModel()).currentChanged.connect(self._scroll_to)
        self._when_empty = when_empty
        self.setLayout(column(heading, *filter(None, [when_empty]), self.list, margin=PADDING))

    def show_lines(self, titles: ListLine, lines: Sequence[ListLine]) -> None:
        """Fills the list, which keeps its current line while work in the background adds to it."""
        current = self.list.currentIndex().row()
        self.list.show_lines([titles, *lines])
        self.list.setCurrentIndex(required(self.list.model()).index(min(current, len(lines)), 0))
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * (len(lines) + 1))
        self.list.setVisible(bool(lines))
        if self._when_empty:
            self._when_empty.setVisible(not lines)

    def _scroll_to(self, index: QModelIndex) -> None:
        """Keeps the current line in view. The list shows all its lines, so it is the page that has to scroll."""
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea) and self.list.hasFocus() and index.isValid():
            point = self.list.mapTo(area.widget(), self.list.visualRect(index).center())
            area.ensureVisible(0, point.y())


def stacked(*cards: QWidget | QLayout) -> QLayout:
    """Lays cards out from the top, each at the height that it needs."""
    return column(*cards, None, spacing=GAP)
