"""What stands beside the board: the players, engine lines, the notation with its controls, and a panel."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.required import required
from frontend.ui.controls import ElidedLabel, card, column, row
from frontend.ui.game_page.game_header import GameHeader
from frontend.ui.game_page.panel_area import PanelArea
from frontend.ui.game_page.result_banner import ResultBanner
from frontend.ui.game_page.score_source import ScoreSource
from frontend.ui.notation.move_entry import MoveEntry
from frontend.ui.notation.view import NotationView
from frontend.ui.tab_model import Pane, TabModel
from frontend.ui.widgets.button_row import ButtonRow
from frontend.ui.widgets.notice_area import NoticeArea
from frontend.ui.widgets.splitter import RememberedSplitter

if TYPE_CHECKING:
    from frontend.ui.engine_lines.engine_area import EngineArea

_ROOMY_HEIGHT = 560
_WIDTH_FOR_TWO_COLUMNS = 800


class SideColumn(QWidget):
    changed = pyqtSignal()
    """Emitted when a panel has opened or closed, or analysis has started or stopped."""

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model, settings = model, model.context.settings
        self._engines: EngineArea | None = None
        self._pane_widgets: dict[Pane, QWidget] = {}
        self.pane: QWidget | None = None
        """The widget that stands in the place of the notation just now."""
        self.header = GameHeader(model)
        self.opening = ElidedLabel("muted")
        self.opening.setContentsMargins(8, 3, 8, 3)
        self.notation = NotationView(model)
        self.score_source = ScoreSource(model)
        self.banner = ResultBanner(model)
        self.notices = NoticeArea(model.context.notices, model.notices)
        self.entry = MoveEntry(model)
        self.steps, self.buttons = ButtonRow(spacing=0), ButtonRow(spacing=4, is_card=True)
        self.panels = PanelArea(model)

        self._controls = controls = column(row(self.steps, self.entry), margin=4, spacing=4)
        parts = self.opening, self.notation, self.score_source, self.banner, self.notices, controls
        self._notation_column = notation = column(*parts, margin=1, spacing=0)
        notation.setStretchFactor(self.notation, 1)
        self._lower = RememberedSplitter(Qt.Orientation.Vertical, settings, keys.PANEL_SHARE, 1)
        self._lower.fill(card(notation), self.panels)
        self._upper = RememberedSplitter(Qt.Orientation.Vertical, settings, keys.TABLE_SHARE, 0)
        self._upper.addWidget(self._lower)
        # The buttons stand at the very foot, where neither engine lines nor a panel can move them.
        layout = column(self.header, self._upper, self.buttons, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        self.panels.changed.connect(self._arrange)
        self.panels.changed.connect(self.changed)
        for signal in (model.changed, model.context.opening_names.loaded, model.context.settings_changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def is_roomy(self) -> bool:
        """Whether the column is high. The window's height decides, since a new tab has none of its own yet.

        Beside a book, the column stands below the board and has only half of that height.
        """
        return required(self.window()).height() >= _ROOMY_HEIGHT * (1 + self._model.is_beside_book)

    @property
    def is_analysing(self) -> bool:
        return bool(self._engines and self._engines.analysis.is_on)

    @property
    def engines(self) -> "EngineArea":
        if self._engines is None:
            from frontend.ui.engine_lines.engine_area import EngineArea

            self._engines = EngineArea(self._model)
            self._engines.resized.connect(self._upper.divide)
            self._engines.analysis.changed.connect(self._refresh)
            self._engines.analysis.changed.connect(self.changed)
            self._upper.insertWidget(0, self._engines)
            self._engines.refresh()
        return self._engines

    def add_control(self, widget: QWidget) -> None:
        """Adds a feature's own widget below the notation's controls."""
        self._controls.addWidget(widget)

    def add_bar(self, widget: QWidget) -> None:
        """Adds a feature's own widget above the notices, where it cannot move the controls when it grows."""
        self._notation_column.insertWidget(self._notation_column.indexOf(self.notices), widget)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def _arrange(self) -> None:
        is_wide = self.width() >= _WIDTH_FOR_TWO_COLUMNS and self.panels.current
        self._lower.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        self._lower.share = keys.EXPLORER_SHARE if self.panels.current in ("explorer", "people") else keys.PANEL_SHARE
        self._lower.divide()
        self.notices.set_roomy(self.is_roomy)
        self.banner.set_roomy(self.is_roomy)
        self._refresh()

    def _show_pane(self, pane: Pane | None) -> None:
        if pane and pane not in self._pane_widgets:
            self._pane_widgets[pane] = pane.make(self._model)
            # A notice must not push a pane's own button from under the pointer, so it appears above such a pane.
            place = self._notation_column.indexOf(self.notices) + 1 if pane.is_alone else 1
            self._notation_column.insertWidget(place, self._pane_widgets[pane], 1)
        self.pane = self._pane_widgets[pane] if pane else None
        for widget in self._pane_widgets.values():
            widget.setVisible(widget is self.pane)

    def _refresh(self) -> None:
        model, root = self._model, self._model.game.root
        self.opening.setText(model.context.opening_names.at(model.game, model.cursor))
        has_opening = bool(root.children) and model.rules.has_opening_names and not model.is_prompt_in_pane
        self.opening.setVisible(self.is_roomy and has_opening and not model.is_pane_alone)
        self._show_pane(pane := model.pane)
        self.notation.setVisible(pane is None)
        self.score_source.refresh(self.is_roomy and pane is None)
        for widget in (self.steps, self.entry):
            widget.setVisible(pane is None or pane.has_steps)
        # Where engine lines and a panel share a low window, the notation needs the room more than the buttons do.
        has_lines = self._engines is not None and self._engines.analysis.has_lines
        is_crowded = not self.is_roomy and has_lines and bool(self.panels.current)
        has_room = (not is_crowded or self.buttons.underMouse()) and not model.is_beside_book
        self.buttons.setVisible((has_room and not model.is_pane_alone) or model.is_contest)
        if model.driver.seats.engines and self._engines is None:
            self.engines.refresh()
