import chess.pgn
import pytest
from PyQt6.QtCore import QPoint
from PyQt6.QtWidgets import QAbstractButton, QLineEdit

from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from tests.helpers import list_engines, unruly

PROMOTION = "7k/P7/8/8/8/8/8/K7 w - - 0 1"


def test_a_whole_game_with_the_mouse(app, home):
    app.drag("a1a3 b1b3 c1c3 d1d3 e1e3")
    assert app.moves == [] and app.board.selected is None
    assert not (home / "games").exists()
    app.drag("b1c3 b8c6 e2e4 e7e5 f1c4 f8c5 d1f3 d8f6 g1h3 g8h6 b2b3 b7b6 c1b2 c8b7")
    assert app.targets_of("e1") == "a1 c1 d1 e2 f1 g1 h1"
    assert app.board.selected is None
    app.drag("e1c1 e8h8")
    side = app.board.board.side
    app.window.resize(app.window.width() + 300, app.window.height() + 200)
    app.wait(lambda: app.board.board.side > side)
    assert app.targets_of("f3") == "d3 e2 e3 f4 f5 f6 g3 g4 h5"
    app.click("f3", "f4")
    app.drag("f6f5 f4f5 c6b8 f5f7")
    assert app.board.scene.checked == app.grid.square("g8")
    assert [name for name in map(app.grid.name, app.grid.squares()) if app.targets_of(name)] == ["h6", "f8", "g8"]
    app.drag("g8h8 a2a3 c5d4 h1e1 a7a6 f7f8 h6g8 f8g8")
    assert app.result == "1–0   Checkmate. White wins."
    assert app.side.header.near.captured == ["bq", "br", "bn", "bp"]
    app.wait_for_disk()
    [file] = (home / "games").iterdir()
    with file.open() as text:
        saved = chess.pgn.read_game(text)
    assert saved.headers["Result"] == "1-0" and saved.end().board().is_checkmate() and saved.end().ply() == 29


def test_the_marks_are_painted(app):
    def colour(name, corner=False):
        area = app.board.board.rect(app.grid.square(name))
        return app.board.grab().toImage().pixelColor((area.topRight() if corner else area.center()).toPoint() + offset)

    offset = QPoint(-2, 2)
    app.board.animates = False
    app.type("e4 d5")
    plain = colour("e5"), colour("d5", corner=True)
    app.click("e4")
    target, capture = colour("e5"), colour("d5", corner=True)
    assert target != plain[0] and target.green() > target.red()
    assert capture != plain[1] and capture.red() > capture.green()


def test_promotion_offers_four_pieces_and_can_be_called_off(open_window):
    app = open_window(fen=PROMOTION)
    app.drag("a7a8")
    names = [button.accessibleName() for button in app.board.chooser.buttons.values()]
    assert names == ["white queen", "white rook", "white bishop", "white knight"]
    app.keys("Escape")
    assert not app.board.chooser.is_open and app.moves == []
    app.drag("a7a8")
    list(app.board.chooser.buttons.values())[1].click()
    assert app.moves == ["a8=R+"]


def test_typing_moves(app, problems):
    problems.expect("Ke7 is not legal")
    app.type("Nf3 g8f6 nc3 Ke7")
    assert app.moves == ["Nf3", "Nf6", "Nc3"]
    assert "Ke7 is not legal" in app.notices


def test_the_keyboard_cursor(app):
    app.command("Move with the keyboard cursor")
    app.keys("Return", "Up", "Up", "Return", "Left")
    assert app.moves == ["e4"]
    assert app.board.focusWidget().accessibleName() == "d4, empty"
    app.keys("Escape", "Left")
    assert app.moves == []


def test_chess960_castling_by_the_rook(open_window):
    app = open_window(fen="nbbqrkrn/pppppppp/8/8/8/8/PPPPPPPP/NBBQRKRN w KQkq - 0 1", game="chess960")
    app.drag("f1g1")
    assert app.moves == ["O-O"]


@pytest.mark.parametrize(("premove", "played"), [("g1f3", ["Nf3"]), ("e4d5", [])])
def test_a_premove_is_played_only_if_legal(open_window, home, premove, played):
    list_engines(home, unruly("late"))
    app = open_window(Setup((Seat(), Seat("late")), Limit(seconds=0.01)))
    app.drag(f"e2e4 {premove}")
    assert app.moves == ["e4"] and app.board.scene.premove
    app.wait_for_plies(2)
    assert app.moves == ["e4", "a5", *played] and not app.board.scene.premove


def test_controls_squares_and_moves_have_accessible_names(app):
    app.type("Nf3")
    for control in app.side.findChildren((QAbstractButton, QLineEdit)):
        assert control.accessibleName() or control.text() or not control.isVisible()
    assert app.board.squares.widgets[5, 2].accessibleName() == "f3, white knight"
    assert app.side.notation.accessibleDescription() == "White knight from g1 to f3."
