"""The newest games that reach a position."""

from collections.abc import Callable

import numpy as np

from frontend.game.rules import Position
from frontend.library.filters import Filter
from frontend.library.indexing.index import candidates
from frontend.library.indexing.replay import PositionFinder
from frontend.library.querying.listing import rows_of
from frontend.library.querying.search import Search
from frontend.library.records import Row
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.lines import coding_of
from frontend.library.storing.store import Library

RECENT_GAMES = 10
_WIDENING = 16


class _FinderSince(PositionFinder):
    """Replays only the games from a date on."""

    since = 1

    def find(self, arrays: Arrays, allowed: Callable[[], Array | None] = lambda: None) -> tuple[Array, Array]:
        def allowed_since() -> Array:
            is_recent: Array = arrays["date"] >= self.since
            return is_recent if (is_allowed := allowed()) is None else is_recent & is_allowed

        return super().find(arrays, allowed_since)


def recent_games(library: Library, wanted: Filter, position: Position) -> list[Row]:
    """Returns the newest games with a date, the newest first. The filter's own position is left aside.

    A popular position has very many games, so the search begins with the newest few and goes back only as needed.
    """
    search, finder = Search(library, wanted), _FinderSince(position, library.starts)
    key = coding_of(position).index_key(position)
    dates = [one.arrays["date"][candidates(one.arrays, key)] for one in search.segments]
    all_dates, tried = np.concatenate([np.zeros(0, "<i4"), *dates]), RECENT_GAMES
    while True:
        tried *= _WIDENING
        finder.since = max(1, int(np.partition(all_dates, -tried)[-tried])) if tried < len(all_dates) else 1
        ranks = [np.zeros(0, np.int64)]
        for segment, own_dates in zip(search.segments, dates, strict=True):
            if own_dates.max(initial=0) >= finder.since:
                rows = search.reaching(segment, finder)[0]
                ranks.append(segment.arrays["date"][rows].astype(np.int64) << 32 | segment.ids[rows])
        if len(found := np.concatenate(ranks)) >= RECENT_GAMES or finder.since == 1:
            return rows_of(library, np.sort(found)[::-1][:RECENT_GAMES].astype("<i4"))
