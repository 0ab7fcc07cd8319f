"""The library's commands and pages, and opening what the library finds."""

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
from frontend.ui.library.game_menu import FileUse, GameEntry
from frontend.ui.notices import Notices
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.config.tab_list import Fields
    from frontend.library.filters import Filter
    from frontend.library.records import Overview, Place
    from frontend.rules.source import Source
    from frontend.ui.library.explorer_panel import ExplorerPanel
    from frontend.ui.library.game_list import GameList
    from frontend.ui.library.library_list import LibraryList
    from frontend.ui.library.player_page import PlayerTab
    from frontend.ui.services.library import LibraryService
    from frontend.ui.shell.page import Page


def library_game_id(tab: GameTab) -> int | None:
    """Returns the id of the tab's game, if it was opened from the library."""
    origin = tab.model.document.storage.origin
    is_opened = origin and origin.path.is_relative_to(opened_folder()) and origin.path.parent.name.isdecimal()
    return int(origin.path.parent.name) if origin and is_opened else None


def go_to_moment(tab: GameTab, place: "Place") -> None:
    """Shows the move at which a game that has just been opened has what was searched for."""
    if place.moment is not None:
        line = tab.model.game.main_line
        tab.model.document.go_to(line[min(place.moment, len(line) - 1)])


def _explorer_of(tab: GameTab) -> "ExplorerPanel":
    return cast("ExplorerPanel", tab.side.panels.panel("explorer"))


def show_explorer(tab: GameTab, wanted: "Filter") -> None:
    _explorer_of(tab).set_filter(wanted)
    tab.side.panels.open("explorer")


class LibraryCommands(Feature):
    name = "library"

    synced = pyqtSignal(object, str, Notices)
    """Emitted after a sync, with its `ImportReport`, the account's name, and where to say more about it."""
    sparring_wanted = pyqtSignal(object)
    """Emitted with the `Filter` for the games of a player whom the user wants to spar against."""
    insights_wanted = pyqtSignal(object)
    """Emitted with the list's `Filter`."""
    report_wanted = pyqtSignal(object)
    """Emitted with the `Filter` for the games of a player on whom the user wants a report."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self._list: LibraryList | None = None
        self.game_entries: list[GameEntry] = [GameEntry(mark("Merge into a tree…"), self._merge)]
        """A feature appends to this to add an entry to the menu of the selected games, in every list."""
        self.file_uses = [FileUse(mark("Import it into the library…"), self._import)]
        self.window_command(
            "library.browse", "Browse the library…", self.show_list, "Ctrl+Shift+L", place=places.LIBRARY
        )
        self.panel_command("library.explorer", "Explorer", "explorer", keys="Ctrl+Shift+X")
        self.command("library.find_position", "Find this position…", self._find_position, place=places.LIBRARY)
        self.command(
            "library.find_like",
            "Games like this…",
            self._find_like,
            when=lambda: self.model.may_help,
            place=places.LIBRARY,
        )
        self.window_command("library.player", "Player's page…", self.show_player, place=places.LIBRARY)
        self.window_command(
            "library.import", "Import games…", lambda: self.show_list().ask_for_files(), place=places.LIBRARY
        )
        self.window_command(
            "library.sync", "Sync an account…", lambda: self.show_list().ask_to_sync(), place=places.LIBRARY
        )
        self.tabs.rail.add(self.commands.action("library.browse"), mark("rail|Library"), "library", 30)
        self.tabs.register("library", self._reopen_list)
        self.tabs.register("player", self._reopen_player)
        self.tabs.changed.connect(self._store_games)
        self.context.library_needed.connect(self._connect)
        self.tabs.for_each(self._watch)

    @property
    def games(self) -> "LibraryList":
        if self._list is None:
            from frontend.ui.library.library_list import LibraryList

            self._list = LibraryList(self.window, self.context, lambda: self.model.cursor.position.fen())
            self._list.entries = self.game_entries
            self._list.chosen.connect(self._on_chosen)
            self._list.left.connect(lambda: self.tabs.show_tab(self.tab))
            self._list.explore_wanted.connect(self._explore)
            self._list.page_wanted.connect(self.show_player)
            self._list.report_wanted.connect(self.report_wanted)
            self._list.insights_wanted.connect(self.insights_wanted)
            self._list.synced.connect(self.synced)
            self._list.open_files = self._open_files
            self._list.tagged.connect(self._on_tagged)
            self._list.deleting.connect(self._on_deleting)
        return self._list

    def show_list(self, wanted: "Filter | None" = None) -> "LibraryList":
        """Shows the library's tab. Without a filter, the list stays as it is."""
        from frontend.ui.library.list_page import show_list

        if wanted is not None:
            self.games.show_filter(wanted)
        show_list(self.tabs, self.games)
        return self.games

    def show_my_games(self) -> None:
        """Lists My games, with the newest first."""
        from PyQt6.QtCore import Qt

        from frontend.library.filters import Filter
        from frontend.library.records import MY_GAMES

        is_there = self.games.model.wanted.collection == MY_GAMES
        self.show_list(None if is_there else Filter(MY_GAMES))
        if not is_there:
            self.games.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)

    def show_player(self, wanted: "Filter | None" = None) -> "PlayerTab":
        """Shows a player's page. Without a filter it stays as it is, or begins with the list's player or the user."""
        from frontend.config.i18n import tr
        from frontend.library.filters import Filter
        from frontend.library.records import ME
        from frontend.ui.library.player_page import PlayerTab

        def make() -> PlayerTab:
            page, listed = PlayerTab(self.context), self._list.model.wanted if self._list else Filter()
            page.list_wanted.connect(self.show_list)
            page.report_wanted.connect(self.report_wanted)
            page.sparring_wanted.connect(self.sparring_wanted)
            page.prepare_wanted.connect(lambda games, game: self.commands.attempt(partial(self._prepare, games, game)))
            page.set_filter(listed if listed.player else Filter(player=tr(ME)))
            return page

        page = self.tabs.show_only(PlayerTab, make)
        if wanted is not None:
            page.set_filter(wanted)
        return page

    def _reopen_list(self, fields: "Fields") -> "Page":
        self.games.restore(fields)
        self.show_list()
        return self.tabs.page

    def _reopen_player(self, fields: "Fields") -> "Page":
        from frontend.ui.library.filter_record import recorded_filter

        return self.show_player(recorded_filter(fields.get("filter", {})))

    def _store_games(self) -> None:
        """Writes what the tabs have not yet saved, so that a page of the library shows My games as they are."""
        if self.tabs.page.kind in ("library", "player", "opponent"):
            for tab in self.tabs.all:
                tab.model.document.storage.flush()

    def _on_chosen(self, place: "Place", in_new_tab: bool) -> None:
        """Opens a game in place of the last one from the library, unless the user has changed that one."""
        is_free = library_game_id(self.tab) and not (in_new_tab or self.tab.is_modified or self.model.is_contest)
        self.commands.attempt(partial(self._open, place, self.games.model.wanted.fen, self.tab if is_free else None))

    def _connect(self, service: "LibraryService") -> None:
        self.tabs.closing.connect(service.close)

    def _watch(self, tab: GameTab) -> None:
        def take_in() -> None:
            if library_game_id(tab):
                from frontend.library.requests import GetOverview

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

    def _open(self, place: "Place", fen: str, into: GameTab | None = None) -> None:
        """Opens a game, at the position `fen` if one is given."""
        from frontend.rules.files import open_source, read_position
        from frontend.ui.open_games.opening import show_game

        if tab := show_game(self.tabs, open_source(place.path), place.entry, into):
            go_to_moment(tab, place)
        if tab and fen:
            key = read_position(fen, tab.model.rules).key()
            tab.model.document.go_to(
                next((one for one in tab.model.game.main_line if one.position.key() == key), tab.model.cursor)
            )

    def _find_position(self) -> None:
        from frontend.library.filters import Filter

        self.show_list(Filter(fen=self.model.cursor.position.fen()))

    def _find_like(self) -> None:
        from frontend.library.requests import ChooseLikeness

        position = self.model.cursor.position
        self.context.library.ask(self, ChooseLikeness(position.rules.name, position.fen()), self.show_list)

    def _explore(self, wanted: "Filter") -> None:
        self.tabs.show_tab(self.tab)
        show_explorer(self.tab, wanted)

    def _import(self, source: "Source") -> None:
        self.show_list().ask_to_import([source.path], source.file.chosen_encoding)

    def _merge(self, games: "GameList") -> None:
        from frontend.ui.library.merging import ask_to_merge

        ask_to_merge(self.tabs, games)

    def _prepare(self, wanted: "Filter", game: str) -> None:
        """Opens a new board, with the user's side at the bottom and the opponent's games in the explorer."""
        self.tabs.new_game(rules_for(rules_for(game).family).start(), Setup()).model.set_flipped(not wanted.side)
        self._explore(wanted)

    def _open_files(self) -> list[Path]:
        return [path for tab in self.tabs.all if (path := tab.model.document.storage.path)]

    def _on_tagged(self, left: list[tuple[Path, dict[str, str]]]) -> None:
        """Brings the open games into line with the library."""
        from frontend.library.requests import GetPlace
        from frontend.rules.files import open_source
        from frontend.ui.open_games.opening import reload_tab

        def reload(tab: GameTab, game_id: int, place: "Place") -> None:
            origin, source = tab.model.document.storage.origin, open_source(place.path)
            if library_game_id(tab) == game_id and origin and origin.path == place.path and not origin.locate(source):
                reload_tab(self.tabs, tab, source, place.entry)

        for tab in self.tabs.all:
            document = tab.model.document
            if tags := next((tags for path, tags in left if path == document.storage.path), None):
                whole = document.game.tags | tags
                document.set_tags({name: value for name, value in whole.items() if tags.get(name) != ""})
                document.storage.flush()
            elif (game_id := library_game_id(tab)) and not tab.is_modified:
                self.context.library.ask(tab, GetPlace(game_id), partial(reload, tab, game_id), lambda problem: None)
        self.context.library.take_in_changes()

    def _on_deleting(self, paths: list[Path]) -> None:
        doomed = set(paths)
        for tab in [tab for tab in self.tabs.all if tab.model.document.storage.path in doomed]:
            self.notices.attempt(partial(self.tabs.close_tab, tab, can_reopen=False))
