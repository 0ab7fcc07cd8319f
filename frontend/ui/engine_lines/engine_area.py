"""The cards of a tab's engines: those that play, and those that analyse. It takes no room while there are none."""

from PyQt6.QtCore import QEvent, pyqtSignal
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.ui.controls import column
from frontend.ui.engine_lines.engine_card import EngineCard
from frontend.ui.engine_lines.panel import AnalysisPanel
from frontend.ui.tab_model import TabModel

_NO_MAXIMUM = 2**24 - 1


class EngineArea(QWidget):
    resized = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._shape: object = None
        self.cards: list[EngineCard] = []
        self.analysis = AnalysisPanel(model)
        self._layout = column(self.analysis, spacing=4)
        self.setLayout(self._layout)
        for signal in (model.changed, model.context.settings_changed, self.analysis.changed):
            signal.connect(self.refresh)
        model.taken_back.connect(self._forget_lines)

    def _forget_lines(self) -> None:
        for card in self.cards:
            card.search.clear()

    def refresh(self) -> None:
        driver, settings = self._model.driver, self._model.context.settings
        engines, has_analysis = driver.seats.engines, self.analysis.has_lines
        while len(self.cards) < len(engines):
            self.cards.append(EngineCard(self._model))
            self._layout.insertWidget(len(self.cards) - 1, self.cards[-1])
        for card, engine in zip(self.cards, [*engines, None, None], strict=False):
            card.watch(engine)
        is_last_word = driver.is_at_head and not (has_analysis or self._model.is_pane_alone)
        is_relevant = settings[keys.SHOW_LINES] and (driver.is_live or is_last_word)
        shown = len(engines) if is_relevant and not self._model.no_help else 0
        shape = shown, has_analysis, settings[keys.FULL_TABLE], settings[keys.LINES], self.analysis.cards[1].isHidden()
        if shape == self._shape:
            return
        self._shape = shape
        for index, card in enumerate(self.cards):
            card.setVisible(index < shown)
        self.analysis.setVisible(has_analysis)
        self.setVisible(bool(shown or has_analysis))
        self._fit()

    def event(self, event: QEvent | None) -> bool:
        is_handled = super().event(event)
        if event and event.type() is QEvent.Type.LayoutRequest:
            self._fit()
        return is_handled

    def _fit(self) -> None:
        """The steady rows need a fixed height, and the full table takes its share of the column."""
        is_full = self._model.context.settings[keys.FULL_TABLE]
        height = _NO_MAXIMUM if is_full else self._layout.sizeHint().height()
        if height != self.maximumHeight():
            self.setMaximumHeight(height)
            self.resized.emit()
