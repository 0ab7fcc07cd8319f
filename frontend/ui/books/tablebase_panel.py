"""What the endgame tables say of each move."""

from PyQt6.QtWidgets import QFileDialog

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.rules import Position, Tablebase
from frontend.message import Message, excerpt, mark
from frontend.ui.books.move_table import MoveTable
from frontend.ui.controls import flat_button
from frontend.ui.language import keep
from frontend.ui.tab_model import TabModel
from frontend.ui.widgets.add_on_offer import AddOnOffer

_RESULTS = {
    2: mark("Win"),
    1: mark("Win, but too slow"),
    0: mark("Draw"),
    -1: mark("Loss, but too slow"),
    -2: mark("Loss"),
}


class TablebasePanel(MoveTable):
    titles = (mark("Move"), mark("Result"), mark("Distance (DTZ)"))

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._loaded: tuple[tuple[str, str], Tablebase] | None = None
        keep(self, self.table.setToolTip, "Distance: half-moves to mate, a capture or a pawn move.")
        self.offer = AddOnOffer(self.context.add_ons, "syzygy")
        self.lay_out(None, flat_button("Choose the folder…", self._choose), offer=self.offer)

    def refresh(self) -> None:
        self.offer.set_wanted(not self.context.settings[keys.SYZYGY])
        if self._loaded and self._loaded[0][0] != self.context.engine_service.factory.tablebase_folders():
            self._loaded = None
        super().refresh()

    def find_moves(self, position: Position) -> tuple[Message, list[tuple[str, ...]]]:
        folders = self.context.engine_service.factory.tablebase_folders()
        if not folders:
            return Message(""), []  # The offer says what is missing.
        if self._loaded is None or self._loaded[0] != (folders, position.rules.family):
            self._loaded = (folders, position.rules.family), position.rules.open_tablebase(folders)
        verdicts, missing = self._loaded[1].verdicts(position)
        rows: list[tuple[str, ...]] = [
            (move, "?" if result is None else tr(_RESULTS[result]), str(distance or ""))
            for move, result, distance in verdicts
        ]
        if missing:
            self.has_warning = True
            return Message("Missing tables: {names}.", names=excerpt(", ".join(missing), 120)), rows
        if not rows:
            return Message("The tables do not cover this position."), []
        return Message("Distance: half-moves to mate, a capture or a pawn move."), rows

    def _choose(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose the folder…").rstrip("… ")):
            self.context.settings[keys.SYZYGY] = folder
