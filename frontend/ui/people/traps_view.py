"""The results of a search for traps. They stay while the user plays through their lines."""

from functools import partial
from itertools import pairwise

from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import say, tr
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import Message, PotezaError
from frontend.required import required
from frontend.study.trap_search import TrapSearch
from frontend.study.traps import Trap
from frontend.text.outcomes import side_name
from frontend.ui.announcing import announce
from frontend.ui.controls import ElidedLabel, column, plain_label, row
from frontend.ui.engine_lines.preview import Preview
from frontend.ui.language import follow
from frontend.ui.people.move_rows import MoveRows
from frontend.ui.people.scroller import Scroller
from frontend.ui.people.source_note import SourceNote
from frontend.ui.people.trap_notes import add_trap
from frontend.ui.people.wording import trap_details, trap_rows, trap_title
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.choices import link_button
from frontend.ui.widgets.job_bar import JobBar

_MOST = 0.5


class TrapCard(QWidget):
    def __init__(self, model: TabModel, preview: Preview, trap: Trap) -> None:
        super().__init__()
        self.trap, self._notation = trap, model.context.notation
        self.title, self._details = ElidedLabel("strong"), plain_label(role="muted", wrap=True)
        self.add = link_button("Add to the game", lambda: None)
        self.rows = MoveRows(model, preview, is_numbered=True)
        heading = row(self.title, self.add)
        heading.setStretch(0, 1)
        heading.setContentsMargins(6, 0, 4, 0)
        self._details.setContentsMargins(6, 0, 6, 0)
        self.setLayout(column(heading, self.rows, self._details, spacing=0))
        model.context.settings_changed.connect(self._show)
        follow(self, self._show)

    def _show(self) -> None:
        self.title.setText(trap_title(self.trap, self._notation))
        self._details.setText(trap_details(self.trap, self._notation))
        self._details.setVisible(bool(self._details.text()))
        self.rows.show_rows(trap_rows(self.trap))
        self.rows.setAccessibleName(f"{self.title.text()}. {self._details.text()}".strip())
        self.rows.setAccessibleDescription(tr("The arrow keys read the lines, and Enter adds one to the game."))
        self.add.setAccessibleDescription(self.title.text())


class TrapsView(QWidget):
    def __init__(self, model: TabModel, preview: Preview) -> None:
        super().__init__()
        self._model, self._preview = model, preview
        self.search: TrapSearch | None = None
        self.start: Node | None = None
        """The node that the search began from."""
        self.cards: list[TrapCard] = []
        self.summary = plain_label(role="muted", wrap=True)
        self.summary.setContentsMargins(6, 0, 6, 0)
        self.source = SourceNote(model)
        self._list = column(self.summary, None, self.source, spacing=8)
        self._scroller = Scroller(self._list)
        self._layout = column(self._scroller, spacing=0)
        self.setLayout(self._layout)
        follow(self, self._sum_up)

    @property
    def is_spent(self) -> bool:
        """Whether the search has ended without a trap, and the user has gone on to another position."""
        search = self.search
        return bool(search and not search.is_running and not search.traps and self._model.cursor is not self.start)

    def begin(self, start: Node, rating: int) -> None:
        self.clear()
        self.search = search = TrapSearch(self._model.context.evaluator, start.position, rating)
        self.start = start
        search.committed.connect(self._show_traps)
        search.ended.connect(self._on_ended)
        bar = JobBar(search)
        bar.setContentsMargins(6, 0, 2, 0)
        self._layout.addWidget(bar)
        self._sum_up()

    def clear(self) -> None:
        search, self.search, self.start = self.search, None, None
        if search:
            search.cancel()
        self._show_traps()

    def _show_traps(self) -> None:
        """A card that stays is kept, with the keyboard's place in it."""
        old, self.cards = self.cards, []
        for place, trap in enumerate(self.search.traps if self.search else []):
            card = next((one for one in old if one.trap is trap), None) or self._card(trap)
            self.cards.append(card)
            self._list.insertWidget(1 + place, card)
        for card in old:
            if card not in self.cards:
                card.hide()
                card.deleteLater()
        stops = [stop for card in self.cards for stop in (card.rows, card.add)]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        self._sum_up()

    def _card(self, trap: Trap) -> TrapCard:
        card, attempt = TrapCard(self._model, self._preview, trap), self._model.notices.attempt
        card.add.clicked.connect(lambda: attempt(partial(self._add, trap)))
        card.rows.chosen.connect(lambda position: attempt(partial(self._go_to, position)))
        card.rows.focus_moved.connect(self._scroller.reveal)
        return card

    def _editable_start(self) -> Node:
        start = required(self.start)
        if self._model.game.nearest_in_tree(start) is not start:
            raise PotezaError("The position of these traps is no longer in the game.")
        if not self._model.driver.permissions.edit:
            raise PotezaError("Moves cannot be added to this game now.")
        return start

    def _add(self, trap: Trap) -> None:
        add_trap(self._model.document, self._editable_start(), trap, required(self.search).rating)

    def _go_to(self, position: Position) -> None:
        start, document = self._editable_start(), self._model.document
        moves: list[str] = []
        while position is not start.position:
            moves.insert(0, position.move)
            position = required(position.parent)
        with document.one_change():
            document.go_to(start)
            document.add_line(moves)

    def _on_ended(self) -> None:
        self._sum_up()
        if self.search and self.isVisible():
            announce(" ".join([self.summary.text(), *(f"{card.title.text()}." for card in self.cards)]))

    def _sum_up(self) -> None:
        self.summary.setText(say(self._summary(self.search)) if self.search else "")
        self.source.name_model(self.search.model if self.search else "")

    def _summary(self, search: TrapSearch) -> Message:
        position = search.position
        move = self._model.context.notation.numbered(position).replace(" ", "\N{NO-BREAK SPACE}")
        place = Message("after {move}", move=move) if position.parent else Message("at the start")
        values = {"rating": search.rating, "place": place, "side": side_name(position.rules, position.side)}
        if search.problems:
            return search.problems[0]
        if not search.traps and search.is_complete:
            return Message(
                "No trap was found that {side} can set {place} for players rated {rating}. "
                "Try a move later, or another rating.",
                **values,
            )
        if not search.traps and not search.is_running:
            return Message("The search was stopped before it found a trap.")
        if search.is_complete and search.traps[0].overall_share < _MOST:
            return Message("Traps that {side} can set {place}. None catches most players rated {rating}.", **values)
        return Message("Traps that {side} can set {place} for players rated {rating}:", **values)
