"""Forecasts through the evaluator, from the real worker."""

import pytest

from frontend.evaluation.forecast import OWN, Question
from frontend.evaluation.steps import forecasts
from frontend.rules import rules_for
from tests.evaluation.test_evaluator import session  # noqa: F401 (a fixture)


@pytest.mark.parametrize("game", ["chess", "chess960", "shogi"])
def test_every_legal_move_has_a_share_at_each_rating(session, game):  # noqa: F811
    if game == "shogi":
        pytest.importorskip("rsshogi", reason="needs the shogi extra")
    position = rules_for(game).start()
    position = position.after(position.gestures()[0].move)
    (found,) = session().run(forecasts([Question(position, [800, 2000])]))
    assert [(one.rating, one.model) for one in found] == [(800, OWN), (2000, OWN)]
    for one in found:
        assert {choice.move for choice in one.choices} == {gesture.move for gesture in position.gestures()}
        assert sum(choice.share for choice in one.choices) == pytest.approx(1)
    assert found[0].choices != found[1].choices
