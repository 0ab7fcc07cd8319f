"""Applying a filter to the library's segments."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game_specs import SPEC_OF, SPECS
from frontend.library import interruption
from frontend.library.compiled.verdicts import NOT_REACHED
from frontend.library.filters import LAST_DATE, Filter
from frontend.library.importing.speeds import speed_code
from frontend.library.indexing.patterns import ManoeuvreFinder, MomentFinder, PlacementFinder
from frontend.library.indexing.replay import MaterialFinder, PositionFinder
from frontend.library.placements import read_manoeuvre, read_pattern, read_pawns
from frontend.library.querying import names
from frontend.library.querying.comments import CommentFinder
from frontend.library.records import RESULT_CODES
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.games import RATED
from frontend.library.storing.lines import Starts
from frontend.library.storing.segment import Segment
from frontend.library.storing.store import Library
from frontend.rules import GAMES, rules_for
from frontend.rules.files import read_position

_FEW_NAMES = 12
_FIRST_PIECE, _PIECE = 2**12, 2**14
"""Where each game must be replayed or read, a search goes through this many at a time."""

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


def _moment_finders(wanted: Filter, starts: Starts) -> list[list[MomentFinder]]:
    """Returns the finders for the colours as they are given and, if that is wanted, for the colours reversed."""
    placements = [read(text) for read, text in ((read_pawns, wanted.pawns), (read_pattern, wanted.pattern)) if text]
    paths = [read_manoeuvre(wanted.manoeuvre)] if wanted.manoeuvre else []
    ways = [(placements, paths)] if placements or paths else []
    if ways and wanted.either_colour:
        ways.append(([one.reversed() for one in placements], [one.reversed() for one in paths]))
    return [
        [*(PlacementFinder(one, starts) for one in placed), *(ManoeuvreFinder(one, starts) for one in moved)]
        for placed, moved in ways
    ]


class Search:
    def __init__(self, library: Library, wanted: Filter) -> None:
        self._library = library
        self._wanted = wanted
        self._tests = [*self._player_tests(), *self._other_tests()]
        self._material = MaterialFinder(wanted.material, library.starts) if wanted.material else None
        self._comments = CommentFinder(wanted.text) if wanted.text else None
        self._ways = _moment_finders(wanted, library.starts)
        self._excluded = [Search(library, one) for one in wanted.without if one != Filter()]
        self.looks_inside = bool(self._material or self._comments or self._ways or self._excluded)
        """Whether the columns and the position index do not settle which games pass."""
        only = library.catalogue.collection(wanted.collection) if wanted.collection else None
        left_out = MY_GAMES_ID if wanted.without_my_games else None
        self.segments = [
            one for one in library.segments if only in (None, one.collection) and one.collection != left_out
        ]

    def takes_all_of(self, segment: Segment) -> bool:
        """Whether every game passes, if the position is left aside."""
        if segment.visible is not None or self.looks_inside:
            return False
        return (allowed := self._allowed(segment)) is None or bool(allowed.all())

    def rows(self) -> Iterator[tuple[Segment, Array]]:
        """Yields each segment in which any games pass, with their rows."""
        for segment in self.segments:
            found = [self._inspected(segment, piece) for piece in self._candidates(segment, _PIECE)]
            if len(rows := np.concatenate(found) if len(found) > 1 else found[0]):
                yield segment, rows

    def pieces(self) -> Iterator[tuple[Segment, Array, float]]:
        """Yields the same rows after each short piece of work, even if it found none, with the share that is done."""
        total, done = sum(len(segment.ids) for segment in self.segments), 0
        for segment in self.segments:
            pieces = self._candidates(segment, _PIECE if done else _FIRST_PIECE)
            for number, piece in enumerate(pieces, 1):
                yield segment, self._inspected(segment, piece), (done + len(segment.ids) * number / len(pieces)) / total
            done += len(segment.ids)

    def reaching(self, segment: Segment, finder: PositionFinder) -> tuple[Array, Array]:
        """Like `PositionFinder.find`, for the games that pass."""
        interruption.check()
        rows, codes = finder.find(segment.arrays, lambda: self._allowed(segment))
        if self.looks_inside:
            is_kept = np.isin(rows, self._inspected(segment, rows))
            rows, codes = rows[is_kept], codes[is_kept]
        return rows, codes

    def moments(self, segment: Segment, rows: Array) -> Array:
        """Returns for each row the ply by which it has had the pattern, pawns and manoeuvre, or `NOT_REACHED`."""
        found = np.full(len(rows), NOT_REACHED)
        for finders in self._ways:
            places = np.flatnonzero(found == NOT_REACHED)
            latest = np.zeros(len(places), np.int64)
            for finder in finders:
                plies = finder.moments(segment.arrays, rows[places])
                is_reached = plies != NOT_REACHED
                places, latest = places[is_reached], np.maximum(latest, plies)[is_reached]
            found[places] = latest
        return found

    @cached_property
    def _position(self) -> PositionFinder:
        return PositionFinder(position_of(self._wanted), self._library.starts)

    def _indexed(self, segment: Segment) -> Array:
        """Returns the rows that pass by their columns and their positions."""
        interruption.check()
        if self._wanted.fen:
            return self._position.find(segment.arrays, lambda: self._allowed(segment))[0]
        allowed = self._allowed(segment)
        return np.arange(len(segment.ids)) if allowed is None else np.flatnonzero(allowed)

    def _candidates(self, segment: Segment, first: int) -> list[Array]:
        """Returns `_indexed` in pieces, of which the first has at most `first` rows."""
        rows = self._indexed(segment)
        return np.split(rows, range(first, len(rows), _PIECE)) if self.looks_inside else [rows]

    def _inspected(self, segment: Segment, rows: Array) -> Array:
        """Returns those of the rows that also pass by their moves and their comments, and are not excluded."""
        interruption.check()
        if self._ways:
            rows = rows[self.moments(segment, rows) != NOT_REACHED]
        if self._material:
            rows = self._material.find(segment.arrays, rows)
        if self._comments:
            rows = self._comments.find(segment, rows)
        for excluded in self._excluded:
            if len(rows) and segment in excluded.segments:
                suspects = rows[np.isin(rows, excluded._indexed(segment))]
                rows = rows[~np.isin(rows, excluded._inspected(segment, suspects))]
        return rows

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
