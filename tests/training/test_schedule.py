"""The schedule under a fake clock."""

import random
import time
from collections import defaultdict
from itertools import pairwise

from frontend.training import exercises
from frontend.training.cards import Grade
from frontend.training.exercises import Mode
from frontend.training.progress import figures
from frontend.training.schedule import DAY, day_of
from tests.helpers import IS_WINDOWS, only_on
from tests.training.helpers import START, random_lines, refresh, use


def do_today(deck, grade_of=lambda key: Grade.GOOD):
    """Returns the keys of the cards that were asked."""
    asked = []
    for exercise in exercises.todays_exercises(deck):
        for step in exercise.steps:
            if step.mode is not Mode.PLAYED:
                deck.now.time += 5
                exercise.grade(step, grade_of(step.key))
                asked.append(step.key)
        assert len(asked) < 1000
    return asked


def schedule(deck):
    return {card.key: card.due for card in deck.cards()}


def test_a_year(deck, library, tmp_path):
    rng, lines, path = random.Random(1), random_lines(1, 40), tmp_path / "white.pgn"
    use(deck, library, path, "".join(lines))
    shaky = {key for key in sorted(schedule(deck)) if rng.random() < 0.3}
    days, removed, absent = defaultdict(list), {}, set()
    for day in range(365):
        deck.now.time = START + day * DAY + rng.randrange(8 * 3600)
        if day % 30 == 20:  # The lines change places, a few go for a month, and others are new.
            before = removed | schedule(deck)
            rng.shuffle(lines)
            lines += random_lines(day, 2)
            path.write_text("".join(lines[3:]), "utf-8")
            refresh(deck, library)
            assert all(before.get(key, due) == due for key, due in schedule(deck).items())
            removed, absent = before, absent | (before.keys() - schedule(deck).keys())
        if rng.random() < 0.1:
            continue
        before, end = schedule(deck), day_of(deck.now())[1]
        due, new = {key for key, at in before.items() if at and at < end}, {key for key, at in before.items() if not at}
        asked = set(do_today(deck, lambda key: Grade.AGAIN if key in shaky and rng.random() < 0.3 else Grade.GOOD))
        assert asked - new == due and len(asked & new) == min(20, len(new))
        for key in asked:
            days[key].append(day)
    assert len(days) > 70 and all(schedule(deck).values())
    assert len(days.keys() - shaky - absent) > 30
    for key in days.keys() - shaky:
        intervals = [later - earlier for earlier, later in pairwise(days[key])]
        assert intervals == sorted(intervals) or key in absent, intervals
    assert max(schedule(deck).values()) > deck.now() + 200 * DAY
    kept = schedule(deck)
    deck.rebuild()
    assert schedule(deck) == kept
    found = figures(deck)
    assert 65 < sum(share for _, share in found.retention) / len(found.retention) < 100 and sum(deck.due_by_day(21)) > 0


def test_each_right_answer_lengthens_the_interval_and_a_hint_less_so(deck, library, tmp_path):
    use(deck, library, tmp_path / "white.pgn", "1. e4 e5 2. Nf3 *")
    do_today(deck)
    plain, hinted = deck.cards()
    intervals = defaultdict(list)
    for card, grade in [(plain, Grade.GOOD)] * 4 + [(hinted, Grade.HARD)] * 4:
        deck.now.time = deck.card(card.key).due
        deck.answer(card.key, grade)
        intervals[grade].append(deck.card(card.key).due - deck.now())
    assert all(later > earlier for one in intervals.values() for earlier, later in pairwise(one))
    assert all(good > hard for good, hard in zip(*intervals.values(), strict=True))


def test_a_wrong_clock_loses_nothing(deck, library, tmp_path):
    use(deck, library, tmp_path / "white.pgn", "1. e4 *")
    for day in (0, 3, 20):
        deck.now.time = START + day * DAY
        assert do_today(deck)
    for wrong in (START + 5000 * DAY, START - 5000 * DAY):
        deck.now.time = wrong
        assert len(do_today(deck)) == 1
        deck.now.time = START + 21 * DAY
        assert len(do_today(deck)) == 1
        assert 30 < (next(deck.cards()).due - deck.now()) / DAY < 200


@only_on(not IS_WINDOWS, "it changes the time zone")
def test_another_time_zone_changes_no_due_time(deck, library, tmp_path, monkeypatch):
    use(deck, library, tmp_path / "white.pgn", "".join(random_lines(1, 30)))
    do_today(deck)
    before = schedule(deck)
    monkeypatch.setenv("TZ", "JST-9")
    time.tzset()
    deck.rebuild()
    assert schedule(deck) == before and do_today(deck) == []
    deck.allow_more(5)
    assert len(set(do_today(deck))) == 5


def test_a_suspended_card_is_played_for_the_user(deck, library, tmp_path):
    use(deck, library, tmp_path / "white.pgn", "1. e4 e5 2. Nf3 *")
    first, second = deck.cards()
    deck.suspend(first.key)
    assert set(do_today(deck)) == {second.key}
    deck.suspend(first.key, False)
    assert set(do_today(deck)) == {first.key}
