"""Reading what is left of a damaged segment, and making its games' columns again from their tags."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from frontend.game.files import Entry
from frontend.game_specs import SPEC_OF, SPEC_OF_CODE, SPECS
from frontend.library.importing.chunk import Chunk, Record, tag_names
from frontend.library.importing.columns import games_of
from frontend.library.importing.reading import Reader
from frontend.library.storing.arrays import DamageError, MappedArrays
from frontend.library.storing.catalogue import Catalogue
from frontend.library.storing.games import DAMAGED, RATED, TAGS_ONLY, UNREAD, Games
from frontend.library.storing.lines import CHESS_CODE
from frontend.library.storing.pieces import pieces_of
from frontend.library.storing.segment import GAMES_IN_BLOCK, About, read_block, read_context
from frontend.library.storing.serials import ids_of, serials_of
from frontend.library.storing.stored_game import StoredGame
from frontend.message import PotezaError, excerpt
from frontend.rules.chess.rules import CHESS
from frontend.rules.files import open_source

_CHESS_TAGS = tag_names(CHESS.side_names)
_NO_ENTRY = Entry(0, 0, 0, 0)


class Rescued(NamedTuple):
    row: int
    serial: int
    """It is 0 if it is lost."""
    flags: int
    game: int
    line: bytes | None
    """It is `None` if it is lost. The text may have the moves too."""
    text: bytes

    @property
    def is_whole(self) -> bool:
        return self.line is not None or not self.flags & TAGS_ONLY


class Salvage(NamedTuple):
    rescued: list[Rescued]
    size: int
    """How many games the file had, or 0 if that is not known."""
    is_intact: bool
    is_doubtful: bool = False
    """Whether a game may be altered, since the file has changed at a place that cannot be found."""
    about: About | None = None


def read_segment(path: Path) -> Salvage:
    try:
        arrays = MappedArrays(path)
    except DamageError:
        return Salvage([], 0, is_intact=False)
    about, rescued = About(**arrays.about), list[Rescued]()
    for number, first in enumerate(range(0, about.games, GAMES_IN_BLOCK)):
        try:
            rows, texts = read_block(arrays, number)
        except DamageError:
            continue
        lines: Sequence[bytes | None] = [None] * len(rows)
        with contextlib.suppress(DamageError):
            lines = pieces_of(arrays.part("moves", number).tobytes(), np.cumsum([0, *rows["line"].tolist()]))
        facts = serials_of({name: rows[name] for name in ("id", "batch")}), rows["flags"], rows["game"]
        rescued += map(Rescued, range(first, about.games), *(one.tolist() for one in facts), lines, texts)
    return Salvage(rescued, about.games, arrays.is_intact(), about=about)


def players_in(path: Path, rows: Sequence[int]) -> list[str]:
    """Names the players of some games of a damaged file, as far as it still can."""
    try:
        arrays = MappedArrays(path)
        names = {number: text for number, _, text in read_context(arrays).names}
        sides = arrays["first"], arrays["second"]
    except DamageError:
        return []
    return [excerpt(" – ".join(names.get(int(side[row]), "?") for side in sides)) for row in rows]


def games_from(rescued: Sequence[Rescued], catalogue: Catalogue, keeps_rated: bool) -> Games:
    """`keeps_rated` is for games of which a site has said whether they were rated, since their tags may not."""
    games = games_of(Chunk.of(list(map(_record, rescued))), catalogue)
    held = np.array([one.serial for one in rescued], "<i8")
    games.columns.update(id=ids_of(held), batch=ids_of(held >> 32))
    if keeps_rated:
        flags = games.columns["flags"]
        flags[:] = flags & (255 - RATED) | np.array([one.flags & RATED for one in rescued])
    return games


def _record(game: Rescued) -> Record:
    """Most games are chess from the usual start, and only their tags need to be read."""
    flags = game.flags & (255 - RATED)
    is_chess = game.game == CHESS_CODE or (game.game == SPEC_OF["chess960"].code and flags & TAGS_ONLY)
    if is_chess and game.line is not None and not flags & DAMAGED:
        tags = StoredGame(game.line, game.text, flags, game.game).tags()
        if flags & TAGS_ONLY or "FEN" not in tags:
            values = *(tags.get(name, "") for name in _CHESS_TAGS), tags.get("FEN", "")
            return Record(values, game.line, game.text, flags, game.game, _NO_ENTRY)
    with contextlib.suppress(PotezaError):
        family = SPEC_OF_CODE.get(game.game, SPECS[0]).family  # The code may be damaged too.
        source = open_source(Path(f"game{family.suffixes[0]}"), "utf-8", game.text)
        if record := Reader(source).read(Entry(1, 0, len(game.text), 1), game.text):
            return record._replace(entry=_NO_ENTRY)
    return Record(("",) * (len(_CHESS_TAGS) + 1), b"", game.text, UNREAD | DAMAGED, CHESS_CODE, _NO_ENTRY)
