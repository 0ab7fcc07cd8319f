"""The dialog that asks who is to take over a side."""

from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.rules import Rules
from frontend.ui.context import AppContext
from frontend.ui.controls import plain_label
from frontend.ui.dialog import Dialog
from frontend.ui.play.choices import computer_choices
from frontend.ui.play.offers import OpponentOffers
from frontend.ui.play.seat import SeatPicker


class SeatDialog(Dialog):
    def __init__(self, parent: QWidget, context: AppContext, rules: Rules, title: str) -> None:
        super().__init__(parent, title, tr("Continue"))
        chosen = computer_choices(context.settings)
        self.picker = SeatPicker(context, rules, keys.NEW_OPPONENT, chosen.__getitem__)
        self.picker.changed.connect(lambda: self.confirm.setEnabled(self.picker.is_settled))
        self.finished.connect(self.picker.stop_asking)
        self.picker.setAccessibleName(title)
        self.picker.setMinimumWidth(420)
        self.fill(plain_label(title), self.picker, OpponentOffers(context, self.picker, rules), fits_contents=True)
