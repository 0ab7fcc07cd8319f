"""The Endgames section: the positions that are played out against the engine, and how far the user is with each."""

from datetime import datetime
from functools import partial

from frontend.config.i18n import say, tr, tr_n
from frontend.training.cards import Card, Kind
from frontend.training.deck import Deck
from frontend.training.endgames import ENDGAMES, GROUPS, Endgame
from frontend.ui.controls import label, plain_label
from frontend.ui.language import keep
from frontend.ui.library.figure_list import Column, ListLine
from frontend.ui.training.section import Actions, ListCard, Section, lead_card, stacked
from frontend.ui.training.service import TrainingService


def _state(deck: Deck, card: Card | None) -> str:
    if card and card.is_suspended:
        return tr("Suspended")
    if card is None or card.due is None:
        return ""
    days = (datetime.fromtimestamp(card.due).date() - datetime.fromtimestamp(deck.now()).date()).days
    return tr("Today") if deck.is_due(card) else tr_n("In {count} day", "In {count} days", days)


class EndgamesSection(Section):
    is_personal = False

    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self._next = ENDGAMES[0]
        self.headline, self.start = plain_label(role="headline", wrap=True), self.main_button()
        advice = label(
            "Play each position out against the engine. The goals are engine-verified, and the lessons model-written.",
            role="muted",
            wrap=True,
        )
        self.groups = {name: ListCard(label(name, role="title")) for name in GROUPS}
        for name, group in self.groups.items():
            keep(self, group.list.setAccessibleName, name)
        self.setLayout(stacked(lead_card((self.headline, advice), (self.start,)), *self.groups.values()))

    def begin(self) -> None:
        self._actions.play_endgame(self._next)

    def refresh(self) -> None:
        deck = self._service.deck
        cards = {card.details["name"]: card for card in deck.of_kind(Kind.ENDGAME, "is_active")}

        def urgency(endgame: Endgame) -> tuple[int, float]:
            """What is due comes first, then what is new, and then what will be due soonest."""
            if (card := cards.get(endgame.name)) and card.is_suspended:
                return 3, 0
            return (1, 0) if not card or card.due is None else (0 if deck.is_due(card) else 2, card.due)

        self._next = min(ENDGAMES, key=urgency)
        self.headline.setText(tr(self._next.title))
        self.start.setText(tr("Play it out"))
        titles = tr("Position"), tr("Goal"), tr("Comes back")
        columns = Column(), Column(), Column(f"{'0' * 12}\n{titles[2]}\n{tr('Suspended')}")
        for name, group in self.groups.items():
            lines = [
                ListLine(
                    columns,
                    (tr(one.title), say(one.task), _state(deck, cards.get(one.name))),
                    partial(self._actions.play_endgame, one),
                )
                for one in ENDGAMES
                if one.group == name
            ]
            group.show_lines(ListLine(columns, titles), lines)
