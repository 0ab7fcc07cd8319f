"""Entering a scoresheet and mending it, in the window."""

from PyQt6.QtTest import QTest

from frontend.ui.editing.repair_bar import RepairBar
from tests.game.test_mending import SCORESHEET


def enter(app, text):
    app.side.entry.setText(text)
    QTest.keyClicks(app.side.entry, "\r")


def repair_bar(app):
    bar = app.tab.findChild(RepairBar)
    app.wait(lambda: not bar.task.is_running)
    return bar


def test_a_scoresheet_is_typed_at_once_and_mended_with_one_click_after_a_restart(app, open_window):
    enter(app, SCORESHEET.replace("10. a3", "10. h3"))
    assert app.moves[-1] == "Ba8" and "Move 19: Bh3 is not legal" in repair_bar(app).problem.text()
    app.window.close()
    app = open_window()
    assert repair_bar(app).corrections[0].text() == "10. a3 instead of h3"
    repair_bar(app).corrections[0].click()
    assert app.movetext == " ".join(SCORESHEET.split()) + " *" and not repair_bar(app).isVisible()
    app.model.document.go_to(app.driver.head)
    app.type("Qb1")
    assert app.movetext.endswith("45. Qb8 Rd2 46. Qb1 *")


def test_waiting_moves_have_the_languages_letters(app):
    enter(app, "e4 e5 Nf3 Nc6 Bc4 Bc5")
    app.keys("Home", "Right", "Right", "Right")
    app.command("Replace this move…")
    app.type("Ne2")
    app.command("Slovenščina")
    assert "Lc4" in repair_bar(app).problem.text() and repair_bar(app).moves.text() == "Lc4 Lc5"


def test_a_move_is_replaced_on_the_board_and_undone_at_once(app):
    app.commands.files.paste("1. e4 e5 2. Nc3 {Why} Nc6 (2... d6) 3. Bb5! a6 1-0")
    before = app.movetext
    app.model.document.go_to(app.model.game.main_line[3])
    app.command("Replace this move…")
    app.drag("g1f3")
    assert app.movetext == before.replace("Nc3", "Nf3") and app.moves[-1] == "Nf3" and "replace" not in app.notices
    app.command("Undo")
    assert app.movetext == before


def test_leaving_the_position_ends_the_question(app):
    app.type("e4 e5 Nc3")
    app.command("Replace this move…")
    app.keys("Left", "Right")
    app.type("Nf3")
    assert app.movetext == "1. e4 e5 2. Nc3 ( 2. Nf3 ) *"


def test_two_moves_are_inserted_and_the_mate_keeps_its_result(app):
    enter(app, "f3 e5 g4 Qh4#")
    assert app.movetext.endswith("0-1")
    app.keys("Left")
    app.command("Insert moves before it…")
    app.drag("a2a3")
    assert "A move is missing before g4" in repair_bar(app).problem.text() and app.movetext.endswith("0-1")
    app.drag("a7a6")
    assert app.movetext == "1. f3 e5 2. a3 a6 3. g4 Qh4# 0-1"
    app.command("Insert moves before it…")
    enter(app, "h6! b3")
    assert app.movetext == "1. f3 e5 2. a3 h6 $1 3. b3 a6 4. g4 Qh4# 0-1"
    app.command("Undo")
    assert app.movetext == "1. f3 e5 2. a3 a6 3. g4 Qh4# 0-1"


def test_pasted_moves_go_on_from_the_position_or_from_their_number(app):
    app.type("e4 e5")
    app.commands.files.paste("2. Nf3 Nc6\n3. Bb5")
    app.commands.files.paste("a6 Ba4")
    app.commands.files.paste("2... d6 3. d4")
    assert app.movetext == "1. e4 e5 2. Nf3 Nc6 ( 2... d6 3. d4 ) 3. Bb5 a6 4. Ba4 *" and len(app.titles) == 1
    app.commands.files.paste("1. d4 d5")
    assert app.movetext == "1. d4 d5 *"


def test_an_illegal_move_leads_to_its_slip_whether_typed_or_in_a_file(app, problems):
    problems.expect("is not legal")
    app.type("e4 e5 Nc3 Nc6 Nxe5")
    app.press("Find the slip")
    assert "2. Nf3 instead of Nc3" in [one.text() for one in repair_bar(app).corrections]
    app.press("Discard")
    assert app.movetext == "1. e4 e5 2. Nc3 Nc6 *"
    app.commands.files.paste('[White "A"]\n\n1. e4 e5 2. Nf6 {Oops} Nc6 3. Ng5 1-0')
    app.press("Find the slip")
    app.drag("g1f3")
    assert app.movetext == "1. e4 e5 2. Nf3 {Oops} 2... Nc6 3. Ng5 1-0"


def test_a_null_move(app):
    app.type("e4 -- d4")
    app.command("Enter a null move")
    app.type("c4")
    assert app.movetext == "1. e4 -- 2. d4 -- 3. c4 *" and "2. d4 --" in app.saved()


def test_comments_variations_and_engine_notes_are_removed_and_come_back(app):
    app.commands.files.paste(
        "1. e4! {Good [%clk 0:01:00] [%eval 0.3]} f6? {[%review mistake best=e7e5 glyph] [%judged 1.0]}"
        " (1... e5 {[%review line 2]} 2. Nf3 {[%review end]}) (1... c5 {Mine})"
        " (1... d5 {[%deep 1 added 0.5,9 X]} 2. exd5 {[%deep 1 added 0.5,8 X]}) *"
    )
    before = app.movetext
    app.command("Remove engine notes")
    assert app.movetext == "1. e4 $1 {Good [%clk 0:01:00]} 1... f6 ( 1... c5 {Mine} ) *"
    app.command("Remove all comments")
    app.command("Remove all variations")
    assert app.movetext == "1. e4 $1 {[%clk 0:01:00]} 1... f6 *"
    app.press("Undo")
    app.command("Undo")
    app.command("Undo")
    assert app.movetext == before


def test_a_shogi_game_is_typed_at_once_and_mended(app):
    app.commands.files.paste("position startpos moves 7g7f")
    app.keys("End")
    enter(app, "△３四歩▲１六歩△８四歩▲２五歩△８五歩▲２四歩△同　歩")
    assert len(app.moves) == 4 and "[%rest 1 " in app.saved() and not app.action("Enter a null move").isVisible()
    repair_bar(app).corrections[0].click()
    assert app.model.cursor.position.move == "2g2f" and app.model.game.end.ply == 8
