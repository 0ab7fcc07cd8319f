"""The line below the notation that says which engine gave the score of the move on show, and at what depth."""

from frontend.text.scores import source_text
from frontend.ui.controls import ElidedLabel
from frontend.ui.tab_model import TabModel


class ScoreSource(ElidedLabel):
    def __init__(self, model: TabModel) -> None:
        super().__init__("muted")
        self._model = model
        self._keeps_room = False
        self.setContentsMargins(8, 2, 8, 0)
        self.hide()
        model.replaced.connect(self._give_up_room)

    def refresh(self, has_room: bool) -> None:
        """Once it has been shown it keeps its room, so that the notation does not change its height at each step."""
        model = self._model
        self.setText(source_text(model.cursor) if model.shows_scores else "")
        self._keeps_room |= bool(self.text())
        self.setVisible(has_room and self._keeps_room)

    def _give_up_room(self) -> None:
        self._keeps_room = False
