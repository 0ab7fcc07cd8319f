"""Tabs, and what is kept of them from one start to the next."""

import json
import shutil
import subprocess

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.game.clock import TimeControl
from frontend.play.driver import Phase
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.ui.open_games.opening import show_game
from tests.document.helpers import my_games, numbered_games
from tests.helpers import CHESS, POTEZA, list_engines, unruly


@pytest.fixture
def files(tmp_path):
    games = {"a": "1. e4 e5 (1... c5 2. Nf3) 2. Nf3 *", "b": "1. d4 d5 *", "c": "1. c4 *"}
    for name, moves in games.items():
        (tmp_path / f"{name}.pgn").write_text(moves, "utf-8")
    return [tmp_path / f"{name}.pgn" for name in games]


def state_of(app):
    return [
        (
            title.lstrip("● "),
            [node.position.move for node in tab.model.cursor.path()],
            tab.board.flipped,
            tab.side.panels.current,
        )
        for title, tab in zip(app.titles, app.tabs.all, strict=True)
    ]


def crash(app):
    """The window goes without writing anything more."""
    app.wait_for_disk()
    app.wait(lambda: app.window.memory.is_idle)
    app.tabs.closing.disconnect()
    app.window.close()


def test_tabs_are_switched_moved_closed_and_reopened(open_window, files):
    app = open_window(files=files)
    assert app.titles == ["a.pgn", "b.pgn", "c.pgn"]
    app.shortcut("Ctrl+Tab")
    app.keys("Right", "Right", "Down")
    app.shortcut("Ctrl+Shift+PgDown")
    assert app.titles == ["b.pgn", "a.pgn", "c.pgn"] and app.moves == ["e4", "c5"]
    app.shortcut("Ctrl+W")
    assert app.titles == ["b.pgn", "c.pgn"]
    app.shortcut("Ctrl+Shift+T")
    assert app.titles == ["b.pgn", "c.pgn", "a.pgn"] and app.moves == ["e4", "c5"]
    app.commands.files.open(files[1])
    assert app.tab is app.tabs.all[0] and len(app.titles) == 3
    for _ in files:
        app.shortcut("Ctrl+W")
    assert app.titles == ["New game"]


@pytest.mark.parametrize("end", [lambda app: app.window.close(), crash], ids=["quit", "crash"])
def test_each_tab_comes_back_as_it_was(open_window, files, end):
    app = open_window(files=files[:2])
    app.type("c4")
    app.command("Opening book")
    app.shortcut("Ctrl+Tab")
    app.keys("Right", "Right", "Down", "Right")
    app.command("Flip the board")
    app.commands.files.paste('[White "Ana"]\n[Black "Bor"]\n\n1. f4 e5 *')
    app.keys("Right")
    app.tabs.new_game(CHESS.start(), Setup((Seat(name="Eva"), Seat()), control=TimeControl(60)))
    app.tabs.show_tab(app.tabs.all[1])
    before = state_of(app)
    assert before[:2] == [("a.pgn", ["e2e4", "c7c5", "g1f3"], True, "comment"), ("b.pgn *", ["c2c4"], False, "book")]
    end(app)
    again = open_window()
    assert state_of(again) == before and again.tab is again.tabs.all[1]
    assert again.tabs.all[3].model.driver.setup.control == TimeControl(60)


def test_a_tab_whose_file_is_missing_is_set_aside(open_window, files, tmp_path, problems):
    problems.expect("“b.pgn” was set aside. Cannot read")
    open_window(files=files).window.close()
    hidden = files[1].rename(tmp_path / "hidden")
    app = open_window()
    assert app.titles == ["a.pgn", "c.pgn"] and "“b.pgn” was set aside" in app.notices
    hidden.rename(files[1])
    app.press("Try again")
    assert app.titles == ["a.pgn", "c.pgn", "b.pgn"]


def test_a_tab_that_crashed_the_last_start_is_set_aside(open_window, files, home, monkeypatch, problems):
    problems.expect("Poteza stopped while it was opening this game.")
    open_window(files=files).window.close()

    def die(tabs, source, entry, into):
        if source.path == files[1]:
            raise SystemExit
        return show_game(tabs, source, entry, into)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("frontend.ui.open_games.reopening.show_game", die)
        open_window()
    for window in QApplication.topLevelWidgets():
        window.close()
    app = open_window()
    assert app.titles == ["a.pgn", "c.pgn"] and "stopped while it was opening" in app.notices


@pytest.mark.parametrize("text", ["", "[1]", '{"version": 2, "tabs": [], "closed": [], "current": 0}'])
def test_an_unreadable_list_of_tabs_is_kept(open_window, home, text, problems):
    problems.expect("The list of tabs could not be read")
    (home / "windows/1").mkdir(parents=True)
    (home / "windows/1/tabs.json").write_text(text, "utf-8")
    assert "could not be read" in open_window().notices
    assert (home / "windows/1/tabs.json.damaged").read_text("utf-8") == text


def test_a_second_start_hands_its_files_over(app, files, home):
    app.type("e4")
    with subprocess.Popen([*POTEZA, *(file.name for file in files[:2])], cwd=files[0].parent) as second:
        app.wait(lambda: second.poll() is not None)
    assert second.returncode == 0 and app.titles == ["Game", "a.pgn", "b.pgn"]


def test_two_windows_keep_their_own_tabs_and_share_the_recent_files(open_window, files, home):
    first, second = open_window(), open_window()
    first.commands.files.open(files[0])
    second.commands.files.open(files[1])
    first.commands.files.open(files[2])
    first.window.close()
    second.window.close()
    assert Settings()[keys.RECENT] == [str(file) for file in reversed(files)]
    tabs = [json.loads((home / f"windows/{number}/tabs.json").read_text("utf-8"))["tabs"] for number in (1, 2)]
    assert [[tab["title"] for tab in own] for own in tabs] == [["a.pgn", "c.pgn"], ["b.pgn"]]


def test_a_game_goes_on_in_a_hidden_tab_but_analysis_does_not(open_window, files, home):
    list_engines(home, unruly("plain"))
    app = open_window(file=files[0])
    app.command("Analyse")
    analysis = app.side.engines.analysis
    app.wait(lambda: analysis.score)
    game = app.tabs.new_game(CHESS.start(), Setup((Seat(), Seat("plain")), Limit(depth=2)))
    assert not app.context.engine_service.has_loans
    app.type("e4")
    app.shortcut("Ctrl+Tab")
    app.wait(lambda: game.model.game.head.ply == 2 and analysis.score)
    assert game.model.driver.phase is Phase.PLAYING and app.titles[1].startswith("● You")


def test_a_comment_is_there_after_a_visit_to_another_game(open_window, tmp_path, home):
    (file := tmp_path / "eight.pgn").write_text(numbered_games(8), "utf-8")
    app = open_window(file=file)
    app.keys("Escape")
    for _ in range(5):
        app.command("Next game")
    QTest.keyClicks(app.panel("comment").text, "Mine")
    for command, event, comment in (("Previous game", "Game 2", ""), ("Next game", "Game 6", "Mine")):
        for _ in range(4):
            app.command(command)
        assert (app.model.game.tags["Event"], app.panel("comment").text.toPlainText()) == (event, comment)
    assert "not yet in eight.pgn" in app.notices and len(app.tabs.all) == 1
    app.save()
    assert file.read_text("utf-8").count("[Event") == 8 and "Mine" in file.read_text("utf-8").split("[Event")[6]
    assert "not yet" not in app.notices and not my_games(home)


def test_the_list_keeps_its_filter_order_and_row(open_window, tmp_path):
    names = ("Ana", "Bor", "Anja", "Cene", "Anton")
    (file := tmp_path / "club.pgn").write_text("".join(f'[White "{name}"]\n\n1. e4 *\n\n' for name in names), "utf-8")
    app = open_window(file=file)
    games = app.games
    assert app.listed() == [1, 2, 3, 4, 5]
    games.filters.player.setText("an")
    games.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    app.wait_for_library()
    app.keys("Return")
    app.wait_for_library()
    assert app.model.game.tags["White"] == "Anton"
    app.command("Next game")
    assert app.model.game.tags["White"] == "Anja"
    app.command("Games in this file…")
    assert app.listed() == [5, 3, 1]
    assert app.games.table.currentIndex().row() == 1


def test_a_move_clicked_in_a_book_is_stored(open_window, home):
    app = open_window(game="shogi")
    app.wait_for_disk()
    app.command("Opening book")
    app.panel("book").table.cellClicked.emit(0, 0)
    moves = app.moves
    app.window.close()
    again = open_window()
    again.wait_for_disk()
    assert len(moves) == 1 and again.moves == moves and len(my_games(home)) == 1


def test_a_position_from_the_command_line_gets_one_tab(open_window):
    fen = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"
    app = open_window(fen=fen)
    assert [tab.model.cursor.position.fen() for tab in app.tabs.all] == [fen]


def test_an_unfinished_game_without_a_tab_is_offered(open_window, home):
    app = open_window(Setup(control=TimeControl(60)))
    app.type("e4 e5")
    app.window.close()
    shutil.rmtree(home / "windows")
    again = open_window()
    again.wait(again.side.pane.last_game.isVisible)
    again.press("Resume")
    assert again.moves == ["e4", "e5"] and again.driver.phase is Phase.PLAYING and len(again.titles) == 1
