"""New game."""

import random

from PyQt6.QtWidgets import QLayout, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.clock import TimeControl
from frontend.game.rules import Rules
from frontend.message import mark
from frontend.play.setup import Setup
from frontend.protocols.messages import Limit
from frontend.rules import GAMES, rules_for
from frontend.ui.controls import add_row, combo_box, label, number_box
from frontend.ui.dialogs.base import Dialog, form
from frontend.ui.dialogs.seat import SeatPicker, stockfish_note
from frontend.ui.workbench import Workbench

GAME_NAMES = {"chess": mark("Chess"), "chess960": mark("Chess960")}


class NewGameDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, playing_on: bool = False) -> None:
        super().__init__(parent, tr("Play on from here") if playing_on else tr("New game"), tr("Play"))
        self._settings = settings = bench.settings
        self.game = combo_box(((tr(GAME_NAMES[name]), name) for name in GAMES), settings[keys.NEW_GAME])
        self.player = SeatPicker(bench.engines, settings[keys.NEW_PLAYER], settings[keys.NEW_PLAYER_LEVEL])
        self.opponent = SeatPicker(bench.engines, settings[keys.NEW_OPPONENT], settings[keys.NEW_OPPONENT_LEVEL])
        first, second = map(tr, bench.session.game.rules.side_names)
        side = bench.session.node.position.side.name.lower() if playing_on else settings[keys.NEW_SIDE]
        self.side = combo_box([(first, "first"), (second, "second"), (tr("Random"), "random")], side)
        self.timing = combo_box([(tr("No clocks"), False), (tr("Clocks"), True)], settings[keys.NEW_CLOCKS])
        self.minutes = number_box(0.1, 600, settings[keys.NEW_MINUTES], decimals=2, unit="min")
        self.increment = number_box(0, 600, settings[keys.NEW_INCREMENT], decimals=1, unit="s")
        self.movetime = number_box(0, 3600, settings[keys.NEW_MOVETIME], decimals=2, unit="s", zero=mark("No limit"))
        self.depth_limit = number_box(0, 99, settings[keys.NEW_DEPTH], zero=mark("No limit"))
        self._note = label("The engine stops at the limit that it reaches first.", role="muted", wrap=True)

        self._form = rows = form()
        if not playing_on:
            add_row(rows, "Game", self.game)
        add_row(rows, "Player", self.player)
        add_row(rows, "Player's side", self.side)
        add_row(rows, "Opponent", self.opponent)
        add_row(rows, "Time", self.timing)
        add_row(rows, "Time for the game", self.minutes)
        add_row(rows, "Increment", self.increment)
        add_row(rows, "Engine's time a move", self.movetime)
        add_row(rows, "Engine's depth", self.depth_limit)
        self.fill(rows, self._note, *filter(None, [stockfish_note(bench.engines)]))
        self.layout().setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.buttons.setMinimumWidth(460)
        for signal in (self.player.changed, self.opponent.changed, self.timing.currentIndexChanged):
            signal.connect(self._refresh)
        for box in (self.movetime, self.depth_limit):
            box.valueChanged.connect(self._refresh)
        self.accepted.connect(self._remember)
        self._refresh()

    def rules(self) -> Rules:
        return rules_for(self.game.currentData())

    def setup(self) -> Setup:
        side = self.side.currentData()
        seats = self.player.seat(), self.opponent.seat()
        if (random.choice(("first", "second")) if side == "random" else side) == "second":
            seats = seats[1], seats[0]
        if self.timing.currentData():
            return Setup(seats, control=TimeControl(round(self.minutes.value() * 60, 1), self.increment.value()))
        return Setup(seats, self._limit())

    def _limit(self) -> Limit:
        return Limit(int(self.depth_limit.value()) or None, self.movetime.value() or None)

    def _refresh(self) -> None:
        has_clocks = self.timing.currentData()
        needs_limit = not has_clocks and bool(self.player.seat().engine or self.opponent.seat().engine)
        for field in (self.minutes, self.increment):
            self._form.setRowVisible(field, has_clocks)
        for field in (self.movetime, self.depth_limit):
            self._form.setRowVisible(field, needs_limit)
        self._note.setVisible(needs_limit)
        self._note.setText(
            tr("The engine stops at the limit that it reaches first.")
            if self._limit()
            else tr("Give the engine a time, a depth or both.")
        )
        self.confirm.setEnabled(bool(self._limit()) or not needs_limit)

    def _remember(self) -> None:
        self._settings.update(
            {
                keys.NEW_GAME: self.game.currentData(),
                keys.NEW_PLAYER: self.player.player.currentData(),
                keys.NEW_PLAYER_LEVEL: self.player.level.currentData(),
                keys.NEW_OPPONENT: self.opponent.player.currentData(),
                keys.NEW_OPPONENT_LEVEL: self.opponent.level.currentData(),
                keys.NEW_SIDE: self.side.currentData(),
                keys.NEW_CLOCKS: self.timing.currentData(),
                keys.NEW_MINUTES: self.minutes.value(),
                keys.NEW_INCREMENT: self.increment.value(),
                keys.NEW_MOVETIME: self.movetime.value(),
                keys.NEW_DEPTH: int(self.depth_limit.value()),
            }
        )
