"""The entries of the menu that opens on the selected games of a list."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from frontend.ui.library.game_list import GameList

OPENING, USING, CHANGING, REMOVING = GROUPS = range(4)


class GameEntry(NamedTuple):
    """A feature adds its own entry to `LibraryCommands.game_entries`, and every list then shows it."""

    text: str
    """It is in English, and marked for translation."""
    run: "Callable[[GameList], object]"
    """It gets the list, whose `with_selected` and `with_selected_file` give it the games."""
    group: int = USING
    """A line parts the groups of the menu."""
    when: "Callable[[GameList], object] | None" = None
    """Whether it can be run just now."""
    keys: str = ""
    """A shortcut that works while the table has the focus. Only a list's own entries can have one."""
