"""A review's figures on people: whose rating counts, who finds a move, and the rating that a game was played at."""

import math
import random

import pytest

from frontend.config import i18n
from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.evaluation.evaluation import Evaluation, Line
from frontend.evaluation.judging import JudgedMove
from frontend.game.outcome import Side
from frontend.game.score import Score
from frontend.game.tree import Game
from frontend.protocols.messages import Limit
from frontend.rules.formats import write_game
from frontend.study.figures import estimates_of, risk_of, with_estimates
from frontend.study.finders import Finders, finders_text
from frontend.study.outlook import Outlook, count_finders
from frontend.study.player_ratings import User, ratings_of, user_of
from frontend.study.rating_estimate import FEWEST_MOVES, GRID, Constants, Estimate, estimate, is_telling
from frontend.study.verdict import verdict_text
from frontend.text.notation import Notation
from tests.helpers import CHESS, position_after
from tests.study.test_verdict import games_in


@pytest.mark.parametrize(
    ("tags", "ratings"),
    [
        ({"WhiteElo": "1500", "BlackElo": " 1720? "}, [1500, 1720]),
        ({"WhiteElo": "2850", "BlackElo": "150"}, [2500, 400]),
        ({"WhiteElo": "1850P", "BlackElo": "2100.5"}, [1850, 2100]),
        *(
            ({"WhiteElo": odd, "BlackElo": "1300"}, [1300, 1300])
            for odd in ("?", "-", "", "0", "-1500", "9999", "1" * 9000)
        ),
        ({}, [1100, 1100]),
        ({"White": "Human", "Black": "Pogon (1400)"}, [1100, 1400]),
        ({"White": "Human", "WhiteElo": "1900", "Black": "Ana"}, [1900, 1900]),
    ],
)
def test_each_player_gets_the_likeliest_rating(tags, ratings):
    (settings := Settings())[keys.OF_FAMILY["chess"].rating] = 1100
    assert ratings_of(Game(CHESS.start(), tags), settings) == ratings


def test_only_the_users_own_move_at_the_users_rating_is_called_yours():
    moves = "1. f3 {[%review mistake best=e2e4 found=0.125,1000]} e5 {[%review hard found=0.125,1000]} *"
    game, notation = games_in(f'[White "Human"]\n\n{moves}')[0], Notation(Settings())
    assert [verdict_text(node, notation, user_of(game, Settings())) for node in game.main_line[1:]] == [
        "Mistake. e4 was best. One in eight players of your rating finds this.",
        "A good move, and hard to find. One in eight players rated 1000 finds this.",
    ]
    assert "rated 1000" in verdict_text(game.main_line[1], notation, User(Side.FIRST, 1400))
    assert user_of(Game(CHESS.start(), {"White": "Human", "Black": "Human"}), Settings()) is None


@pytest.mark.parametrize(
    ("share", "english", "slovene"),
    [
        (0, "Fewer than one in a hundred players of your rating finds", "najde manj kot odstotek igralcev"),
        (0.01, "One in a hundred players of your rating finds", "najde eden od stotih igralcev"),
        (0.125, "One in eight players of your rating finds", "najde eden od osmih igralcev"),
        (0.54, "One in two players of your rating finds", "najde eden od dveh igralcev"),
        (0.71, "Seven in ten players of your rating find", "najde sedem od desetih igralcev"),
        (1, "Nearly all players of your rating find", "najde velika večina igralcev"),
    ],
)
def test_a_share_in_words(share, english, slovene):
    assert finders_text(Finders(share, 1500, True), True) == f"{english} this or a move as good."
    i18n.set_language("sl")
    assert finders_text(Finders(share, 1500, False), True) == f"To potezo {slovene} z vašim ratingom."


def finders_after(played, good):
    """The best move is g3, and the engine also likes the moves in `good`."""
    game, shares = Game(CHESS.start()), {"e2e4": 0.6, "d2d4": 0.2, "g2g3": 0.1, "a2a3": 0.06, "h2h3": 0.04}

    def evaluation(position):
        return Evaluation(position, lines=(Line(Score(0 if position.move in ("", "g2g3", *good) else 300), ()),))

    node = game.add(game.root, played)
    judged = JudgedMove.of(
        node.position, evaluation(game.root.position)._replace(move="g2g3"), evaluation(node.position)
    )
    steps, answers = count_finders({node: judged}, {node: Outlook("", 1500, shares, 0, [])}, Limit(depth=9)), None
    try:
        while True:
            answers = [evaluation(request.position) for request in steps.send(answers)]
    except StopIteration as stop:
        return stop.value.get(node)


def test_moves_as_good_as_the_best_count_together():
    assert finders_after("e2e4", []) == finders_after("g2g3", []) == (pytest.approx(0.1), 1500, False)
    assert finders_after("e2e4", ["d2d4", "a2a3"]) == (pytest.approx(0.4), 1500, True)
    assert finders_after("a2a3", ["a2a3"]) == (pytest.approx(0.16), 1500, True)
    assert finders_after("g2g3", ["e2e4"]) is finders_after("g2g3", ["d2d4"]) is finders_after("e2e4", ["e2e4"]) is None


def test_the_margin_holds_for_players_who_follow_the_model():
    rng, constants, within = random.Random(1), Constants(1500, 300, 1, 1.28), []

    def skill(rating):
        return 1 / (1 + math.exp((1500 - rating) / 500))

    for _ in range(200):
        rating = rng.gauss(1500, 300)
        finds = [rng.random() < skill(rating) for _ in range(30)]
        moves = [[skill(one) if is_found else 1 - skill(one) for one in GRID] for is_found in finds]
        found = estimate(moves, constants)
        within.append(abs(found.rating - rating) <= found.margin < 300)
    assert 0.7 < sum(within) / len(within) < 0.9
    assert estimate(moves * 9, constants).margin < found.margin and not estimate(moves[: FEWEST_MOVES - 1], constants)


def test_opening_moves_and_forced_moves_tell_nothing():
    free, forced = position_after("e4 f6 Qh5+"), position_after("e4 f6 Qh5+ g6")
    assert [is_telling(free, 10), is_telling(free, 11), is_telling(forced, 12)] == [False, True, False]


def test_an_estimate_holds_only_for_the_moves_that_gave_it():
    game, estimates = games_in("1. e4 e5 *")[0], [None, Estimate(1450, 300)]
    game.root.notes = with_estimates(game.root.notes, estimates, game.main_line[1:])
    (game,) = games_in(write_game(game))
    assert estimates_of(game) == estimates
    game.add(game.end, "g1f3")
    assert estimates_of(game) == [None, None]


@pytest.mark.parametrize("rubbish", ["nan 1500", "7.5 1500", "-0.1 1500", "0.5", "0.5 " + "9" * 9000, "a b c"])
def test_damaged_figures_are_ignored(rubbish):
    found = rubbish.replace(" ", ",")
    (game,) = games_in(
        f"{{[%risk {rubbish}] [%strength {rubbish}]}} 1. f3 {{[%review mistake best=e2e4 found={found}]}} *"
    )
    assert risk_of(game.root) is None and estimates_of(game) == [None, None]
    assert verdict_text(game.end, Notation(Settings())) == "Mistake. e4 was best."
