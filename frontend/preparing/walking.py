"""Follows a player's games from the start, to find their lines."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from frontend.game.rules import Position
from frontend.library.storing.arrays import Array
from frontend.preparing.player_games import PlayerGames
from frontend.preparing.report import Line

_MOST_LINES = 1200
_DEEPEST_PLY = 40
_DEEPEST_PLY_OF_ONE_GAME = 12
_RECENT_WEIGHT = 3


class Stop(NamedTuple):
    """A line, with what is needed to go on from it."""

    line: Line
    position: Position


def first_stop(games: PlayerGames) -> Stop:
    reached = games.reaching(games.start).games
    return Stop(Line((), games.figures(reached), len(reached), ""), games.start)


def next_stop(games: PlayerGames, stop: Stop, move: str) -> Stop:
    position, played = stop.position.after(move), games.reaching(stop.position).by_move.get(move, ())
    reached = games.reaching(position).games
    opening = games.opening(position, reached) or stop.line.opening
    return Stop(Line((*stop.line.moves, move), games.figures(reached), len(played), opening), position)


def weight(games: PlayerGames, some: Array) -> int:
    """Returns how much these games matter for tomorrow. A recent game counts for several."""
    return len(some) + (_RECENT_WEIGHT - 1) * games.count_recent(some)


def stops_of(games: PlayerGames) -> Iterator[Stop]:
    """Yields the lines with the most weight first. Each position is followed once, by its commonest order of moves."""
    waiting, order = list[tuple[int, int, int, Stop, str]](), count()

    def go_on(stop: Stop) -> None:
        ply = len(stop.line.moves)
        for move, some in games.reaching(stop.position).by_move.items():
            if ply < (_DEEPEST_PLY if len(some) > 1 else _DEEPEST_PLY_OF_ONE_GAME):
                heapq.heappush(waiting, (-weight(games, some) if len(some) > 1 else 0, ply, next(order), stop, move))

    seen = {games.start.key()}
    go_on(first_stop(games))
    for _ in range(_MOST_LINES):
        if not waiting:
            return
        stop = next_stop(games, *heapq.heappop(waiting)[-2:])
        if (key := stop.position.key()) in seen:
            yield stop._replace(line=stop.line._replace(is_transposition=True))
        else:
            seen.add(key)
            go_on(stop)
            yield stop
