"""Putting a game from a file into a tab. No game is ever open in two tabs."""

import gc
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from frontend.document.document import GameDocument
from frontend.document.opening import open_game
from frontend.game.files import Entry
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.rules.source import Source
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.notices import Offer
from frontend.ui.open_games.interrupted import load_with_tag
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.tab_model import Pasted

_TAG_LINE = re.compile(r"^\ufeff?\[\w+ .*", re.MULTILINE)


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


def reload_tab(tabs: TabSet, tab: GameTab, source: Source, entry: Entry) -> None:
    """Shows a game as its file now has it, at the same move, unless the user has changed it or is playing it."""
    page, address = tabs.page, tab.model.game.address(tab.model.cursor)
    if not (tab.is_modified or tab.model.driver.is_live) and show_game(tabs, source, entry, tab) is tab:
        tab.model.document.go_to(tab.model.game.node_at(address))
    tabs.show_tab(page)


def _repair_offers(document: GameDocument, source: Source, entry: Entry) -> list[Offer]:
    """Offers to keep the moves that follow an illegal one in the main line, so that they can be repaired."""
    from frontend.game.drafts import has_rest, with_rest
    from frontend.game.typed_moves import read_moves

    game, end = document.game, document.game.end
    text = source.text_of(entry, source.bytes_of(entry))
    try:
        line = read_moves(_TAG_LINE.sub("", text), game.rules).drafts[0].line()
    except PotezaError:
        return []
    read = [draft.played_in(node.position) for node, draft in zip(game.main_line, line, strict=False)]
    is_same_line = [one and one.move for one in read] == [*(node.position.move for node in game.main_line[1:]), None]

    def keep() -> None:
        with document.edit():
            game.annotate(end, with_rest(end.notes, [line[end.ply]]))
        document.go_to(end)

    return [(mark("Find the slip"), keep)] if is_same_line and not has_rest(end) else []


@_without_garbage_collection()
def show_game(tabs: TabSet, source: Source, entry: Entry, into: GameTab | None = None) -> GameTab | None:
    """Returns the game's tab, which is now the current one; `None` if nothing of the game can be read."""
    if tab := tab_of_game(tabs, source, entry):
        tabs.show_tab(tab)
        return tab
    document, reading, play_tag = open_game(source, entry)
    damage = [problem for _, problem in reading.damage] + source.problems()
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
    for kind, count in Counter(reading.left_out).items():
        model.notices.inform(Message("Left out of this game: {kind} ({count}).", kind=Message(kind), count=count), kind)
    model.notices.problems(damage, "damage", _repair_offers(document, source, entry) if reading.damage else ())
    tab.changed.emit()
    return tab
