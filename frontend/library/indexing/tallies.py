"""The explorer's sums. A table of them has a row for each move, and tables add up."""

import numpy as np

from frontend.game.outcome import Side
from frontend.library.records import DRAW, FIRST_WINS, SECOND_WINS
from frontend.library.storing.arrays import Array, Arrays

TOP_GAMES = 10
CODE, GAMES, FIRST, DRAWS, SECOND, RATING_SUM, RATED_GAMES, LAST_YEAR = range(8)
_NEEDED = ("result", "first_rating", "second_rating", "date", "id")


def gather(arrays: Arrays, rows: Array, codes: Array) -> Array:
    """Returns what the sums need to know of some games, with a column for each game."""
    return np.array([codes, *(arrays[name][rows] for name in _NEEDED)], np.int64)


def table_of(games: Array, mover: Side) -> Array:
    """It has a row for each game, until `summed` joins them."""
    codes, results, *ratings, dates, _ = games
    outcomes = (results == result for result in (FIRST_WINS, DRAW, SECOND_WINS))
    return np.array([codes, np.ones_like(codes), *outcomes, ratings[mover], ratings[mover] > 0, dates // 10_000]).T


def summed(table: Array) -> Array:
    if not len(table):
        return table
    table = table[np.argsort(table[:, CODE].astype(np.uint16), kind="stable")]
    codes = table[:, CODE]
    firsts = np.flatnonzero(np.concatenate([[True], codes[1:] != codes[:-1]]))
    sums: Array = np.add.reduceat(table, firsts)
    sums[:, CODE], sums[:, LAST_YEAR] = codes[firsts], np.maximum.reduceat(table[:, LAST_YEAR], firsts)
    return sums


def top_of(games: Array) -> Array:
    """Keeps the games with the highest ratings, best first. Among equals, the later game is the better."""
    _, _, first, second, dates, ids = games
    ranks = (first + second) * 100_000_000 + dates
    if len(ranks) > 10 * TOP_GAMES:
        best = np.flatnonzero(ranks >= np.partition(ranks, -TOP_GAMES)[-TOP_GAMES])
        games, ranks, ids = games[:, best], ranks[best], ids[best]
    return games[:, np.lexsort((ids, -ranks))[:TOP_GAMES]]
