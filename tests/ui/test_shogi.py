import subprocess
import sys

from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QApplication

import tests.rules.shogi  # noqa: F401 (it skips these tests where the shogi extra is missing)
from frontend.config import settings as keys
from frontend.game.clock import TimeControl
from frontend.game.outcome import Ending
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.rules.formats import write_game
from frontend.ui.controls import select
from tests.helpers import program
from tests.rules.shogi.helpers import DATA, ENTERED, PAWN_DROP_MATE, SHOGI, main_line, read


def choose(app, piece):
    next(button for gesture, button in app.board.chooser.buttons.items() if gesture.becomes == piece).click()


def items(combo):
    return [combo.itemData(index) for index in range(combo.count())]


def test_drops_and_promotions_by_drag_click_and_typing(open_window, home):
    app = open_window(game="shogi")
    app.drag("7g7f 3c3d 8h2b")
    assert [gesture.becomes for gesture in app.board.chooser.buttons] == ["s+b", "sb"]
    choose(app, "s+b")
    app.type("同銀")
    app.drag("sb4e")
    app.click("gb", "8e")
    app.type("Bx6c+ Bx7f")
    app.drag("sp7e")
    assert app.moves == ["P-7f", "P-3d", "Bx2b+", "Sx2b", "B*4e", "B*8e", "Bx6c+", "Bx7f", "P*7e"]
    app.command("Japanese")
    assert app.notation[1].endswith("△同銀")
    app.wait_for_disk()
    [saved] = (home / "games").glob("*.kifu")
    assert main_line(read(saved.read_bytes())[0][0]).endswith("8e7f P*7e")


def test_an_illegal_try_on_the_board_says_why(open_window, problems):
    problems.expect("may not be dropped to give mate", "pinned to its king")
    app = open_window(game="shogi", fen=PAWN_DROP_MATE)
    app.drag("sp1b")
    assert "dropped to give mate" in app.notices and not app.moves
    app = open_window(game="shogi", fen="4k4/8P/4r4/9/9/9/9/4N4/4K4 b - 1")
    app.click("5h")
    assert "pinned" in app.notices
    app.drag("1b1a")
    assert app.moves == ["P-1a+"] and not app.notices


def test_new_game_offers_what_fits_the_game(app):
    program("fairy-stockfish"), program("stockfish")
    app.command("New game…")
    dialog = app.dialog
    assert "Stockfish" in items(dialog.opponent.player) and not dialog.handicap.isVisible()
    select(dialog.game, "shogi")
    assert {"human", "Pogon", "Fairy-Stockfish"} <= set(items(dialog.opponent.player)) - {"Stockfish"}
    assert "Stockfish" not in items(dialog.opponent.player)
    select(dialog.handicap, "Bishop")
    select(dialog.clocks.preset, "10+30")
    dialog.accept()
    app.wait_for_plies(1)
    assert app.driver.setup.control == TimeControl(600, byoyomi=30) and "角落ち" in write_game(app.model.game)
    assert len(app.board.squares.widgets) == 95 and app.action("Find mate").isVisible()
    QApplication.clipboard().setText("8/8/8/8/8/5k2/8/4K2R w K - 0 1")
    app.command("Paste a position, a game or moves")
    assert len(app.board.squares.widgets) == 64 and not app.action("Find mate").isVisible()
    squares = app.board.squares.widgets
    assert [square for square, widget in squares.items() if widget.focusPolicy().value] == [(4, 1)]
    assert squares[4, 0].accessibleName() == "e1, white king"


def test_an_unfinished_game_is_taken_up_again_with_its_byoyomi(open_window):
    app = open_window(Setup((Seat(), Seat("Pogon", elo=800)), Limit(1), TimeControl(0, byoyomi=500)), game="shogi")
    app.type("P-7f")
    app.wait_for_plies(2)
    moves = app.moves
    app.window.close()
    again = open_window()
    again.press("Resume")
    assert again.moves == moves and again.driver.setup == app.driver.setup and again.driver.can_move


def test_declaring(open_window, problems):
    problems.expect("To declare a win takes 28 points")
    app = open_window(game="shogi", fen=ENTERED.replace("6P", "5P"))
    app.command("Declare a win")
    assert "not 27" in app.notices and app.driver.is_live
    app = open_window(game="shogi", fen=ENTERED)
    app.command("Declare a win")
    assert app.model.game.outcome.ending is Ending.DECLARATION and "Sente wins by declaration" in app.result


def test_find_mate(open_window):
    app = open_window(game="shogi", fen="3sks3/9/4S4/9/9/8B/9/9/9 b S2rb4g4n4l18p 1")
    app.command("Find mate")
    app.wait(lambda: "Mate in 3" in app.notices)
    app.press("Add to the game")
    assert app.moves[0] == "B-5b+" and app.model.cursor.position.outcome()


def test_a_file_is_analysed_reviewed_and_saved(app, tmp_path):
    program("fairy-stockfish")
    path = tmp_path / "copy.kif"
    path.write_bytes((DATA / "branches.kifu").read_text(encoding="utf-8").encode("cp932"))
    app.command("Analyse")
    app.commands.files.open(path)
    app.wait(lambda: app.side.engines.analysis.score)
    assert app.side.engines.analysis.analyses[0].engine.protocol.name == "usi"
    app.context.settings[keys.REVIEW_SECONDS] = 0.02
    app.command("Review")
    app.wait(lambda: "SenteAccuracy" in app.model.game.tags)
    app.save()
    assert "[%eval" in path.read_bytes().decode("cp932")
    app.type("P-1f")
    app.save(tmp_path / "copy.csa")
    assert "variations" in app.notices and app.storage.path.exists()


def test_the_book_shows_its_moves_and_is_built_from_a_folder(open_window, tmp_path):
    app = open_window(game="shogi")
    app.command("Opening book")
    panel, shipped = app.panel("book"), SHOGI.shipped_book.read_bytes()
    assert {"7g7f", "2g2f"} <= set(panel.moves)
    panel.entry.setText("P-1f")
    panel.entry.returnPressed.emit()
    assert "1g1f" in panel.moves and SHOGI.shipped_book.read_bytes() == shipped
    panel.build(DATA, tmp_path / "own.db")
    app.wait(lambda: panel.moves == ["7g7f", "2g2f"])  # The second comes from a variation.
    assert [panel.table.item(row, 1).text() for row in (0, 1)] == ["9", "1"]


def test_the_editor_fills_the_hands(open_window, problems):
    problems.expect("more pieces of a kind than a set has")
    app = open_window(game="shogi")
    app.command("Set up a position…")
    editor, app.other_board = app.dialog, app.dialog.board
    app.drag("7gsp 2bgb")
    assert editor.position.fen() == "lnsgkgsnl/1r7/ppppppppp/9/9/9/PP1PPPPPP/1B5R1/LNSGKGSNL b Pb 1"
    app.click("sp")
    assert editor.position is None and "more pieces" in editor.problem.text()


def test_pieces_turn_with_the_board_and_colours_apply(open_window, tmp_path):
    app = open_window(game="shogi")

    def image(piece, flipped=False):
        return app.model.look.pixmap(piece, 60, 1, flipped).toImage()

    kanji = image("sp")
    assert kanji == image("gp", flipped=True) != image("gp")
    app.context.settings.update({keys.OF_FAMILY["shogi"].pieces: "moves", keys.LIGHT_SQUARE: "#336699"})
    assert image("sp") != kanji and not app.notices
    app.commands.saving.export_to(tmp_path / "board.png")
    picture = QImage(str(tmp_path / "board.png"))
    assert picture.pixelColor(picture.rect().center()).name() == "#336699"


def test_without_the_extra_chess_works_and_shogi_says_what_to_install(tmp_path):
    def run(*arguments):
        code = "import sys; sys.modules['rsshogi'] = None; from frontend.cli.main import main; sys.exit(main())"
        return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, encoding="utf-8")

    assert run("convert", DATA.parent / "pgn/clean.pgn").returncode == 0
    for arguments in (["--game", "shogi"], ["convert", DATA / "game.csa"]):
        done = run(*arguments)
        assert done.returncode == 1 and 'pip install ".[shogi]"' in done.stderr and "Traceback" not in done.stderr
