"""A review replaces its own notes, and no others."""

import re

import pytest

from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.evaluation.accuracy import Judgement, judgement_of
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.store import Store
from frontend.play.engine_factory import EngineFactory
from frontend.play.engine_service import EngineService
from frontend.protocols.messages import Limit
from frontend.rules.formats import write_game
from frontend.study.review import Review
from tests.helpers import LONG, installed
from tests.study.test_verdict import games_in

MATE = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0"


@pytest.fixture
def review(qtbot, tmp_path_factory):
    """Reviews a game's text with an empty store, and returns the game as it is saved and opened again."""

    def review_(text, depth):
        (game,), store = games_in(text), Store(tmp_path_factory.mktemp("store"))
        evaluator = Evaluator(EngineService(EngineFactory(Settings(), EngineList())), 1, store)
        running = Review(evaluator, game, Limit(depth=depth), (1500, 1500), installed("stockfish"))
        qtbot.waitSignal(running.done, timeout=LONG).wait()
        running.annotate()
        evaluator.close()
        return games_in(write_game(game))[0]

    return review_


def evals(game):
    return [node.notes.command("eval") for node in game.main_line]


def test_scores_and_tags_from_elsewhere_stay_and_the_reviews_own_are_replaced(review):
    text = MATE.replace("e5", "e5 {[%eval -9.5,30]}").replace("Nf6", "Nf6 {[%eval 0.00]}")
    text = '[WhiteAccuracy "12"]\n\n' + text.replace("Qh5", "Qh5 {[%eval unclear]}")
    shallow, deep = review(text, 1), review(text, 8)
    again = review(write_game(shallow), 8)
    assert evals(shallow) != evals(deep) and shallow.tags["BlackAccuracy"] != deep.tags["BlackAccuracy"]
    assert (evals(again), again.tags) == (evals(deep), deep.tags)
    assert [evals(again)[ply] for ply in (2, 3, 6)] == ["-9.5,30", "unclear", "0.00"]
    assert again.tags["WhiteAccuracy"] == "12"
    # The marks follow the review's scores, and not those that it has left alone.
    assert [judgement_of(again.main_line[ply]) for ply in (2, 6)] == [None, Judgement.BLUNDER]


def test_a_score_that_was_changed_after_a_review_is_no_longer_the_reviews(review):
    game = review(MATE, 4)
    game.main_line[1].notes = game.main_line[1].notes.with_command("eval", "7.77")
    assert evals(review(write_game(game), 4))[1] == "7.77"


def test_a_line_that_was_given_another_end_stays(review):
    game = review(MATE, 8)
    last = game.main_line[5].children[1].end()
    other = next(one.move for one in last.parent.position.gestures() if one.move != last.position.move)
    game.remove(last)
    own = game.add(last.parent, other)
    assert review(write_game(game), 8).node_at(game.address(own)).position.fen() == own.position.fen()


def test_a_review_by_an_earlier_release_is_replaced(review):
    earlier = re.sub(r"\[%(judged|engine|review (end|accuracy))[^]]*]", "", write_game(review(MATE, 3)))
    earlier = re.sub(r"(%eval [^],]+),\d+", r"\1", earlier)
    again, fresh = review(earlier, 8), review(MATE, 8)
    assert evals(games_in(earlier)[0]) != evals(fresh) and write_game(again) == write_game(fresh)
