"""Hints and wrong tries in a drill."""

import pytest

from frontend.message import Message
from frontend.rules import rules_for
from frontend.training.cards import Grade, Kind
from frontend.training.exercises import Exercise, Mode, Step
from frontend.ui.training.drill_tab import DrillTab
from tests.helpers import program
from tests.ui.test_training import _no_pauses, answer, pane, told  # noqa: F401

LADDER = "6k1/8/8/8/8/8/1R6/R3K3 w - - 0 1"
FORK = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 1"


def drill(app, fen, moves, game="chess"):
    """Returns the list to which the grades go."""
    if game == "chess":
        program("stockfish")
    start, grades = rules_for(game).read_position(fen), []
    steps = [Step(move, Mode.PLAYED if ply % 2 else Mode.ASKED) for ply, move in enumerate(moves.split())]
    exercise = Exercise(Kind.PUZZLE, Message("Drill"), start, start.side, steps, lambda _, grade: grades.append(grade))
    DrillTab(app.tabs, iter([exercise]), Message("Drill"), ("Close", lambda: None)).show_next()
    return grades


def marks(app):
    return {(app.grid.name(one.origin), app.grid.name(one.target), one.colour) for one in app.board.scene.shapes}


def test_hints_give_the_idea_then_the_piece_and_then_the_move(app):
    grades = drill(app, FORK, "d5c7 e8d7 c7a8")
    app.command("Hint")
    assert "Look for a fork" in pane(app) and not marks(app)
    app.command("Hint")
    assert "the piece on d5" in pane(app) and marks(app) == {("d5", "d5", "G")} and grades == []
    app.command("Hint")
    assert "The answer is Nc7+" in pane(app) and grades == [Grade.AGAIN]


def test_the_idea_of_a_single_move_comes_from_the_engine(app):
    grades = drill(app, FORK, "d5c7")
    app.command("Hint")
    told(app, "Look for a fork")
    answer(app, "Nc7")
    assert grades == [Grade.HARD]


def test_a_wrong_try_is_punished_on_the_board_and_the_answer_stays_hidden(app):
    grades = drill(app, FORK, "d5c7 e8d7 c7a8")
    answer(app, "Nb6")
    told(app, "axb6 takes the knight on b6")
    assert "Nc7" not in pane(app) and ("a7", "b6", "R") in marks(app) and grades == [Grade.AGAIN]
    app.press("Play the line through")
    assert app.moves == ["Nb6", "axb6"]
    app.press("Try again")
    assert app.moves == [] and not marks(app)


@pytest.mark.parametrize(
    ("move", "words", "graded"), [("Ke2", "Ke2 mates too.", []), ("Ra7", "Ra7 is right.", [Grade.GOOD])]
)
def test_another_mate_is_never_refuted(app, move, words, graded):
    grades = drill(app, LADDER, "b2b7 g8f8 a1a8")
    answer(app, move)
    told(app, words)
    assert grades == graded and not marks(app) and not app.model.cursor.children
    assert ("Find a quicker mate." in pane(app)) == (not graded)


def test_a_shogi_hint_marks_the_hand_and_a_wrong_drop_is_taken(app):
    pytest.importorskip("rsshogi")
    grades = drill(app, "4k4/9/4P4/9/9/9/9/9/4K4 b G2r 1", "G*5b", "shogi")
    app.command("Hint")
    assert "Look for a mate" in pane(app)
    app.command("Hint")
    assert "Drop a piece" in pane(app) and app.board.scene.shapes[0].origin in app.grid.hands
    answer(app, "G*4b")
    told(app, "is not it.")
    assert grades == [Grade.AGAIN] and app.model.cursor.children
