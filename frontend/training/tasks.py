"""What training asks of the library's worker. The worker's own modules are imported only when a task runs there."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.records import Row
from frontend.library.requests import Task
from frontend.message import Message, PotezaError, excerpt
from frontend.text.notation import Notation
from frontend.training.deck import Deck, has_deck
from frontend.training.mining import PlayerGame
from frontend.training.people import USER, Decks, people

if TYPE_CHECKING:
    from frontend.library.storing.store import Library

_MOST_SYNCED_GAMES = 20
"""A first sync brings games from long before the repertoire, so only the newest count."""


@dataclass
class RefreshRepertoires(Task[bool]):
    """It also verifies the decks, and sorts one of version 1 by person. It uses the library only if it can."""

    needs_library = False

    def run(self, library: "Library | None", listener: Listener) -> bool:
        from frontend.library.storing.store import reporting_errors
        from frontend.training.building import refresh
        from frontend.training.library_games import library_if_usable, sort_by_person, without_library

        opened = contextlib.nullcontext(library) if library else library_if_usable(listener)
        with contextlib.closing(Decks()) as decks, opened as library:
            for person in (USER, *people()):
                decks.of(person).check()
            try:
                if library:
                    with reporting_errors(library.folder):
                        sort_by_person(decks, library)
            except PotezaError as error:
                listener.remark(without_library(error))
            return refresh(decks.own, library, listener)


@dataclass
class ImportPuzzles(Task[Message]):
    path: Path
    encoding: str | None = None
    needs_library = False

    def run(self, library: None, listener: Listener) -> Message:
        from frontend.training.puzzle_files import import_puzzles
        from frontend.training.puzzles import Puzzles

        with contextlib.closing(Puzzles()) as store:
            added, known = import_puzzles(store, self.path, listener, self.encoding)
        return Message("Puzzles added: {added}. There already: {known}.", added=added, known=known)


@dataclass
class GamesToMine(Task[list[PlayerGame]]):
    player: str

    def run(self, library: "Library", listener: Listener) -> list[PlayerGame]:
        from frontend.training.library_games import games_of, sort_by_person

        if not self.player.strip() or not (games := games_of(library, Filter(player=self.player))):
            raise PotezaError("The library has no game of “{name}”.", name=excerpt(self.player))
        with contextlib.closing(Decks()) as decks:
            sort_by_person(decks, library)
            done, known = {}, (USER, *people())
            for name in {game.person for game in games}:
                deck = decks.of(name) if decks.person_called(name) in known else None
                done[name] = {key for (key,) in deck.each("SELECT key FROM mined_library_games")} if deck else set()
        return [game for game in games if game.key not in done[game.person]]


@dataclass
class GamesOfPlayer(Task[list[PlayerGame]]):
    """Answers with all games of those whom a name fits, whether or not they have been gone through."""

    player: str

    def run(self, library: "Library", listener: Listener) -> list[PlayerGame]:
        from frontend.training.library_games import games_of

        return games_of(library, Filter(player=self.player))


@dataclass
class GetGame(Task[tuple[str, Row] | None]):
    """Answers with the game's text, unless it has gone."""

    game_id: int

    def run(self, library: "Library", listener: Listener) -> tuple[str, Row] | None:
        import numpy as np

        from frontend.library.querying.listing import each_game, rows_of
        from frontend.library.storing.stored_game import StoredGame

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
        from frontend.library.querying.listing import each_game, listed_ids
        from frontend.library.storing.games import DAMAGED
        from frontend.library.storing.stored_game import StoredGame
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
