"""Each family of games has a folder here with its rules, notation and file formats. `game_specs` lists them."""

import functools

from frontend.game.rules import Rules
from frontend.game_specs import SPEC_OF, SPECS

GAME_NAMES = {spec.name: spec.title for spec in SPECS}
GAMES = tuple(GAME_NAMES)


@functools.cache
def rules_for(name: str) -> Rules:
    """Returns the rules of the game with this name. Its code is imported only now."""
    spec = SPEC_OF[name]
    rules: Rules = spec.family.load(spec.rules)
    return rules
