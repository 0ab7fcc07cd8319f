"""The players and terms that New game's choices stand for, whether they are in the dialog or remembered."""

import random
from collections.abc import Callable
from typing import Any

from frontend.config import settings as keys
from frontend.config.engine_list import HUMAN, EngineList
from frontend.config.settings import SeatSettings, Setting, Settings
from frontend.config.strength import FULL_STRENGTH, HIGHEST_RATING, LOWEST_RATING, RATINGS
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit

Choices = Callable[[Setting[Any]], Any]

_FALLBACK_ENGINE = "Pogon"


def usable_player(name: str, engines: EngineList, family: str) -> str:
    return name if name == HUMAN or engines.named(name) in engines.installed(family) else _FALLBACK_ENGINE


def pogons_strength(chosen: Choices, own: SeatSettings) -> str:
    """Returns `match`, `full` or a rating. Release 0.1 stored a level, which stands for its rating."""
    strength: str = chosen(own.strength) or str(RATINGS[chosen(own.level) - 1])
    if not strength.isdigit():
        return strength
    return str(max(int(strength), LOWEST_RATING)) if int(strength) <= HIGHEST_RATING else "full"


def seat_from(chosen: Choices, own: SeatSettings, engines: EngineList, family: str) -> Seat:
    name = usable_player(chosen(own.player), engines, family)
    if name == HUMAN:
        return Seat(name=chosen(own.name))
    if (spec := engines.named(name)) and spec.is_pogon:
        strength = pogons_strength(chosen, own)
        if strength == "full":
            return Seat(name, FULL_STRENGTH)
        return Seat(name, matches_player=True) if strength == "match" else Seat(name, elo=int(strength))
    return Seat(name, elo=chosen(own.elo) or None, skill=int(chosen(own.skill)) if chosen(own.skill) else None)


def _control(chosen: Choices, rules: Rules, minutes: float, extra: float) -> TimeControl:
    seconds = round(minutes * 60, 1)
    if rules.has_byoyomi and chosen(keys.NEW_USES_BYOYOMI):
        return TimeControl(seconds, byoyomi=max(extra, 1))
    return TimeControl(seconds if seconds or extra else 6, extra)


def shared_control(chosen: Choices, rules: Rules) -> TimeControl | None:
    extra = keys.NEW_BYOYOMI if rules.has_byoyomi and chosen(keys.NEW_USES_BYOYOMI) else keys.NEW_INCREMENT
    return _control(chosen, rules, chosen(keys.NEW_MINUTES), chosen(extra)) if chosen(keys.NEW_CLOCKS) else None


def setup_from(chosen: Choices, engines: EngineList, rules: Rules, side: Side | None = None) -> Setup:
    """`side` overrules the player's side."""
    player, opponent = (seat_from(chosen, own, engines, rules.family) for own in (keys.NEW_PLAYER, keys.NEW_OPPONENT))
    shared = shared_control(chosen, rules)
    if shared and chosen(keys.NEW_ODDS):
        odds = _control(chosen, rules, chosen(keys.NEW_ODDS_MINUTES), chosen(keys.NEW_ODDS_SECONDS))
        opponent = opponent._replace(control=odds)
    movetime = None if shared else chosen(keys.NEW_MOVETIME) or None
    limit = Limit(chosen(keys.NEW_DEPTH) or None, movetime, chosen(keys.NEW_NODES) or None)
    if side is None:
        side = {"first": Side.FIRST, "second": Side.SECOND}.get(chosen(keys.NEW_SIDE), random.choice(list(Side)))
    return Setup((opponent, player) if side else (player, opponent), limit, shared)


def against_the_computer(settings: Settings, engines: EngineList, rules: Rules, side: Side | None) -> Setup:
    """The last game's terms, with a human against an engine whoever played then."""
    opponent = settings[keys.NEW_OPPONENT.player]
    players = {
        keys.NEW_PLAYER.player: HUMAN,
        keys.NEW_OPPONENT.player: _FALLBACK_ENGINE if opponent == HUMAN else opponent,
    }
    return setup_from(lambda setting: players.get(setting) or settings[setting], engines, rules, side)
