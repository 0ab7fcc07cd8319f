"""Guess the move."""

import pytest

from frontend.training.deck import Deck
from tests.helpers import program
from tests.library.helpers import SHOGI_KIF
from tests.ui.test_training import _no_pauses, answer, pane, told  # noqa: F401

GAME = '[White "Ana"]\n[Black "Bor"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. d3 Nxh5 5. Nf3 d6 0-1'


def begin(app, side):
    app.command("Guess the move…")
    app.dialog.sides.button(side).click()
    app.dialog.accept()


def test_guesses_are_scored_and_explained_and_missed_ones_join_the_queue(app):
    program("stockfish")
    app.commands.files.paste(GAME)
    game, text = app.tab, app.movetext
    app.keys("Home")
    begin(app, 0)
    answer(app, "d4")
    told(app, "The game had 1. e4.")
    assert app.driver.guesses[0].points >= 2
    app.press("Continue")
    answer(app, "Ba6")
    told(app, "the bishop on a6")
    app.press("Continue")
    app.wait(lambda: app.driver.can_move)
    assert app.moves == ["e4", "e5", "Bc4", "Nc6"]
    app.press("Answer")
    told(app, "The game had 3. Qh5.")
    app.press("Continue")
    app.wait(lambda: app.driver.can_move)
    app.command("Hint")
    answer(app, "Qxf7")
    told(app, "Qxf7# is better than the game's move. Points: 2")
    app.press("Finish")
    assert "Missed: 2\n2. Bc4, 3. Qh5" in pane(app) and " of 12" in pane(app)
    app.press("Train the missed moves")
    assert Deck().counts().today == 2 and not app.driver.can("training.add_missed")
    app.press("Back to the game")
    assert app.tabs.pages == [game] and app.movetext == text
    app.press("Train", app.side.notices)
    assert "A move that you did not guess" in pane(app)


def test_guessing_begins_at_the_move_on_show_and_needs_a_move(app, problems):
    program("stockfish")
    problems.expect("no move to guess")
    app.commands.files.paste(GAME)
    app.keys("End", "Left")
    begin(app, 0)
    assert "White has no move to guess" in app.notices
    begin(app, 1)
    answer(app, "d6")
    app.wait(lambda: app.driver.guesses)
    assert [one.points for one in app.driver.guesses] == [3] and app.model.flipped


def test_shogi(app):
    pytest.importorskip("rsshogi")
    app.commands.files.paste(SHOGI_KIF)
    begin(app, 0)
    answer(app, "7g7f")
    app.wait(lambda: app.driver.guesses)
    assert "is the game's move. Points: 3" in pane(app)
