"""One player's games with one side as columns of numbers, and which of them reach a position."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.library import interruption
from frontend.library.filters import Filter
from frontend.library.indexing.openings import opening_table
from frontend.library.indexing.replay import PositionFinder
from frontend.library.querying.search import Search
from frontend.library.records import NO_RESULT
from frontend.library.storing.arrays import Array
from frontend.library.storing.chess_coding import exact_hash
from frontend.library.storing.lines import coding_of
from frontend.library.storing.store import Library
from frontend.preparing.report import Figures
from frontend.rules.chess.position import board_of

_RECENT_YEARS, _FEWEST_RECENT, _MOST_RECENT = 2, 15, 200
_SHARE_FOR_A_NAME = 0.6


class Reached(NamedTuple):
    games: Array
    """The places in `PlayerGames` of the games that reach a position."""
    by_move: dict[str, Array]
    """The same, by the move that was played next. The commonest move comes first."""


class PlayerGames:
    """If the games are of several kinds, such as chess and shogi, only those of the commonest kind are taken."""

    def __init__(self, library: Library, wanted: Filter, side: Side) -> None:
        self._library = library
        found = list(Search(library, wanted._replace(side=side)).rows())
        kinds = Counter(code for segment, rows in found for code in segment.arrays["game"][rows].tolist())
        code, self.count = kinds.most_common(1)[0] if kinds else (0, 0)
        self.others = kinds.total() - self.count
        self._parts = [(segment, rows[segment.arrays["game"][rows] == code]) for segment, rows in found]
        self._is_taken = [np.isin(np.arange(len(segment.ids)), rows) for segment, rows in self._parts]
        if not self.count:
            return
        own, other = side.name.lower(), side.other.name.lower()
        self.start = library.starts.position(code, Counter(self._column("start").tolist()).most_common(1)[0][0])
        names = [number for number, _ in Counter(self._column(own).tolist()).most_common()]
        self.names = list(map(library.catalogue.texts(names).__getitem__, names))
        results, ratings, opposed = (
            self._column("result"),
            self._column(f"{own}_rating"),
            self._column(f"{other}_rating"),
        )
        self.dates, self._tagged = self._column("date"), self._column("tagged_opening")
        self.has_result = results != NO_RESULT
        self.points = np.array([1 - side.value, side.value, 0.5, 0])[results]
        self.is_rated = self.has_result & (ratings > 0) & (opposed > 0)
        self.expected = 1 / (1 + 10 ** ((opposed - ratings) / 400))
        self.recent_since = _recent_since(self.dates)
        self.is_recent = self.dates >= max(1, self.recent_since)
        self._reached: dict[str, Reached] = {}

    def _column(self, name: str) -> Array:
        return np.concatenate([segment.arrays[name][rows] for segment, rows in self._parts]).astype(np.int64)

    def reaching(self, position: Position) -> Reached:
        if (key := position.key()) not in self._reached:
            self._reached[key] = self._find(position)
        return self._reached[key]

    def _find(self, position: Position) -> Reached:
        interruption.check()
        finder, places, next_codes, offset = PositionFinder(position, self._library.starts), [], [], 0
        for (segment, rows), is_taken in zip(self._parts, self._is_taken, strict=True):
            found, codes = finder.find(segment.arrays, is_taken.view)
            places.append(offset + np.searchsorted(rows, found))
            next_codes.append(codes)
            offset += len(rows)
        games, codes, coding = np.concatenate(places), np.concatenate(next_codes), coding_of(position)
        counts = sorted(Counter(codes.tolist()).items(), key=lambda one: (-one[1], one[0]))
        return Reached(games, {coding.move(position, code): games[codes == code] for code, _ in counts if code > 0})

    def count_recent(self, games: Array) -> int:
        return int(np.count_nonzero(self.is_recent[games]))

    def figures(self, games: Array) -> Figures:
        finished, rated = games[self.has_result[games]], games[self.is_rated[games]]
        score = float(self.points[finished].mean()) if len(finished) else None
        expected = float(self.expected[rated].mean()) if len(rated) and 2 * len(rated) >= len(finished) else None
        year = int(self.dates[games].max(initial=0)) // 10_000
        return Figures(len(games), score, expected, year, self.count_recent(games))

    def opening(self, position: Position, games: Array) -> str:
        """Returns the position's own name. Where there is no table of names, it is what most games' tags say."""
        if position.rules.has_opening_names:
            table = opening_table()
            return table.names[table.numbers.get(exact_hash(board_of(position)), 0)]
        number, count = Counter(self._tagged[games].tolist()).most_common(1)[0] if len(games) else (0, 0)
        is_usual = number and count >= _SHARE_FOR_A_NAME * len(games)
        return self._library.catalogue.texts([number])[number] if is_usual else ""


def _recent_since(dates: Array) -> int:
    """Returns the date from which games are recent: two years before the last game, within bounds on their number."""
    newest = np.sort(dates[dates > 0])[::-1][:_MOST_RECENT]
    if not len(newest):
        return 0
    count = max(_FEWEST_RECENT, np.count_nonzero(newest >= newest[0] - _RECENT_YEARS * 10_000))
    return int(newest[:count][-1])
