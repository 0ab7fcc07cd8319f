"""The figures of the Progress page."""

from collections import defaultdict
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

from frontend.library.records import year_of
from frontend.training.cards import Grade
from frontend.training.deck import Deck
from frontend.training.schedule import DAY

Points = list[tuple[float, float]]
"""Each has a year with its fraction, and a value."""


class Figures(NamedTuple):
    retention: Points
    """The percentage of right answers to cards that had rested for most of a day."""
    accuracy: Points
    games: int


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
    accuracies = deck.rows("SELECT date, accuracy FROM mined_games WHERE date AND accuracy IS NOT NULL")
    return Figures(_means(recalled), _means(accuracies), deck.mined()[1])
