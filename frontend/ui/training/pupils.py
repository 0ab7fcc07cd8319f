"""The Pupils section: each pupil's games, mistakes, insights and worksheet in one place."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtWidgets import QFrame, QProgressBar

from frontend.config.i18n import say, tr, tr_n
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.text.words import words_of
from frontend.training.deck import Deck
from frontend.training.mining import PlayerGame
from frontend.training.people import USER, is_the_user, people
from frontend.training.tasks import GamesOfPlayer
from frontend.ui.controls import ElidedLabel, button, card, column, label, plain_label, row
from frontend.ui.library.name_field import NameField, text_field
from frontend.ui.training.section import GAP, PADDING, Actions, Section, lead_card, stacked
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.choices import EmptyNote, link_button

_NAMES_SHOWN = 5


class PupilCard(QFrame):
    def __init__(self, name: str, acts: dict[str, Callable[[], object]]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(name)
        title, self.figures = ElidedLabel("title"), ElidedLabel("muted")
        title.setText(name)
        self.buttons = {text: button(text, act) for text, act in acts.items()}
        self.setLayout(column(title, self.figures, row(*self.buttons.values(), None), margin=PADDING))

    def show_deck(self, deck: Deck, is_mining: bool) -> None:
        cards, games = deck.mined()
        figures = (
            tr("Games analysed: {count}", count=games),
            tr_n("{count} mistake to train", "{count} mistakes to train", cards),
            tr("Cards left today: {count}", count=deck.counts().today),
        )
        self.figures.setText("   ·   ".join(figures))
        self.buttons["Worksheet…"].setEnabled(bool(cards))
        self.buttons["Analyse new games"].setEnabled(not is_mining)


class PupilsSection(Section):
    is_personal = False

    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self.name = NameField(service.context.library)
        text_field("Pupil's name", self.name)
        self.start, self.bar = self.main_button(), QProgressBar()
        self.bar.setTextVisible(False)
        self.status, self.stop = plain_label(role="muted", wrap=True), link_button("Stop", service.stop_mining)
        advice = label(
            "A pupil's games are those of the library with that name. The engine goes through them, and keeps the"
            " mistakes apart from your own.",
            role="muted",
            wrap=True,
        )
        offers = row(
            link_button("Import games…", partial(actions.run_command, "library.import")),
            link_button("Sync an account…", partial(actions.run_command, "library.sync")),
            None,
        )
        progress = row(self.status, self.stop)
        progress.setStretch(0, 1)
        texts = label("Pupils", role="headline"), advice, offers, self.bar, progress
        self.cards: dict[str, PupilCard] = {}
        self._list = column(spacing=GAP)
        self._nobody = EmptyNote()
        self._empty = card(column(self._nobody, margin=3 * PADDING))
        self.setLayout(stacked(lead_card(texts, (self.name, self.start)), self._empty, self._list))
        self.setFocusProxy(self.name)

    def begin(self) -> None:
        if not words_of(name := self.name.text().strip()):
            raise PotezaError("Type a player's name.")
        library = self._service.context.library
        library.take_in_changes()
        library.ask(self, GamesOfPlayer(name), partial(self._add, name))

    def _add(self, typed: str, games: list[PlayerGame]) -> None:
        """A pupil goes under the library's spelling of the name, or as typed while the library has no game."""
        decks = self._service.decks
        names = sorted({decks.person_called(game.person) for game in games} or {decks.person_called(typed)})
        if len(names) > 1 and (exact := [one for one in names if sorted(words_of(one)) == sorted(words_of(typed))]):
            names = exact
        if len(names) > 1:
            some = "; ".join(name or tr("me") for name in names[:_NAMES_SHOWN]) + "…" * (len(names) > _NAMES_SHOWN)
            raise PotezaError("“{name}” fits several players: {names}. Type the whole name.", name=typed, names=some)
        if names == [USER] or is_the_user(typed):
            raise PotezaError("“{name}” is you. Your own mistakes are under My mistakes.", name=excerpt(typed))
        decks.of(names[0])
        self.name.clear()
        self._service.changed.emit()
        self._mine(names[0], games)

    def _analyse(self, name: str) -> None:
        library = self._service.context.library
        library.take_in_changes()
        library.ask(self, GamesOfPlayer(name), partial(self._mine, name))

    def _mine(self, name: str, games: list[PlayerGame]) -> None:
        """The games of others whose names have the same words in them are left alone."""
        if own := [game for game in games if self._service.decks.person_called(game.person) == name]:
            self._service.mine(own, compares=True)
        else:
            missing = Message("The library has no game of “{name}”.", name=name)
            offer = mark("Import games…"), partial(self._actions.run_command, "library.import")
            self._notices.inform(missing, "mining", [offer])

    def refresh(self) -> None:
        miner, names = self._service.miner, people()
        self.start.setText(tr("Add the pupil"))
        advice = tr(
            "Type a name above. Each pupil gets a card here, with their games, mistakes, insights and worksheet."
        )
        self._nobody.say(tr("You have no pupils yet."), advice)
        self._empty.setVisible(not names)
        for widget in (self.bar, self.status, self.stop):
            widget.setVisible(miner is not None)
        if miner:
            self.status.setText(say(miner.report))
            self.bar.setRange(0, miner.total)
            self.bar.setValue(miner.games)
        for name in self.cards.keys() - names:
            self._list.removeWidget(gone := self.cards.pop(name))
            gone.deleteLater()
        for place, name in enumerate(names):
            if name not in self.cards:
                self.cards[name] = self._card(name)
                self._list.insertWidget(place, self.cards[name])
            self.cards[name].show_deck(self._service.decks.of(name), miner is not None)

    def _card(self, name: str) -> PupilCard:
        def show(act: Callable[[str], object], what: str) -> None:
            self._service.show_person(name)
            act(what)

        run, acts = self._actions.run_command, dict[str, Callable[[], object]]()
        acts[mark("Games")] = partial(show, run, "training.games")
        acts[mark("Mistakes")] = partial(show, self._actions.show_section, "mistakes")
        acts[mark("Insights")] = partial(show, run, "insights.show_trained")
        acts[mark("Worksheet…")] = partial(show, run, "training.mistake_sheet")
        acts[mark("Analyse new games")] = partial(self._analyse, name)
        return PupilCard(name, {text: partial(self._notices.attempt, act) for text, act in acts.items()})
