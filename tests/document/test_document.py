"""Edits, undo, previews and the signals that tell of them."""

from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.document.document import GameDocument
from frontend.game.score import Score
from frontend.game.tree import Game
from frontend.play.driver import Driver
from frontend.play.engine_factory import EngineFactory
from frontend.play.engine_service import EngineService
from frontend.play.local_driver import LocalDriver
from frontend.play.setup import Setup
from tests.document.helpers import movetext, my_games, opened, play, saved
from tests.helpers import CHESS


def test_the_cursor_and_the_tree_have_signals_of_their_own():
    document, heard = GameDocument(Game(CHESS.start())), []
    document.tree_changed.connect(heard.append)
    document.cursor_moved.connect(lambda: heard.append("cursor"))
    root = document.cursor
    play(document, "e4")
    assert (heard[0].children, heard[0].notes, heard[1:]) == ({root: ()}, set(), ["cursor"])
    heard.clear()
    document.type_comment("Best")
    assert [(change.children, change.notes) for change in heard] == [({}, {document.cursor})]
    heard.clear()
    document.go_to(root)
    play(document, "e4")
    assert heard == ["cursor", "cursor"]


def test_what_is_typed_without_a_pause_is_one_undo_step():
    document = GameDocument(Game(CHESS.start()))
    play(document, "e4")
    for text in ("B", "Be", "Bes", "Best"):
        document.type_comment(text)
    document.undo()
    assert movetext(document.game) == "1. e4 *"
    document.redo()
    assert movetext(document.game) == "1. e4 {Best} *"


def test_an_inserted_line_carries_its_score():
    document = GameDocument(Game(CHESS.start()))
    document.add_line(["e2e4", "e7e5"], Score(31))
    assert movetext(document.game) == "1. e4 e5 {[%eval 0.31]} *"


def test_undoing_the_move_that_play_began_from(tmp_path):
    (file := tmp_path / "one.pgn").write_text("1. e4 e5 *")
    document, finished = opened(file), []
    document.go_to(document.game.end)
    play(document, "Nf3")
    service = EngineService(EngineFactory(Settings(), EngineList()))
    driver = LocalDriver.playing_on(document, Setup(), service, Driver(document))
    driver.finished.connect(lambda: finished.append(driver.close()))
    driver.resume()
    document.undo()
    assert finished and movetext(document.game) == "1. e4 e5 *"
    play(document, "Bc4")
    assert movetext(saved(document)) == "1. e4 e5 2. Bc4 *"


def test_a_previewed_move_is_stored_only_with_a_real_change(tmp_path, home):
    (file := tmp_path / "stranger.pgn").write_text("1. e4 e5 *")
    document = opened(file)
    driver = Driver(document)
    with document.previewing():
        play(document, "d4 d5")
    document.undo()
    document.storage.flush()
    assert not my_games(home) and not document.storage.is_modified
    driver.submit_move("g8f6")
    assert movetext(saved(document)) == "1. e4 ( 1. d4 Nf6 ) 1... e5 *"
