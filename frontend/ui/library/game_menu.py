"""The entries of the menu that opens on the selected games of a list, and the uses of a whole file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from frontend.rules.source import Source

OPENING, USING, CHANGING, REMOVING = GROUPS = range(4)


class GameEntry(NamedTuple):
    """A feature adds its own entry to `LibraryCommands.game_entries`, and every list then shows it."""

    text: str
    """It is in English, and marked for translation."""
    run: Callable[[Any], object]
    """It gets the `GameList`, whose `with_selected` and `with_selected_file` give it the games."""
    group: int = USING
    """A line parts the groups of the menu."""
    when: Callable[[Any], object] | None = None
    """Whether it can be run just now."""
    keys: str = ""
    """A shortcut that works while the table has the focus. Only a list's own entries can have one."""


class FileUse(NamedTuple):
    """A feature adds its own use to `LibraryCommands.file_uses`, and the list of every file then offers it."""

    text: str
    """It is in English, and marked for translation."""
    run: Callable[["Source"], object]
