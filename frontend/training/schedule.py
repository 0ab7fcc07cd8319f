"""When a card is due. It follows from the card's answers alone, by FSRS. Times are seconds since 1970, in UTC."""

import functools
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import fsrs

from frontend.training.cards import Grade, Kind

DAY = 86_400
CLOCK_TOLERANCE = 3600
"""An answer that is further in the future than this shows that the clock is wrong, or was."""


class Schedule(NamedTuple):
    due: float
    answered: float
    """When it was last answered."""


@functools.cache
def _scheduler(kind: Kind) -> fsrs.Scheduler:
    """A new repertoire move has just been shown, so it needs two right answers. Fuzz would make a rebuild differ."""
    steps = [timedelta(minutes=minutes) for minutes in ((1, 10) if kind is Kind.REPERTOIRE else (10,))]
    return fsrs.Scheduler(learning_steps=steps, enable_fuzzing=False)


class _Memory:
    """A card's state after some answers. It is compared by identity, so that it can be a part of a cache's key."""

    def __init__(self, card: fsrs.Card) -> None:
        self.card = card


_UNSEEN = _Memory(fsrs.Card(card_id=1))


@functools.lru_cache(maxsize=8192)
def _after_answer(kind: Kind, before: _Memory, grade: int, time: float) -> _Memory:
    """Returns the state after one more answer. A card's whole log is replayed at each answer, so steps are cached."""
    rating = fsrs.Rating(Grade(grade))
    return _Memory(_scheduler(kind).review_card(before.card, rating, datetime.fromtimestamp(time, UTC))[0])


def schedule_of(kind: Kind, answers: Sequence[tuple[float, int]], now: float) -> Schedule:
    """`answers` has each one's time and grade, in the order in which they were given.

    That order is trusted over the times. An answer in the future counts as given with the next sound one, and an answer
    that goes back in time as given with the one before.
    """
    times, ceiling = [], now
    for time, _ in reversed(answers):
        ceiling = time if time <= now + CLOCK_TOLERANCE else ceiling
        times.append(ceiling)
    memory, last = _UNSEEN, float(DAY)
    for time, (_, grade) in zip(reversed(times), answers, strict=True):
        last = max(last, time)
        memory = _after_answer(kind, memory, grade, last)
    return Schedule(memory.card.due.timestamp(), max(last, answers[-1][0]))


def day_of(time: float) -> tuple[float, float]:
    """When the local day begins and ends."""
    start = datetime.fromtimestamp(time).replace(hour=0, minute=0, second=0, microsecond=0)
    return start.timestamp(), (start + timedelta(days=1)).timestamp()
