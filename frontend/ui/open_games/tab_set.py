"""The window's pages, as far as they are games."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from frontend.document.document import GameDocument
from frontend.game.rules import Position
from frontend.game.tree import Game
from frontend.play.driver import Driver, Phase
from frontend.play.local_driver import LocalDriver, new_game
from frontend.play.setup import Setup
from frontend.required import required
from frontend.ui.context import AppContext
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.shell.page import Page
from frontend.ui.shell.page_set import PageSet
from frontend.ui.tab_model import TabModel

T = TypeVar("T", bound=GameTab)


class Resumer(NamedTuple):
    """How a kind of driver takes up an unfinished game."""

    fields: tuple[str, ...]
    """The fields of the tag `PotezaPlay` that tell one game from another. Only this kind writes the first."""
    make: Callable[[GameDocument, str], Driver | None]
    """Returns the driver for a game and its tag, or `None` if the game cannot go on."""


class TabSet(PageSet):
    """There is always at least one game, even if it is only an empty board."""

    def __init__(self, context: AppContext, start: Position) -> None:
        super().__init__(context)
        self._set_ups: list[Callable[[GameTab], None]] = []
        self.suggestions: dict[str, Callable[[], object]] = {}
        """Commands that become the main button beside the board, by id, each with a test of whether it is due."""
        self.resumers: list[Resumer] = []
        """Features add to this list to take up unfinished games of their own kind."""
        self.add(GameDocument(Game(start)))

    @property
    def all(self) -> list[GameTab]:
        """Returns the games, in the order of their tabs."""
        return [page for page in self.pages if isinstance(page, GameTab)]

    @property
    def current(self) -> GameTab:
        """Returns the game on show or, on another kind of page, the game that was last shown."""
        return self.page if isinstance(self.page, GameTab) else required(self.find_page(GameTab))

    def for_each(self, set_up: Callable[[GameTab], None]) -> None:
        """Calls `set_up` for each game's tab that there is, and for each that comes later."""
        self._set_ups.append(set_up)
        for tab in self.all:
            set_up(tab)

    def resumer_of(self, tag: str) -> Resumer | None:
        """Returns the kind of driver that wrote a play tag, or `None` for a game at this computer."""
        return next((one for one in self.resumers if f"&{one.fields[0]}=" in tag), None)

    def is_needed(self, page: Page) -> bool:
        return self.all == [page]

    def new_tab(self) -> GameTab:
        return self.new_game(self.current.model.rules.start(), Setup(), may_reuse=False)

    def new_game(self, start: Position, setup: Setup, may_reuse: bool = True) -> GameTab:
        document = new_game(start, setup)
        driver = LocalDriver(document, setup, self.context.engine_service, document.game.root)
        old = self.current.model
        reuses = may_reuse and old.is_blank and old.driver.phase is not Phase.OVER and old.driver.permissions.reuse_tab
        tab = self.load(document, driver, self.current if reuses else self.add(document))
        driver.resume()
        return tab

    def load(self, document: GameDocument, driver: Driver | None, into: GameTab | None = None) -> GameTab:
        """Shows a game: in a given tab, or in the current one if that is unused, or in a new one."""
        old = self.current.model
        is_unused = self.reuses_tabs and old.is_blank and not old.is_contest and old.driver.permissions.reuse_tab
        tab = into or (self.current if is_unused else self.add(document))
        if tab.model.document is not document:
            tab.model.require_stored()
            tab.model.flipped &= not tab.model.is_blank
        tab.model.load(document, driver)
        self.show_tab(tab)
        return tab

    def add(self, document: GameDocument) -> GameTab:
        """Adds a tab, for `load` to show."""
        return self.add_tab(GameTab(TabModel(self.context, document)))

    def add_tab(self, tab: T) -> T:
        """Adds a game's tab of any class, with all that the features give to such a tab."""
        tab.model.setParent(tab)
        self.add_page(tab)
        for set_up in self._set_ups:
            set_up(tab)
        return tab

    def close_all(self) -> None:
        super().close_all()
        self.context.engine_service.recall_all()
