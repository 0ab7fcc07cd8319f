"""The players and terms that New game's choices stand for, whether they are in the dialog or remembered."""

import random
from collections.abc import Callable
from typing import Any

from frontend.config import settings as keys
from frontend.config.engine_list import HUMAN, EngineList
from frontend.config.settings import SeatSettings, Setting, Settings
from frontend.config.strength import FULL_RATING, HIGHEST_RATING, LOWEST_RATING
from frontend.game.clock import TimeControl
from frontend.game.outcome import HUMAN_NAME, Side
from frontend.game.rules import Rules
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit

Choices = Callable[[Setting[Any]], Any]
"""Gives the value of each of New game's choices."""

_FALLBACK_ENGINE = "Pogon"


def usable_player(name: str, engines: EngineList, family: str) -> str:
    return name if name == HUMAN or engines.named(name) in engines.installed(family) else _FALLBACK_ENGINE


def playable_strength(strength: str) -> str:
    """Returns `match`, `full` or a rating that Pogon can play at."""
    if not strength.isdigit():
        return strength
    return str(max(int(strength), LOWEST_RATING)) if int(strength) <= HIGHEST_RATING else "full"


def seat_from(chosen: Choices, own: SeatSettings, engines: EngineList, family: str) -> Seat:
    name = usable_player(chosen(own.player), engines, family)
    if name == HUMAN:
        return Seat(name=chosen(own.name))
    if (spec := engines.named(name)) and spec.is_pogon:
        strength = playable_strength(chosen(own.strength))
        if strength == "full":
            return Seat(name, elo=FULL_RATING)
        seat = Seat(name, matches_player=True) if strength == "match" else Seat(name, elo=int(strength))
        return seat._replace(human_pace=chosen(own.human_pace))
    if chosen(own.matches):
        return Seat(name, matches_player=True, elo_range=keys.rating_range(chosen(own.matches)))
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
    """Returns the players and terms. With a `side`, the player has that one whatever was chosen."""
    player, opponent = (seat_from(chosen, own, engines, rules.family) for own in (keys.NEW_PLAYER, keys.NEW_OPPONENT))
    if not (player.engine or opponent.engine):  # Without names and clocks, the seats would be those of a study board.
        player, opponent = (seat._replace(name=seat.name or HUMAN_NAME) for seat in (player, opponent))
    shared = shared_control(chosen, rules)
    if shared and chosen(keys.NEW_ODDS):
        odds = _control(chosen, rules, chosen(keys.NEW_ODDS_MINUTES), chosen(keys.NEW_ODDS_SECONDS))
        opponent = opponent._replace(control=odds)
    movetime = None if shared else chosen(keys.NEW_MOVETIME) or None
    limit = Limit(chosen(keys.NEW_DEPTH) or None, movetime, chosen(keys.NEW_NODES) or None)
    if side is None:
        side = {"first": Side.FIRST, "second": Side.SECOND}.get(chosen(keys.NEW_SIDE), random.choice(list(Side)))
    has_coach = bool(chosen(keys.NEW_COACH) and (player.engine is None) != (opponent.engine is None))
    return Setup((opponent, player) if side else (player, opponent), limit, shared, has_coach=has_coach)


def _is_against_an_engine(chosen: Choices) -> bool:
    return bool(chosen(keys.NEW_PLAYER.player) == HUMAN != chosen(keys.NEW_OPPONENT.player))


def computer_choices(settings: Settings) -> dict[Setting[Any], Any]:
    """Returns New game's choices as they were in the last game of a human against an engine."""
    choices = {setting: settings[setting] for setting in keys.NEW_GAME_CHOICES}
    if settings[keys.COMPUTER_GAME[keys.NEW_OPPONENT.player]]:
        choices |= {setting: settings[kept] for setting, kept in keys.COMPUTER_GAME.items()}
    elif not _is_against_an_engine(choices.__getitem__):
        choices |= {one: one.default for one in keys.COMPUTER_GAME if one is not keys.NEW_OPPONENT.strength}
    if choices[keys.NEW_OPPONENT.player] == HUMAN:
        choices[keys.NEW_OPPONENT.player] = _FALLBACK_ENGINE
    return choices | {keys.NEW_PLAYER.player: HUMAN, keys.NEW_HANDICAP: ""}


def remember(settings: Settings, choices: dict[Setting[Any], Any]) -> None:
    """Stores New game's choices. Only those of a game against an engine change what Play the computer does."""
    computer = choices if _is_against_an_engine(choices.__getitem__) else computer_choices(settings)
    settings.update(choices | {kept: computer[setting] for setting, kept in keys.COMPUTER_GAME.items()})


def against_the_computer(settings: Settings, engines: EngineList, rules: Rules, side: Side | None) -> Setup:
    return setup_from(computer_choices(settings).__getitem__, engines, rules, side)
