"""A list of games: their ids in some order, and what the list shows of each."""

import time
from collections.abc import Iterable, Iterator

import numpy as np

from frontend.game.outcome import UNFINISHED
from frontend.game_specs import SPEC_OF_CODE
from frontend.library.compiled import loader
from frontend.library.filters import Filter
from frontend.library.querying.search import Search
from frontend.library.records import LONGEST_LINE, RESULT_CODES, Line, Order, Row
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.catalogue import MY_GAMES_ID, Kind
from frontend.library.storing.games import DAMAGED, UNREAD
from frontend.library.storing.lines import coding_of
from frontend.library.storing.segment import Segment, line_of
from frontend.library.storing.store import Library

_NAME_KINDS = {
    Order.FIRST: Kind.PLAYER,
    Order.SECOND: Kind.PLAYER,
    Order.EVENT: Kind.EVENT,
    Order.OPENING: Kind.OPENING,
}
_NAMED = ("first", "second", "event", "opening", "tagged_opening")
_SHOWN = (*_NAMED, "id", "first_rating", "second_rating", "result", "date", "game", "flags")
_AT_ONCE = 4096
_FIRST_SECONDS, _LATER_SECONDS = 0.1, 0.3
_SMALL_SHARE = 0.1
_OF_THE_MOMENT = "pattern", "pawns", "manoeuvre", "either_colour"


def _values(arrays: Arrays, rows: Array, order: Order) -> Array:
    values: Array
    if order is Order.LENGTH:
        values = arrays["move_offsets"][rows + 1] - arrays["move_offsets"][rows]
    elif order is Order.OPENING:
        found = arrays["opening"][rows]
        values = np.where(found, found, arrays["tagged_opening"][rows])
    else:
        values = arrays[order.value][rows]
    return values


def listed_ids(library: Library, wanted: Filter, order: Order = Order.NUMBER, descends: bool = False) -> Array:
    return ordered_ids(library, Search(library, wanted).rows(), order, descends)


class GradualSearch:
    """A search that stops now and then, so that its first games are shown at once and the user can end it."""

    def __init__(self, library: Library, wanted: Filter) -> None:
        search = Search(library, wanted)
        self._pieces, self._is_quick = search.pieces(), not search.looks_inside
        self.found: list[tuple[Segment, Array]] = []
        self.share = 0.0

    def advance(self) -> None:
        is_first = not self.share
        end = time.perf_counter() + (_FIRST_SECONDS if is_first else _LATER_SECONDS)
        for segment, rows, share in self._pieces:
            self.share = share
            self.found += [(segment, rows)] if len(rows) else []
            # Loading the kernels takes a moment, so in a large library the first games do not wait for that.
            has_first_games = is_first and self.found and self.share < _SMALL_SHARE and not loader.is_loaded()
            if not self._is_quick and (has_first_games or time.perf_counter() > end):
                return
        self.share = 1.0


def moment_of(library: Library, wanted: Filter, game_id: int) -> int | None:
    """Returns the ply by which a game has had the filter's pattern, pawns and manoeuvre."""
    search = Search(library, Filter()._replace(**{name: getattr(wanted, name) for name in _OF_THE_MOMENT}))
    for segment, row in each_game(library, np.array([game_id])):
        if (ply := int(search.moments(segment, np.array([row]))[0])) >= 0:
            return ply
    return None


def ordered_ids(library: Library, games: Iterable[tuple[Segment, Array]], order: Order, descends: bool) -> Array:
    found = [(segment.ids[rows], _values(segment.arrays, rows, order)) for segment, rows in games]
    if not found:
        return np.zeros(0, "<i4")
    ids, values = (np.concatenate(part) for part in zip(*found, strict=True))
    if order is Order.NUMBER:
        ids.sort(kind="stable")
    else:
        if order in _NAME_KINDS:
            in_order = library.catalogue.column(
                "SELECT id FROM names WHERE kind = ? ORDER BY folded", _NAME_KINDS[order]
            )
            ranks = np.zeros(max(in_order, default=0) + 1, np.int64)
            ranks[in_order] = np.arange(1, len(in_order) + 1)
            values = ranks[values]
        ids = np.sort(values.astype(np.int64) << 32 | ids).astype("<i4")
    return ids[::-1] if descends else ids


def each_game(library: Library, ids: Array) -> Iterator[tuple[Segment, int]]:
    """The segment and the row of each game that still exists, in the order of `ids`."""
    for first in range(0, len(ids), _AT_ONCE):
        found = {
            place: (segment, row)
            for segment, places, rows in library.locate(ids[first : first + _AT_ONCE])
            for place, row in zip(places.tolist(), rows.tolist(), strict=True)
        }
        yield from (found[place] for place in sorted(found))


def rows_of(library: Library, ids: Array) -> list[Row]:
    found: dict[int, dict[str, int]] = {}
    for segment, places, rows in library.locate(ids):
        columns = [*(segment.arrays[name][rows] for name in _SHOWN), _values(segment.arrays, rows, Order.LENGTH)]
        for place, values in zip(places.tolist(), np.array(columns).T.tolist(), strict=True):
            found[place] = dict(zip((*_SHOWN, "plies"), values, strict=True))
            found[place]["collection"] = segment.collection
    texts = library.catalogue.texts(game[name] for game in found.values() for name in _NAMED)
    return [_row(found[place], texts) for place in sorted(found)]


def _row(game: dict[str, int], texts: dict[int, str]) -> Row:
    first, second, event, opening, tagged_opening = (texts[game[name]] for name in _NAMED)
    return Row(
        game["id"],
        first,
        game["first_rating"],
        second,
        game["second_rating"],
        RESULT_CODES[game["result"]],
        game["plies"],
        game["date"],
        _opening(opening, tagged_opening),
        event,
        SPEC_OF_CODE[game["game"]].name,
        bool(game["flags"] & DAMAGED),
        game["collection"] == MY_GAMES_ID
        and RESULT_CODES[game["result"]] == UNFINISHED
        and not (first + second).strip("?"),
    )


def _opening(found: str, tagged: str) -> str:
    """What the file says stands, and the moves add a name to a bare ECO code."""
    if len(tagged) > len("A00a") or not found:
        return tagged
    return f"{tagged} {found.partition(' ')[2]}" if tagged else found


def main_line(library: Library, segment: Segment, row: int) -> Line | None:
    arrays = segment.arrays
    if arrays["flags"][row] & UNREAD:
        return None
    start = library.starts.position(arrays["game"][row], arrays["start"][row])
    moves = (coding_of(start).move(start, code) for code in line_of(arrays, row)[:LONGEST_LINE].tolist())
    return Line(start.rules.name, start.fen(), tuple(moves))
