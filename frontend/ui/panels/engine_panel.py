"""The panel that holds a card for each engine in the game."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.ui.context import AppContext
from frontend.ui.controls import label, row

if TYPE_CHECKING:
    from frontend.ui.panels.engine_card import EngineCard


class EnginePanel(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.cards: list[EngineCard] = []
        self._empty = label(
            "When an engine plays, its lines appear here. Game → New game chooses the players.", role="muted", wrap=True
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(self._empty))
        context.session.seated.connect(self._refresh)
        context.settings_changed.connect(self._refresh)

    def _refresh(self) -> None:
        engines = [player.engine for player in self._context.session.engine_players()]
        shows_lines = self._context.settings[keys.SHOW_LINES]
        self._empty.setVisible(not engines)
        while len(self.cards) < len(engines):
            from frontend.ui.panels.engine_card import EngineCard

            self.cards.append(EngineCard(self._context))
            self.layout().addWidget(self.cards[-1])
        for index, card in enumerate(self.cards):
            card.watch(engines[index] if index < len(engines) else None)
            card.setVisible(card.engine is not None)
            card.table.setVisible(shows_lines)
            card.remark.setVisible(shows_lines)
