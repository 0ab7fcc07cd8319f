"""Finds a player's games in the library, and what the decks know of each. The window leaves this to a worker."""

import contextlib

from frontend.game_specs import FAMILIES, SPEC_OF
from frontend.insights.figures import Played
from frontend.insights.report import Report
from frontend.library.filters import Filter
from frontend.library.storing.store import Library
from frontend.training.library_games import games_of, sort_by_person
from frontend.training.mined_games import MinedGame, is_final, links, mined_games
from frontend.training.mining import PlayerGame
from frontend.training.people import USER, Decks, people

RECENT_GAMES = 50


def _by_family(library: Library, wanted: Filter) -> dict[str, list[PlayerGame]]:
    """Returns the games of each family that the filter lets pass, the newest first."""
    families = dict[str, list[PlayerGame]]()
    for game in games_of(library, wanted):
        families.setdefault(SPEC_OF[game.game].family.name, []).append(game)
    return families


def _known(decks: Decks, person: str) -> tuple[dict[str, MinedGame], dict[str, str]]:
    """Looking at a player makes no deck for them."""
    if decks.person_called(person) not in (USER, *people()):
        return {}, {}
    return mined_games(deck := decks.of(person)), links(deck)


def gather(library: Library, wanted: Filter) -> Report:
    """If the player has games of several families, the report is on the one with most."""
    families = _by_family(library, wanted) if wanted.player.strip() else {}
    family = max(families, key=lambda name: len(families[name]), default=next(iter(FAMILIES)))
    listed = list({(game.person, game.key): game for game in families.pop(family, [])}.values())
    persons = {game.person for game in listed}
    with contextlib.closing(Decks()) as decks:
        sort_by_person(decks, library)
        known = {person: _known(decks, person) for person in persons}
        own = {person for person in known if decks.person_called(person) == USER}
    played, waiting, recent = dict[str, Played](), [], 0
    for place, game in enumerate(listed):
        mined, keys = known[game.person]
        if found := mined.get(keys.get(game.key, "")):
            played[found.key] = Played(found, game.id, game.person)
        if not (found and is_final(found.course)):
            waiting.append(game)
            recent += place < RECENT_GAMES and game.person in own
    games = list(reversed(played.values()))
    # Nothing says which of the library's games those of an earlier version are, so no filter can be applied to them.
    if wanted == Filter(player=wanted.player) and not families:
        earlier = {key: one for mined, _ in known.values() for key, one in mined.items() if one.course is None}
        games += [Played(one) for key, one in earlier.items() if key not in played]
    report = Report.of(wanted.player, family, sorted(games, key=lambda game: game.mined.date))
    return report._replace(waiting=waiting, recent=recent, others={name: len(one) for name, one in families.items()})
