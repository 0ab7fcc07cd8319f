"""The two players with their ratings and clocks, and the game's event, date and result."""

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QHideEvent, QShowEvent
from PyQt6.QtWidgets import QBoxLayout, QWidget

from frontend.game.clock import TimeControl
from frontend.game.outcome import CASUAL_GAME, Side
from frontend.message import excerpt
from frontend.study.times import time_control
from frontend.text.outcomes import result_text
from frontend.text.strength import rank_text
from frontend.text.tags import value_text
from frontend.ui.controls import ElidedLabel, column, plain_label, plain_tip, row
from frontend.ui.game_page.player_bar import PlayerBar
from frontend.ui.tab_model import TabModel

_TICK_MS = 100


def _known(value: str) -> str:
    return excerpt(value.replace(".??", "").strip("?- "), 200)


class GameHeader(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self.far, self.near = PlayerBar(model.look), PlayerBar(model.look)
        self.occasion, self.result = ElidedLabel("muted"), plain_label(role="strong")
        details = row(self.occasion, self.result)
        details.setContentsMargins(3, 0, 2, 0)
        details.setStretch(0, 1)
        self._layout = column(self.far, self.near, details, spacing=0)
        self._places: list[QBoxLayout] = []
        self.setLayout(self._layout)
        self._tick = QTimer(self)
        self._tick.timeout.connect(self._show_clocks)
        model.changed.connect(self._refresh)
        model.context.settings_changed.connect(self._refresh)
        self._refresh()

    def offer_places(self, above: QWidget, below: QWidget) -> None:
        """Takes the widgets at the board's far and near side in which the players can stand."""
        for place in (above, below):
            self._places.append(column())
            place.setLayout(self._places[-1])

    def set_at_board(self, is_at_board: bool) -> None:
        """Moves each player to their own side of the board, or both back to the top of the side column."""
        for index, bar in enumerate((self.far, self.near)):
            if is_at_board:
                self._places[index].addWidget(bar)
            else:
                self._layout.insertWidget(index, bar)
            bar.show()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._show_clocks()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._tick.stop()

    def _bars(self) -> list[tuple[Side, PlayerBar]]:
        near = Side.SECOND if self._model.flipped else Side.FIRST
        return [(near, self.near), (near.other, self.far)]

    def _refresh(self) -> None:
        model, driver = self._model, self._model.driver
        # The ratings, the event and the result are the game's own, and say nothing of a line that was played on.
        tags = {} if model.driver.seats.shows_side_line else model.game.tags
        is_final = driver.outcome and (driver.is_at_head or not model.cursor.children)
        for side, bar in self._bars():
            bar.rating = excerpt(_known(tags.get(f"{model.rules.side_names[side]}Elo", "")), 8)
            if (setup := driver.seats.setup) and (elo := setup.seats[side].elo) and not bar.rating:
                bar.rating = rank_text(elo, model.rules.family)
            bar.show_side(model.look, driver.position, side, excerpt(model.name_at_board(side), 100), not is_final)
        # A game that is being played here, or a study board, has no occasion worth a line.
        is_casual = (tags.get("Event", "?"), tags.get("Site", "?")) in ((CASUAL_GAME, "Poteza"), ("?", "?"))
        is_record = driver.head is None or (driver.is_live and model.game.outcome is not None)
        names = ("Date",) * is_record if is_casual else ("Event", "Date", "Site")
        self.occasion.setText("  ·  ".join(filter(None, (_known(value_text(tags.get(name, ""))) for name in names))))
        self.occasion.setToolTip(plain_tip(self.occasion.text()))
        self.result.setText(result_text(outcome.result) if (outcome := model.game.outcome) else "")
        for label in (self.occasion, self.result):
            label.setVisible(bool(self.occasion.text()))
        self._show_clocks()

    def _noted_clock(self, side: Side) -> tuple[float | None, TimeControl | None]:
        node = self._model.cursor
        last = node.parent if node.position.side is side else node
        return last.notes.clock if last else None, time_control(self._model.game, side)

    def _show_clocks(self) -> None:
        driver = self._model.driver
        for side, bar in self._bars():
            bar.show_clock(*(driver.seats.clock(side) or self._noted_clock(side)))
        if not (driver.seats.is_clock_running and self.isVisible()):
            self._tick.stop()
        elif not self._tick.isActive():
            self._tick.start(_TICK_MS)
