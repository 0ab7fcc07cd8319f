"""Choosing who plays one side."""

from PyQt6.QtCore import QSignalBlocker, pyqtSignal
from PyQt6.QtGui import QStandardItemModel
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.engine_list import HUMAN, EngineList
from frontend.config.i18n import say, tr
from frontend.config.strength import FULL_STRENGTH, RATED_FAMILY, RATINGS
from frontend.engines.failure import stockfish_advice
from frontend.play.setup import Seat
from frontend.ui.context import AppContext
from frontend.ui.controls import combo_box, plain_label, row, select
from frontend.ui.dialogs.base import Dialog


def _level_name(level: int, family: str) -> str:
    name = tr("Full strength") if level == FULL_STRENGTH else tr("Level {level}", level=level)
    return f"{name} (≈ {RATINGS[level - 1]})" if family == RATED_FAMILY else name


class SeatPicker(QWidget):
    changed = pyqtSignal()

    def __init__(self, engines: EngineList, family: str, player: str, level: int) -> None:
        super().__init__()
        self._engines = engines
        self._wanted = player
        self.player = combo_box([])
        self.level = combo_box((("", number) for number in range(1, FULL_STRENGTH + 1)), level)
        self.level.setMinimumContentsLength(18)
        self.level.setAccessibleName(tr("Level"))
        self.setLayout(row(self.player, self.level))
        self.setFocusProxy(self.player)
        self.player.currentIndexChanged.connect(self._on_change)
        self.offer(family)

    def offer(self, family: str) -> None:
        """Lists the engines that play these games."""
        model, wanted = self.player.model(), self._wanted
        assert isinstance(model, QStandardItemModel)
        with QSignalBlocker(self.player):
            self.player.clear()
            self.player.addItem(tr("Human"), HUMAN)
            for spec in (one for one in self._engines.all() if one.plays(family)):
                is_installed = spec.arguments() is not None
                self.player.addItem(spec.name if is_installed else f"{spec.name} ({tr('not installed')})", spec.name)
                model.item(self.player.count() - 1).setEnabled(is_installed)
            is_usable = wanted == HUMAN or self._engines.named(wanted) in self._engines.installed(family)
            select(self.player, wanted if is_usable else "Pogon")
        for index in range(FULL_STRENGTH):
            self.level.setItemText(index, _level_name(index + 1, family))
        self.level.setVisible(self._has_levels())

    def setAccessibleName(self, name: str | None) -> None:
        self.player.setAccessibleName(name)

    def seat(self) -> Seat:
        name = self.player.currentData()
        return Seat() if name == HUMAN else Seat(name, self.level.currentData() if self._has_levels() else None)

    def _has_levels(self) -> bool:
        spec = self._engines.named(self.player.currentData())
        return bool(spec and spec.is_pogon)

    def _on_change(self) -> None:
        self._wanted = self.player.currentData()
        self.level.setVisible(self._has_levels())
        self.changed.emit()


def stockfish_note(engines: EngineList, family: str) -> str:
    spec = engines.named("Stockfish")
    if spec is None or spec.arguments() or not spec.plays(family):
        return ""
    return tr("Stockfish is not installed, but Pogon is ready to play. {advice}", advice=say(stockfish_advice()))


class SeatDialog(Dialog):
    def __init__(self, parent: QWidget, context: AppContext, title: str) -> None:
        super().__init__(parent, title, tr("Continue"))
        self.picker = SeatPicker(
            context.engines, context.rules.family, "Pogon", context.settings[keys.NEW_OPPONENT_LEVEL]
        )
        self.picker.setAccessibleName(title)
        note = stockfish_note(context.engines, context.rules.family)
        self.fill(plain_label(title), self.picker, *([plain_label(note, role="muted", wrap=True)] if note else []))
        self.setMinimumWidth(400)
