"""The player's rating in each family of games, from their results against Pogon."""

import importlib.util

from frontend.config import settings as keys
from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.config.strength import expected_score
from frontend.game.outcome import Outcome
from frontend.game.rules import Position
from frontend.play.setup import Seat, Setup

_FIRST_STEP, _LAST_STEP = 400, 40  # The most that one game changes the rating by, at first and in the end.
_ROUNDING = 10
_REACH_OF_PLAIN_SEARCH = 2100
"""Without its compiled search, Pogon plays no better chess than this, whatever rating it is given."""


def matching_rating(settings: Settings, family: str, elo_range: tuple[int, int]) -> int:
    """Returns the rating in the range that is nearest to the player's own."""
    own, (lowest, highest) = settings[keys.OF_FAMILY[family].rating], elo_range
    return max(lowest, min(round(own / _ROUNDING) * _ROUNDING, highest))


def matched(seat: Seat, settings: Settings, family: str) -> Seat:
    return seat._replace(elo=matching_rating(settings, family, seat.elo_range)) if seat.matches_player else seat


def opponent_rating(setup: Setup, start: Position, engines: EngineList) -> int | None:
    """Returns Pogon's rating if a human plays it on even terms from the start, and otherwise `None`.

    Sparring does not count, since its opening is not Pogon's own and is often one that the player has prepared for.
    """
    machines = [seat for seat in setup.seats if seat.engine]
    spec = engines.named(machines[0].engine or "") if len(machines) == 1 else None
    first, second = setup.controls
    if not (spec and spec.is_pogon and setup.main_line) or first != second or setup.limit.depth or setup.limit.nodes:
        return None
    if machines[0].sparring or setup.has_coach or start.pieces().keys() != start.rules.start().pieces().keys():
        return None
    rating = machines[0].elo
    is_plain = spec.options.get("Search", "").lower() == "plain" or importlib.util.find_spec("numba") is None
    return min(rating, _REACH_OF_PLAIN_SEARCH) if rating and is_plain and start.rules.family == "chess" else rating


def record_result(settings: Settings, family: str, opponent: int, outcome: Outcome, setup: Setup) -> None:
    """Revises the player's rating by Elo's formula, in large steps at first so that a few games find it."""
    own = keys.OF_FAMILY[family]
    points = 0.5 if outcome.winner is None else float(setup.seats[outcome.winner].engine is None)
    step = max(_LAST_STEP, _FIRST_STEP * 3 / (3 + settings.stored(own.rated_games)))

    def revised(rating: int) -> int:
        return max(keys.LOWEST_OWN_RATING, round(rating + step * (points - expected_score(rating, opponent))))

    settings.revise(own.rating, revised)
    settings.revise(own.rated_games, lambda games: games + 1)
