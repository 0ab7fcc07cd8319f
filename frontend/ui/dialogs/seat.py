"""Choosing who plays one side."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QStandardItemModel
from PyQt6.QtWidgets import QLabel, QWidget

from frontend.config import settings as keys
from frontend.config.engine_list import HUMAN, EngineList
from frontend.config.i18n import say, tr
from frontend.config.strength import FULL_STRENGTH, RATINGS
from frontend.engines.failure import stockfish_advice
from frontend.play.setup import Seat
from frontend.ui.controls import combo_box, plain_label, row, select
from frontend.ui.dialogs.base import Dialog
from frontend.ui.workbench import Workbench


def _level_name(level: int) -> str:
    name = tr("Full strength") if level == FULL_STRENGTH else tr("Level {level}", level=level)
    return f"{name} (≈ {RATINGS[level - 1]})"


class SeatPicker(QWidget):
    changed = pyqtSignal()

    def __init__(self, engines: EngineList, player: str, level: int) -> None:
        super().__init__()
        self._engines = engines
        self.player = combo_box([(tr("Human"), HUMAN)])
        model = self.player.model()
        assert isinstance(model, QStandardItemModel)
        for spec in engines.all():
            is_installed = spec.arguments() is not None
            self.player.addItem(spec.name if is_installed else f"{spec.name} ({tr('not installed')})", spec.name)
            model.item(self.player.count() - 1).setEnabled(is_installed)
        wanted = engines.named(player)
        select(self.player, player if player == HUMAN or (wanted and wanted.arguments()) else "Pogon")
        self.level = combo_box(((_level_name(number), number) for number in range(1, FULL_STRENGTH + 1)), level)
        self.level.setMinimumContentsLength(18)
        self.level.setAccessibleName(tr("Level"))
        self.setLayout(row(self.player, self.level))
        self.setFocusProxy(self.player)
        self.player.currentIndexChanged.connect(self._on_change)
        self._on_change()

    def setAccessibleName(self, name: str | None) -> None:
        self.player.setAccessibleName(name)

    def seat(self) -> Seat:
        name = self.player.currentData()
        return Seat() if name == HUMAN else Seat(name, self.level.currentData() if self._has_levels() else None)

    def _has_levels(self) -> bool:
        spec = self._engines.named(self.player.currentData())
        return bool(spec and spec.is_pogon)

    def _on_change(self) -> None:
        self.level.setVisible(self._has_levels())
        self.changed.emit()


def stockfish_note(engines: EngineList) -> QLabel | None:
    spec = engines.named("Stockfish")
    if spec is None or spec.arguments():
        return None
    text = tr("Stockfish is not installed, but Pogon is ready to play. {advice}", advice=say(stockfish_advice()))
    return plain_label(text, role="muted", wrap=True)


class SeatDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, title: str) -> None:
        super().__init__(parent, title, tr("Continue"))
        self.picker = SeatPicker(bench.engines, "Pogon", bench.settings[keys.NEW_OPPONENT_LEVEL])
        self.picker.setAccessibleName(title)
        self.fill(plain_label(title), self.picker, *filter(None, [stockfish_note(bench.engines)]))
        self.setMinimumWidth(400)
