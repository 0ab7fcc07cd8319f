"""Preparing in the window: the report's page, the explorer, and merging from a list."""

import pytest

from frontend.library.filters import Filter
from frontend.ui.library.merging import ask_to_merge
from tests.helpers import installed, list_engines, poteza
from tests.library.helpers import command, pgn
from tests.preparing.test_report import CAREER
from tests.ui.test_keyboard_reach import faults
from tests.ui.test_library import browse, lines


@pytest.fixture
def career(tmp_path):
    (file := tmp_path / "ana.pgn").write_text(CAREER, "utf-8")
    command("import", file)


@pytest.fixture
def repertoire(tmp_path):
    (file := tmp_path / "black.pgn").write_text(pgn("1. e4 c5 (1... a6) 2. Nf3 d6"), "utf-8")
    assert poteza("train", "add", file, "--as", "repertoire", "--side", "second").returncode == 0


@pytest.fixture
def stockfish(home):
    list_engines(home, installed("stockfish"))


def test_from_a_players_page_to_a_printed_report(career, repertoire, stockfish, app, tmp_path):
    app.command("Player's page…")
    app.tabs.page.name.setText("ana")
    app.wait_for_library()
    app.tabs.page.reports[0].click()
    page = app.tabs.page
    app.wait(lambda: page.wordings)
    assert page.pane.explanation.text() == "Your repertoire has no answer to 1.\u00a0d4." and faults(page) == []
    page.write(tmp_path / "ana.pdf")
    app.wait(lambda: not page.is_busy)
    errors = page.lines.topLevelItem(3)
    assert errors.child(0).text(0).endswith("Qg4??") and (tmp_path / "ana.pdf").read_bytes().startswith(b"%PDF")
    page.lines.setCurrentItem(errors.child(0))
    app.press("Games", page)
    assert len(app.listed()) == 2
    app.tabs.show_tab(page)
    app.press("To the board", page)
    assert app.model.cursor.position.move == "h5g4" and app.model.flipped and lines(app)[1][:2] == ("Nxg4", "2")


def test_the_library_leads_to_a_report_whose_preview_gets_the_engines_errors(career, stockfish, app):
    app.window.resize(1024, 700)
    games = browse(app)
    games.filters.player.setText("ana")
    app.listed()
    app.press("Opponent's report", games)
    page = app.tabs.page
    app.wait(lambda: page.wordings)
    app.press("Print…", page)
    dialog = app.dialog
    app.wait(lambda: not page.is_busy and dialog.preview.pages and dialog.preview.is_complete)
    assert "Qg4??" in str(dialog.order.material.text) and not dialog.order.material.remark
    assert dialog.confirm.isEnabled() and not dialog.bottom.isVisible() and faults(dialog) == []


def test_the_explorer_marks_my_moves_lists_recent_games_and_keeps_its_filter(career, repertoire, open_window):
    app = open_window()
    app.command("Explorer")
    app.panel("explorer").set_filter(wanted := Filter(player="Ana", to_date=2015_99_99))
    shown = lines(app)
    recent = shown[shown.index(["Recent games"]) + 1 :]
    assert shown[1][0] == "e4 ☆" and len(recent) == 10 and recent[0][2].endswith("a6 17")
    app.type("e4")
    assert [cells[:2] for cells in lines(app)[1:4]] == [("e5", "18"), ("c5 ★", "10"), ("a6 ★", "0")]
    app.window.close()
    assert open_window().panel("explorer").wanted == wanted


def test_a_list_is_merged_into_a_new_game_or_undoably_into_the_board(career, app):
    app.type("e4 e6")
    games = browse(app)
    ask_to_merge(app.tabs, games)
    app.dialog.plies.setValue(2)
    app.dialog.target.setCurrentIndex(1)
    app.press("Merge", app.dialog)
    app.wait(lambda: "Moves added: 5" in app.notices)
    assert app.model.game.main_line[1].child("c7c5").notes.text.count("Ana (2000) – ") == 10
    app.command("Undo")
    assert app.movetext == "1. e4 e6 *"
    games = browse(app)
    (entry,) = (one for one in games.entries if one.text.startswith("Merge"))
    entry.run(games)
    app.press("Merge", app.dialog)
    app.wait(lambda: len(app.tabs.all) == 2)
    assert app.model.game.end.position.notation == "a6" and "Qh5" in app.saved()
    assert app.tabs.current.title == "Merged games"


def test_a_list_shows_its_row_after_a_restart(career, open_window):
    app = open_window()
    games = browse(app)
    games.table.selectRow(last := games.model.rowCount() - 1)
    app.window.close()
    table = browse(open_window()).table
    assert table.currentIndex().row() == last and table.viewport().rect().intersects(
        table.visualRect(table.currentIndex())
    )
