"""What stands out in a player's lines: what they play now, and where they score badly."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from frontend.game.outcome import Side
from frontend.library.storing.arrays import Array
from frontend.preparing.player_games import PlayerGames
from frontend.preparing.report import Finding, Kind, Moves
from frontend.preparing.walking import Stop
from frontend.required import required

_MOST_CURRENT, _MOST_CHANGES, _MOST_WEAK = 6, 4, 6
_RAREST_CURRENT = 1 / 20
_GAMES_FOR_A_CHANGE, _LEAST_CHANGE = 5, 0.35
_GAMES_FOR_A_WEAKNESS, _LEAST_SHORTFALL, _LEAST_STANDARD_ERRORS = 4, 0.08, 1.5


def current_lines(games: PlayerGames, stops: list[Stop], side: Side) -> list[Finding]:
    """Returns the ends of the commonest lines in the recent games, and then the choices that have changed most."""
    recent = int(np.count_nonzero(games.is_recent))
    least = max(min(2, recent), math.ceil(recent * _RAREST_CURRENT), 1)
    common = [stop for stop in stops if stop.line.figures.recent >= least]
    continued = {stop.line.moves[:-1] for stop in common}
    ends = [stop.line for stop in common if stop.line.moves not in continued and not stop.line.is_transposition]
    ends.sort(key=lambda line: (-line.figures.recent, -len(line.moves)))
    has_past = games.count - recent >= recent
    lines = [
        Finding(Kind.NEW if has_past and line.figures.recent == line.figures.games else Kind.CURRENT, line)
        for line in ends[:_MOST_CURRENT]
    ]
    changes: dict[Moves, Finding] = {}
    # If one move has risen in a position then another has faded, so each position is named once.
    for _, finding in sorted(_changes(games, stops, side), key=lambda one: -one[0]):
        changes.setdefault(finding.line.moves[:-1], finding)
    return [*lines, *list(changes.values())[:_MOST_CHANGES]]


def _changes(games: PlayerGames, stops: list[Stop], side: Side) -> Iterator[tuple[float, Finding]]:
    for line, position in stops:
        if position.side is side:
            continue
        before = games.reaching(required(position.parent))
        chosen = before.by_move[position.move]
        recent, recently_chosen = games.count_recent(before.games), games.count_recent(chosen)
        if min(recent, earlier := len(before.games) - recent) >= _GAMES_FOR_A_CHANGE:
            shares = (len(chosen) - recently_chosen) / earlier, recently_chosen / recent
            if abs(change := shares[1] - shares[0]) >= _LEAST_CHANGE:
                kind = Kind.RISING if change > 0 else Kind.FADING
                yield abs(change) * math.sqrt(recent) * (2 if change > 0 else 1), Finding(kind, line, shares=shares)


def _surplus(games: PlayerGames) -> Array:
    """Returns each game's points less what the ratings and the player's usual form with this side predict."""
    surplus: Array = np.where(games.is_rated, games.points - games.expected, games.points) * games.has_result
    for group in (games.is_rated, games.has_result & ~games.is_rated):
        if group.any():
            surplus[group] -= surplus[group].mean()
    return surplus


def weak_lines(games: PlayerGames, stops: Iterable[Stop]) -> list[Finding]:
    """Returns the lines in which the player falls most clearly below their usual results, and below expectation."""
    surplus, ranked = _surplus(games), list[tuple[float, int, Stop, set[int]]]()
    spread = float(surplus[games.has_result].std()) if games.has_result.any() else 0
    highest = (games.figures(np.arange(games.count)).score or 0) - _LEAST_SHORTFALL
    for stop in stops if spread else ():
        reached, (_, score, expected, *_) = games.reaching(stop.position).games, stop.line.figures
        finished = reached[games.has_result[reached]]
        if len(finished) >= _GAMES_FOR_A_WEAKNESS and required(score) < min(highest, expected or 1):
            shortfall = -float(surplus[finished].mean())
            clarity = shortfall * math.sqrt(len(finished)) / spread
            if shortfall >= _LEAST_SHORTFALL and clarity >= _LEAST_STANDARD_ERRORS:
                ranked.append((-round(clarity, 6), len(stop.line.moves), stop, set(finished.tolist())))
    found, told = list[Finding](), set[int]()
    for _, _, stop, own in sorted(ranked, key=lambda one: one[:2]):
        # A line that only repeats the bad results of one that has been named is no news.
        rest = list(own - told)
        if len(found) < _MOST_WEAK and 2 * len(rest) > len(own) and -surplus[rest].mean() >= _LEAST_SHORTFALL:
            found.append(Finding(Kind.WEAK, stop.line))
            told |= own
    return found
