"""The Library menu, and opening what the library finds."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PyQt6.QtCore import pyqtSignal

from frontend.config.paths import opened_folder
from frontend.message import Message, mark
from frontend.play.setup import Setup
from frontend.rules import rules_for
from frontend.ui import places
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.notices import Notices
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.library.filters import Filter
    from frontend.library.records import Overview, Place
    from frontend.ui.library.explorer_panel import ExplorerPanel
    from frontend.ui.library.window import LibraryWindow
    from frontend.ui.services.library import LibraryService


def library_game_id(tab: GameTab) -> int | None:
    """The id of the tab's game, if it was opened from the library."""
    origin = tab.model.document.storage.origin
    is_opened = origin and origin.path.is_relative_to(opened_folder()) and origin.path.parent.name.isdecimal()
    return int(origin.path.parent.name) if origin and is_opened else None


def _explorer_of(tab: GameTab) -> "ExplorerPanel":
    return cast("ExplorerPanel", tab.side.panels.panel("explorer"))


class LibraryCommands(Feature):
    name = "library"

    synced = pyqtSignal(object, str, Notices)
    """Emitted after a sync, with its `ImportReport`, the account's name, and where to say more about it."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._list: LibraryWindow | None = None
        self.window_command(
            "library.browse", "Browse the library…", self.show_list, "Ctrl+Shift+L", place=places.LIBRARY
        )
        self.panel_command("library.explorer", "Explorer", "explorer", keys="Ctrl+Shift+X")
        self.command("library.find_position", "Find this position…", self._find_position, place=places.LIBRARY)
        self.window_command(
            "library.player", "Player's page…", lambda: self._show_page(self.games.model.wanted), place=places.LIBRARY
        )
        self.window_command(
            "library.import", "Import games…", lambda: self.show_list().ask_for_files(), place=places.LIBRARY
        )
        self.window_command(
            "library.sync", "Sync an account…", lambda: self.show_list().ask_to_sync(), place=places.LIBRARY
        )
        self.tabs.rail.add(self.commands.action("library.browse"), mark("rail|Library"), "library", 30)
        self.context.library_needed.connect(self._connect)
        self.tabs.for_each(self._watch)

    @property
    def games(self) -> "LibraryWindow":
        if self._list is None:
            from frontend.ui.library.window import LibraryWindow

            self._list = LibraryWindow(self.window, self.context, lambda: self.model.cursor.position.fen())
            self._list.chosen.connect(
                lambda place: self.commands.attempt(partial(self._open, place, self.games.model.wanted.fen))
            )
            self._list.explore_wanted.connect(self._explore)
            self._list.page_wanted.connect(self._show_page)
            self._list.synced.connect(self.synced)
            self._list.deleting.connect(self._on_deleting)
        return self._list

    def show_list(self, wanted: "Filter | None" = None) -> "LibraryWindow":
        for tab in self.tabs.all:
            tab.model.document.storage.flush()
        if wanted is not None:
            self.games.show_filter(wanted)
        self.games.show()
        self.games.raise_()
        self.games.activateWindow()
        return self.games

    def show_my_games(self) -> None:
        """The newest comes first."""
        from PyQt6.QtCore import Qt

        from frontend.library.filters import Filter
        from frontend.library.records import MY_GAMES

        is_there = self.games.model.wanted.collection == MY_GAMES
        self.show_list(None if is_there else Filter(MY_GAMES))
        if not is_there:
            self.games.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)

    def _connect(self, service: "LibraryService") -> None:
        self.tabs.closing.connect(service.close)

    def _watch(self, tab: GameTab) -> None:
        def take_in() -> None:
            from frontend.library.requests import GetOverview

            if library_game_id(tab):
                self.context.library.take_in_changes()
                self.context.library.ask(tab, GetOverview(), warn, wait)

        def warn(overview: "Overview") -> None:
            if (origin := tab.model.document.storage.origin) and origin.path.parent.parent.name != overview.uuid:
                text = Message("This game is from another library, which gets the change when you next use it.")
                tab.model.notices.inform(text, "saved")

        def wait(problem: Message) -> None:
            text = Message("Your change is kept. The library gets it when it can next be used.")
            tab.model.notices.inform(text, "saved")

        def on_panel() -> None:
            if tab.side.panels.current == "explorer":
                tab.side.panels.changed.disconnect(on_panel)
                explorer = _explorer_of(tab)
                explorer.game_chosen.connect(self._open_by_id)
                explorer.games_chosen.connect(self.show_list)
                explorer.line_chosen.connect(lambda: self.commands.run("training.add_line"))

        tab.model.saved.connect(take_in)
        tab.side.panels.changed.connect(on_panel)

    def _open_by_id(self, game_id: int, fen: str) -> None:
        from frontend.library.requests import GetPlace

        self.context.library.ask(self, GetPlace(game_id), lambda place: self._open(place, fen))

    def _open(self, place: "Place", fen: str) -> None:
        """The game opens at the position `fen`, if one is given."""
        from frontend.rules.files import open_source, read_position
        from frontend.ui.open_games.opening import show_game

        if (tab := show_game(self.tabs, open_source(place.path), place.entry)) and fen:
            key = read_position(fen, tab.model.rules).key()
            tab.model.document.go_to(
                next((one for one in tab.model.game.main_line if one.position.key() == key), tab.model.cursor)
            )

    def _find_position(self) -> None:
        from frontend.library.filters import Filter

        self.show_list(Filter(fen=self.model.cursor.position.fen()))

    def _explore(self, wanted: "Filter") -> None:
        self.games.reject()
        _explorer_of(self.tab).set_filter(wanted)
        self.tab.side.panels.open("explorer")

    def _show_page(self, wanted: "Filter") -> None:
        from frontend.ui.library.player_page import PlayerDialog

        self.context.library.take_in_changes()
        dialog = PlayerDialog(
            self.games if self.games.isVisible() else self.window, self.context.library, self.notices, wanted
        )
        dialog.prepare_wanted.connect(lambda wanted, game: self.commands.attempt(partial(self._prepare, wanted, game)))
        dialog.list_wanted.connect(self.show_list)
        self.ask(dialog)

    def _prepare(self, wanted: "Filter", game: str) -> None:
        """The user's side is at the bottom of a new board."""
        self.tabs.new_game(rules_for(rules_for(game).family).start(), Setup()).model.set_flipped(not wanted.side)
        self._explore(wanted)

    def _on_deleting(self, paths: list[Path]) -> None:
        doomed = set(paths)
        for tab in [tab for tab in self.tabs.all if tab.model.document.storage.path in doomed]:
            self.notices.attempt(partial(self.tabs.close_tab, tab, can_reopen=False))
