"""The newest game in My games, as the first screen tells of it."""

from pathlib import Path
from typing import NamedTuple

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.document import my_games
from frontend.game.outcome import HUMAN_NAME, Side
from frontend.message import PotezaError, mark

_WINNERS = {"1-0": Side.FIRST, "0-1": Side.SECOND}


class LastGame(NamedTuple):
    path: Path
    text: str
    """This says how the game went, and is marked for translation like `button`."""
    button: str
    command: str
    """The id of the command to run once the game is open, if there is one."""


def last_game(settings: Settings) -> LastGame | None:
    """Returns `None` if there is no saved game, or if the newest cannot be read."""
    if (path := next(iter(my_games.saved_games()), None)) is None:
        return None
    if my_games.is_unfinished(path):
        return LastGame(path, mark("Your last game is unfinished."), mark("Resume"), "play.resume")
    from frontend.rules.files import open_source

    try:
        source = open_source(path)
        span = next(source.spans(), None)
        tags = source.tags_of(*span) if span else None
    except PotezaError:  # The library names the cause when it lists My games.
        return None
    if tags is None:
        return None
    if (result := tags.get("Result", "*")) == "*":
        return LastGame(path, mark("Your last game has no result."), mark("Open"), "")
    own_names = {HUMAN_NAME, settings[keys.NEW_PLAYER.name], settings[keys.REMOTE_NAME]} - {""}
    own_sides = [side for side in Side if tags.get(source.rules.side_names[side]) in own_names]
    if result not in _WINNERS:
        text = mark("Your last game was drawn.")
    elif len(own_sides) != 1:
        text = mark("Your last game is over.")
    else:
        text = mark("You won your last game.") if _WINNERS[result] in own_sides else mark("You lost your last game.")
    return LastGame(path, text, mark("Review"), "review.run")
