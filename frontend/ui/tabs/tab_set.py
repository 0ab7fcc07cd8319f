"""The window's tabs, and the bar that switches between them."""

from collections.abc import Callable

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from frontend.config.i18n import tr
from frontend.document.document import GameDocument
from frontend.game.outcome import HUMAN_NAME, Side
from frontend.game.rules import Position
from frontend.game.tree import Game
from frontend.message import PotezaError, excerpt
from frontend.play.driver import Driver, Phase
from frontend.play.local_driver import LocalDriver, new_game
from frontend.play.setup import Setup
from frontend.text.outcomes import result_text
from frontend.ui.context import AppContext
from frontend.ui.controls import column, icon_button, plain_tip, row
from frontend.ui.first_frame import BELOW_TAB_BAR, MARGIN, tab_bar_height
from frontend.ui.language import follow, keep
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tab.model import TabModel


class _Bar(QTabBar):
    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        index = self.tabAt(event.position().toPoint()) if event else -1
        if event and event.button() is Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        super().mouseReleaseEvent(event)


class TabSet(QWidget):
    """There is always at least one tab."""

    changed = pyqtSignal()
    """The current tab has changed, or another has become the current one."""
    any_changed = pyqtSignal()
    """Any tab has changed, or their order."""
    tab_closing = pyqtSignal(GameTab)
    """A tab that can be reopened is about to close."""
    closing = pyqtSignal()
    """The window is about to close."""

    def __init__(self, context: AppContext, start: Position) -> None:
        super().__init__()
        self.context = context
        self.all: list[GameTab] = []
        self._set_ups: list[Callable[[GameTab], None]] = [self._add_cross]
        self.reuses_tabs = True
        """Whether a game that is opened may take the current tab if that is unused."""
        self._stack = QStackedWidget()
        self.bar = bar = _Bar()
        bar.setMovable(True)
        bar.setDrawBase(False)
        bar.setExpanding(False)
        bar.setElideMode(Qt.TextElideMode.ElideRight)
        bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        keep(bar, bar.setAccessibleName, "Tabs")
        bar.setFixedHeight(tab_bar_height(self))
        plus = icon_button("add", "New tab", lambda: context.notices.attempt(self.new_tab))
        plus.setMaximumHeight(bar.height())
        layout = column(row(bar, plus, None, spacing=0), self._stack, spacing=BELOW_TAB_BAR)
        layout.setContentsMargins(MARGIN, 0, MARGIN, MARGIN)
        self.setLayout(layout)
        self.current = self.add(GameDocument(Game(start)))
        self.current.model.set_shown(True)
        bar.currentChanged.connect(self._on_current)
        bar.tabMoved.connect(self._on_moved)
        bar.tabCloseRequested.connect(lambda index: self._close_by_mouse(self.all[index]))
        follow(self, self._name_all)

    def for_each(self, set_up: Callable[[GameTab], None]) -> None:
        """Calls `set_up` for each tab that there is, and for each that comes later."""
        self._set_ups.append(set_up)
        for tab in self.all:
            set_up(tab)

    def show_tab(self, tab: GameTab) -> None:
        self.bar.setCurrentIndex(self.all.index(tab))

    def cycle(self, step: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + step) % len(self.all))

    def move_current(self, step: int) -> None:
        index = self.bar.currentIndex()
        self.bar.moveTab(index, max(0, min(index + step, len(self.all) - 1)))

    def new_tab(self) -> GameTab:
        return self.new_game(self.current.model.rules.start(), Setup(), may_reuse=False)

    def new_game(self, start: Position, setup: Setup, may_reuse: bool = True) -> GameTab:
        document = new_game(start, setup)
        driver = LocalDriver(document, setup, self.context.engine_service, document.game.root)
        old = self.current.model
        reuses = may_reuse and old.is_blank and old.driver.phase is not Phase.OVER and not old.game_driver.remote
        tab = self.load(document, driver, self.current if reuses else self.add(document))
        driver.resume()
        return tab

    def load(self, document: GameDocument, driver: Driver | None, into: GameTab | None = None) -> GameTab:
        """Shows a game: in a given tab, or in the current one if that is unused, or in a new one."""
        old = self.current.model
        is_unused = self.reuses_tabs and old.is_blank and not (old.is_contest or old.game_driver.remote)
        tab = into or (self.current if is_unused else self.add(document))
        if tab.model.document is not document:
            tab.model.require_stored()
            tab.model.flipped &= not tab.model.is_blank
        tab.model.load(document, driver)
        self.show_tab(tab)
        return tab

    def close_tab(self, tab: GameTab, can_reopen: bool = True) -> None:
        """It raises a `PotezaError` the first time, if the tab's game could not be saved."""
        self._require_stored(tab)
        if can_reopen:
            self.tab_closing.emit(tab)
        if len(self.all) == 1:
            self.new_tab()
        tab.model.set_shown(False)
        tab.changed.disconnect()
        tab.model.game_driver.leave()
        tab.model.close()
        index = self.all.index(tab)
        del self.all[index]
        self.bar.removeTab(index)
        self._stack.removeWidget(tab)
        tab.deleteLater()
        self.any_changed.emit()

    def close_all(self) -> None:
        """Like `close_tab`, it may refuse once."""
        for tab in self.all:
            self._require_stored(tab)
        self.closing.emit()
        self.context.engine_service.recall_all()
        for tab in self.all:
            tab.model.close()

    def _require_stored(self, tab: GameTab) -> None:
        try:
            tab.model.require_stored()
        except PotezaError:
            self.show_tab(tab)
            raise

    def _close_by_mouse(self, tab: GameTab) -> None:
        self.context.notices.attempt(lambda: self.close_tab(tab))

    def add(self, document: GameDocument) -> GameTab:
        """A new tab, for `load` to show."""
        tab = GameTab(TabModel(self.context, document))
        tab.model.setParent(tab)
        self.all.append(tab)
        self._stack.addWidget(tab)
        self.bar.addTab("")
        for set_up in self._set_ups:
            set_up(tab)
        tab.changed.connect(lambda: self._on_tab_changed(tab))
        return tab

    def _add_cross(self, tab: GameTab) -> None:
        cross = icon_button("close", "Close the tab", lambda: self._close_by_mouse(tab))
        cross.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cross.setIconSize(QSize(11, 11))
        cross.setFixedSize(18, 18)
        self.bar.setTabButton(self.all.index(tab), QTabBar.ButtonPosition.RightSide, cross)

    def _on_current(self, index: int) -> None:
        old, self.current = self.current, self.all[index]
        if old is not self.current:
            old.model.set_shown(False)
            self._stack.setCurrentWidget(self.current)
            self.current.model.set_shown(True)
            self.current.setFocus()
            self._name_all()
        self.changed.emit()
        self.any_changed.emit()

    def _on_moved(self, old: int, new: int) -> None:
        self.all.insert(new, self.all.pop(old))
        self.any_changed.emit()

    def _on_tab_changed(self, tab: GameTab) -> None:
        self._name(tab)
        if tab is self.current:
            self.changed.emit()
        self.any_changed.emit()

    def _name_all(self) -> None:
        for tab in self.all:
            self._name(tab)

    def _name(self, tab: GameTab) -> None:
        index, origin = self.all.index(tab), tab.model.document.storage.origin
        text = _title(tab.model).replace("&", "&&")
        if text != self.bar.tabText(index):
            self.bar.setTabText(index, text)
        self.bar.setTabToolTip(index, plain_tip(_title(tab.model)) + plain_tip(str(origin.path) if origin else ""))


def _title(model: TabModel) -> str:
    """A hidden tab shows when it needs the user, and a star marks changes that are not yet in the game's file."""
    driver, storage = model.game_driver, model.document.storage
    if driver.is_drill:
        title = tr("Training")
    elif any(driver.player_name(side) not in (HUMAN_NAME, "?", "") for side in Side):
        title = " – ".join(excerpt(model.player_name(side).partition(",")[0], 24) for side in Side)
    elif storage.origin:
        title = excerpt(storage.origin.path.name, 40)
    else:
        title = tr("Game") if model.game.root.children else tr("New game")
    if driver.phase is Phase.OVER and driver.outcome and not driver.is_side_line:
        title += f"  {result_text(driver.outcome.result)}"
    is_waiting = not model.is_shown and model.is_contest and driver.phase is Phase.PLAYING
    is_users_turn = driver.head is not None and driver.head.position.side in driver.user_sides
    has_news = not model.is_shown and bool(driver.remote and (driver.prompt or driver.remote.chat != model.chat_seen))
    return "● " * (has_news or (is_waiting and is_users_turn)) + title + " *" * storage.is_modified
