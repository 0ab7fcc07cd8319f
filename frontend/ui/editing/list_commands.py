"""Editing the tags of the games that are selected in a list."""

from typing import TYPE_CHECKING

from frontend.message import mark
from frontend.ui.library.commands import LibraryCommands
from frontend.ui.library.game_menu import CHANGING, GameEntry
from frontend.ui.open_games.feature import Feature, Frame

if TYPE_CHECKING:
    from frontend.library.requests import Selection
    from frontend.ui.library.game_list import GameList


class ListEditCommands(Feature):
    name = "list_editing"

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        entry = GameEntry(mark("Tags…"), _ask_for_tags, CHANGING, lambda games: games.can_change)
        self.feature(LibraryCommands).game_entries.append(entry)


def _ask_for_tags(games: "GameList") -> None:
    from frontend.ui.dialog import ask
    from frontend.ui.editing.bulk_tags import BulkTagsDialog

    def show(selection: "Selection") -> None:
        dialog = BulkTagsDialog(games, count)
        ask(dialog, games.notices, lambda: games.set_tags(selection, dialog.tags()))

    count = games.selected_count
    games.with_selected(show)
