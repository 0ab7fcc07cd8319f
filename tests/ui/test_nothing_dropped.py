"""What the user has made in the window is kept, and what the window shows is what is saved."""

import pytest
from PyQt6.QtTest import QTest

from frontend.game.outcome import Side
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from tests.helpers import list_engines, unruly
from tests.rules.chess.test_pgn import DATA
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
    assert app.titles[0].strip(" *") == "Novak – Kranjc" and not header.result.isVisible()

    app.model.document.go_to(game.end)
    assert (header.near.name, header.far.name, header.far.rating) == ("Novak, Ana", "Kranjc, Bor", "2100")
    assert "0–1" not in app.result + app.titles[0] and game.end.ply == 4 and game.tags["Result"] == result
    app.side.panels.open("review")
    assert [cells[0].text() for cells in app.panel("review").cells] == ["Novak, Ana", "Kranjc, Bor"]


def test_a_brace_changes_as_it_is_typed_or_pasted(app):
    app.type("e4")
    app.command("Write a comment")
    editor = app.panel("comment").text
    editor.insertPlainText("😀 a end")
    app.keys(*["Left"] * 4)
    QTest.keyClicks(editor, " {")
    assert editor.toPlainText() == "😀 a ( end"
    editor.insertPlainText("b}\t c\u00ad\n\n\nd")
    QTest.keyClicks(editor, "e")
    assert editor.toPlainText() == "😀 a (b) c\nde end" == games_in(app.saved())[0].end.notes.text
    QTest.keyClicks(editor, " ")
    app.keys("Escape")
    assert editor.toPlainText() == "😀 a (b) c\nde end"


@pytest.mark.parametrize(("game", "move"), [("chess", "e4"), ("shogi", "P-7f")])
def test_tags_change_in_the_dialog_as_a_save_would_change_them(open_window, problems, game, move):
    problems.expect("“PotezaPlay” cannot be a tag's name")
    app = open_window(game=game)
    app.type(move)
    app.command("Tags…")
    dialog, table = app.dialog, app.dialog.table
    dialog.fields["Event"].setText("Club\u00ad\u00a0night")
    dialog.fields["Date"].setText("2024/3/19 10:30")
    row = table.rowCount() - 1
    table.item(row, 0).setText("PotezaPlay")
    table.item(row, 1).setText("B20")
    assert not dialog.confirm.isEnabled()
    table.item(row, 0).setText("eco")
    shown = dialog.tags()
    dialog.accept()
    saved = {name: value for name, value in games_in(app.saved())[0].tags.items() if value != "?"}
    assert saved.pop("PotezaPlay") and shown == app.model.game.tags == saved
    assert shown["Event"] == "Club night" and "B20" in shown.values()


@pytest.mark.parametrize(("game", "move"), [("chess", "a3"), ("shogi", "L-1h")])
def test_edits_of_a_book_are_undone_in_turn_with_those_of_the_game(open_window, tmp_path, game, move):
    app = open_window(game=game)
    app.command("Opening book")
    panel, rules = app.panel("book"), app.model.rules
    if game == "chess":
        panel.build(DATA / "clean.pgn", tmp_path / "book.bin")
        app.wait(lambda: panel.moves)

    def book():
        return app.context.engine_service.factory.book_path(rules).read_bytes()

    states = [(book(), app.movetext)]
    for edit in (
        lambda: panel.table.item(0, 1).setText(""),
        lambda: panel.table.item(0, 1).setText("77"),
        lambda: panel.table.cellClicked.emit(0, 0),
        lambda: (app.command("Previous move"), QTest.keyClicks(panel.entry, f"{move}\r")),
    ):
        edit()
        states.append((book(), app.movetext))
    assert len(set(states)) == 5
    panel.entry.setFocus()
    for keys, expected in (("Ctrl+Z", states[-2::-1]), ("Ctrl+Shift+Z", states[1:])):
        for state in expected:
            app.shortcut(keys)
            assert (book(), app.movetext) == state
    app.command("New tab")
    app.side.panels.open("book")
    app.press("Undo")
    assert book() == states[-2][0]


def test_undo_leaves_a_book_that_another_program_has_changed(app, tmp_path, problems):
    problems.expect("book.bin has been changed by another program")
    app.command("Opening book")
    panel, path = app.panel("book"), tmp_path / "book.bin"
    panel.build(DATA / "clean.pgn", path)
    app.wait(lambda: panel.moves)
    panel.table.item(0, 1).setText("9")
    path.write_bytes(theirs := path.read_bytes()[16:])
    app.command("Undo")
    assert path.read_bytes() == theirs and not app.action("Undo").isEnabled()
