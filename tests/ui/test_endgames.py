"""Playing an endgame out against Pogon, and the first day's training."""

import sys

import pytest

from frontend.config import settings as keys
from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation
from frontend.protocols.messages import Limit
from frontend.training import drill, exercises
from frontend.training.endgame_goals import best_move
from frontend.training.endgames import ENDGAME_OF
from tests.helpers import list_engines
from tests.ui.test_training import answer, grades, pane, start, told


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(drill, "QUICK_MS", 0)
    monkeypatch.setattr(drill, "REPLY_MS", 0)
    monkeypatch.setattr(exercises, "ENDGAME_LIMIT", Limit(depth=3))


def choose(app, title, engine="Pogon"):
    app.context.settings[keys.OF_FAMILY["chess"].analysis_engine] = engine
    app.command("Endgames")
    for group in app.tabs.page.shown.groups.values():
        titles = [line.cells[0] for line in group.list.lines]
        if title in titles:
            group.list.act(titles.index(title))


def play_exactly(app):
    while app.wait(lambda: app.driver.can_move or app.driver.prompt.choices) or app.driver.can_move:
        app.driver.submit_move(best_move(Evaluation(app.driver.position)))


def test_a_slip_is_told_and_taken_back_and_the_goal_is_reached(app):
    choose(app, "The opposition")
    assert "Promote safely by move 12." in pane(app) and "take this opposition" in pane(app).lower()
    answer(app, "Kd5")
    told(app, "Kd5 lets the win slip.")
    assert grades() == [1] and app.driver.arrows == [("e7d7", "R")] and not app.driver.can("training.play_on")
    app.press("Take the move back")
    app.command("Hint")
    told(app, "The engine would play Ke5.")
    play_exactly(app)
    assert "The goal is reached." in pane(app) and "=Q" in app.movetext and grades() == [1]
    app.press("Continue")
    app.press("Choose an endgame")
    assert app.tabs.page.shown.headline.text() == "The opposition"


def test_a_draw_is_held_with_black(app):
    choose(app, "Defending in front of the pawn")
    assert app.model.flipped
    play_exactly(app)
    assert "Well done!" in pane(app) and grades() == [3]


def test_running_out_of_moves_and_starting_again(app):
    app.context.settings[keys.OF_FAMILY["chess"].analysis_engine] = "Pogon"
    app.commands.training.trainer.play_endgame(ENDGAME_OF["queen"]._replace(moves=1))
    answer(app, "Qd2")
    told(app, "used up")
    app.keys("Return")
    assert app.moves == [] and app.driver.can_move and grades() == [1]


def test_the_engines_doubt_can_be_played_through(app):
    choose(app, "Lucena's bridge")
    answer(app, "Rc2")
    told(app, "The engine thinks that the win has slipped.")
    app.press("Play on")
    assert app.moves == ["Rc2", "Rxc2"] and app.driver.can_move and grades() == []


def test_an_engine_that_fails_costs_no_grade(open_window, home):
    list_engines(home, EngineSpec("crash", (sys.executable, "-c", ""), ("uci",)))
    choose(app := open_window(), "Mate with the rook", "crash")
    answer(app, "Ra4")
    told(app, "The engine cannot answer.")
    app.press("Try again")
    assert app.moves == [] and app.driver.can_move and grades() == []


def test_a_line_of_new_today_begins_its_endgame(app):
    app.command("Today's training")
    plan = app.tabs.page.shown.plan.list
    assert [one.cells[0] for one in plan.lines[1:3]] == ["Puzzles at your level: 8", "Mate with two rooks"]
    plan.act(2)
    told(app, "Mate by move 12.")


def test_a_first_start_goes_from_puzzles_to_an_endgame_which_can_be_suspended(app):
    start(app)
    for left in (10, 9, 8):
        assert f"Cards left today: {left}" in pane(app) and "Engine-made" in app.side.pane.title.toolTip()
        for step in app.driver.exercise.steps[1::2]:
            answer(app, step.move)
        app.press("Continue")
    assert "Mate by move 12." in pane(app)
    app.command("Suspend the card")
    app.command("Today's training")
    assert app.tabs.page.shown.suspended.list.lines[1].cells == ("Endgames", "Mate with two rooks")


def test_a_tsume_of_the_starter_set_is_solved(app):
    pytest.importorskip("rsshogi")
    app.commands.training.trainer.solve("tsumeIn3")
    assert "Engine-made tsume in 3" in app.side.pane.title.toolTip()
    for step in app.driver.exercise.steps[::2]:
        answer(app, step.move)
    assert "Well done!" in pane(app)
