"""Putting a game from a file into a tab. No game is ever open in two tabs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from frontend.document.opening import open_game
from frontend.game.files import Entry
from frontend.message import Message, excerpt
from frontend.rules.source import Source
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.open_games.interrupted import load_with_tag
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.tab_model import Pasted


def tab_of_file(tabs: TabSet, source: Source) -> GameTab | None:
    """Returns a tab that shows a game of this file, as the file now has it."""
    for tab in (tabs.current, *tabs.all):
        origin = tab.model.document.storage.origin
        if (
            origin
            and origin.is_in(source.path)
            and origin.encoding == source.file.chosen_encoding
            and origin.locate(source)
        ):
            return tab
    return None


def tab_of_game(tabs: TabSet, source: Source, entry: Entry) -> GameTab | None:
    for tab in tabs.all:
        storage = tab.model.document.storage
        origin = storage.origin
        if storage.path and storage.path.resolve() == source.path.resolve():
            return tab
        is_at = origin and origin.is_at(source, entry)
        # In another encoding the game is read afresh, unless that would lose the user's changes.
        if origin and is_at and (storage.is_modified or origin.encoding == source.file.chosen_encoding):
            return tab
    return None


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Reading a large game makes many objects and no garbage. Collecting meanwhile would add a third to the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_garbage_collection()
def show_game(tabs: TabSet, source: Source, entry: Entry, into: GameTab | None = None) -> GameTab | None:
    """Returns the game's tab, which is now the current one; `None` if nothing of the game can be read."""
    if tab := tab_of_game(tabs, source, entry):
        tabs.show_tab(tab)
        return tab
    document, reading, play_tag = open_game(source, entry)
    damage = [problem for _, problem in reading.damage]
    if document is None:
        tabs.context.notices.problems(damage, "problem")
        return None
    tab = load_with_tag(tabs, document, play_tag, into)
    model, panels = tab.model, tab.side.panels
    if document.storage.origin is None and document.storage.path is None:
        model.pasted = Pasted(source, entry)
    if tab is not into and model.driver.head is None and tab.side.is_roomy:
        panels.open("review" if document.game.root.notes.score else "comment")
    for text in reading.skipped:
        model.notices.inform(Message("Text outside the game: “{text}”", text=excerpt(text, 120)), "skipped")
    model.notices.problems(damage, "damage")
    tab.changed.emit()
    return tab
