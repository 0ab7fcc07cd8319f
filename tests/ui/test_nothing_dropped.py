"""What the user has made in the window is kept, and what the window shows is what is saved."""

import pytest

from frontend.game.outcome import Side
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from tests.helpers import list_engines, unruly
from tests.study.test_verdict import games_in

REAL_GAME = '[Event "Final"]\n[White "Novak, Ana"]\n[Black "Kranjc, Bor"]\n[BlackElo "2100"]\n\n1. d4 d5 2. c4 e6 '


@pytest.fixture
def open_text(open_window, tmp_path):
    def open_(text, name="game.pgn"):
        (tmp_path / name).write_text(text, "utf-8")
        return open_window(file=tmp_path / name)

    return open_


@pytest.mark.parametrize("text", [None, "手合割：平手\n1 １六歩(17)\n"])
def test_every_line_that_was_clicked_is_there_after_a_restart(open_window, open_text, text):
    app = open_text(text, "game.kifu") if text else open_window(game="shogi")
    app.command("Opening book")
    for row in (0, 1):
        app.panel("book").table.cellClicked.emit(row, 0)
        app.panel("book").table.cellClicked.emit(0, 0)
        app.command("Start of the game")
    shown = app.notation
    assert len(list(app.model.game.root.descendants())) == 4 + bool(text)
    app.window.close()
    assert open_window().notation == shown


def add_to_repertoire(app, text):
    app.commands.files.paste(text)
    app.model.document.go_to(list(app.model.game.root.descendants())[-1])
    app.command("Add this line to my repertoire…")
    app.dialog.accept()
    app.wait_for_library()


def test_a_line_brings_all_its_notes_into_the_repertoire(app, home):
    add_to_repertoire(app, "1. e4 $1 {Best [%cal Gg1f3] [%eval 0.3]} e5 *")
    for _ in range(2):
        add_to_repertoire(
            app,
            "{[%csl Ge4]} 1. e4 $6 $14 {Sharp [%cal Rg1f3,Rf1c4] [%eval 0.9] [%train off]} e5 {[%csl Re5]} 2. d4"
            " ({Calmer is} 2. Nf3 $5 {[%cal Bf3e5] [%clk 0:01:00] [%review line 1] [#]}) *",
        )
    (game,) = games_in((home / "repertoires/White.pgn").read_text("utf-8"))
    root, e4, e5, nf3 = (node.notes for node in game.main_line)
    assert root.command("csl") == "Ge4" and (e5.command("csl"), e5.text) == ("Re5", "Calmer is")
    assert (e4.text, e4.glyphs, e4.is_left_out) == ("Best\nSharp", (1, 14), False)
    assert (e4.command("cal"), e4.command("eval")) == ("Gg1f3,Rf1c4", "0.3")
    assert (nf3.comments, nf3.glyphs) == (("[%cal Bf3e5] [%clk 0:01:00] [#]",), (5,))


@pytest.mark.parametrize(("result", "ply"), [("1-0", 2), ("1-0", 4), ("*", 4)])
def test_playing_on_leaves_the_real_game_its_players_and_result(open_text, home, result, ply):
    list_engines(home, unruly("plain"))
    app = open_text(REAL_GAME + result)
    game, header = app.model.game, app.side.header
    app.model.document.go_to(game.main_line[ply])
    app.commands.play.begin_here(app.model, Setup((Seat(), Seat("plain")), Limit(depth=1)))
    app.type("Nf3")
    app.wait_for_plies(ply + 2)
    app.driver.referee.resign(Side.FIRST)
    assert (header.near.name, header.far.name, header.far.rating) == ("You", "plain", "") and "0–1" in app.result
    assert app.titles[0].startswith("Novak – Kranjc") and not header.result.isVisible()

    app.model.document.go_to(game.end)
    assert (header.near.name, header.far.name, header.far.rating) == ("Novak, Ana", "Kranjc, Bor", "2100")
    assert "0–1" not in app.result + app.titles[0] and game.end.ply == 4 and game.tags["Result"] == result
    app.side.panels.open("review")
    assert [cells[0].text() for cells in app.panel("review").cells] == ["Novak, Ana", "Kranjc, Bor"]
