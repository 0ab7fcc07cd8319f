"""Lists, a player's page and matches as tabs: getting to a game and back, and coming back after a restart."""

import pytest
from PyQt6.QtCore import QSize, Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QToolButton

from frontend.config import settings as keys
from frontend.match.match_file import load_match
from frontend.match.runner import Runner
from tests.library.helpers import command, pgn
from tests.ui.user import LEFT

GAMES = (
    pgn("1. e4 c5 2. Nf3", "1-0", White="Ana", Black="Bor", WhiteElo=2100, Date="2020.03.01")
    + pgn("1. d4 d5", "1/2-1/2", White="Ana", Black="Cene", WhiteElo=2000, Date="2010.01.01")
    + pgn("1. e4 e5", "0-1", White="Bor", Black="Cene")
    + pgn("1. c4 e5", "0-1", White="Ana", Black="Dora")
)


@pytest.fixture
def club(tmp_path):
    (file := tmp_path / "club.pgn").write_text(GAMES, "utf-8")
    return file


def arrange(app):
    app.games.filters.player.setText("ana")
    app.games.table.sortByColumn(3, Qt.SortOrder.DescendingOrder)
    assert app.listed() == [4, 2, 1]
    app.games.table.selectRow(1)


def is_arranged(app):
    return app.listed() == [4, 2, 1] and app.games.table.currentIndex().row() == 1


@pytest.mark.parametrize("kind", ["library", "file", "pasted"])
def test_a_list_comes_back_with_its_filter_order_and_row(open_window, club, kind):
    app = open_window()
    if kind == "library":
        command("import", club)
        app.shortcut("Ctrl+Shift+L")
    else:
        app.commands.files.open(club) if kind == "file" else app.commands.files.paste(GAMES)
    app.wait_for_library()
    arrange(app)
    titles = app.titles
    app.window.close()
    again = open_window()
    assert again.titles == titles and is_arranged(again) and again.games.filters.player.text() == "ana"
    again.shortcut("Ctrl+W")
    again.shortcut("Ctrl+Shift+T")
    assert is_arranged(again)
    again.keys("Return")
    again.wait_for_library()
    assert again.tabs.page is again.tab and again.model.game.tags["Black"] == "Cene"


def test_a_list_that_is_restored_keeps_its_row_however_soon_the_worker_answers(open_window, club):
    app = open_window(file=club)
    app.wait_for_library()
    arrange(app)
    fields = app.games.record()
    app.games.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    app.games.restore(fields)
    assert is_arranged(app)


def test_a_list_in_the_background_is_not_read_at_the_start(open_window, club):
    app = open_window(file=club)
    assert app.action("The whole file…").isEnabled() and not app.action("The game…").isEnabled()
    app.keys("Escape")
    app.window.close()
    again = open_window()
    again.wait_for_library()
    assert again.titles[1] == "club.pgn" and again.tabs.pages[1].games.model.where is None
    again.shortcut("Ctrl+G")
    assert again.listed() == [1, 2, 3, 4] and len(again.titles) == 2


def test_a_list_follows_its_file_and_says_when_that_is_gone(open_window, club, problems):
    problems.expect("club.pgn")
    app = open_window(file=club)
    page = app.tabs.page
    app.keys("Escape")
    club.write_text(GAMES + pgn("1. f4"), "utf-8")
    app.tabs.show_tab(page)
    assert app.listed() == [1, 2, 3, 4, 5]
    app.keys("Escape")
    club.unlink()
    app.tabs.show_tab(page)
    app.wait(lambda: page.games.notices.current)


def test_the_keyboard_goes_from_the_library_to_games_and_back(app, club):
    command("import", club)
    app.shortcut("Ctrl+Shift+L")
    app.wait_for_library()
    app.keys("Left")
    assert app.games.preview.moves.moves.ply == 2
    for keys_to_open, opponent, tabs in (("Return", "Cene", 1), ("Return", "Cene", 1), ("Ctrl+Return", "Dora", 2)):
        app.keys("Down")
        app.shortcut(keys_to_open)
        app.wait_for_library()
        assert app.tabs.page is app.tab and (app.model.game.tags["Black"], len(app.tabs.all)) == (opponent, tabs)
        app.shortcut("Ctrl+G")
        app.wait_for_library()
    app.keys("Escape")
    app.command("Previous game")
    app.shortcut("Ctrl+G")
    app.wait_for_library()
    assert app.games.table.currentIndex().row() == 2
    app.games.filters.player.setText("nobody")
    assert app.listed() == [] and app.games.empty.isVisible()
    app.press("Clear the filters", app.games.empty)
    assert app.listed() == [1, 2, 3, 4] and not app.games.empty.isVisible()


def test_each_figure_of_a_player_leads_to_its_games(open_window, club):
    command("import", club)
    app = open_window()
    app.command("Player's page…")
    app.tabs.page.name.setText("ana")
    app.window.close()
    app = open_window()
    app.wait_for_library()
    page, found = app.tabs.page, {}
    assert page.title == "Ana"
    for line in (one for one in page.lists[0].lines if one.act):
        line.act()
        found[line.cells[0]] = app.listed()
        assert len(found[line.cells[0]]) == int(line.cells[1])
    assert [found[name] for name in ("All games", "Wins", "Draws", "Losses")] == [[1, 2, 4], [1], [2], [4]]
    app.tabs.show_tab(page)
    page.plot.grab()
    QTest.mouseClick(page.plot, LEFT, pos=page.plot.rect().topLeft())
    assert app.listed() == [2]
    app.context.settings[keys.LANGUAGE] = "sl"
    assert app.tabs.page.title == "Knjižnica" and app.games.filters.side.itemText(1) != "With White"
    assert page.titles[0].text() == "Beli"


@pytest.mark.parametrize("game", ["chess", "shogi"])
def test_a_tournaments_figures_lead_to_its_games(app, tmp_path, game):
    if game == "shogi":
        pytest.importorskip("rsshogi")
    engines = ", ".join(f"{{engine: Pogon, name: {name}}}" for name in "ABC")
    (path := tmp_path / "cup.yaml").write_text(
        f"game: {game}\ngames: 1\ndepth: 1\nadjudication: {{max_moves: 6}}\nengines: [{engines}]\n", "utf-8"
    )
    runner = Runner(load_match(path), app.context.engines)
    with app.qtbot.waitSignal(runner.ended, timeout=120_000):
        runner.start()
    page = app.commands.matches.show(path)
    app.wait(lambda: not page.reader.is_running)
    assert page.runner is None and page.status.text() == "Ended: 3 of 3" and not page.pause.isVisible()
    assert page.standings.totals == runner.standings.totals and len(page.live.moves.moves.positions) > 1
    name = page.table.item(0, 1).text()
    page.table.cellClicked.emit(0, 2)
    listed = page.games.items_by_number.values()
    assert len(listed) == 2 and all(name in (item.text(1), item.text(2)) for item in listed)
    page.table.cellClicked.emit(0, 7)
    assert set(page.live.game.names) == {name, page.table.item(1, 1).text()} and page.games.topLevelItemCount() == 1
    app.press("All games", page)
    assert page.games.topLevelItemCount() == 3


def test_a_match_can_be_started_in_a_small_window(app):
    app.context.settings[keys.LANGUAGE] = "sl"
    app.window.resize(720, 420)
    app.command("New match…")
    page = app.tabs.page
    start = next(one for one in page.findChildren(QToolButton) if one.property("role") == "primary")
    QApplication.processEvents()
    assert app.window.size() == QSize(720, 420) and start.visibleRegion().boundingRect() == start.rect()
    assert page.form.visibleRegion().boundingRect().width() == page.form.width()
