"""Why?, Why not this?, and a game with the coach."""

import sys

import pytest
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.config.engine_list import EngineSpec
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.message import Message
from frontend.play.own_rating import opponent_rating
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.ui.coaching import why
from tests.helpers import CHESS, list_engines, program
from tests.ui.test_training import announced, pane, told  # noqa: F401
from tests.ui.user import LEFT

SCHOLAR = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 *"
QUEEN_OUT = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3"
COACHED = Setup((Seat(), Seat("stockfish")), Limit(depth=1), has_coach=True)


@pytest.fixture(autouse=True)
def _short_searches(monkeypatch):
    program("stockfish")
    monkeypatch.setattr(why, "_LIMIT", Limit(depth=9))


def shown(app):
    return app.side.pane.board.scene


def test_why_explains_the_last_move_and_plays_its_lines_without_touching_the_game(app, announced):  # noqa: F811
    app.commands.files.paste(SCHOLAR)
    app.keys("End")
    text, node, revision = app.movetext, app.model.cursor, app.model.game.journal.revision
    app.shortcut("F5")
    told(app, "Qxf7# is mate")
    assert "Why not 3… Nf6?" in announced and any("Qxf7# is mate" in one for one in announced)
    assert ((7, 4), (5, 6), "R") in [shape[:3] for shape in shown(app).shapes]
    app.keys("Right")
    assert shown(app).checked == (4, 7) and "mate" in announced[-1].lower()
    app.keys("Down")
    assert shown(app).pieces[6, 7] == app.model.game.root.position.pieces()[6, 7]
    app.keys("Escape")
    assert app.side.pane is None and app.board.hasFocus() and app.model.cursor is node
    assert (app.movetext, app.model.game.journal.revision) == (text, revision)


def test_a_line_plays_through_and_a_hint_uncovers_the_games_board(app, monkeypatch):
    monkeypatch.setattr(why, "_STEP_MS", 1)
    app.commands.files.paste(SCHOLAR)
    app.keys("End")
    app.shortcut("F5")
    told(app, "The punishment")
    board, card = app.side.pane.board, app.side.pane.cards[0]
    app.press("Play through", card)
    assert card.play.text() == "Stop"
    app.wait(lambda: board.scene.checked)
    assert card.play.text() == "Play through"
    app.action("Hint").trigger()
    app.wait(lambda: app.side.pane is None)
    app.press("Show the piece")
    assert board.isHidden() and app.board.scene.shapes


def test_why_not_takes_a_move_on_the_board_or_a_typed_one(open_window, problems):
    problems.expect("Ke5")
    app = open_window(fen=QUEEN_OUT)
    app.command("Why not this?")
    app.other_board = app.side.pane.board
    app.drag("d1h5")
    told(app, "Nxh5 takes the queen on h5")
    QTest.keyClicks(app.board, "B")
    assert app.side.pane.entry.hasFocus()
    QTest.keyClicks(app.side.pane.entry, "a6")
    app.keys("Return")
    told(app, "the bishop on a6")
    app.side.pane.entry.setText("Ke5")
    QTest.keyClick(app.side.pane.entry, "\r")
    assert "Ke5" in app.notices and "the bishop on a6" in pane(app) and not app.model.game.root.children


def test_an_engine_line_has_its_question_mark_and_the_ban_ends_the_answer(open_window, monkeypatch):
    app = open_window(fen="r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 1")
    app.command("Analyse")
    lines = app.side.engines.analysis.cards[0].lines
    app.wait(lambda: lines.texts() and "Nc7+" in lines.texts()[0][2])
    QTest.mouseClick(lines, LEFT, pos=lines.why_area(0).center())
    told(app, "Nc7+ forks")
    assert "the engine's choice" in pane(app) and not app.model.game.root.children
    board = app.side.pane.board
    set_ban = app.context.engine_service.set_ban
    monkeypatch.setattr(app.context.engine_service, "set_ban", lambda reason: None)  # No game needs this ban.
    set_ban(Message("Help is banned."))
    assert board.isHidden() and not any(app.action(text).isEnabled() for text in ("Why not this?", "Why this move?"))


def test_why_the_engines_move_in_shogi(open_window):
    pytest.importorskip("rsshogi")
    app = open_window()
    app.commands.files.paste("4k4/9/4P4/9/9/9/9/9/4K4 b G2r 1")
    app.command("Why the engine's move?")
    told(app, "is mate")
    assert shown(app).checked


def test_the_coach_holds_the_opponent_and_the_clocks_and_tells_the_idea_first(open_window):
    app = open_window(COACHED._replace(control=TimeControl(600)), QUEEN_OUT)
    app.type("Qh5")
    told(app, "Are you sure?")
    assert app.moves == ["Qh5"] and not app.driver.seats.is_clock_running
    app.press("Tell me why")
    assert "not guarded well enough" in pane(app) and "Nxh5" not in pane(app) and not app.board.scene.shapes
    app.press("Show me")
    assert "Nxh5 takes the queen" in pane(app) and app.board.scene.shapes
    app.keys("Return")
    assert app.moves == [] and app.driver.can_move and app.side.pane is None
    app.type("Nc3")
    app.wait_for_plies(2)
    assert app.side.pane is None and app.driver.seats.clock(Side.SECOND)[0] > 590


def test_the_question_outlasts_a_restart_and_the_move_can_be_played_anyway(open_window):
    app = open_window(COACHED, QUEEN_OUT)
    app.type("Qh5")
    told(app, "Are you sure?")
    app.window.close()
    app = open_window()
    app.press("Resume")
    told(app, "Are you sure?")
    app.press("Play it anyway")
    app.wait_for_plies(2)
    assert app.moves == ["Qh5", "Nxh5"] and app.side.pane is None


def test_a_stalemate_is_questioned_too(open_window):
    app = open_window(COACHED, "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1")
    app.type("Qg6")
    told(app, "Are you sure?")
    app.press("Take back", app.side.pane)
    assert app.driver.can_move and app.model.game.outcome is None


def test_the_game_goes_on_when_the_coach_has_no_engine(open_window, home, problems):
    problems.expect("The coach cannot check")
    list_engines(home, EngineSpec("crash", (sys.executable, "-c", ""), ("uci",)))
    (home / "settings.yaml").write_text("engines: {analysis: crash}")
    app = open_window(COACHED, QUEEN_OUT)
    app.type("Qh5")
    app.wait_for_plies(2)
    assert "The coach cannot check your moves." in app.notices


def test_new_game_offers_the_coach_and_such_a_game_is_unrated(app):
    app.command("New game…")
    dialog, engines = app.dialog, app.context.engines
    assert opponent_rating(dialog.setup()._replace(seats=(Seat(), Seat("Pogon", 800))), CHESS.start(), engines) == 800
    dialog.coach.click()
    assert opponent_rating(dialog.setup()._replace(seats=(Seat(), Seat("Pogon", 800))), CHESS.start(), engines) is None
    dialog.accept()
    assert app.driver.coach and app.context.settings[keys.NEW_COACH]
