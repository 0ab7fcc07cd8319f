"""The dialog New game: opponent, colour and time as tiles, and the other terms folded away."""

from typing import Any

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.engine_list import HUMAN
from frontend.config.i18n import tr
from frontend.config.settings import Setting
from frontend.game.rules import Position
from frontend.message import mark
from frontend.play.setup import Setup
from frontend.required import required
from frontend.rules import GAMES
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, check_box, combo_box, flat_button, number_box, plain_label, row, select
from frontend.ui.dialog import Dialog, form
from frontend.ui.play.choices import remember, setup_from
from frontend.ui.play.clock_picker import ClockPicker
from frontend.ui.play.game_choice import GameChoice, list_handicaps
from frontend.ui.play.offers import OpponentOffers
from frontend.ui.play.seat import SeatPicker
from frontend.ui.play.side_picker import SidePicker
from frontend.ui.widgets.choices import link_button


class NewGameDialog(Dialog):
    sparring_wanted = pyqtSignal(dict)
    """Emitted with the choices so far, when the dialog has been closed in favour of a sparring game."""

    def __init__(
        self,
        parent: QWidget,
        context: AppContext,
        shown: Position,
        playing_on: bool = False,
        offered: dict[Setting[Any], Any] | None = None,
    ) -> None:
        """The dialog opens with the choices that are `offered`, or else with those that were made last."""
        super().__init__(parent, tr("Play on from here") if playing_on else tr("New game"), tr("Play"))
        self._context, self._rules, self._playing_on = context, shown.rules, playing_on
        self._offered = settings = offered or {one: context.settings[one] for one in keys.NEW_GAME_CHOICES}
        # While another game than the usual one is on show, that is the one to offer.
        is_unusual = shown.rules.name != GAMES[0]
        self._choice = GameChoice(shown.rules.name if playing_on or is_unusual else settings[keys.NEW_GAME])
        self.game, self.handicap = self._choice.combo, combo_box([])
        self.handicap.setAccessibleName(tr("Handicap"))
        self.player = SeatPicker(context, shown.rules, keys.NEW_PLAYER, settings.__getitem__, has_tiles=False)
        self.opponent = SeatPicker(context, shown.rules, keys.NEW_OPPONENT, settings.__getitem__)
        side = shown.side.name.lower() if playing_on else settings[keys.NEW_SIDE]
        self._sides = SidePicker(context, side)
        self.side = self._sides.combo
        self.movetime = number_box(0, 3600, settings[keys.NEW_MOVETIME], decimals=2, unit="s", zero=mark("No limit"))
        self.depth_limit = number_box(0, 99, settings[keys.NEW_DEPTH], zero=mark("No limit"))
        self.nodes = number_box(0, 10**12, settings[keys.NEW_NODES], zero=mark("No limit"))
        self.nodes.setSingleStep(1000)
        self.coach = check_box("Asks “Are you sure?” before a blunder. Unrated", settings[keys.NEW_COACH])
        self._note = plain_label(role="muted", wrap=True)
        self.offers = OpponentOffers(context, self.opponent, shown.rules)
        self.more = flat_button("More options", self._refresh, checkable=True)
        self.more.setProperty("role", "link")

        self._form = rows = form()
        add_row(rows, "Opponent", self.opponent)
        add_row(rows, "Colour", self._sides)
        self.clocks = ClockPicker(settings, rows)
        add_row(rows, "Coach", self.coach)
        self._game_row = row(self.game, self.handicap)
        add_row(rows, "Game", self._game_row)
        add_row(rows, "Player", self.player)
        self.clocks.add_odds()
        add_row(rows, "Engine's time", self.movetime)
        add_row(rows, "Depth", self.depth_limit)
        add_row(rows, "Nodes", self.nodes)
        self.movetime.setSuffix(" " + tr("s a move"))
        # The captions keep one width, so that the tiles stay where they are when rows come and go.
        captions = [required(rows.itemAt(index, rows.ItemRole.LabelRole)).widget() for index in range(rows.rowCount())]
        required(captions[0]).setMinimumWidth(max(required(caption).sizeHint().width() for caption in captions))
        self.fill(rows, self._note, self.offers, self._choice.problem, fits_contents=True)
        self.beside_buttons(self.more)
        self._footer.insertStretch(1, 1000)
        if not playing_on:
            self._footer.insertWidget(1, link_button(mark("Sparring…"), self._spar_instead))
        for signal in (self.player.changed, self.opponent.changed, self.clocks.changed):
            signal.connect(self._refresh)
        for box in (self.movetime, self.depth_limit, self.nodes):
            box.valueChanged.connect(self._refresh)
        self.accepted.connect(lambda: remember(context.settings, self._choices()))
        for picker in (self.player, self.opponent):
            self.finished.connect(picker.stop_asking)
        self.game.currentIndexChanged.connect(self._on_game)
        self._on_game()
        self.more.setChecked(self._has_unusual_terms(shown))
        self._refresh()

    def start(self) -> Position:
        handicap = self._rules.handicaps.get(self.handicap.currentData())
        return self._rules.read_position(handicap) if handicap else self._rules.start()

    def setup(self) -> Setup:
        return setup_from(self._choices().__getitem__, self._context.engines, self._rules)

    def _spar_instead(self) -> None:
        choices = self._choices()
        self.reject()
        self.sparring_wanted.emit(choices | {keys.NEW_GAME: self._rules.name})

    def _has_unusual_terms(self, shown: Position) -> bool:
        """Returns whether a folded row would change the game unseen."""
        choices = self._choices()
        folded: list[Setting[Any]] = [
            keys.NEW_DEPTH,
            keys.NEW_NODES,
            keys.NEW_MOVETIME,
            keys.NEW_ODDS,
            keys.NEW_HANDICAP,
        ]
        return (
            any(choices[setting] != setting.default for setting in folded)
            or choices[keys.NEW_GAME] != shown.rules.name
            or choices[keys.NEW_PLAYER.player] != HUMAN
        )

    def _choices(self) -> dict[Setting[Any], Any]:
        return {
            **self.player.choices(),
            **self.opponent.choices(),
            **self.clocks.choices(),
            keys.NEW_GAME: self.game.currentData(),
            keys.NEW_HANDICAP: self.handicap.currentData(),
            keys.NEW_SIDE: self.side.currentData(),
            keys.NEW_COACH: self.coach.isChecked(),
            keys.NEW_MOVETIME: self.movetime.value(),
            keys.NEW_DEPTH: int(self.depth_limit.value()),
            keys.NEW_NODES: int(self.nodes.value()),
        }

    def _on_game(self) -> None:
        before, self._rules = self._rules, self._choice.rules() or self._rules
        rules = self._rules
        self._sides.offer(rules)
        for picker in (self.player, self.opponent) if rules.family != before.family else ():
            picker.offer(rules)
        list_handicaps(self.handicap, rules)
        select(self.handicap, self._offered[keys.NEW_HANDICAP])
        self.offers.offer(rules)
        self.clocks.offer(rules)

    def _refresh(self) -> None:
        setup = self.setup()
        has_engine = any(seat.engine for seat in setup.seats)
        needs_limit = any(seat.engine and not seat.human_pace for seat in setup.seats)
        is_bounded = bool(setup.limit or setup.control) or not needs_limit
        is_open = self.more.isChecked()
        self.more.setText(tr("Fewer options") if is_open else tr("More options"))
        self._form.setRowVisible(self._game_row, is_open and not self._playing_on)
        self.handicap.setVisible(is_open and bool(self._rules.handicaps) and not self._playing_on)
        self._form.setRowVisible(self.player, is_open)
        self._form.setRowVisible(self.coach, sum(seat.engine is None for seat in setup.seats) == 1)
        self.clocks.show_odds(is_open)
        self._form.setRowVisible(self.movetime, is_open and needs_limit and not setup.control)
        for box in (self.depth_limit, self.nodes):
            self._form.setRowVisible(box, is_open and has_engine)
        self._note.setVisible(has_engine and (is_open or not is_bounded))
        self._note.setText(
            tr("The engine stops at the limit that it reaches first.")
            if is_bounded
            else tr("Give the engine a time, a depth or a number of nodes.")
        )
        is_ready = self._rules.name == self.game.currentData() and self.player.is_settled and self.opponent.is_settled
        self.confirm.setEnabled(is_ready and is_bounded)
