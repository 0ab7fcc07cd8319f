"""What is remembered of a game's tab, so that it can be opened again as it was."""

from typing import Any, NamedTuple

from frontend.config.i18n import tr
from frontend.document.origin import Link
from frontend.game.tree import Game
from frontend.play.play_tag import PlayState, write_play_tag
from frontend.rules.formats import write_game
from frontend.ui.game_page.side_column import SideColumn
from frontend.ui.tab_model import TabModel


class TabRecord(NamedTuple):
    """The game is found by the first of `file`, `origin` and `text` that leads to it."""

    title: str = ""
    file: str = ""
    """The name of the game's file in My games."""
    origin: str = ""
    """The game's place in another file, written as in the tag `PotezaOrigin`."""
    text: str = ""
    """A game that is in no file: one that was pasted, watched or drilled, or has no moves yet."""
    is_pasted: bool = False
    play: str = ""
    """The players of a game without moves, as in the tag `PotezaPlay`."""
    ply: int = -1
    """This and `turns` give the move on show. -1 stands for the move at which play stands."""
    turns: str = ""
    previewed: str = ""
    """Moves after the one on show that an earlier release kept only here. They become part of the game."""
    is_flipped: bool = False
    panel: str = ""
    is_analysing: bool = False
    is_for_study: bool = False
    explorer: dict[str, Any] = {}  # noqa: RUF012 (It is never changed.)

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "TabRecord":
        """A field that is unknown or of the wrong type is passed over."""
        defaults = TabRecord._field_defaults
        return TabRecord(
            **{name: value for name, value in fields.items() if type(value) is type(defaults.get(name, ...))}
        )


def record_of(model: TabModel, side: SideColumn) -> TabRecord:
    game, storage, driver = model.game, model.document.storage, model.driver
    address = game.address(model.cursor)
    text = play = ""
    if driver.exercise:  # What is left of it is today's queue, so the tab comes back empty.
        return TabRecord(tr("New game"), text=write_game(Game(model.rules.start())))
    if not storage.path and not storage.origin:
        pasted = model.pasted
        if (setup := driver.seats.setup) is None:
            play = storage.play_tag() or ""
        elif driver.is_live and not pasted:
            play = write_play_tag(game, PlayState(setup, game.root, game.root, (None, None)))
        if pasted:
            text = pasted.source.bytes_of(pasted.entry).decode(errors="replace")
        else:
            text = write_game(_without_moves(game) if play else game)
    return TabRecord(
        "",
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
        model.is_for_study,
        model.explorer,
    )


def _without_moves(game: Game) -> Game:
    return Game(game.root.position, game.tags)
