"""The rating that a review takes each player of a game to have, and which of them is the user."""

import re
from typing import NamedTuple

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.config.strength import HIGHEST_RATING, LOWEST_RATING
from frontend.game.outcome import HUMAN_NAME, Side
from frontend.game.tree import Game

PLAUSIBLE_RATINGS = range(100, 4001)
# People write a provisional rating as "1500?" or "1500P". Poteza names a weakened engine as in "Pogon (1200)".
_IN_TAG = re.compile(r"^[\s(~]*(\d{3,4})(?!\d)")
_IN_NAME = re.compile(r" \((\d{3,4})\)$")


class User(NamedTuple):
    """The side that the user had in a game, and the user's rating there."""

    side: Side
    rating: int


def modelled(rating: int) -> int:
    """Returns the nearest rating that the model of people knows."""
    return max(LOWEST_RATING, min(rating, HIGHEST_RATING))


def _stated(game: Game, side: Side) -> int | None:
    name = game.rules.side_names[side]
    matches = _IN_TAG.search(game.tags.get(f"{name}Elo", "")), _IN_NAME.search(game.tags.get(name, ""))
    return next((int(found[1]) for found in matches if found and int(found[1]) in PLAUSIBLE_RATINGS), None)


def user_of(game: Game, settings: Settings) -> User | None:
    """Returns `None` unless exactly one side has a name that the user plays under."""
    names = {HUMAN_NAME, settings[keys.NEW_PLAYER.name], settings[keys.REMOTE_NAME]} - {""}
    match [side for side in Side if game.tags.get(game.rules.side_names[side]) in names]:
        case [side]:
            return User(side, modelled(_stated(game, side) or settings[keys.OF_FAMILY[game.rules.family].rating]))
    return None


def ratings_of(game: Game, settings: Settings) -> list[int]:
    """Returns each side's rating. Another player without one gets the opponent's or, failing that, the user's."""
    user, own = user_of(game, settings), settings[keys.OF_FAMILY[game.rules.family].rating]
    return [
        user.rating if user and user.side is side else modelled(_stated(game, side) or _stated(game, side.other) or own)
        for side in Side
    ]
