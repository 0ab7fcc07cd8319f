"""The window's pages, and the bar of tabs that switches between them."""

from collections.abc import Callable
from typing import TypeVar

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from frontend.config.tab_list import Fields
from frontend.message import PotezaError, excerpt
from frontend.ui.context import AppContext
from frontend.ui.controls import column, icon_button, plain_tip, row
from frontend.ui.language import follow, keep
from frontend.ui.shell.page import Page
from frontend.ui.shell.rail import Rail
from frontend.ui.shell.sizes import BELOW_TAB_BAR, MARGIN, tab_bar_height

P = TypeVar("P", bound=Page)

_LETTERS_IN_A_TAB = 20


class _Bar(QTabBar):
    def minimumTabSizeHint(self, index: int) -> QSize:
        """Keeps enough of each title to tell the tabs apart. When they no longer fit, the bar scrolls."""
        whole = self.tabSizeHint(index)
        return QSize(min(whole.width(), _LETTERS_IN_A_TAB * self.fontMetrics().averageCharWidth()), whole.height())

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        index = self.tabAt(event.position().toPoint()) if event else -1
        if event and event.button() is Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        super().mouseReleaseEvent(event)


class PageSet(QWidget):
    """A subclass says what a new tab is, and adds the first. From then on there is always at least one page."""

    changed = pyqtSignal()
    """Emitted when the current page has changed, or another has become the current one."""
    any_changed = pyqtSignal()
    """Emitted when any page has changed, or their order."""
    tab_closing = pyqtSignal(Page)
    """Emitted just before a page closes that can be opened again."""
    closing = pyqtSignal()
    """Emitted just before the window closes."""

    page: Page
    """The page that is shown."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context = context
        self.pages: list[Page] = []
        """All pages, in the order of their tabs."""
        self.recent: list[Page] = []
        """All pages, with the one that was last shown first."""
        self.reuses_tabs = True
        """Whether what is opened may take the place of an unused page."""
        self._openers: dict[str, Callable[[Fields], Page]] = {}
        self._stack, self.rail = QStackedWidget(), Rail()
        self._stack.setMinimumSize(1, 1)  # A page that is hidden must not make the window larger.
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
        layout = row(self.rail, column(row(bar, plus, None, spacing=0), self._stack, spacing=BELOW_TAB_BAR), spacing=0)
        layout.setContentsMargins(0, 0, MARGIN, MARGIN)
        self.setLayout(layout)
        bar.currentChanged.connect(self._on_current)
        bar.tabMoved.connect(self._on_moved)
        bar.tabCloseRequested.connect(lambda index: self._close_by_mouse(self.pages[index]))
        follow(self, self._name_all)

    def new_tab(self) -> Page:
        raise NotImplementedError

    def is_needed(self, page: Page) -> bool:
        """Whether a new tab has to take the place of this page when it closes."""
        return len(self.pages) == 1

    def register(self, kind: str, opener: Callable[[Fields], Page]) -> None:
        """Says how to open a kind of page from its record. The opener adds the page, shows it and returns it."""
        self._openers[kind] = opener

    def reopen(self, fields: Fields) -> Page:
        if (opener := self._openers.get(kind := str(fields.get("page", "")))) is None:
            raise PotezaError("This Poteza has no page “{name}”.", name=excerpt(kind))
        return opener(fields)

    def find_page(self, kind: type[P]) -> P | None:
        """Returns the page of this class that was last shown, if there is one."""
        return next((page for page in self.recent if isinstance(page, kind)), None)

    def show_only(self, kind: type[P], make: Callable[[], P]) -> P:
        """Shows the one page of this class, and makes it first if there is none."""
        page = self.find_page(kind) or self.add_page(make())
        self.show_tab(page)
        return page

    def add_page(self, page: P) -> P:
        self.pages.append(page)
        self.recent.append(page)
        self._stack.addWidget(page)
        self.bar.addTab("")
        cross = icon_button("close", "Close the tab", lambda: self._close_by_mouse(page))
        cross.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cross.setIconSize(QSize(11, 11))
        cross.setFixedSize(18, 18)
        self.bar.setTabButton(len(self.pages) - 1, QTabBar.ButtonPosition.RightSide, cross)
        page.changed.connect(lambda: self._on_page_changed(page))
        self._name(page)
        return page

    def show_tab(self, page: Page) -> None:
        self.bar.setCurrentIndex(self.pages.index(page))

    def cycle(self, step: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + step) % len(self.pages))

    def move_current(self, step: int) -> None:
        index = self.bar.currentIndex()
        self.bar.moveTab(index, max(0, min(index + step, len(self.pages) - 1)))

    def close_tab(self, page: Page, can_reopen: bool = True) -> None:
        """Raises a `PotezaError` the first time, if what the page holds could not be saved."""
        self._require_stored(page)
        if can_reopen:
            self.tab_closing.emit(page)
        if self.is_needed(page):
            shown = self.page
            self.new_tab()
            if shown is not page:
                self.show_tab(shown)
        elif page is self.page and page.kind:  # Such a page was a detour, so the user goes back to where they were.
            self.show_tab(self.recent[1])
        page.set_shown(False)
        page.changed.disconnect()
        page.release(is_for_good=True)
        index = self.pages.index(page)
        del self.pages[index]
        self.recent.remove(page)
        self.bar.removeTab(index)
        self._stack.removeWidget(page)
        page.deleteLater()
        self.any_changed.emit()

    def close_all(self) -> None:
        """Like `close_tab`, it may refuse once."""
        for page in self.pages:
            self._require_stored(page)
        self.closing.emit()
        for page in self.pages:
            page.release(is_for_good=False)

    def _require_stored(self, page: Page) -> None:
        try:
            page.require_stored()
        except PotezaError:
            self.show_tab(page)
            raise

    def _close_by_mouse(self, page: Page) -> None:
        self.context.notices.attempt(lambda: self.close_tab(page))

    def _on_current(self, index: int) -> None:
        old, self.page = getattr(self, "page", None), self.pages[index]
        if old is not self.page:
            self.recent.sort(key=lambda page: page is not self.page)
            if old:
                old.set_shown(False)
            self._stack.setCurrentWidget(self.page)
            self.page.set_shown(True)
            self.page.setFocus()
            self._name_all()
        self._tell()

    def _on_moved(self, old: int, new: int) -> None:
        self.pages.insert(new, self.pages.pop(old))
        self.any_changed.emit()

    def _on_page_changed(self, page: Page) -> None:
        self._name(page)
        self._tell() if page is self.page else self.any_changed.emit()

    def _tell(self) -> None:
        self.rail.light(self.page.section)
        self.changed.emit()
        self.any_changed.emit()

    def _name_all(self) -> None:
        for page in self.pages:
            self._name(page)

    def _name(self, page: Page) -> None:
        index, title = self.pages.index(page), page.title
        if (text := title.replace("&", "&&")) != self.bar.tabText(index):
            self.bar.setTabText(index, text)
        self.bar.setTabToolTip(index, plain_tip(title) + plain_tip(page.tip))
