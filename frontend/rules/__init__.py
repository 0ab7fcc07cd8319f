"""Each game has a folder here with its rules, notation and file formats."""

import importlib.util

from frontend.game.rules import Rules
from frontend.message import PotezaError, mark

GAME_NAMES = {"chess": mark("Chess"), "chess960": mark("Chess960"), "shogi": mark("Shogi")}
GAMES = tuple(GAME_NAMES)


def rules_for(name: str) -> Rules:
    """A game's library is imported only when the game is first wanted."""
    if name == "shogi":
        if importlib.util.find_spec("rsshogi") is None:
            raise PotezaError('Shogi needs rsshogi. In Poteza\'s folder, type: pip install ".[shogi]"')
        from frontend.rules.shogi.rules import SHOGI

        return SHOGI
    from frontend.rules.chess.rules import CHESS, CHESS960

    return {"chess": CHESS, "chess960": CHESS960}[name]
