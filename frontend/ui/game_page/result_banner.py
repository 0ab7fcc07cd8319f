"""Announces the end of a game, and says when one is paused or waits for someone."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame

from frontend.config.i18n import say, tr
from frontend.game.outcome import Ending, Outcome
from frontend.play.driver import Phase
from frontend.text.outcomes import outcome_text, result_text
from frontend.ui.controls import column, plain_label
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel


class ResultBanner(QFrame):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._is_roomy = True
        self.setProperty("role", "info")
        self.headline, self.result = plain_label(role="headline"), plain_label(wrap=True)
        for label in (self.headline, self.result):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setMinimumWidth(1)
        self.setLayout(column(self.headline, self.result, margin=5, spacing=1))
        self.hide()
        model.changed.connect(self._refresh)
        follow(self, self._refresh)

    def set_roomy(self, is_roomy: bool) -> None:
        self._is_roomy = is_roomy
        self._refresh()

    def _headline(self, outcome: Outcome) -> str:
        sides = self._model.driver.user_sides
        if outcome.winner is None:
            return tr("Draw")
        if len(sides) == 1:
            return tr("You won!") if outcome.winner in sides else tr("You lost")
        return tr("{winner} wins.", winner=tr(self._model.rules.side_names[outcome.winner])).rstrip(".")

    def _refresh(self) -> None:
        model, driver = self._model, self._model.driver
        outcome, has_just_ended = driver.outcome, driver.phase is Phase.OVER and driver.is_at_head
        text = f"{result_text(outcome.result)}   {outcome_text(outcome, model.rules)}" if outcome else ""
        if is_paused := driver.phase is Phase.PAUSED and model.is_contest:
            text = tr("Paused")
        status = None if model.is_prompt_in_pane or driver.exercise else driver.status
        self.result.setText("\n".join(filter(None, (text, say(status) if status else ""))))
        self.headline.setText(self._headline(outcome) if outcome and has_just_ended else "")
        self.headline.setVisible(bool(self.headline.text()))
        # The header gives a stored game's result, so the banner is only for how it ended.
        is_at_end = outcome and outcome.ending is not Ending.UNSTATED and not model.cursor.children and self._is_roomy
        if self.parent():
            self.setVisible(bool(((has_just_ended or is_at_end) and not model.is_pane_alone) or is_paused or status))
