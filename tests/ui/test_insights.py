"""The Insights page, by mouse."""

import pytest
from PyQt6.QtCore import Qt

from frontend.config.paths import data_folder
from frontend.library.filters import Filter
from frontend.training import drill
from frontend.training.cards import Kind
from frontend.training.people import people
from tests.helpers import program
from tests.library.helpers import command, pgn
from tests.training.test_mistakes import MISSED

LOST = pgn("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#", "1-0", White="Pogon (800)", Black="Human")


def click(app, view, point):
    app.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)


def test_a_new_user_finds_something_to_train_after_one_game(app, monkeypatch, tmp_path, compiled):
    program("stockfish")
    for pause in ("QUICK_MS", "REPLY_MS"):
        monkeypatch.setattr(drill, pause, 0)
    (data_folder() / "games").mkdir(exist_ok=True)
    (data_folder() / "games/lost.pgn").write_text(LOST, "utf-8")
    app.tabs.rail.buttons["insights.show"].click()
    page = app.tabs.page
    app.wait(lambda: page.report and page.report.compared == 1)
    card = page.cards[0]
    assert "too early" in page.verdict.text() and (card.kind.text(), card.title.text()) == (
        "Early sign",
        "Mate, allowed",
    )
    app.wait(lambda: not app.commands.training.trainer.service.miner)
    assert page.table.lines[0].cells[1] == "You" and "New cards" not in app.notices
    cases = page.pane.cases
    assert page.pane.title.text() == "Mate, allowed" and "Qxf7#" in cases.shown(0).text and not page.grab().isNull()

    page.write(tmp_path / "me.html")
    app.wait((tmp_path / "me.html").exists)
    click(app, cases, cases.visualRect(cases.model().index(0)).center())
    app.wait(lambda: app.tabs.page is not page)
    assert app.model.cursor.position.notation == "Nf6" and app.model.flipped

    app.tabs.show_tab(page)
    table = page.table
    click(app, table, table.link_area(table.visualRect(table.currentIndex())).center())
    app.wait(lambda: app.driver.exercise and app.driver.can_move)
    assert app.driver.exercise.played == "g8f6"
    app.driver.next_wanted.emit()
    assert app.driver.exercise.kind is Kind.PUZZLE
    assert app.driver.exercise.start.line(step.move for step in app.driver.exercise.steps)[-1].outcome()


def test_another_player_is_analysed_only_on_request_and_the_page_comes_back(app, tmp_path):
    (file := tmp_path / "games.pgn").write_text(MISSED, "utf-8")
    command("import", file)
    page = app.commands.insights.show()
    app.wait(lambda: "Play a game" in page.empty.headline.text())
    app.commands.library.show_list(Filter("Imported", player="Bor"))
    app.press("Insights", app.tabs.page)
    app.wait(lambda: page.report and page.report.waiting)
    assert page.analyse.text() == "Analyse the games (1)" and not people()
    assert not page.other_game.isVisible()
    page.analyse.click()
    assert page.analyse.text() == "Stop"
    page.analyse.click()
    page.filters.date.setText("never")
    assert "not a date" in page.empty.headline.text()
    page.filters.date.setText("1990")
    app.wait(lambda: "passes the filters" in page.empty.headline.text())
    record = page.record()
    app.tabs.close_tab(page)
    again = app.tabs.reopen({"page": "insights", **record})
    assert again is not page and again.record() == record and again.title == "Insights: Bor"


def test_a_link_leads_to_the_other_game(app, tmp_path):
    pytest.importorskip("rsshogi")
    (shogi := tmp_path / "a.kif").write_text("手合割：平手\n先手：Bor\n1 ７六歩(77)\n", "utf-8")
    (chess := tmp_path / "a.pgn").write_text(MISSED + pgn(), "utf-8")
    command("import", shogi, chess)
    page = app.commands.insights.show(Filter(player="Bor"))
    app.wait(lambda: page.report and len(page.report.waiting) == 2)
    app.press("Shogi (1)", page)
    app.wait(lambda: page.report.family == "shogi" and len(page.report.waiting) == 1)
