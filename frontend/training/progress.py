"""The figures of the Progress page."""

from collections import defaultdict
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from frontend.library.records import opening_family, year_of
from frontend.training.cards import Grade
from frontend.training.deck import Deck
from frontend.training.schedule import DAY

_MOST_OPENINGS = 6
CLOCK_SHARES = (0.5, 0.25, 0.1, 0)
"""Losses are grouped by the first of these that the share of the time left reaches."""

Points = list[tuple[float, float]]
"""Each has a year with its fraction, and a value."""


class Figures(NamedTuple):
    retention: Points
    """The percentage of right answers to cards that had rested for most of a day."""
    accuracy: Points
    games: int
    openings: list[tuple[str, float]]
    """Points lost in a game of each opening. The others are points lost in a game of any."""
    phases: dict[str, float]
    kinds: dict[str, float]
    clocks: dict[int, float]


def _means(values: list[tuple[int, float]]) -> Points:
    """By day or, over more than a year, by month."""
    dates, groups = [date for date, _ in values], defaultdict(list)
    unit = 100 if values and max(dates) - min(dates) > 10_000 else 1
    for date, value in values:
        groups[date // unit * unit].append(value)
    return sorted((year_of(date), fmean(group)) for date, group in groups.items())


def figures(deck: Deck) -> Figures:
    query = "SELECT time, grade, time - lag(time) OVER (PARTITION BY card ORDER BY id) AS rest FROM answers"
    recalled = [
        (int(datetime.fromtimestamp(time).strftime("%Y%m%d")), 100.0 * (grade > Grade.AGAIN))
        for time, grade in deck.each(
            f"SELECT time, grade FROM ({query}) WHERE rest > ? AND time <= ?", DAY / 2, deck.now()
        )
    ]
    games, lost = (
        deck.one("SELECT count(*) FROM mined_games"),
        dict(deck.rows("SELECT game, sum(points) FROM losses GROUP BY game")),
    )
    families = defaultdict(list)
    for key, opening in deck.each("SELECT key, opening FROM mined_games WHERE opening != ''"):
        families[opening_family(opening)].append(lost.get(key, 0))
    commonest = sorted(families, key=lambda name: -len(families[name]))[:_MOST_OPENINGS]
    clocks = defaultdict[int, float](float)
    for share, points in deck.each("SELECT clock, points FROM losses WHERE clock IS NOT NULL"):
        clocks[next(place for place, least in enumerate(CLOCK_SHARES) if share >= least)] += points / games

    def by(column: str) -> dict[str, float]:
        return dict(deck.rows(f"SELECT {column}, sum(points) / ? FROM losses GROUP BY {column}", games))

    return Figures(
        _means(recalled),
        _means(deck.rows("SELECT date, accuracy FROM mined_games WHERE date AND accuracy IS NOT NULL")),
        games,
        sorted(((name, fmean(families[name])) for name in commonest), key=lambda one: -one[1]),
        by("phase"),
        by("kind"),
        dict(clocks),
    )
