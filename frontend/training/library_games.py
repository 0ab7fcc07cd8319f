"""The games of the library that training goes through, and whose they are. The window leaves this to a worker."""

import contextlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from frontend.config import repairs
from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.game_specs import SPEC_OF_CODE
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.places import library_folder
from frontend.library.querying import names
from frontend.library.querying.listing import each_game
from frontend.library.querying.search import Search
from frontend.library.records import ME, MY_GAMES, plain_name
from frontend.library.storing.games import DAMAGED
from frontend.library.storing.segment import Segment, line_of
from frontend.library.storing.store import Library, reporting_errors
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message, PotezaError
from frontend.training.cards import Kind, game_key
from frontend.training.deck import UNSORTED
from frontend.training.mining import PlayerGame
from frontend.training.people import USER, Decks, copy_games, forget_games, is_the_user


def without_library(error: PotezaError) -> Message:
    return Message("{problem} Training goes on without the library.", problem=error.message)


@contextlib.contextmanager
def library_if_usable(listener: Listener) -> Iterator[Library | None]:
    """Yields the library or, after saying why, `None` if it is away or damaged."""
    try:
        with reporting_errors(folder := library_folder(Settings())):
            library = Library(folder, listener)
    except PotezaError as error:
        listener.remark(without_library(error))
        yield None
    else:
        with contextlib.closing(library):
            yield library


def _listed(library: Library, segment: Segment, row: int, side: Side) -> PlayerGame | None:
    line, date = line_of(segment.arrays, row), int(segment.arrays["date"][row])
    if segment.arrays["flags"][row] & DAMAGED or len(line) <= side:
        return None
    name = library.catalogue.texts([number := int(segment.arrays[side.name.lower()][row])])[number]
    joined = names.person_of(library.catalogue, [name])
    key = f"{side.value} {date} {len(line)} {zlib.crc32(line.tobytes())}"
    person, spec = USER if joined == ME else joined.title() or name, SPEC_OF_CODE[int(segment.arrays["game"][row])]
    return PlayerGame(int(segment.ids[row]), side, key, person, spec.name)


def _found(library: Library, wanted: Filter) -> Iterator[tuple[int, PlayerGame]]:
    """Yields the player's games with either side, each with its date."""
    for side in Side:
        for segment, rows in Search(library, wanted._replace(side=side)).rows():
            listed = ((row, _listed(library, segment, row, side)) for row in rows.tolist())
            yield from ((int(segment.arrays["date"][row]), game) for row, game in listed if game)


def _under_own_names(library: Library, wanted: Filter) -> Iterator[tuple[int, PlayerGame]]:
    """In My games, a name that the user has given for playing is the user's, even if it has not been joined to "me"."""
    if is_the_user(wanted.player) and wanted.collection in ("", MY_GAMES) and not wanted.without_my_games:
        settings = Settings()
        for name in {plain_name(settings[key]) for key in (keys.NEW_PLAYER.name, keys.REMOTE_NAME)} - {""}:
            found = _found(library, wanted._replace(player=name, collection=MY_GAMES))
            yield from ((date, game._replace(person=USER)) for date, game in found if game.person == name)


def games_of(library: Library, wanted: Filter) -> list[PlayerGame]:
    """Returns the games of the filter's player, the newest first.

    One with the player on both sides is analysis, and is left out.
    """
    found = {*_found(library, wanted), *_under_own_names(library, wanted)}
    sides = Counter((game.id, game.person) for _, game in found)
    games = (game for _, game in sorted(found, reverse=True) if sides[game.id, game.person] == 1)
    return [game for game in games if wanted.side in (None, game.side)]


def is_alias_of_user(library: Library, text: str) -> bool:
    ids = set(names.player_ids(library.catalogue, text))
    return bool(ids) and ids <= set(names.player_ids(library.catalogue, ME))


def _games_with_keys(library: Library, keys: set[str]) -> Iterator[PlayerGame]:
    dates = np.array([int(key.split()[1]) for key in keys], int)
    lines = {key.partition(" ")[2] for key in keys}
    for segment, rows in Search(library, Filter()).rows():
        for row in rows[np.isin(segment.arrays["date"][rows], dates)].tolist():
            line = line_of(segment.arrays, row)
            if f"{segment.arrays['date'][row]} {len(line)} {zlib.crc32(line.tobytes())}" in lines:
                games = (_listed(library, segment, row, side) for side in Side)
                yield from (game for game in games if game and game.key in keys)


def sort_by_person(decks: Decks, library: Library) -> None:
    """Moves other people's mistakes out of the user's deck, where version 1 kept everybody's.

    The library says whose each game is. A game that it no longer has goes by the name on its cards.
    """
    own = decks.own
    if not own.fact(UNSORTED):
        return
    owners: dict[str, str] = {}
    keys = {key for (key,) in own.each("SELECT key FROM mined_library_games WHERE key != ''")}
    for listed in _games_with_keys(library, keys):
        for found in each_game(library, np.array([listed.id])):
            key = game_key(StoredGame.in_segment(*found).game(), listed.side)
            owners[key] = owners.get(key, listed.person) and decks.person_called(listed.person)
    for card in (card for card in own.cards() if card.kind is Kind.MISTAKE):
        if (name := card.details["players"][card.position.side]) in owners.values():
            owners.setdefault(card.details["game"], name)
    games = defaultdict(set)
    for key, person in owners.items():
        if person != USER and own.one("SELECT 1 FROM mined_games WHERE key = ?", key):
            games[person].add(key)
    with own.changing():  # Until this commits, the user's deck has everything, so after a kill it is done again.
        for person, theirs in games.items():
            copy_games(own, decks.of(person), theirs)
            forget_games(own, theirs)
        own.rows("DELETE FROM facts WHERE name = ?", UNSORTED)
        if games:
            own.rows("DELETE FROM mined_library_games")
    if games:
        apart = Message(
            "These players' mistakes are now kept apart from your own: {names}. If one of them is you, choose that"
            " player in the Train dialog and press “This is me”, or type: poteza train adopt NAME",
            names="; ".join(games),
        )
        repairs.report(apart)
