"""The last page of a guided review: one thing to work on, and the cards that the game has put into the queue."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtGui import QShowEvent

from frontend.coach.names import TITLES
from frontend.config.i18n import tr, tr_n
from frontend.message import mark
from frontend.required import required
from frontend.study.habits import habit_text
from frontend.study.story import MOST_MOMENTS, Focus
from frontend.training.cards import game_key
from frontend.training.deck import Deck
from frontend.training.mined_games import is_mined
from frontend.training.retrying import cards_of
from frontend.ui.announcing import announce
from frontend.ui.controls import ElidedLabel, card, column, icon_button, label, row
from frontend.ui.guide.guide import Guide, Stage
from frontend.ui.guide.parts import PHASE_NAMES, MomentRow
from frontend.ui.widgets.coach_pane import (
    CoachPane,
    SpeechLabel,
    show_text,
    text_label,
    wide_button,
)


class EndingPane(CoachPane):
    def __init__(self, guide: Guide) -> None:
        super().__init__(mark("Next"), lambda: self._attempt(self._next))
        self._guide, self._model, self._trainer = guide, guide.model, guide.trainer()
        self._attempt = self._model.context.notices.attempt
        self._next: Callable[[], object] = guide.show_moves
        self._stage = Stage.CLOSED
        self._is_waiting = False
        """Whether the game has been handed to the training, and its cards are still to come."""
        self.title, self.headline, self.habit = ElidedLabel("muted"), text_label("headline"), SpeechLabel()
        self._where = label("In this game", role="muted")
        self.rows = [MomentRow() for _ in range(MOST_MOMENTS)]
        for place, one in enumerate(self.rows):
            one.clicked.connect(partial(self._show_mistake, place))
        self.cards = text_label()
        self.puzzles = wide_button(mark("Solve puzzles on this"), lambda: self._attempt(self._solve))
        self.retry = wide_button(mark("Retry all mistakes"), lambda: self._model.retry_wanted.emit(self._focus.side))
        training = column(label("Training", role="strong"), self.cards, self.puzzles, self.retry, margin=8, spacing=5)
        self._training = card(training)
        top = row(icon_button("back", "Back to the story", guide.open_story), self.title, spacing=4)
        top.setStretch(1, 1)
        mistakes = column(self._where, *self.rows, spacing=3)
        self._moves = wide_button(mark("Moves and graphs"), guide.show_moves)
        self.fill(top, column(self.headline, self.habit, mistakes, self._training, None, spacing=10), row(self._moves))
        for signal in (guide.changed, self._model.context.settings_changed, self._trainer.service.changed):
            signal.connect(self._refresh)

    @property
    def _focus(self) -> Focus:
        return required(self._guide.story.focus)

    @property
    def _deck(self) -> Deck:
        return self._trainer.service.decks.of(self._trainer.person_of(self._model.game, self._focus.side))

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()

    def _show_mistake(self, place: int) -> None:
        self._model.document.go_to(self._focus.mistakes[place].node)

    def _solve(self) -> None:
        self._trainer.solve(required(self._focus.motif))

    def _train(self) -> None:
        self._trainer.service.show_person(self._deck.person)
        self._trainer.train()

    def _make_cards(self) -> None:
        """This pane tells how the work stands, so the training's own notices are not needed."""
        self._trainer.mine(self._guide.tab, self._focus.side)
        self._is_waiting = True
        self._model.context.notices.clear("mining")
        self._refresh()

    def _refresh(self) -> None:
        guide = self._guide
        has_begun, self._stage = guide.stage is not self._stage, guide.stage
        if guide.stage is not Stage.ENDING:
            return
        focus = guide.story.focus
        self._show_focus(focus)
        self._offer(mark("Moves and graphs"), guide.show_moves)
        if focus:
            self._attempt(partial(self._show_training, focus, has_begun))
        if has_begun:
            self.go_on.setFocus()
            announce(f"{self.title.text()}: {self.headline.text()}. {self.habit.text()}")

    def _show_focus(self, focus: Focus | None) -> None:
        self.title.setText(tr("One thing to work on"))
        if focus is None:
            self.headline.setText(tr("Nothing to mend"))
            self.habit.setText(tr("The review has found no mistake to learn from. Try a stronger opponent."))
        else:
            if focus.side is not self._guide.own_side:
                self.title.setText(tr("One thing to work on: {name}", name=self._model.player_name(focus.side)))
            self.headline.setText(tr(TITLES[focus.motif] if focus.motif else PHASE_NAMES[focus.phase]))
            self.habit.setText(habit_text(focus))
        mistakes = focus.mistakes if focus else []
        self.area.setAccessibleName(self.headline.text())
        for widget in (self._where, self._training):
            widget.setVisible(focus is not None)
        for place, one in enumerate(self.rows):
            one.setVisible(place < len(mistakes))
        for one, moment in zip(self.rows, mistakes, strict=False):
            one.show_moment(moment, self._model.context.notation.numbered(moment.node.position))

    def _show_training(self, focus: Focus, has_begun: bool) -> None:
        """Only the user's own mistakes become cards unasked."""
        service, game = self._trainer.service, self._model.game
        is_done = is_mined(self._deck, game_key(game, focus.side))
        if has_begun and focus.side is self._guide.own_side and not (is_done or self._is_waiting):
            self._make_cards()
            return
        if self._is_waiting and service.miner is None:
            self._is_waiting = False
            self._model.context.notices.clear("mining")
        has_puzzles = game.rules.family == "chess" and focus.motif in service.puzzles.themes_on_offer()
        self.puzzles.setVisible(has_puzzles)
        if not is_done and self._is_waiting:
            text = tr("The mistakes are being checked by a deeper search…")
            self._offer(mark("Start training"), None)
        elif not is_done:
            text = tr("These mistakes can become cards, which come back until you know them.")
            self._offer(mark("Add them to the training"), self._make_cards)
        elif count := len(cards_of(self._deck, game, focus.side)):
            text = tr_n(
                "{count} card from this game is in the queue.", "{count} cards from this game are in the queue.", count
            )
            self._offer(mark("Start training"), self._train)
        else:
            text = tr("This game has made no card. A card needs a costly mistake with only a few good answers.")
            if has_puzzles:
                self.puzzles.hide()
                self._offer(mark("Solve puzzles on this"), self._solve)
        show_text(self.cards, text)

    def _offer(self, text: str, act: Callable[[], object] | None) -> None:
        """Sets what the large button does. With `None` it has to wait."""
        self._next = act or self._next
        self.go_on.setText(tr(text))
        self.go_on.setEnabled(act is not None)
        self._moves.setVisible(act != self._guide.show_moves)
