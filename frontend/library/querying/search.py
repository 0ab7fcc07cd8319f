"""Applying a filter to the library's segments."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game_specs import SPEC_OF, SPECS
from frontend.library import interruption
from frontend.library.filters import LAST_DATE, Filter
from frontend.library.importing.speeds import speed_code
from frontend.library.indexing.replay import MaterialFinder, PositionFinder
from frontend.library.querying import names
from frontend.library.records import RESULT_CODES
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.games import RATED
from frontend.library.storing.segment import Segment
from frontend.library.storing.store import Library
from frontend.rules import GAMES, rules_for
from frontend.rules.files import read_position

_FEW_NAMES = 12

Test = Callable[[Arrays], Array]


def among(ids: Sequence[int]) -> Callable[[Array], Array]:
    """Returns a function that says which of a column's names are among `ids`."""
    if len(ids) > _FEW_NAMES:
        table = np.zeros(max(ids) + 2, bool)
        table[list(ids)] = True
        return lambda column: table.take(column, mode="clip")

    def compare(column: Array) -> Array:
        found = np.zeros(len(column), bool)
        for number in ids:
            found |= column == number
        return found

    return compare


def position_of(wanted: Filter) -> Position:
    """The filter's position, or else the start of its game."""
    rules = rules_for(wanted.game or GAMES[0])
    if not wanted.fen and rules.is_shuffled:
        return rules.read_position(rules_for(rules.family).start().fen())
    return read_position(wanted.fen, rules) if wanted.fen else rules.start()


def _move_counts(arrays: Arrays) -> Array:
    """Returns each game's length in moves, as its own game numbers them."""
    plies = np.diff(arrays["move_offsets"])
    numbering_plies = [spec.code for spec in SPECS if spec.family.numbers_plies]
    return np.where(np.isin(arrays["game"], numbering_plies), plies, (plies + 1) // 2)


class Search:
    def __init__(self, library: Library, wanted: Filter) -> None:
        self._library = library
        self._wanted = wanted
        self._tests = [*self._player_tests(), *self._other_tests()]
        self._material = MaterialFinder(wanted.material, library.starts) if wanted.material else None
        only = library.catalogue.collection(wanted.collection) if wanted.collection else None
        left_out = MY_GAMES_ID if wanted.without_my_games else None
        self.segments = [
            one for one in library.segments if only in (None, one.collection) and one.collection != left_out
        ]

    def takes_all_of(self, segment: Segment) -> bool:
        """Whether every game passes, if the position is left aside."""
        if segment.visible is not None or self._material:
            return False
        return (allowed := self._allowed(segment)) is None or bool(allowed.all())

    def rows(self) -> Iterator[tuple[Segment, Array]]:
        finder = PositionFinder(position_of(self._wanted), self._library.starts) if self._wanted.fen else None
        for segment in self.segments:
            if finder:
                rows = self.reaching(segment, finder)[0]
            else:
                interruption.check()
                allowed = self._allowed(segment)
                rows = np.arange(len(segment.ids)) if allowed is None else np.flatnonzero(allowed)
                rows = self._material.find(segment.arrays, rows) if self._material else rows
            if len(rows):
                yield segment, rows

    def reaching(self, segment: Segment, finder: PositionFinder) -> tuple[Array, Array]:
        """Like `PositionFinder.find`, for the games that pass."""
        interruption.check()
        rows, codes = finder.find(segment.arrays, lambda: self._allowed(segment))
        if self._material:
            is_kept = np.isin(rows, self._material.find(segment.arrays, rows))
            rows, codes = rows[is_kept], codes[is_kept]
        return rows, codes

    def _allowed(self, segment: Segment) -> Array | None:
        allowed = segment.visible
        for test in self._tests:
            allowed = test(segment.arrays) if allowed is None else allowed & test(segment.arrays)
        return allowed

    def _player_tests(self) -> Iterator[Test]:
        wanted = self._wanted

        def matcher(text: str) -> Callable[[Array], Array] | None:
            return among(names.player_ids(self._library.catalogue, text)) if text.strip() else None

        player, opponent, first, second = map(matcher, (wanted.player, wanted.opponent, wanted.first, wanted.second))

        def with_side(arrays: Arrays, side: Side) -> Array:
            own, other = (arrays["second"], arrays["first"]) if side else (arrays["first"], arrays["second"])
            found = [match(column) for match, column in ((player, own), (opponent, other)) if match]
            return found[0] & found[1] if len(found) > 1 else found[0]

        if (player or opponent) and (side := wanted.side) is not None:
            yield lambda arrays: with_side(arrays, side)
        elif player or opponent:
            yield lambda arrays: with_side(arrays, Side.FIRST) | with_side(arrays, Side.SECOND)
        if first:
            yield lambda arrays: first(arrays["first"])
        if second:
            yield lambda arrays: second(arrays["second"])

    def _other_tests(self) -> Iterator[Test]:
        wanted, catalogue = self._wanted, self._library.catalogue
        if wanted.game:
            yield lambda arrays: arrays["game"] == SPEC_OF[wanted.game].code
        if wanted.result:
            yield lambda arrays: arrays["result"] == RESULT_CODES.index(wanted.result)
        if wanted.from_date or wanted.to_date != LAST_DATE:
            yield lambda arrays: (arrays["date"] >= max(1, wanted.from_date)) & (arrays["date"] <= wanted.to_date)
        if wanted.min_rating or wanted.max_rating:
            yield (
                lambda arrays: np.minimum(arrays["first_rating"], arrays["second_rating"]) >= max(1, wanted.min_rating)
            )
        if wanted.max_rating:
            yield lambda arrays: np.maximum(arrays["first_rating"], arrays["second_rating"]) <= wanted.max_rating
        if wanted.min_moves:
            yield lambda arrays: _move_counts(arrays) >= wanted.min_moves
        if wanted.max_moves:
            yield lambda arrays: _move_counts(arrays) <= wanted.max_moves
        if wanted.speed:
            yield lambda arrays: arrays["speed"] == speed_code(wanted.speed)
        if wanted.is_rated is not None:
            yield lambda arrays: (arrays["flags"] & RATED != 0) == wanted.is_rated
        if wanted.event.strip():
            events = among(names.event_ids(catalogue, wanted.event))
            yield lambda arrays: events(arrays["event"])
        if wanted.opening.strip():
            openings = among(names.opening_ids(catalogue, wanted.opening))
            yield lambda arrays: openings(arrays["opening"]) | openings(arrays["tagged_opening"])
