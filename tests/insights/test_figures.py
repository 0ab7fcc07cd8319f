"""Adding up, the rule for weaknesses, and what is trained. The games here are made up, so no engine is needed."""

import random
from collections import Counter
from contextlib import closing

import pytest

from frontend.config.settings import Settings
from frontend.game.outcome import Side
from frontend.insights import practice, wording
from frontend.insights.figures import Played
from frontend.insights.printing import blocks_of
from frontend.insights.report import Report
from frontend.study.handout.export import write_blocks
from frontend.text.notation import Notation
from frontend.training.cards import Card, Grade, Kind
from frontend.training.deck import Deck
from frontend.training.expecting import sample
from frontend.training.losses import LOST, WON, Course, Expectation, Loss, Moment, sort_of
from frontend.training.mined_games import MinedGame, mined_games, put_game
from tests.helpers import position_after

MARKUP = "<script>x</script>"


def loss(points, kind="fork", is_missed=False, ply=3, clock=None, phase="opening", first="e4"):
    moment = Moment("chess", ply, position_after(first).fen(), ["e7e5"], "h2h3", "g1f3", ["d7d5"], "")
    return Loss(points, phase, kind, clock, is_missed, moment)


def game(losses, expected, score=0, turns=None, opening="", date=2020_05_01, has_clock=False):
    expectation = None if expected is None else Expectation(1500, expected)
    course = Course("chess", Side.FIRST, [MARKUP, "Bor"], score, turns or {}, has_clock, len(losses), expectation)
    return Played(MinedGame("key", date, opening, 80, course, losses), 1)


def report(games):
    return Report.of(MARKUP, "chess", games)


def figures(games):
    return {one.topic.key: one for one in report(games).figures}


def named(found):
    return [one.topic.key for one in found]


def test_sampled_moves_stand_for_just_their_own_shares():
    shares, weights = {"a": 0.5, "b": 0.2, "c": 0.07, "d": 0.02, "e": 0.01}, Counter()
    for start in range(1000):
        drawn = dict(sample(shares, 3, (start + 0.5) / 1000))
        assert drawn["a"] == 0.5 and len(drawn) <= 2
        weights.update(drawn)
    assert {move: total / 1000 for move, total in weights.items()} == pytest.approx(shares, abs=0.001)


def test_each_figure_counts_only_the_games_in_which_it_can_arise():
    timed = game([loss(30, clock=0.05), loss(10, is_missed=True, clock=0.6)], {"all": 20, "clock 0": 4}, has_clock=True)
    sicilian = game([loss(20, "weakPawn", phase="endgame")], {"all": 50}, opening="B20 Sicilian Defense: Bowdler")
    found = figures([timed, sicilian])
    assert {key: (one.games, one.points, one.expected) for key, one in found.items() if one.mistakes} == {
        "all": (2, 30, 35),
        "allowed fork": (2, 15, 0),
        "positional weakPawn": (2, 10, 0),
        "missed fork": (2, 5, 0),
        "phase opening": (2, 20, 0),
        "phase endgame": (2, 10, 0),
        "opening first Sicilian Defense": (1, 20, 50),
        "clock 50": (1, 10, 0),
        "clock 0": (1, 30, 4),
    }
    assert [case.points for case in found["all"].cases] == [30, 20, 10]
    assert [(one.points, one.expected) for one in found["all"].periods] == [(40, 20), (20, 50)]


def test_moves_are_sorted_by_their_kind():
    sorts = {"e4": "pawn", "Nf3": "piece", "Nf3 Nf6 Ng1": "retreat", "Nf3 Nf6 Ng1 Ng8": "retreat", "e4 e5 Ke2": "king"}
    sorts |= {"e4 d5 exd5": "capture", "e4 d5 Bb5": "check"}
    assert {moves: sort_of(position_after(moves)) for moves in sorts} == sorts


def test_won_and_lost_positions():
    thrown = game([loss(9, ply=1), loss(80, ply=9)], {"course won": 20, "course lost": 0}, 0.5, {WON: 5, LOST: 11})
    found = figures([thrown, game([], {"course won": 10}, 1, {WON: 5}), game([loss(50)], {}, None, {WON: 1})])
    won, lost = found["course won"], found["course lost"]
    assert (won.games, won.kept, won.expected_kept, won.points) == (2, 1, 1.5, 40)
    assert (lost.games, lost.kept) == (1, 1) and wording.cells_of(won) == ("50 %", "75 %")


def test_a_weakness_needs_enough_games_and_a_clear_excess():
    usual = {"allowed fork": 5, "allowed pin": 28, "deep piece": 99, "phase opening": 200}
    games = [game([loss(20 + one), loss(30, "pin"), loss(90, "deep")], usual) for one in range(10)]
    early, enough = report(games[:9]), report(games)
    assert not early.weaknesses and named(early.suggestions) == ["allowed pin", "allowed fork", "deep piece"]
    assert "too early" in wording.verdict_of(early) and wording.advice_of(early)[0].label == "Early sign"
    assert named(enough.weaknesses) == ["allowed fork"] and named(enough.suggestions) == ["allowed pin", "deep piece"]
    # A few disasters are no weakness, and nor is anything that has not been compared with people.
    assert not report([game([loss(one)], {}) for one in (99, 5, 5, 5, 5)] + [game([], {})] * 5).weaknesses
    assert not report([game([loss(50)], None)] * 20).weaknesses


def test_the_three_largest_are_named_with_one_phase_at_most():
    losses = [loss(40), loss(30, "pin", phase="endgame"), loss(8, "skewer", phase="middlegame")]
    expected = {"allowed fork": 5, "phase endgame": 1}
    found = named(report([game(losses, expected)] * 10).weaknesses)
    assert found == ["phase opening", "allowed fork", "allowed pin"]


def test_the_nearest_theme_with_puzzles_is_chosen():
    found = figures([game([loss(40, "skewer"), loss(9, "weakPawn")], {})])

    def theme(key, *stock, family="chess"):
        return practice.theme_for(found[key], family, dict.fromkeys(stock, 1))

    assert theme("allowed skewer", "pin", "skewer") == "skewer" and theme("allowed skewer", "pin", "fork") == "pin"
    assert theme("positional weakPawn", "pin", "endgame") == "endgame" and theme("positional weakPawn", "pin") == ""
    assert theme("all", "endgame", "skewer") == "skewer"
    assert theme("all", "pin", "tsume", family="shogi") == "tsume" and theme("all", "pin", family="shogi") is None


def test_a_mistake_with_a_card_counts_for_its_schedule_unless_suspended():
    losses = [loss(20), loss(40, first="d3"), loss(30, first="c4")]
    with closing(Deck()) as deck:
        details = {"played": "h2h3", "refutation": [], "players": ["Ana", "Bor"], "lead_in": []}
        cards = [Card.of(Kind.MISTAKE, one.moment.position, ["g1f3"], details) for one in losses[1:]]
        deck.put((card, 1) for card in cards)
        deck.suspend(cards[1].key)
        figure = figures([game(losses, {})])["allowed fork"]
        carded, free = practice.own_exercises(figure, lambda person: deck, print, random.Random(1))
        for exercise in (carded, free):
            exercise.grade(exercise.steps[-1], Grade.GOOD)
        assert deck.rows("SELECT card FROM answers") == [(cards[0].key,)]
        assert free.takes_any_good_move and [step.move for step in free.steps] == ["e7e5", "g1f3"]


def test_a_game_is_read_back_as_it_was_stored():
    mined = game([loss(20, is_missed=True, clock=0.3)], {"all": 3.5}, 0.5, {WON: 3}).mined
    with closing(Deck()) as deck:
        put_game(deck, mined._replace(losses=[loss(1), loss(2)]), "1. e4 *")
        put_game(deck, mined, "")
        assert mined_games(deck) == {"key": mined} and deck.one("SELECT text FROM mined_games") == "1. e4 *"


def test_names_stay_text_in_a_report(qapp, tmp_path):
    found = report([game([loss(20)], {"all": 9}, opening=MARKUP)] * 2)
    for name in ("report.html", "report.pdf"):
        list(write_blocks(blocks_of(found, Notation(Settings())), tmp_path / name, Settings()))
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script" not in page and page.count("&lt;script&gt;") >= 3 and "20.0 (9.0)" in page and "<figure>" in page
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
