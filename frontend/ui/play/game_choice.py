"""Choosing which game is played."""

from PyQt6.QtWidgets import QComboBox, QLabel

from frontend.config.i18n import say, tr
from frontend.game.rules import Rules
from frontend.game_specs import FAMILIES
from frontend.message import PotezaError
from frontend.rules import GAME_NAMES, rules_for
from frontend.ui.controls import combo_box, plain_label


class GameChoice:
    def __init__(self, name: str, only_families: bool = False) -> None:
        """With `only_families`, a variant such as Chess960 is left out."""
        games = FAMILIES if only_families else GAME_NAMES
        self.combo: QComboBox = combo_box(((tr(GAME_NAMES[game]), game) for game in games), name)
        self.problem: QLabel = plain_label(role="problem", wrap=True)
        self.problem.hide()

    def rules(self) -> Rules | None:
        """Returns `None` if the chosen game is not installed. `problem` then says what to do."""
        try:
            rules = rules_for(self.combo.currentData())
        except PotezaError as error:
            rules = None
            self.problem.setText(say(error.message))
        if self.problem.parent():
            self.problem.setVisible(rules is None)
        return rules


def list_handicaps(combo: QComboBox, rules: Rules) -> None:
    combo.clear()
    for name in ("", *rules.handicaps):
        combo.addItem(tr(name) if name else tr("Even game"), name)
