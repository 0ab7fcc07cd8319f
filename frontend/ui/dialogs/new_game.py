"""New game."""

import random

from PyQt6.QtWidgets import QLayout, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.game.clock import TimeControl
from frontend.game.rules import Position
from frontend.message import mark
from frontend.play.setup import Setup
from frontend.protocols.messages import Limit
from frontend.rules import GAMES
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, combo_box, label, number_box, plain_label, select
from frontend.ui.dialogs.base import Dialog, form
from frontend.ui.dialogs.game_choice import GameChoice
from frontend.ui.dialogs.seat import SeatPicker, stockfish_note


class NewGameDialog(Dialog):
    def __init__(self, parent: QWidget, context: AppContext, playing_on: bool = False) -> None:
        super().__init__(parent, tr("Play on from here") if playing_on else tr("New game"), tr("Play"))
        self._settings = settings = context.settings
        self._engines, self._rules, self._playing_on = context.engines, context.rules, playing_on
        # A window that has been turned to another family of games stays with it.
        is_turned = context.rules.family != GAMES[0]
        self._choice = GameChoice(context.rules.name if playing_on or is_turned else settings[keys.NEW_GAME])
        self.game, self.handicap, family = self._choice.combo, combo_box([]), context.rules.family
        self.player = SeatPicker(context.engines, family, settings[keys.NEW_PLAYER], settings[keys.NEW_PLAYER_LEVEL])
        self.opponent = SeatPicker(
            context.engines, family, settings[keys.NEW_OPPONENT], settings[keys.NEW_OPPONENT_LEVEL]
        )
        side = context.session.node.position.side.name.lower() if playing_on else settings[keys.NEW_SIDE]
        self.side = combo_box([("", "first"), ("", "second"), (tr("Random"), "random")], side)
        self.timing = combo_box([(tr("No clocks"), False), (tr("Clocks"), True)], settings[keys.NEW_CLOCKS])
        self.overtime = combo_box([(tr("Byoyomi"), True), (tr("Increment"), False)], settings[keys.NEW_USES_BYOYOMI])
        self.byoyomi = number_box(1, 600, settings[keys.NEW_BYOYOMI], unit="s")
        self._advice = plain_label(role="muted", wrap=True)
        self.minutes = number_box(0, 600, settings[keys.NEW_MINUTES], decimals=2, unit="min")
        self.increment = number_box(0, 600, settings[keys.NEW_INCREMENT], decimals=1, unit="s")
        self.movetime = number_box(0, 3600, settings[keys.NEW_MOVETIME], decimals=2, unit="s", zero=mark("No limit"))
        self.depth_limit = number_box(0, 99, settings[keys.NEW_DEPTH], zero=mark("No limit"))
        self._note = label("The engine stops at the limit that it reaches first.", role="muted", wrap=True)

        self._form = rows = form()
        if not playing_on:
            add_row(rows, "Game", self.game)
        add_row(rows, "Handicap", self.handicap)
        add_row(rows, "Player", self.player)
        add_row(rows, "Player's side", self.side)
        add_row(rows, "Opponent", self.opponent)
        add_row(rows, "Time", self.timing)
        add_row(rows, "Time for the game", self.minutes)
        add_row(rows, "Extra time", self.overtime)
        add_row(rows, "Byoyomi", self.byoyomi)
        add_row(rows, "Increment", self.increment)
        add_row(rows, "Engine's time a move", self.movetime)
        add_row(rows, "Engine's depth", self.depth_limit)
        self.fill(rows, self._note, self._advice, self._choice.problem)
        self.layout().setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.buttons.setMinimumWidth(460)
        for signal in (
            self.player.changed,
            self.opponent.changed,
            self.timing.currentIndexChanged,
            self.overtime.currentIndexChanged,
        ):
            signal.connect(self._refresh)
        for box in (self.movetime, self.depth_limit):
            box.valueChanged.connect(self._refresh)
        self.accepted.connect(self._remember)
        self.game.currentIndexChanged.connect(self._on_game)
        self._on_game()

    def start(self) -> Position:
        handicap = self._rules.handicaps.get(self.handicap.currentData())
        return self._rules.read_position(handicap) if handicap else self._rules.start()

    def _on_game(self) -> None:
        self._rules = rules = self._choice.rules() or self._rules
        for index, name in enumerate(rules.side_names):
            self.side.setItemText(index, tr(name))
        for picker in (self.player, self.opponent):
            picker.offer(rules.family)
        self.handicap.clear()
        for name in ("", *rules.handicaps):
            self.handicap.addItem(tr(name) if name else tr("Even game"), name)
        select(self.handicap, self._settings[keys.NEW_HANDICAP])
        self._form.setRowVisible(self.handicap, bool(rules.handicaps) and not self._playing_on)
        self._advice.setText(stockfish_note(self._engines, rules.family))
        self._advice.setVisible(bool(self._advice.text()))
        self._refresh()

    def _uses_byoyomi(self) -> bool:
        return self._rules.has_byoyomi and bool(self.overtime.currentData())

    def setup(self) -> Setup:
        side = self.side.currentData()
        seats = self.player.seat(), self.opponent.seat()
        if (random.choice(("first", "second")) if side == "random" else side) == "second":
            seats = seats[1], seats[0]
        if self.timing.currentData():
            increment, byoyomi = (0, self.byoyomi.value()) if self._uses_byoyomi() else (self.increment.value(), 0)
            return Setup(seats, control=TimeControl(round(self.minutes.value() * 60, 1), increment, byoyomi=byoyomi))
        return Setup(seats, self._limit())

    def _limit(self) -> Limit:
        return Limit(int(self.depth_limit.value()) or None, self.movetime.value() or None)

    def _refresh(self) -> None:
        has_clocks = self.timing.currentData()
        needs_limit = not has_clocks and bool(self.player.seat().engine or self.opponent.seat().engine)
        self.minutes.setMinimum(0 if self._uses_byoyomi() else 0.1)
        self._form.setRowVisible(self.minutes, has_clocks)
        self._form.setRowVisible(self.overtime, has_clocks and self._rules.has_byoyomi)
        self._form.setRowVisible(self.byoyomi, has_clocks and self._uses_byoyomi())
        self._form.setRowVisible(self.increment, has_clocks and not self._uses_byoyomi())
        for field in (self.movetime, self.depth_limit):
            self._form.setRowVisible(field, needs_limit)
        self._note.setVisible(needs_limit)
        self._note.setText(
            tr("The engine stops at the limit that it reaches first.")
            if self._limit()
            else tr("Give the engine a time, a depth or both.")
        )
        is_installed = self._rules.name == self.game.currentData()
        self.confirm.setEnabled(is_installed and (bool(self._limit()) or not needs_limit))

    def _remember(self) -> None:
        self._settings.update(
            {
                keys.NEW_GAME: self.game.currentData(),
                keys.NEW_HANDICAP: self.handicap.currentData(),
                keys.NEW_BYOYOMI: self.byoyomi.value(),
                keys.NEW_USES_BYOYOMI: self.overtime.currentData(),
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
