"""A player's page, and the completion of names."""

from collections import Counter, defaultdict

import numpy as np

from frontend.game.outcome import Side
from frontend.game_specs import SPEC_OF_CODE
from frontend.library.filters import Filter
from frontend.library.querying import names
from frontend.library.querying.search import Search, among
from frontend.library.records import DRAW, FIRST_WINS, SECOND_WINS, PlayerPage, Tally, opening_family, year_of
from frontend.library.storing.arrays import Array
from frontend.library.storing.store import Library

_SIDES = ("first", "second")
_MOST_COMPLETIONS = 12


def _games_by_name(library: Library, ids: list[int]) -> Counter[int]:
    counts, is_wanted = Counter[int](), among(ids)
    for segment in library.segments:
        for side in _SIDES:
            column = segment.arrays[side] if segment.visible is None else segment.arrays[side][segment.visible]
            counts.update(
                dict(zip(*(one.tolist() for one in np.unique_counts(column[is_wanted(column)])), strict=True))
            )
    return counts


def _with_texts(library: Library, counts: list[tuple[int, int]]) -> list[tuple[str, int]]:
    texts = library.catalogue.texts(number for number, _ in counts)
    return [(texts[number], games) for number, games in counts]


def completions(library: Library, text: str) -> list[tuple[str, int]]:
    """The names that fit, with their numbers of games. Those with most games come first."""
    ids = list(names.starting_with(library.catalogue, text))
    return _with_texts(library, _games_by_name(library, ids).most_common(_MOST_COMPLETIONS))


def _tally(results: Array) -> Tally:
    counts = np.bincount(results, minlength=3)
    return Tally(len(results), *(int(counts[result]) for result in (FIRST_WINS, DRAW, SECOND_WINS)))


def player_page(library: Library, wanted: Filter) -> PlayerPage:
    """It is about the filter's player, in the games that pass, with either side."""
    parts = []
    for side in Side:
        needed = (_SIDES[side], f"{_SIDES[side]}_rating", "date", "game", "result", "opening", "tagged_opening")
        found = Search(library, wanted._replace(side=side)).rows()
        columns = [np.array([segment.arrays[name][rows] for name in needed]) for segment, rows in found]
        parts.append(np.concatenate([np.zeros((len(needed), 0), np.int32), *columns], axis=1))
    players, ratings, dates, games, *_ = np.concatenate(parts, axis=1)
    found_names = _with_texts(library, Counter(players.tolist()).most_common())
    return PlayerPage(
        found_names,
        names.person_of(library.catalogue, (name for name, _ in found_names)),
        SPEC_OF_CODE[int(np.bincount(games, minlength=1).argmax())].name,
        tuple(_tally(part[-3]) for part in parts),
        tuple(_openings(library, *part[-3:]) for part in parts),
        _rating_history(ratings, dates),
    )


def _openings(library: Library, results: Array, found: Array, tagged: Array) -> list[tuple[str, Tally]]:
    """All lines of one opening count together."""
    ids = np.where(found, found, tagged)
    families = defaultdict(list)
    for number, text in library.catalogue.texts(np.unique(ids).tolist()).items():
        families[opening_family(text)].append(number)
    tallies = ((name, _tally(results[among(numbers)(ids)])) for name, numbers in families.items() if name)
    return sorted((one for one in tallies if one[1].games), key=lambda one: (-one[1].games, one[0]))


def _rating_history(ratings: Array, dates: Array) -> list[tuple[float, int]]:
    """The median of each month's games or, if all are within a year or so, of each day's."""
    is_known = (ratings > 0) & (dates > 0)
    ratings, dates = ratings[is_known], dates[is_known]
    if len(dates) and np.ptp(dates) > 10_000:
        dates = dates // 100 * 100
    return sorted((year_of(date), int(np.median(ratings[dates == date]))) for date in np.unique(dates).tolist())
