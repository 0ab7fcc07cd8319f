"""The My mistakes section: looking for them in a player's games, and those that were found."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PyQt6.QtWidgets import QProgressBar

from frontend.config import settings as keys
from frontend.config.i18n import say, tr, tr_n
from frontend.library.records import ME
from frontend.message import excerpt
from frontend.training.cards import Card
from frontend.training.exercises import whole_percent
from frontend.training.people import is_the_user
from frontend.ui.controls import button, card, label, plain_label, row
from frontend.ui.dialog import Dialog, ask
from frontend.ui.language import keep
from frontend.ui.library.figure_list import Column, ListLine
from frontend.ui.library.name_field import PlayerField, text_field
from frontend.ui.training.section import MOST_LISTED, PADDING, Actions, ListCard, Section, lead_card, stacked
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.choices import link_button


class MistakesSection(Section):
    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self.player = PlayerField(service.context.library)
        text_field("Player", self.player)
        self.player.setText(service.context.settings[keys.TRAINED_PLAYER] or tr(ME))
        self.player.textChanged.connect(self._name_button)
        self.start, self.bar = self.main_button(), QProgressBar()
        self.bar.setTextVisible(False)
        self.headline, self.status = plain_label(role="headline", wrap=True), plain_label(role="muted", wrap=True)
        advice = label(
            "The engine goes through a player's games in the library, newest first, while you do other things."
            " Expect about one card a game.",
            role="muted",
            wrap=True,
        )
        self._apart = plain_label(wrap=True)
        buttons = button("This is me", self._ask_to_adopt), button("Remove this player…", self._ask_to_remove)
        self._for_others = card(others := row(self._apart, *buttons, margin=PADDING))
        others.setStretch(0, 1)
        self._heading = plain_label(role="title", wrap=True)
        self._sheet = link_button("Worksheet…", partial(actions.run_command, "training.mistake_sheet"))
        heading = row(self._heading, self._sheet)
        heading.setStretch(0, 1)
        self.found = ListCard(heading, label("The mistakes that are found will be listed here.", role="muted"))
        keep(self, self.found.list.setAccessibleName, "Mistakes")
        lead = lead_card((self.headline, advice, self.bar, self.status), (self.player, self.start))
        self.setLayout(stacked(lead, self._for_others, self.found))

    def begin(self) -> None:
        if self._service.miner:
            self._service.stop_mining()
        else:
            self._service.context.settings[keys.TRAINED_PLAYER] = (
                "" if self.player.says_me else self.player.text().strip()
            )
            self._service.find_mistakes(self.player.text())

    def refresh(self) -> None:
        deck, miner = self._service.shown_deck, self._service.miner
        cards, games = deck.mined()
        counts = tr_n("{count} card", "{count} cards", cards), tr_n("{count} game", "{count} games", games)
        self.headline.setText(deck.person or tr("My mistakes"))
        self._heading.setText("   ·   ".join(counts))
        self._sheet.setVisible(bool(cards))
        self._name_button()
        self._apart.setText(tr("The mistakes of {name} are kept apart from your own.", name=deck.person))
        self._for_others.setVisible(bool(deck.person))
        self.player.setEnabled(miner is None)
        for widget in (self.bar, self.status):
            widget.setVisible(miner is not None)
        if miner:
            self.status.setText(say(miner.report))
            self.bar.setRange(0, miner.total)
            self.bar.setValue(miner.games)
        titles = tr("Mistake"), tr("Game"), tr("Difficulty"), tr("Avoided by"), tr("Comes back")
        columns = (
            Column(f"000… Qa1xh8+  \n{titles[0]}"),
            Column(),
            Column(f"≈ 0000\n  {titles[2]}", True),
            Column(f"≈ 00 %\n  {titles[3]}", True),
            Column(f"0000.00.00\n  {titles[4]}", True),
        )
        lines = [
            ListLine(columns, self._cells(one), partial(self._actions.open_game, deck, one))
            for one in deck.latest_mistakes(MOST_LISTED)
        ]
        self.found.show_lines(ListLine(columns, titles), lines)

    def _cells(self, mistake: Card) -> tuple[str, ...]:
        details = mistake.details
        return (
            self._service.context.notation.numbered(mistake.position.after(details["played"])),
            " – ".join(excerpt(name, 40) for name in details["players"]),
            f"≈ {details['rating']}" if "rating" in details else "",
            f"≈ {whole_percent(details['found_by'])} %" if "found_by" in details else "",
            datetime.fromtimestamp(mistake.due).strftime("%Y.%m.%d") if mistake.due else tr("new"),
        )

    def _name_button(self) -> None:
        find = tr("Find my mistakes") if is_the_user(self.player.text()) else tr("Find this player's mistakes")
        self.start.setText(tr("Stop") if self._service.miner else find)

    def _ask_to_adopt(self) -> None:
        text = tr("The mistakes of {name} will join your own queue and statistics.", name=self._service.person)
        self._confirm(tr("This is me"), text, self._service.adopt)

    def _ask_to_remove(self) -> None:
        text = tr(
            "The cards, answers and statistics of {name} will be deleted. The games stay in the library.",
            name=self._service.person,
        )
        self._confirm(tr("Remove"), text, self._service.remove)

    def _confirm(self, title: str, text: str, act: Callable[[str], object]) -> None:
        dialog, question = Dialog(self, title, title), plain_label(text, wrap=True)
        question.setMinimumWidth(340)
        dialog.fill(question)
        ask(dialog, self._notices, partial(act, self._service.person))
