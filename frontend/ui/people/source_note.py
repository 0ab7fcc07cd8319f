"""Says which model the shares come from, and offers Maia where it would do better."""

from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.evaluation.forecast import MAIA
from frontend.message import mark
from frontend.ui.controls import column, plain_label
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.add_on_offer import AddOnOffer


class SourceNote(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model, self._name = model, ""
        self.text = plain_label(role="muted", wrap=True)
        pitch = mark("Maia knows better what people play.")
        self.offer = AddOnOffer(model.context.add_ons, "maia", pitch, can_decline=True)
        self.setLayout(column(self.text, self.offer, margin=6, spacing=4))
        self.hide()
        follow(self, self._translate)

    def name_model(self, name: str) -> None:
        """Without a name the note is hidden."""
        self._name = name
        self.offer.set_wanted(self._model.rules.name == self.offer.add_on.family)
        self.setVisible(bool(name))
        self._translate()

    def _translate(self) -> None:
        model = MAIA if self._name == MAIA else "Pogon"
        self.text.setText(tr("{model} estimates how many choose each move.", model=model))
