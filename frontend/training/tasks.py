"""What training asks of the library's worker. The worker's own modules are imported only when a task runs there."""

import contextlib
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.records import Row
from frontend.library.requests import Task
from frontend.message import Message, PotezaError, excerpt
from frontend.text.notation import Notation
from frontend.training.deck import Deck, has_deck

if TYPE_CHECKING:
    from frontend.library.store import Library

_MOST_SYNCED_GAMES = 20
"""A first sync brings games from long before the repertoire, so only the newest count."""


@dataclass
class RefreshRepertoires(Task[bool]):
    def run(self, library: "Library", listener: Listener) -> bool:
        from frontend.training.building import refresh

        with contextlib.closing(Deck()) as deck:
            return refresh(deck, library, listener)


@dataclass
class ImportPuzzles(Task[Message]):
    path: Path

    def run(self, library: "Library", listener: Listener) -> Message:
        from frontend.training.puzzle_files import import_puzzles
        from frontend.training.puzzles import Puzzles

        with contextlib.closing(Puzzles()) as store:
            added, known = import_puzzles(store, self.path, listener)
        return Message("Puzzles added: {added}. There already: {known}.", added=added, known=known)


class PlayerGame(NamedTuple):
    id: int
    side: Side
    key: str
    """It tells the game from others without reading it."""


def _games_of(library: "Library", wanted: Filter) -> list[PlayerGame]:
    """The newest comes first. A game with the player on both sides is analysis, and is left out."""
    from frontend.library.games import DAMAGED
    from frontend.library.search import Search
    from frontend.library.segment import line_of

    found = []
    for side in Side:
        for segment, rows in Search(library, wanted._replace(side=side)).rows():
            for row in rows[segment.arrays["flags"][rows] & DAMAGED == 0].tolist():
                line, date = line_of(segment.arrays, row), int(segment.arrays["date"][row])
                key = f"{side.value} {date} {len(line)} {zlib.crc32(line.tobytes())}"
                found += [(date, PlayerGame(int(segment.ids[row]), side, key))] if len(line) else []
    sides = Counter(game.id for _, game in found)
    return [game for _, game in sorted(found, reverse=True) if sides[game.id] == 1]


@dataclass
class GamesToMine(Task[list[PlayerGame]]):
    player: str

    def run(self, library: "Library", listener: Listener) -> list[PlayerGame]:
        if not self.player.strip() or not (games := _games_of(library, Filter(player=self.player))):
            raise PotezaError("The library has no game of “{name}”.", name=excerpt(self.player))
        with contextlib.closing(Deck()) as deck:
            done = {key for (key,) in deck.each("SELECT key FROM mined_library_games")}
        return [game for game in games if game.key not in done]


@dataclass
class GetGame(Task[tuple[str, Row] | None]):
    """Answers with the game's text, unless it has gone."""

    game_id: int

    def run(self, library: "Library", listener: Listener) -> tuple[str, Row] | None:
        import numpy as np

        from frontend.library.listing import each_game, rows_of
        from frontend.library.stored_game import StoredGame

        ids = np.array([self.game_id])
        return next(
            ((StoredGame.in_segment(*one).text(), rows_of(library, ids)[0]) for one in each_game(library, ids)), None
        )


@dataclass
class CheckSyncedGames(Task[list[Message]]):
    """Says where each new game of an account left the repertoire."""

    collection: str
    account: str
    added: int

    def run(self, library: "Library", listener: Listener) -> list[Message]:
        from frontend.library.games import DAMAGED
        from frontend.library.listing import each_game, listed_ids
        from frontend.library.stored_game import StoredGame
        from frontend.training.real_games import check_game

        if not (self.added and has_deck()):
            return []
        RefreshRepertoires().run(library, listener._replace(problem=listener.remark))
        ids = listed_ids(library, Filter(self.collection))[-min(self.added, _MOST_SYNCED_GAMES) :]
        stored, notation, messages = (
            (StoredGame.in_segment(*one) for one in each_game(library, ids)),
            Notation(Settings()),
            [],
        )
        with contextlib.closing(Deck()) as deck:
            for game in (one.game() for one in stored if not one.flags & DAMAGED):
                names = [game.tags.get(name, "?") for name in game.rules.side_names]
                for side in (side for side in Side if names[side].casefold() == self.account.casefold()):
                    if departure := check_game(deck, game, side, notation):
                        place = excerpt(" – ".join(names))
                        messages.append(Message("{place}: {problem}", place=place, problem=departure.message))
        return messages[::-1]
