"""New game."""

from typing import Any

from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.settings import Setting
from frontend.game.rules import Position
from frontend.message import mark
from frontend.play.setup import Setup
from frontend.rules import GAMES
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, combo_box, number_box, plain_label, row, select
from frontend.ui.dialog import Dialog, form
from frontend.ui.play.choices import setup_from
from frontend.ui.play.clock_picker import ClockPicker
from frontend.ui.play.game_choice import GameChoice, list_handicaps
from frontend.ui.play.seat import SeatPicker, stockfish_note


class NewGameDialog(Dialog):
    def __init__(self, parent: QWidget, context: AppContext, shown: Position, playing_on: bool = False) -> None:
        super().__init__(parent, tr("Play on from here") if playing_on else tr("New game"), tr("Play"))
        self._settings = settings = context.settings
        self._engines, self._rules, self._playing_on = context.engines, shown.rules, playing_on
        # While a game of another family than the usual one is on show, that is the one to offer.
        is_other_family = shown.rules.family != GAMES[0]
        self._choice = GameChoice(shown.rules.name if playing_on or is_other_family else settings[keys.NEW_GAME])
        self.game, self.handicap = self._choice.combo, combo_box([])
        self.handicap.setAccessibleName(tr("Handicap"))
        self.player = SeatPicker(context, shown.rules, keys.NEW_PLAYER)
        self.opponent = SeatPicker(context, shown.rules, keys.NEW_OPPONENT)
        side = shown.side.name.lower() if playing_on else settings[keys.NEW_SIDE]
        self.side = combo_box([("", "first"), ("", "second"), (tr("Random"), "random")], side)
        self.movetime = number_box(0, 3600, settings[keys.NEW_MOVETIME], decimals=2, unit="s", zero=mark("No limit"))
        self.depth_limit = number_box(0, 99, settings[keys.NEW_DEPTH], zero=mark("No limit"))
        self.nodes = number_box(0, 10**12, settings[keys.NEW_NODES], zero=mark("No limit"))
        self.nodes.setSingleStep(1000)
        self.nodes.setAccessibleName(tr("Nodes"))
        self._note = plain_label(role="muted", wrap=True)
        self._advice = plain_label(role="muted", wrap=True)

        self._form = rows = form()
        if not playing_on:
            add_row(rows, "Game", row(self.game, self.handicap))
        add_row(rows, "Player", self.player)
        add_row(rows, "Player's side", self.side)
        add_row(rows, "Opponent", self.opponent)
        self.clocks = ClockPicker(settings, rows)
        add_row(rows, "Engine's time a move", self.movetime)
        self._limits = row(self.depth_limit, self.nodes)
        add_row(rows, "Engine's depth and nodes", self._limits)
        self.fill(rows, self._note, self._advice, self._choice.problem, fits_contents=True)
        self.buttons.setMinimumWidth(520)
        for signal in (self.player.changed, self.opponent.changed, self.clocks.changed):
            signal.connect(self._refresh)
        for box in (self.movetime, self.depth_limit, self.nodes):
            box.valueChanged.connect(self._refresh)
        self.accepted.connect(lambda: settings.update(self._choices()))
        self.game.currentIndexChanged.connect(self._on_game)
        self._on_game()

    def start(self) -> Position:
        handicap = self._rules.handicaps.get(self.handicap.currentData())
        return self._rules.read_position(handicap) if handicap else self._rules.start()

    def setup(self) -> Setup:
        return setup_from(self._choices().__getitem__, self._engines, self._rules)

    def _choices(self) -> dict[Setting[Any], Any]:
        return {
            **self.player.choices(),
            **self.opponent.choices(),
            **self.clocks.choices(),
            keys.NEW_GAME: self.game.currentData(),
            keys.NEW_HANDICAP: self.handicap.currentData(),
            keys.NEW_SIDE: self.side.currentData(),
            keys.NEW_MOVETIME: self.movetime.value(),
            keys.NEW_DEPTH: int(self.depth_limit.value()),
            keys.NEW_NODES: int(self.nodes.value()),
        }

    def _on_game(self) -> None:
        before, self._rules = self._rules, self._choice.rules() or self._rules
        rules = self._rules
        for index, name in enumerate(rules.side_names):
            self.side.setItemText(index, tr(name))
        for picker in (self.player, self.opponent) if rules.family != before.family else ():
            picker.offer(rules)
        list_handicaps(self.handicap, rules)
        select(self.handicap, self._settings[keys.NEW_HANDICAP])
        self.handicap.setVisible(bool(rules.handicaps) and not self._playing_on)
        self._advice.setText(stockfish_note(self._engines, rules.family))
        self._advice.setVisible(bool(self._advice.text()))
        self.clocks.offer(rules)

    def _refresh(self) -> None:
        setup = self.setup()
        has_engine = any(seat.engine for seat in setup.seats)
        is_bounded = bool(setup.limit or setup.control)
        self._form.setRowVisible(self.movetime, has_engine and not setup.control)
        self._form.setRowVisible(self._limits, has_engine)
        self._note.setVisible(has_engine)
        self._note.setText(
            tr("The engine stops at the limit that it reaches first.")
            if is_bounded
            else tr("Give the engine a time, a depth or a number of nodes.")
        )
        self.confirm.setEnabled(self._rules.name == self.game.currentData() and (is_bounded or not has_engine))
