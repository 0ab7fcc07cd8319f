"""The tab of a list of games."""

from PyQt6.QtCore import QTimer

from frontend.config.tab_list import Fields
from frontend.ui.controls import column
from frontend.ui.library.game_list import GameList
from frontend.ui.shell.page import Page
from frontend.ui.shell.page_set import PageSet


class ListPage(Page):
    """The list outlives its tab, because PgDown follows its filter and its order, and an import goes on."""

    def __init__(self, games: GameList) -> None:
        super().__init__()
        self.games = games
        self.kind = games.kind
        # At the start each tab is shown for a moment. Only the one that stays on show should start a search.
        self._shown = QTimer(self)
        self._shown.setSingleShot(True)
        self._shown.timeout.connect(lambda: games.notices.attempt(games.look_again))
        self.setLayout(column(games))
        self.setFocusProxy(games.table)
        games.show()
        games.changed.connect(self.changed)

    @property
    def title(self) -> str:
        return self.games.title

    @property
    def tip(self) -> str:
        return self.games.tip

    @property
    def section(self) -> str:
        return "library.browse"

    def record(self) -> Fields:
        return self.games.record()

    def set_shown(self, is_shown: bool) -> None:
        self._shown.start(0) if is_shown else self._shown.stop()

    def release(self, is_for_good: bool) -> None:
        self._shown.stop()
        if is_for_good:
            self.setFocusProxy(None)  # Otherwise the end of this page would take the focus from the list.
            self.games.setParent(self.window())


def page_of(tabs: PageSet, games: GameList) -> ListPage | None:
    return next((page for page in tabs.pages if isinstance(page, ListPage) and page.games is games), None)


def show_list(tabs: PageSet, games: GameList) -> ListPage:
    """Shows the list in its tab, and opens one if it has none."""
    page = page_of(tabs, games) or tabs.add_page(ListPage(games))
    if page is tabs.page:
        page.set_shown(True)
    tabs.show_tab(page)
    return page
