"""The library in the window, with its real worker processes."""

import shutil
import subprocess
import sys

import pytest
from PyQt6.QtCore import QMimeData, QPointF, Qt, QUrl
from PyQt6.QtGui import QDropEvent
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.library import requests
from tests.library.helpers import SHOGI_KIF, command, count, pgn, random_games
from tests.remote.helpers import host, join
from tests.ui.user import LEFT

GAMES = (
    pgn("1. e4 c5 2. Nf3", "1-0", White="Carlsen, Magnus", WhiteElo=2850)
    + pgn("1. d4 d5", "1/2-1/2", White="Carlsen, Magnus", Date="2010.01.01", WhiteElo=2800)
    + pgn("1. e4 e5", "0-1", Black="Carlsen,M")
)


@pytest.fixture
def imported(tmp_path):
    (file := tmp_path / "masters.pgn").write_text(GAMES, "utf-8")
    command("import", file, "--into", "Masters")


def browse(app):
    app.command("Browse the library…")
    app.wait_for_library()
    return app.games


def said(games):
    return " ".join(str(message) for notice in games.notices.current.values() for message in notice.messages)


def lines(app):
    app.wait_for_library()
    return [line.cells for line in app.panel("explorer").list.lines]


def test_dropping_imports_and_deleting_can_be_undone(app, tmp_path, problems):
    problems.expect("“Nc9” is not a move")
    (file := tmp_path / "club.pgn").write_text(GAMES + pgn("1. e4 Nc9"), "utf-8")
    games, data = browse(app), QMimeData()
    assert "Drop PGN" in games.empty.advice.text() and games.empty.isVisible()
    data.setUrls([QUrl.fromLocalFile(str(file))])
    games.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    app.press("Import", app.dialog)
    assert app.listed(games) == [1, 2, 3, 4] and "club. Added: 4" in said(games) and "Nc9" in said(games)
    games.table.selectRow(1)
    app.wait_for_library()
    assert games.preview.board.scene.pieces[3, 4] == "bp"
    app.press("Delete", games)
    assert app.listed(games) == [1, 3, 4]
    app.press("Undo", games)
    assert app.listed(games) == [1, 2, 3, 4]


def test_an_opened_game_saves_back_and_steps_through_the_list(imported, app, home):
    games = browse(app)
    games.table.selectRow(1)
    games.choose()
    app.wait_for_library()
    app.command("End of the line")
    app.type("c4")
    app.wait_for_disk()
    assert "not yet in the library" in app.notices
    app.save()
    app.wait_for_library()
    assert "Saved in the library" in app.notices and "2. c4" in command("search").stdout.split("[Event")[2]
    assert count() == 3
    app.command("Next game")
    assert app.model.game.tags["Black"] == "Carlsen,M" and len(app.tabs.all) == 1


def test_names_complete_and_a_selection_is_exported(imported, app, tmp_path):
    games = browse(app)
    QTest.keyClicks(games.filters.player, "magn carl")
    assert app.listed(games) == [1, 2] and games.filters.player.names.stringList() == ["Carlsen, Magnus"]
    games.filters.player.completer().popup().hide()
    games.filters.date.setText("soon")
    assert "is not a date" in games.status.text()
    games.table.selectAll()
    games.with_selection(lambda chosen: games.export_to(chosen, tmp_path / "out.pgn"))
    app.wait_for_library()
    assert (tmp_path / "out.pgn").read_text("utf-8") == command("search", "--white", "carlsen").stdout


def test_preparing_against_a_player(imported, app, tmp_path):
    app.command("Player's page…")
    page = app.tabs.page
    page.name.setText("carlsen")
    app.wait_for_library()
    assert page.titles[0].text() == "White" and page.lists[0].lines[1].cells[1] == "2"
    assert page.lists[0].lines[1].cells[-1] == "75 %" and [rating for _, rating in page.plot.points] == [2800, 2850]
    app.press("Prepare against them: I am Black", page)
    assert [cells[:2] for cells in lines(app)[1:3]] == [("d4", "1"), ("e4", "1")] and app.model.flipped
    explorer = app.panel("explorer")
    explorer.list.act(2)
    assert app.moves == ["e4"] and lines(app)[1][0] == "c5" and "1. e4 *" in app.saved()
    explorer.build_book(tmp_path / "carlsen.bin")
    app.wait_for_library()
    assert (
        app.context.settings[keys.BOOK].endswith("carlsen.bin") and (tmp_path / "carlsen.bin").stat().st_size == 5 * 16
    )
    explorer.list.act(3)
    app.wait_for_library()
    assert app.model.game.tags["WhiteElo"] == "2850" and app.moves == ["e4"]


def test_joining_names(imported, app):
    app.command("Player's page…")
    page = app.tabs.page
    page.name.setText("carlsen")
    app.wait_for_library()
    app.press("Join names…", page)
    app.dialog.is_me.setChecked(True)
    app.press("Save", app.dialog)
    app.wait_for_library()
    assert count("--player", "me") == count("--player", "magnus") == 3


def test_the_explorer_is_off_while_help_is_banned(imported, app, open_window):
    join(open_window(), host(app))
    app.wait(lambda: app.driver.remote.has_begun)
    app.command("New tab")
    app.command("Explorer")
    assert lines(app) == [] and "are off" in app.panel("explorer").status.text()
    app.tabs.close_tab(app.tabs.all[0])
    assert lines(app)[1][:2] == ("e4", "2")


def test_a_review_names_the_novelty(imported, app):
    app.type("e4 c5 c3 d5")
    app.side.panels.open("review")
    app.wait_for_library()
    app.press("Novelty: 2. c3 left the library")
    assert app.moves == ["e4", "c5", "c3"]


def test_a_query_that_the_user_has_moved_on_from_is_dropped(imported, app):
    answers = []
    for text in ("a", "b", "carlsen m"):
        app.context.library.ask(app.window, requests.Complete(text), answers.append)
    app.wait_for_library()
    assert answers == [[("Carlsen, Magnus", 2), ("Carlsen, M", 1)]]


def test_a_worker_that_dies_is_reported_and_replaced(imported, app, problems):
    problems.expect("The library has stopped unexpectedly")
    games = browse(app)
    games.apply_filter()
    app.context.library._worker._process.kill()
    app.context.library.ask(games, requests.GetOverview())
    app.wait_for_library()
    games.apply_filter()
    assert app.listed(games) == [1, 2, 3] and "stopped unexpectedly" in said(games) + app.notices


def test_a_large_file_is_filtered_by_openings_from_its_moves(open_window, tmp_path, home):
    (file := tmp_path / "large.pgn").write_text(pgn("1. a3") * 3100 + pgn("1. e4 c6", White="Last"), "utf-8")
    app = open_window(file=file)
    games = app.games
    games.filters.opening.setText("caro")
    assert app.listed() == [3101]
    games.choose()
    app.wait_for_library()
    app.type("d4")
    app.save()
    assert file.read_text("utf-8").count("[Event") == 3101 and "d4" in file.read_text("utf-8")[-100:]
    app.window.close()
    assert not list(home.rglob("*.segment"))


def test_pasted_shogi_games_are_listed(app):
    pytest.importorskip("rsshogi")
    app.commands.files.paste(SHOGI_KIF + SHOGI_KIF.replace("羽生", "谷川"))
    assert app.listed(field="first") == ["羽生善治", "谷川善治"]
    assert app.games.model.headerData(1, Qt.Orientation.Horizontal) == "Sente"


def test_an_import_can_be_cancelled_and_the_library_moved(imported, app, tmp_path):
    (file := tmp_path / "many.pgn").write_text(random_games(1, 500), "utf-8")
    games = browse(app)
    games.ask_to_import([file])
    app.dialog.accept()
    (job,) = app.context.library.jobs
    app.press("Cancel", games.jobs.itemAt(0).widget())
    assert not job.is_running
    games.use_folder(tmp_path / "moved")
    assert app.listed(games) == [1, 2, 3] and list((tmp_path / "moved").glob("*.segment")) and count() == 3


def test_the_window_loads_no_numpy():
    modules = ("commands", "library_list", "explorer_panel", "player_page", "novelty")
    imports = ", ".join(["sys", "frontend.ui.pictures.reader", *(f"frontend.ui.library.{name}" for name in modules)])
    program = f"import {imports}; print(any(name in sys.modules for name in ('numpy', 'cv2', 'pypdfium2')))"
    assert subprocess.check_output([sys.executable, "-c", program], encoding="utf-8") == "False\n"


def test_enter_waits_for_the_filter_and_export_leaves_the_selection(imported, app):
    games = browse(app)
    app.press("Export…", games)
    app.wait_for_library()
    assert app.dialog.windowTitle() == "Export 3 games" and len(games.table.selectionModel().selectedRows()) == 1
    app.dialog.reject()
    games.filters.player.setText("ana")
    games.choose()
    app.wait_for_library()
    assert app.model.game.tags["White"] == "Ana"


def test_saving_a_game_of_another_library_says_so(imported, app, tmp_path):
    (tmp_path / "other").mkdir()
    browse(app).choose()
    app.wait_for_library()
    app.context.settings[keys.LIBRARY_FOLDER] = str(tmp_path / "other")
    app.type("a3")
    app.save()
    app.wait_for_library()
    assert "another library" in app.notices and "Saved" not in app.notices


def test_a_save_waits_for_a_library_that_is_away(imported, app, home, tmp_path, problems):
    problems.expect("The library is not in")
    games = browse(app)
    games.choose()
    app.wait_for_library()
    app.context.library.ask(games, requests.Close())
    app.wait_for_library()
    (home / "library").rename(tmp_path / "found")
    app.type("h4")
    app.save()
    app.wait_for_library()
    assert "Your change is kept" in app.notices and "Saved" not in app.notices
    assert "is not in" in said(browse(app)) and not (home / "library").exists()
    games.use_folder(tmp_path / "found")
    assert app.listed(games, "first")[0] == "Carlsen, Magnus" and "is not in" not in said(games)
    assert "1. h4" in command("search", "--in", "Masters").stdout


def test_the_window_makes_a_lost_catalogue_again(imported, app, home, problems):
    problems.expect("has been made again", "have been taken in from their files: 3")
    (home / "library/library.sqlite").unlink()
    shutil.rmtree(home / "library/copies")
    assert app.listed(browse(app)) == [1, 2, 3] and "made again" in app.notices


def test_doubles_are_compared_and_merged(app, tmp_path):
    (file := tmp_path / "club.pgn").write_text(pgn("1. e4 {A} e5", Event="<b>Bled") + pgn("1. e4 e5 2. f4"), "utf-8")
    games = browse(app)
    games.ask_to_import([file])
    app.press("Import", app.dialog)
    app.wait_for_library()
    app.press("Compare the doubles", games)
    app.wait_for_library()
    table = app.dialog.differences
    shown = [[table.topLevelItem(row).text(at) for at in range(3)] for row in range(table.topLevelItemCount())]
    assert shown == [["Half-moves", "2", "3"], ["Event", "<b>Bled", "Test"], ["Moves with notes", "1", "0"]]
    app.press("Merge", app.dialog)
    assert app.listed(games, "plies") == [3] and "{A}" in command("search").stdout


def test_an_empty_library_does_not_ask_for_games_while_it_imports_them(app, tmp_path):
    (file := tmp_path / "club.pgn").write_text(GAMES, "utf-8")
    games = browse(app)
    offer = games.empty_offers.itemAt(0).widget()
    assert offer.isVisible()
    games.run(requests.Import([file], "Club", None), lambda report: None)
    assert games.empty.isVisible() and "still being read" in games.empty.advice.text() and not offer.isVisible()
    assert app.listed(games) == [1, 2, 3] and not games.empty.isVisible()


def test_a_filter_without_games_is_final_only_when_the_import_has_ended(app, imported, tmp_path):
    games = browse(app)
    games.filters.player.setText("nobody")
    assert app.listed(games) == []
    games.run(requests.Import([tmp_path / "masters.pgn"], "Masters", None), lambda report: None)
    assert games.empty.isVisible() and games.empty.headline.text() == "No games so far."
    assert app.listed(games) == [] and games.empty.headline.text() == "No game fits these filters."


def test_a_game_whose_moves_are_unread_is_not_shown_as_an_empty_board(app, imported):
    app.window.resize(1280, 800)
    games = browse(app)
    app.wait(games.preview.board.isVisible)
    assert not games.preview.unread.isVisible()
    games.preview.show_game(games.model.row_at(0), None)
    assert games.preview.unread.isVisible() and not games.preview.board.isVisible()
    games.table.selectRow(1)
    app.wait(games.preview.board.isVisible)
    assert not games.preview.unread.isVisible()
