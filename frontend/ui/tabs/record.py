"""What is remembered of a tab, so that it can be opened again as it was."""

from pathlib import Path
from typing import Any, NamedTuple

from PyQt6.QtCore import QSignalBlocker

from frontend.config.i18n import tr
from frontend.config.paths import games_folder
from frontend.document import my_games
from frontend.document.document import GameDocument
from frontend.document.opening import first_entry
from frontend.document.origin import Link
from frontend.game.tree import Address, Game
from frontend.message import PotezaError
from frontend.play.play_tag import PlayState, write_play_tag
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.ui.files.opening import show_game
from frontend.ui.play.interrupted import is_remote, load_with_tag
from frontend.ui.tab.game_tab import GameTab
from frontend.ui.tab.panel_area import PANELS
from frontend.ui.tabs.tab_set import TabSet


class TabRecord(NamedTuple):
    """The game is found by the first of `file`, `origin` and `text` that leads to it."""

    title: str = ""
    file: str = ""
    """Its name in My games."""
    origin: str = ""
    """As in the tag `PotezaOrigin`."""
    text: str = ""
    """A game that is in no file: one that was pasted, watched or drilled, or has no moves yet."""
    is_pasted: bool = False
    play: str = ""
    """The players of a game without moves, as in the tag `PotezaPlay`."""
    ply: int = -1
    """With `turns`, the move on show. -1 stands for the move at which play stands."""
    turns: str = ""
    previewed: str = ""
    """Moves after the one on show that an earlier release kept only here. They become part of the game."""
    is_flipped: bool = False
    panel: str = ""
    is_analysing: bool = False

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "TabRecord":
        """A field that is unknown or of the wrong type is passed over."""
        defaults = TabRecord._field_defaults
        return TabRecord(
            **{name: value for name, value in fields.items() if type(value) is type(defaults.get(name, ...))}
        )


def record_of(tab: GameTab, title: str) -> TabRecord:
    model, side = tab.model, tab.side
    game, storage, driver = model.game, model.document.storage, model.game_driver
    address = game.address(model.cursor)
    text = play = ""
    if driver.is_drill:  # What is left of it is today's queue, so the tab comes back empty.
        return TabRecord(tr("New game"), text=write_game(Game(model.rules.start())))
    if not storage.path and not storage.origin:
        pasted = model.pasted
        if driver.remote:
            play = storage.play_tag() or ""
        elif driver.setup and driver.is_live and not pasted:
            play = write_play_tag(game, PlayState(driver.setup, game.root, game.root, (None, None)))
        if pasted:
            text = pasted.source.bytes_of(pasted.entry).decode(errors="replace")
        else:
            text = write_game(_without_moves(game) if play else game)
    return TabRecord(
        title,
        storage.path.name if storage.path else "",
        Link(storage.origin, is_modified=False, is_own=False).tag() if storage.origin else "",
        text,
        bool(text and model.pasted),
        play,
        -1 if driver.is_at_head and driver.is_live and (play or not text) else address.ply,
        " ".join(f"{ply}-{child}" for ply, child in address.turns),
        "",
        model.flipped,
        side.panels.current,
        side.is_analysing,
    )


def _without_moves(game: Game) -> Game:
    return Game(game.root.position, game.tags)


def reopen(tabs: TabSet, record: TabRecord) -> GameTab:
    """The tab becomes the current one. If its game cannot be found or read, a `PotezaError` says why."""
    tab = _open_game(tabs, record)
    model, game = tab.model, tab.model.game
    if record.ply >= 0:
        pairs = (turn.partition("-")[::2] for turn in record.turns.split())
        turns = tuple((int(ply), int(child)) for ply, child in pairs if ply.isdecimal() and child.isdecimal())
        model.document.go_to(game.node_at(Address(record.ply, turns)))
    with QSignalBlocker(model.driver):  # Nobody is making these moves now, so they make no sound.
        for move in record.previewed.split() if not (model.is_contest and model.driver.is_at_head) else ():
            model.driver.submit_move(move)
    model.set_flipped(record.is_flipped)
    tab.side.panels.open(record.panel if record.panel in PANELS else "")
    if record.is_analysing:
        tab.side.engines.analysis.set_on(True)
    return tab


def _open_game(tabs: TabSet, record: TabRecord) -> GameTab:
    entry = None
    if is_remote(record.play):  # Its first move may have been saved just before a crash.
        saved = (
            path for path in my_games.unfinished_games() if my_games.own_tag(path, my_games.PLAY_TAG) == record.play
        )
        record = next((TabRecord(file=path.name) for path in saved), record)
    own, link = games_folder() / Path(record.file).name, Link.from_tag(record.origin)
    if record.file and (own.exists() or not link):
        source = open_source(own)
    elif link:
        source = open_source(link.origin.path, link.origin.encoding)
        # If another program has changed the game, the tab shows what is now in its place.
        entry = link.origin.locate(source) or next(
            (one for one, _ in source.spans() if one.number == link.origin.number), None
        )
        if entry is None:
            raise PotezaError("{file} no longer has game {number}.", file=source.path, number=link.origin.number)
    else:
        source = open_source(Path(tr("clipboard")), contents=record.text.encode(errors="replace"))
    entry = entry or first_entry(source)
    if record.text and not record.is_pasted and (game := source.read(entry).game):
        document = GameDocument(game)
        return load_with_tag(tabs, document, record.play, tabs.add(document))
    if (tab := show_game(tabs, source, entry)) is None:
        raise source.no_game()
    return tab
