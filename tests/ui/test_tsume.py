"""Shogi reads as its players expect."""

import pytest

from frontend.game.outcome import Side
from frontend.game.score import Score
from frontend.rules import rules_for
from frontend.text.numbers import score_text
from tests.helpers import position_after

TSUME = "3sks3/9/4S4/9/9/8B/9/9/9 b S2rb4g4n4l18p 1"
SOLUTION = "1f5b+ 4a5b S*4b"
SHOGI = rules_for("shogi")


@pytest.mark.parametrize(
    ("score", "sente_to_move", "gote_to_move", "chess"),
    [
        (Score(128), "+128", "+128", "+1.28"),
        (Score(-5), "−5", "−5", "−0.05"),
        (Score(0), "0", "0", "0.00"),
        (Score(2, True), "#3", "#4", "#2"),
        (Score(-1, True), "#−2", "#−1", "#−1"),
    ],
)
def test_scores_are_in_points_and_mates_in_plies(score, sente_to_move, gote_to_move, chess):
    positions = SHOGI.start(), SHOGI.start().after("7g7f"), position_after("")
    assert [score_text(score, one) for one in positions] == [sente_to_move, gote_to_move, chess]


def test_only_the_winners_move_brings_a_mate_nearer():
    assert [Score(moves, True).after_move_by(Side.SECOND).value for moves in (3, -3, -1)] == [3, -2, -1]


def solve(app):
    app.press("Solve")
    app.wait(lambda: app.driver.exercise and app.driver.can_move)
    assert not app.model.game.root.children and "Mate in" not in app.notices
    app.type("B-5b+")
    app.wait(lambda: len(app.moves) == 2 and app.driver.can_move)


def test_a_tsume_hides_its_solution_and_is_solved_as_a_drill(app):
    app.commands.files.paste(f"position sfen {TSUME} moves {SOLUTION}")
    problem = app.tab
    app.keys("Home")
    assert app.side.pane.task.text() == "Sente mates in 3." and not app.side.notation.isVisible()
    solve(app)
    app.type("S*4b")
    assert app.driver.is_done
    app.driver.next_wanted.emit()
    app.press("Back to the problem")
    assert app.tab is problem
    app.press("Show the solution")
    assert app.side.notation.isVisible()


def test_the_solver_sets_a_bare_tsume_and_the_lines_agree_with_it(open_window):
    app = open_window(game="shogi", fen=TSUME)
    app.command("Analyse")
    app.wait(lambda: app.tab.bar.text == "#3" and app.side.engines.analysis.cards[0].lines.texts()[0][0] == "#3")
    app.command("Analyse")
    solve(app)


def test_a_game_of_shogi_is_no_tsume(open_window):
    app = open_window(game="shogi")
    app.type("P-7f")
    assert not app.action("Solve").isEnabled() and app.side.notation.isVisible()
