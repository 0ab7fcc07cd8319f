"""Choosing the terms of a game on Lichess."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QLineEdit, QWidget

from frontend.config.i18n import tr
from frontend.remote.lichess.terms import DAYS, LEVELS, Terms
from frontend.ui.controls import add_row, check_box, combo_box, number_box, row
from frontend.ui.dialog import form


class TermsForm(QWidget):
    changed = pyqtSignal()

    def __init__(self, last: Terms) -> None:
        super().__init__()
        kinds = [(tr("Anyone"), "anyone"), (tr("A player"), "player"), (tr("Lichess's computer"), "computer")]
        self.opponent = combo_box(kinds, "computer" if last.level else "player" if last.player else "anyone")
        self.player = QLineEdit(last.player)
        self.player.setPlaceholderText(tr("Name"))
        self.player.setAccessibleName(tr("Name"))
        self.level = combo_box(((tr("Level {level}", level=level), level) for level in LEVELS), last.level)
        self.level.setAccessibleName(tr("Level"))
        paces = [(tr("Real time"), None), *((tr("{days} d a move", days=days), days) for days in DAYS)]
        self.days = combo_box(paces, last.days)
        self.minutes = number_box(0, 180, last.minutes, decimals=2, unit="min")
        self.minutes.setAccessibleName(tr("Time for the game"))
        self.increment = number_box(0, 180, last.increment, unit="s")
        self.increment.setPrefix("+ ")
        self.increment.setAccessibleName(tr("Extra time"))
        self.variant = combo_box([(tr("Chess"), "standard"), (tr("Chess960"), "chess960")], last.variant)
        self.rated = check_box("Rated", last.is_rated)
        self.colour = combo_box([(tr("Random"), "random"), (tr("White"), "white"), (tr("Black"), "black")], last.colour)
        rows, game = form(), row(self.variant, self.rated)
        rows.setContentsMargins(0, 0, 0, 0)
        game.setStretch(0, 1)
        add_row(rows, "Opponent", row(self.opponent, self.player, self.level))
        add_row(rows, "Time", row(self.days, self.minutes, self.increment))
        add_row(rows, "Game", game)
        add_row(rows, "Your side", self.colour)
        self.setLayout(rows)
        choices = self.opponent.currentIndexChanged, self.days.currentIndexChanged, self.player.textChanged
        for signal in (*choices, self.minutes.valueChanged, self.increment.valueChanged):
            signal.connect(self._refresh)
        self._refresh()

    def terms(self) -> Terms:
        opponent = self.opponent.currentData()
        return Terms(
            self.minutes.value(),
            int(self.increment.value()),
            self.days.currentData(),
            self.player.text().strip().lstrip("@") if opponent == "player" else None,
            self.level.currentData() if opponent == "computer" else None,
            self.variant.currentData(),
            self.rated.isChecked(),
            self.colour.currentData(),
        )

    def _refresh(self) -> None:
        terms = self.terms()
        self.player.setVisible(terms.player is not None)
        self.level.setVisible(terms.level is not None)
        self.rated.setVisible(terms.level is None)
        self.colour.setEnabled(not (terms.is_seek and terms.days))
        for box in (self.minutes, self.increment):
            box.setVisible(not terms.days)
        self.changed.emit()
