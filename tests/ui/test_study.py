"""Studying in the window, and `poteza review`."""

import re
import shutil

import pytest
from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PyQt6.QtGui import QDropEvent, QImage
from PyQt6.QtSvg import QSvgRenderer
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.evaluation.accuracy import move_accuracy, winning_percent
from frontend.game.outcome import Side
from frontend.game.score import Score
from frontend.library.records import Order
from frontend.play.engine_factory import Use
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.rules.chess.book import PolyglotBook
from frontend.rules.chess.openings import SHIPPED, Openings
from frontend.ui.controls import select
from tests.helpers import CHESS, installed, list_engines, position_after, poteza, program, public, unruly
from tests.rules.chess.test_pgn import CLEAN, DATA
from tests.ui.user import LEFT

BLUNDERS = "1. e4 {mine} e5 2. Qh5 $5 Nc6 3. Bc4 Nf6 (3... g6) 4. Qxf7# 1-0\n"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(f'[White "A"]\n\n{BLUNDERS}', "utf-8")
    return path


def test_variations_comments_and_drawings(open_window, file):
    app = open_window(file=file)
    moves = app.side.notation
    first = app.model.game.root.children[0]
    QTest.mouseClick(moves.viewport(), LEFT, pos=moves.rect_of(first).center())
    app.drag("c7c5")
    app.drag("g1f3 d4d4", Qt.MouseButton.RightButton)
    app.command("Write a comment")
    notes = app.panel("comment")
    QTest.keyClicks(notes.text, "Sharp")
    notes.glyphs[1].click()
    assert "( 1... c5 $1 {[%cal Gg1f3] [%csl Gd4] Sharp} )" in app.movetext
    assert len(app.board.scene.shapes) == 2
    app.command("Promote the variation")
    assert app.movetext.startswith("1. e4 {mine} 1... c5")
    app.command("Delete from this move")
    assert "c5" not in app.movetext
    while app.model.game.journal.can_undo:
        app.command("Undo")
    assert app.movetext == "1. e4 {mine} 1... e5 2. Qh5 $5 Nc6 3. Bc4 Nf6 ( 3... g6 ) 4. Qxf7# 1-0"
    app.command("Redo")
    assert app.moves == ["e4", "c5"]


def test_playing_on_grows_a_variation_and_sides_can_change_hands(open_window, file, home):
    list_engines(home, unruly("plain"))
    app = open_window(file=file)
    app.keys("Right", "Right")
    app.command("Play on from here…")
    select(app.dialog.opponent.player, "plain")
    app.dialog.accept()
    app.type("Nf3")
    app.wait_for_plies(4)
    app.command("Take over from the engine")
    app.type("d4 h6 c3")
    app.command("Hand over to an engine")
    app.wait_for_plies(8)
    assert "2. Qh5 $5 ( 2. Nf3 a5 3. d4 h6 4. c3 a4 ) 2... Nc6" in app.movetext and app.movetext.endswith("1-0")
    assert app.model.game.tags["White"] == "A"


def test_moves_after_a_resignation_do_not_become_part_of_the_game(app):
    app.commands.files.paste("1. e4 e5 1-0")
    app.keys("End")
    app.type("Nf3")
    assert app.movetext == "1. e4 e5 ( 1... e5 2. Nf3 ) 1-0"


def test_tags_position_editor_and_paste(app, problems):
    problems.expect("is not a rating", "each side needs a king", "not to move is in check")
    app.command("Tags…")
    fields = app.dialog.fields
    fields["WhiteElo"].setText("high")
    app.dialog.accept()
    assert not app.dialog.confirm.isEnabled()
    fields["WhiteElo"].setText("")
    fields["White"].setText("Ana")
    app.dialog.accept()
    assert app.side.header.near.name == "Ana"
    app.command("Set up a position…")
    editor = app.dialog
    app.press("Empty board", editor)
    assert "king" in editor.problem.text() and not editor.confirm.isEnabled()
    for piece, square in (("wk", (0, 0)), ("bk", (7, 7)), ("wr", (1, 1))):
        editor.board.brush = piece
        QTest.mouseClick(editor.board, LEFT, pos=editor.board.board.rect(square).center().toPoint())
    editor.accept()
    assert app.model.cursor.position.fen() == "7k/8/8/8/8/8/1R6/K7 w - - 0 1"
    app.window.commands.attempt(lambda: app.commands.files.paste("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1"))
    assert "in check" in app.notices


@pytest.mark.parametrize("engine", ["ethereal-chess", "pogon"])
def test_analysis_follows_fast_stepping_and_adds_lines(open_window, home, engine):
    if engine != "pogon":
        installed(engine)
    (home / "settings.yaml").write_text(
        f"engines: {{analysis: {engine.split('-')[0]}, second_analysis: Pogon}}", "utf-8"
    )
    app = open_window()
    app.commands.files.paste(CLEAN.split("\n\n[")[0])
    app.keys("Space")
    panel = app.side.engines.analysis
    model, wrong = panel.cards[0].table.search, []
    model.refreshed.connect(
        lambda: model.rowCount() and model.position is not app.model.cursor.position and wrong.append(1)
    )
    app.wait(lambda: model.rowCount() >= 3)
    pid = panel.analyses[0].engine.pid
    for step in range(12):
        with app.qtbot.waitSignal(panel.analyses[0].engine.began, timeout=60_000):
            app.keys(*["Right"] * (1 + step % 4 // 3))
    app.wait(lambda: model.rowCount() >= 3 and panel.cards[1].table.search.rowCount() and app.board.scene.shapes)
    assert not wrong and panel.analyses[0].engine.pid == pid
    app.wait(lambda: app.tab.bar.percent == winning_percent(panel.score, CHESS))
    card, before = panel.cards[0], app.model.cursor
    app.wait(lambda: len(card.lines.texts()) == 3)
    app.command("Analyse")
    assert not app.board.scene.shapes and card.lines.isVisible() and not app.context.engine_service.has_loans
    point, best = QPoint(card.lines.line_left + 12, 8), model.latest_rows()[0]
    QTest.mouseMove(card.lines, point + QPoint(1, 0))
    QTest.mouseMove(card.lines, point)
    assert card.pointers[0].preview.board.scene.pieces == model.line(best)[0].pieces()
    score = model.score(best)
    QTest.mouseClick(card.lines, LEFT, pos=point)
    assert app.model.cursor.parent is before and app.model.cursor.notes.score == Score(score.value)
    assert not card.isVisible()


def test_opening_names_count_transpositions(app):
    app.type("c4 e6 Nc3 Nf6 d4 Bb4 h3")
    app.wait(lambda: app.side.opening.text() == "E20 Nimzo-Indian Defense")


def test_our_opening_codes_agree_with_lichess():
    ours, theirs = Openings(), Openings()
    assert len(list(ours.load(SHIPPED))) >= 200 and len(list(theirs.load(public("eco")))) == 3807
    differing = []
    for row in SHIPPED.read_text(encoding="utf-8").splitlines()[1:]:
        position = position_after(" ".join(word for word in row.split("\t")[2].split() if "." not in word))
        if ours.find(position).code[:2] != theirs.find(position).code[:2]:
            differing.append((row, theirs.find(position)))
    assert not differing


def test_books_are_built_edited_and_played_from(open_window, home, tmp_path, problems):
    problems.expect("not a Polyglot book")
    list_engines(home, unruly("plain"))
    app, path = open_window(), tmp_path / "mine.bin"
    app.command("Opening book")
    panel = app.panel("book")
    panel.build(DATA / "clean.pgn", path)
    app.wait(lambda: panel.moves)
    assert PolyglotBook(path).moves(CHESS.start()) == [("e2e4", 3), ("d2d4", 1)]
    assert PolyglotBook(path).moves(position_after("e4 e5 Nf3 Nc6 Bc4 Bc5")) == [("e1g1", 3)]
    panel.table.item(0, 1).setText("")
    panel.table.item(0, 1).setText("0")
    QTest.keyClicks(panel.entry, "Nf3\r")
    assert PolyglotBook(path).moves(CHESS.start()) == [("g1f3", 1), ("d2d4", 0)]
    app.context.settings[keys.BOOK_IN_PLAY] = True
    app.tabs.new_game(CHESS.start(), Setup((Seat("plain"), Seat()), Limit(depth=2)))
    app.wait_for_plies(1)
    assert app.moves == ["Nf3"]
    app.window.commands.attempt(lambda: panel.use(DATA / "clean.pgn"))
    assert "not a Polyglot book" in app.notices


def test_a_public_book():
    assert PolyglotBook(public("polyglot/lasker-trap.bin")).choose(position_after("d4 d5 c4")) == "e7e5"


def test_tablebases(open_window, home):
    (home / "settings.yaml").write_text(f"study: {{syzygy: '{public('syzygy')}'}}", "utf-8")
    app = open_window(fen="7k/8/5K2/8/8/8/8/6Q1 w")
    app.command("Endgame tables")
    table = app.panel("tablebase").table
    rows = [[table.item(row, place).text() for place in range(3)] for row in range(table.rowCount())]
    assert rows[0] == ["Qg7#", "Win", "1"] and ["Qg6", "Draw", ""] in rows
    engine = app.context.engine_service.factory.engine(installed("stockfish"), CHESS, Use.ADVICE)
    engine.start()
    app.wait(lambda: any("SyzygyPath value" in line for line in engine.log))


def test_a_missing_table_is_named_and_the_other_moves_are_listed(open_window, home):
    for path in public("syzygy").iterdir():
        if path.stem in ("KPvK", "KQvK", "KBvK", "KNvK"):
            (home / path.name).write_bytes(path.read_bytes())
    (home / "settings.yaml").write_text(f"study: {{syzygy: '{home}'}}", "utf-8")
    app = open_window(fen="8/4P3/4K3/8/8/8/8/k7 w")
    app.command("Endgame tables")
    panel = app.panel("tablebase")
    results = {
        panel.table.item(row, 0).text(): panel.table.item(row, 1).text() for row in range(panel.table.rowCount())
    }
    assert (results["e8=Q"], results["e8=R"], results["e8=N"]) == ("Win", "?", "Draw")
    assert panel.status.isVisible() and panel.status.text() == "Missing tables: KRvK.rtbw."


def test_the_published_formulas():
    assert winning_percent(Score(300), CHESS) == pytest.approx(75.11, abs=0.01)
    assert winning_percent(Score(1, mate=True), CHESS) == pytest.approx(97.54, abs=0.01)
    assert move_accuracy(10) == pytest.approx(64.58, abs=0.01)


def test_review_retry_save_and_reopen(open_window, file, home):
    (home / "settings.yaml").write_text("engines: {review_seconds: 0.1}")
    app = open_window(file=file)
    app.command("Review")
    app.press("Moves and graphs")
    panel = app.panel("review")
    app.wait(lambda: panel.runner.review is None)
    assert app.moves == [] and "Nf6 $4" in app.movetext and panel.cells[Side.SECOND][4].text() == "1"
    QTest.mouseClick(panel.graph, LEFT, pos=panel.graph.point(6).toPoint())
    assert app.moves[-1] == "Nf6"
    app.keys("End")
    app.shortcut("Ctrl+Left")
    assert app.moves[-1] == "Nf6" and [shape.sign or shape.colour for shape in app.board.scene.shapes] == [
        "G",
        "R",
        "??",
    ]
    assert any(re.fullmatch(r"Blunder\. .*Qxf7# is mate\. \w+ was best\..*", row) for row in app.notation)

    reviewed, place = app.movetext, app.model.cursor
    panel.retry_buttons[Side.SECOND].click()
    app.wait(lambda: app.driver.can_move)
    pane = app.side.pane
    assert "3… Nf6 was played" in pane.question.text() and not app.side.notation.viewport().isVisible()
    assert not any(app.action(text).isEnabled() for text in ("Undo", "Analyse", "Next move"))
    app.type("a6")
    app.wait(lambda: "Qxf7# is mate" in pane.details.text())
    assert [shape[:3] for shape in app.board.scene.shapes] == [((7, 4), (5, 6), "R")]
    app.keys("Return")
    app.type("g6")
    app.wait(lambda: pane.verdict.text() == "g6 is right.")
    app.press("Continue")
    app.press("Back to the game")
    assert app.movetext == reviewed and app.model.cursor is place and not app.board.flipped
    assert len(app.titles) == 1 and not app.context.engine_service.has_loans
    app.save()
    again = open_window(file=file)
    assert again.movetext == reviewed and again.panel("review").isVisible()
    assert not list((home / "games").iterdir())


def test_reviewing_twice_does_not_double_the_notes(tmp_path):
    program("stockfish")
    once = poteza("review", "-", "--depth", 8, input=BLUNDERS.replace("(3... g6) ", "") + CLEAN)
    twice = poteza("review", "-", "--depth", 8, input=once.stdout)
    assert (once.returncode, once.stderr) == (0, "") and twice.stdout == once.stdout
    text = " ".join(once.stdout.split())
    assert all(part in text for part in ("{mine}", "$5", "Nf6 $4", "( 3... ", "[%eval #1,", "WhiteAccuracy"))


def test_a_review_whose_engine_fails_still_prints_every_game(home):
    list_engines(home, unruly("crash"))
    done = poteza("review", DATA / "clean.pgn", "--engine", "crash")
    assert done.returncode == 1 and "out of hash" in done.stderr and done.stdout.count("[Event") == 2


def test_a_file_changed_by_another_program_is_not_overwritten(open_window, file, home, problems):
    problems.expect("changed by another program")
    app = open_window(file=file)
    app.type("d4")
    file.write_text(CLEAN, "utf-8")
    app.save()
    assert "another program" in app.notices and file.read_text("utf-8") == CLEAN
    assert "d4" in next((home / "games").iterdir()).read_text("utf-8")
    app.press("Add as a new game")
    app.wait_for_disk()
    assert file.read_text("utf-8").startswith(CLEAN) and "game 3" in app.notices


def test_a_damaged_game_is_saved_beside_its_original(open_window, tmp_path, problems):
    problems.expect("“Nc9” is not a move")
    file = shutil.copy(DATA / "bad_typo_move.pgn", tmp_path / "bad.pgn")
    app = open_window(file=file)
    assert "Nc9" in app.notices
    app.save()
    app.save()
    assert "Nc9" in file.read_text("utf-8") and file.read_text("utf-8").count("[Event") == 2


def test_the_list_sorts_filters_and_opens(app, home):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(DATA / "clean.pgn"))])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    games = app.games
    games.table.sortByColumn(list(Order).index(Order.DATE), Qt.SortOrder.DescendingOrder)
    assert app.listed() == [2, 1]
    for field, text, numbers in (
        (games.filters.opening, "italian", [1]),
        (games.filters.date, "2019-2021", [2, 1]),
        (games.filters.player, "d black", [2]),
    ):
        games.filters.opening.clear()
        field.setText(text)
        assert app.listed() == numbers
    app.keys("Return")
    app.wait_for_library()
    assert app.model.game.tags["White"] == "White, C"
    assert app.context.settings[keys.RECENT] == [str(DATA / "clean.pgn")]


def test_a_saved_game_can_be_deleted(app, home):
    app.type("e4")
    app.command("My games…")
    assert app.listed(field="plies") == [1]
    app.press("Delete", app.games)
    assert app.listed() == []
    assert [path.name for path in (home / "games").iterdir()] == ["deleted"] and app.moves == []


def test_export(app, tmp_path):
    for name in ("board.png", "board.svg"):
        app.commands.saving.export_to(tmp_path / name)
    assert QImage(str(tmp_path / "board.png")).pixelColor(60, 420).name() == "#b48764"
    assert (
        QSvgRenderer(str(tmp_path / "board.svg")).isValid()
        and (tmp_path / "board.svg").read_text("utf-8").count("<path") > 32
    )


def test_a_game_of_2000_plies(app):
    app.commands.files.paste("1. " + "Nf3 Nf6 Ng1 Ng8 " * 500)
    app.command("Replay the game")
    app.wait(lambda: app.moves)
    app.command("Replay the game")
    app.keys("End")
    app.type("e4")
    app.command("Evaluation graph")
    app.window.grab()
    assert len(app.moves) == 2001 and "1001. e4" in app.saved()


def test_a_result_stays_with_its_moves(app):
    app.type("f3 e5 g4 Qh4")
    app.command("Delete from this move")
    assert app.movetext == "1. f3 e5 2. g4 *"
    app.type("Qh4")
    app.command("Take back")
    app.driver.referee.resign(Side.SECOND)
    assert app.movetext == "1. f3 e5 2. g4 ( 2. g4 Qh4# ) 1-0"


def test_deleting_every_move_keeps_the_old_file(app, home):
    app.type("e4 e5")
    app.wait_for_disk()
    app.keys("Left", "Delete")
    app.wait_for_disk()
    assert "1. e4 e5" in next((home / "games/deleted").iterdir()).read_text("utf-8")


def test_unsaved_changes_to_a_file_are_shown_and_its_title_is_kept(open_window, file):
    file.write_text("My notes\n1. e4 e5 *\n")
    app = open_window(file=file)
    app.type("d4")
    app.wait_for_disk()
    assert app.window.isWindowModified() and "not yet in games.pgn" in app.notices
    app.save()
    assert not app.window.isWindowModified() and file.read_text("utf-8").startswith("My notes\n[Event")
