"""Choosing the clocks of a game: a preset or times of one's own, with or without time odds."""

from typing import Any

from PyQt6.QtCore import QObject, QSignalBlocker, pyqtSignal
from PyQt6.QtWidgets import QFormLayout

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.config.settings import Setting, Settings
from frontend.game.rules import Rules
from frontend.ui.controls import add_row, check_box, combo_box, number_box, row, select
from frontend.ui.widgets.tiles import Tiles

_NONE, _CUSTOM = "none", "custom"
# Minutes for the game, and seconds of increment or of byoyomi.
_WITH_INCREMENT = ((1, 0), (3, 0), (3, 2), (5, 0), (5, 3), (10, 0), (10, 5), (15, 10), (30, 20), (90, 30))
_WITH_BYOYOMI = ((0, 10), (3, 10), (5, 30), (10, 30), (15, 60), (30, 60))


class ClockPicker(QObject):
    changed = pyqtSignal()

    def __init__(self, settings: Settings | dict[Setting[Any], Any], form: QFormLayout, has_odds: bool = True) -> None:
        """The rows of the time odds join the form only with `add_odds`."""
        super().__init__(form)
        self._form = form
        self._has_byoyomi = False
        self.has_clocks: bool = settings[keys.NEW_CLOCKS]
        self.preset = combo_box([])
        self.odds = check_box("Time odds", has_odds and settings[keys.NEW_ODDS])
        self.minutes = number_box(0, 600, settings[keys.NEW_MINUTES], decimals=2, unit="min")
        self.increment = number_box(0, 600, settings[keys.NEW_INCREMENT], decimals=1, unit="s")
        self.byoyomi = number_box(1, 600, settings[keys.NEW_BYOYOMI], unit="s")
        self.overtime = combo_box([(tr("Byoyomi"), True), (tr("Increment"), False)], settings[keys.NEW_USES_BYOYOMI])
        self.odds_minutes = number_box(0, 600, settings[keys.NEW_ODDS_MINUTES], decimals=2, unit="min")
        self.odds_seconds = number_box(0, 600, settings[keys.NEW_ODDS_SECONDS], decimals=1, unit="s")
        for box in (self.increment, self.byoyomi, self.odds_seconds):
            box.setPrefix("+ ")
            box.setAccessibleName(tr("Extra time"))
        self.overtime.setAccessibleName(tr("Extra time"))
        self._times = row(self.minutes, self.increment, self.byoyomi, self.overtime)
        self._odds_row = row(self.odds, self.odds_minutes, self.odds_seconds)
        self._tiles = Tiles(self.preset, columns=4, rows=3)
        self._tiles.setMinimumWidth(4 * self._tiles.fontMetrics().horizontalAdvance("___90 min + 30 s__"))
        add_row(form, "Time", self._tiles)
        add_row(form, "Time for the game", self._times)
        self.preset.currentIndexChanged.connect(self._on_preset)
        self.odds.toggled.connect(self._refresh)
        self.overtime.currentIndexChanged.connect(lambda: self._list_presets(is_custom=True))
        for box in (self.increment, self.odds_seconds):
            box.valueChanged.connect(self._refresh)

    def add_odds(self) -> None:
        add_row(self._form, "Opponent's time", self._odds_row)
        self.odds.setAccessibleName("")
        self.odds_minutes.setAccessibleName(tr("Opponent's time"))

    def show_odds(self, is_shown: bool) -> None:
        self._form.setRowVisible(self._odds_row, is_shown)

    def offer(self, rules: Rules) -> None:
        self._has_byoyomi = rules.has_byoyomi
        self._list_presets()

    def choices(self) -> dict[Setting[Any], Any]:
        return {
            keys.NEW_CLOCKS: self.has_clocks,
            keys.NEW_MINUTES: self.minutes.value(),
            keys.NEW_INCREMENT: self.increment.value(),
            keys.NEW_BYOYOMI: self.byoyomi.value(),
            keys.NEW_USES_BYOYOMI: self.overtime.currentData(),
            keys.NEW_ODDS: self.odds.isChecked(),
            keys.NEW_ODDS_MINUTES: self.odds_minutes.value(),
            keys.NEW_ODDS_SECONDS: self.odds_seconds.value(),
        }

    @property
    def _uses_byoyomi(self) -> bool:
        return self._has_byoyomi and bool(self.overtime.currentData())

    def _list_presets(self, is_custom: bool = False) -> None:
        presets = _WITH_BYOYOMI if self._uses_byoyomi else _WITH_INCREMENT
        with QSignalBlocker(self.preset):
            self.preset.clear()
            self.preset.addItem(tr("No clocks"), _NONE)
            for minutes, seconds in presets:
                self.preset.addItem(f"{minutes} min" + f" + {seconds} s" * bool(seconds), f"{minutes}+{seconds}")
            self.preset.addItem(tr("Other times"), _CUSTOM)
            select(self.preset, _CUSTOM)
            if not is_custom:
                self._name_times()
        self._refresh()

    def _name_times(self) -> None:
        """Chooses the preset that the times amount to."""
        extra = self.byoyomi if self._uses_byoyomi else self.increment
        with QSignalBlocker(self.preset):
            select(self.preset, _CUSTOM if self.has_clocks else _NONE)
            select(self.preset, f"{self.minutes.value():g}+{extra.value():g}" if self.has_clocks else _NONE)

    def _on_preset(self) -> None:
        preset = self.preset.currentData()
        self.has_clocks = preset != _NONE
        if preset not in (_NONE, _CUSTOM):
            minutes, seconds = map(float, preset.split("+"))
            (self.byoyomi if self._uses_byoyomi else self.increment).setValue(seconds)
            self.minutes.setValue(minutes)
        self._refresh()

    def _refresh(self) -> None:
        for box, extra in ((self.minutes, self.increment), (self.odds_minutes, self.odds_seconds)):
            box.setMinimum(0 if self._uses_byoyomi or extra.value() else 0.1)
        self._tiles.refresh()
        self.odds.setEnabled(self.has_clocks)
        for box in (self.odds_minutes, self.odds_seconds):
            box.setEnabled(self.has_clocks and self.odds.isChecked())
        is_custom = self.preset.currentData() == _CUSTOM
        self._form.setRowVisible(self._times, is_custom)
        self.overtime.setVisible(is_custom and self._has_byoyomi)
        self.byoyomi.setVisible(is_custom and self._uses_byoyomi)
        self.increment.setVisible(is_custom and not self._uses_byoyomi)
        self.changed.emit()
