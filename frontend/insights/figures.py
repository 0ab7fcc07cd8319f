"""Adds up the games that have been analysed."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, stdev
from typing import NamedTuple

from frontend.evaluation.phases import PHASES
from frontend.game.outcome import Side
from frontend.library.records import opening_family
from frontend.training.losses import CLOCK_SHARES, LOST, MOTIF_GROUPS, WON, Group, Loss, Moment, Topic, topics_of
from frontend.training.mined_games import MinedGame

MOST_CASES = 30
_MOST_PERIODS, _MOST_OPENINGS = 8, 8
_LEAST_EXPECTED = 0.5
"""A motif that the player has never fallen for is listed only if it costs people this many points a game."""


class Played(NamedTuple):
    """A game that has been analysed, with its place in the library."""

    mined: MinedGame
    id: int = 0
    person: str = ""


class Case(NamedTuple):
    """One mistake behind a figure."""

    points: float
    kind: str
    moment: Moment
    game_id: int
    person: str
    players: list[str]
    date: int


class Period(NamedTuple):
    """A run of consecutive games, with the points that were lost in a game and those that were expected."""

    first: int
    last: int
    games: int
    points: float
    expected: float | None


class Figure(NamedTuple):
    topic: Topic
    games: int
    """The games in which the topic can arise, such as those with a clock or those of one opening."""
    mistakes: int
    games_with_mistakes: int
    points: float
    """The points that were lost, on average over `games`."""
    expected: float | None
    """The points that people would lose, on average over the games that have been compared."""
    excess: float
    """The points lost beyond those expected, in all compared games together."""
    compared: int
    error: float | None
    """The standard error of the mean difference between the points lost and those expected."""
    periods: list[Period]
    cases: list[Case]
    """The costliest mistakes come first."""
    kept: int | None = None
    """The games won from a won position, or not lost from a lost one. Other topics have no such number."""
    expected_kept: float | None = None


class _Share(NamedTuple):
    """What one game adds to one figure."""

    game: Played
    losses: list[Loss]
    expected: float | None

    @property
    def points(self) -> float:
        return sum(loss.points for loss in self.losses)


def opening_of(topic: Topic) -> tuple[Side, str]:
    """Returns the player's side and the opening's English name."""
    side, _, name = topic.name.partition(" ")
    return Side[side.upper()], name


def _opening(game: MinedGame) -> Topic | None:
    name = opening_family(game.opening)
    return Topic(Group.OPENING, f"{game.course.side.name.lower()} {name}") if name and game.course else None


def _can_arise(topic: Topic, game: MinedGame) -> bool:
    course = game.course
    match topic.group:
        case Group.OPENING:
            return _opening(game) == topic
        case Group.CLOCK:
            return course.has_clock if course else any(loss.clock is not None for loss in game.losses)
        case Group.COURSE:
            return course is not None and course.score is not None and topic.name in course.turns
    return True


def _periods(shares: Sequence[_Share]) -> list[Period]:
    count, periods = min(_MOST_PERIODS, len(shares)), []
    for start, end in pairwise(len(shares) * place // count for place in range(count + 1)):
        run = shares[start:end]
        expected = [one.expected for one in run if one.expected is not None]
        dates, points = (run[0].game.mined.date, run[-1].game.mined.date), fmean(one.points for one in run)
        periods.append(Period(*dates, len(run), points, fmean(expected) if expected else None))
    return periods


def _cases(shares: Sequence[_Share]) -> list[Case]:
    cases = (
        Case(loss.points, loss.kind, loss.moment, game.id, game.person, game.mined.course.players, game.mined.date)
        for game, losses, _ in reversed(shares)
        for loss in losses
        if loss.moment and game.mined.course
    )
    return heapq.nlargest(MOST_CASES, cases, key=lambda case: case.points)


def _figure(topic: Topic, shares: Sequence[_Share]) -> Figure:
    expected = [one.expected for one in shares if one.expected is not None]
    differences = [one.points - one.expected for one in shares if one.expected is not None]
    figure = Figure(
        topic,
        len(shares),
        sum(len(one.losses) for one in shares),
        sum(bool(one.losses) for one in shares),
        fmean(one.points for one in shares),
        fmean(expected) if expected else None,
        sum(differences),
        len(differences),
        stdev(differences) / math.sqrt(len(differences)) if len(differences) > 1 else None,
        _periods(shares),
        _cases(shares),
    )
    if topic.group is not Group.COURSE:
        return figure
    scores = [one.game.mined.course.score or 0 for one in shares if one.game.mined.course]
    kept = sum(score == 1 if topic.name == WON else score > 0 for score in scores)
    # A hundred points of winning percentage are one game.
    by_people = max(0, min(len(shares), kept + figure.excess / 100)) if expected else None
    return figure._replace(kept=kept, expected_kept=by_people)


def figures_of(games: Sequence[Played]) -> list[Figure]:
    """Takes games from the oldest on. Returns the total, and then the motifs, phases, openings, clock and course."""
    sorted_losses = [defaultdict[Topic, list[Loss]](list) for _ in games]
    for game, by_topic in zip(games, sorted_losses, strict=True):
        for loss in game.mined.losses:
            for topic in topics_of(loss, game.mined.course):
                by_topic[topic].append(loss)

    def figures(topics: Sequence[Topic]) -> list[Figure]:
        found = []
        for topic in topics:
            counted = Topic(Group.ALL) if topic.group is Group.OPENING else topic
            shares = [
                _Share(game, by_topic.get(counted, []), _expected(game.mined, counted))
                for game, by_topic in zip(games, sorted_losses, strict=True)
                if _can_arise(topic, game.mined)
            ]
            found += [_figure(topic, shares)] if shares else []
        return found

    keys = {key for game in games if game.mined.expected for key in game.mined.expected.points}
    seen = set(map(Topic.of, keys)).union(*sorted_losses)
    motifs = figures(sorted(topic for topic in seen if topic.group in MOTIF_GROUPS))
    motifs = [one for one in motifs if one.mistakes or (one.expected or 0) >= _LEAST_EXPECTED]
    openings = Counter(filter(None, (_opening(game.mined) for game in games))).most_common(_MOST_OPENINGS)
    return [
        *figures([Topic(Group.ALL)]),
        *sorted(motifs, key=lambda one: (-one.points, -(one.expected or 0))),
        *figures([topic for phase in PHASES if (topic := Topic(Group.PHASE, phase)) in seen]),
        *figures([topic for topic, _ in openings]),
        *figures([Topic(Group.CLOCK, str(share)) for share in CLOCK_SHARES]),
        *figures([Topic(Group.COURSE, WON), Topic(Group.COURSE, LOST)]),
    ]


def _expected(game: MinedGame, topic: Topic) -> float | None:
    return game.expected.points.get(topic.key, 0) if game.expected else None
