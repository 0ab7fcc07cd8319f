"""The tabs below the board. All but the first stay hidden, and unbuilt, until they are asked for."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QTabWidget, QWidget

from frontend.config.i18n import tr
from frontend.ui.language import follow


class Drawer(QTabWidget):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._titles: dict[QWidget, str] = {}
        self.setTabBarAutoHide(True)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(70)
        follow(self, self._name_tabs)

    def holds(self, panel: QWidget | None) -> bool:
        return panel is not None and self.indexOf(panel) >= 0

    def open(self, panel: QWidget, title: str) -> None:
        """`title` is marked for translation."""
        self._titles[panel] = title
        if not self.holds(panel):
            self.addTab(panel, tr(title))
        self.setCurrentWidget(panel)
        self.changed.emit()

    def shut(self, panel: QWidget) -> None:
        self.removeTab(self.indexOf(panel))
        self.changed.emit()

    def toggle(self, panel: QWidget, title: str) -> None:
        if self.holds(panel):
            self.shut(panel)
        else:
            self.open(panel, title)

    def _name_tabs(self) -> None:
        for panel, title in self._titles.items():
            self.setTabText(self.indexOf(panel), tr(title))
