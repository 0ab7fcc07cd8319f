"""Opening a game's tab again from what is remembered of it."""

from pathlib import Path
from urllib.parse import parse_qsl

from PyQt6.QtCore import QSignalBlocker

from frontend.config.i18n import tr
from frontend.config.paths import games_folder
from frontend.document import my_games
from frontend.document.document import GameDocument
from frontend.document.opening import first_entry
from frontend.document.origin import Link
from frontend.game.tree import Address
from frontend.message import PotezaError
from frontend.rules.files import open_source
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.game_page.panel_area import PANELS
from frontend.ui.game_page.record import TabRecord
from frontend.ui.open_games.interrupted import load_with_tag
from frontend.ui.open_games.opening import show_game
from frontend.ui.open_games.tab_set import TabSet


def reopen(tabs: TabSet, record: TabRecord, into: GameTab | None = None) -> GameTab:
    """Opens a tab again and shows it. If its game cannot be found or read, a `PotezaError` says why."""
    tab = _open_game(tabs, record, into)
    model, game = tab.model, tab.model.game
    if record.ply >= 0:
        pairs = (turn.partition("-")[::2] for turn in record.turns.split())
        turns = tuple((int(ply), int(child)) for ply, child in pairs if ply.isdecimal() and child.isdecimal())
        model.document.go_to(game.node_at(Address(record.ply, turns)))
    with QSignalBlocker(model.driver):  # Nobody is making these moves now, so they make no sound.
        for move in record.previewed.split() if not (model.is_contest and model.driver.is_at_head) else ():
            model.driver.submit_move(move)
    model.explorer = record.explorer
    model.set_for_study(record.is_for_study)
    model.set_flipped(record.is_flipped)
    tab.side.panels.open(record.panel if record.panel in PANELS else "")
    if record.is_analysing:
        tab.side.engines.analysis.set_on(True)
    return tab


def _open_game(tabs: TabSet, record: TabRecord, into: GameTab | None) -> GameTab:
    entry = None
    if resumer := tabs.resumer_of(record.play):  # Its first move may have been saved just before a crash.
        fields = dict(parse_qsl(record.play))
        if saved := my_games.unfinished_game({name: fields.get(name, "") for name in resumer.fields}):
            record = TabRecord(file=saved.name)
    own, link = games_folder() / Path(record.file).name, Link.from_tag(record.origin)
    if record.file and (own.exists() or not link):
        source = open_source(own)
    elif link:
        source = open_source(link.origin.path, link.origin.encoding)
        # If another program has changed the game, the tab shows what is now in its place.
        entry = link.origin.locate(source) or source.entry_numbered(link.origin.number)
        if entry is None:
            raise PotezaError("{file} no longer has game {number}.", file=source.path, number=link.origin.number)
    else:
        source = open_source(Path(tr("clipboard")), contents=record.text.encode(errors="replace"))
    entry = entry or first_entry(source)
    if record.text and not record.is_pasted and (game := source.read(entry).game):
        document = GameDocument(game)
        return load_with_tag(tabs, document, record.play, into or tabs.add(document))
    if (tab := show_game(tabs, source, entry, into)) is None:
        raise source.no_game()
    return tab
