"""Excluding moves, locking an engine, and deep analysis, in the window."""

import pytest
from PyQt6.QtCore import QPoint, QRectF, Qt
from PyQt6.QtGui import QFont
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.drawing.painting import label_areas
from frontend.drawing.scene import Geometry, Shape
from frontend.message import Message
from tests.helpers import CHESS, installed, list_engines
from tests.ui.test_evaluator import analyse


def first_moves(lines):
    return [text[2].split()[1] for text in lines.texts() if text[2]]


def choose(app, *moves):
    app.command("Choose the moves to search…")
    for move in moves:
        view = app.dialog.list
        point = view.visualItemRect(app.dialog.items[move]).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)
    app.press("Search these")


def test_a_move_is_excluded_and_that_search_is_not_the_positions_score(app):
    app.drag("e2e4 d7d5 d1g4")
    lines, panel = analyse(app, 6), app.side.engines.analysis
    assert first_moves(lines)[0] == "Bxg4" and app.tab.bar.percent < 20
    assert app.board.scene.shapes[-1].label.startswith("−") and panel.cards[0].odds.percents[2] > 90
    lines.customContextMenuRequested.emit(QPoint(80, 4))
    menu = QApplication.activePopupWidget()
    assert menu.actions()[0].text() == "Exclude Bxg4"
    menu.actions()[0].trigger()
    menu.close()
    app.wait(lambda: len(lines.texts()) == 3)
    assert "Bxg4" not in first_moves(lines) and panel.strips[0].moves.label.text() == "Without Bxg4"
    assert app.tab.bar.percent is None
    app.press("All moves")
    assert first_moves(lines)[0] == "Bxg4" and not panel.strips[0].moves.isVisible()
    app.context.settings[keys.ARROW_SCORES] = False
    assert app.board.scene.shapes and not any(shape.label for shape in app.board.scene.shapes)


@pytest.mark.parametrize(
    ("command", "protocol", "is_able"),
    [("fairymax", "cecp", True), ("hoichess", "cecp", False), ("ethereal-chess", "uci", False)],
)
def test_an_engine_keeps_to_the_chosen_moves_or_the_window_says_that_it_cannot(
    open_window, home, command, protocol, is_able
):
    list_engines(home, spec := installed(command, protocol))
    app = open_window()
    app.context.settings[keys.ANALYSIS_ENGINE] = spec.name
    choose(app, "g2g4")
    panel = app.side.engines.analysis
    lines, strip = panel.cards[0].lines, panel.strips[0].moves.label
    if is_able:
        app.wait(lambda: lines.texts() and int(lines.texts()[0][1]) >= 5)
        assert first_moves(lines) == ["g4"] and strip.text() == "Only g4"
        app.press("All moves")
    else:
        app.wait(lambda: strip.text() == "This engine cannot exclude moves")
    app.wait(lambda: set(first_moves(lines)[:1]) - {"g4"})


def test_a_locked_engine_stays_and_its_line_keeps_its_source(app):
    app.type("e4 e5")
    app.keys("Left")
    lines, panel, locked = analyse(app, 4), app.side.engines.analysis, app.model.cursor
    app.command("Lock to this position")
    app.keys("Home")
    assert panel.analyses[0].position is locked.position and len(lines.texts()) == 3
    assert panel.strips[0].lock.label.text() == "Locked after 1. e4"
    assert not app.board.scene.shapes and app.tab.bar.percent is None
    lines.setFocus(Qt.FocusReason.TabFocusReason)
    app.keys("Down")
    depth = lines.texts()[1][1]
    app.keys("Return")
    assert app.model.cursor.parent is locked and app.side.score_source.isVisible()
    assert app.side.score_source.text().endswith(f"{panel.cards[0].title.text()} · depth {depth}")
    with app.model.document.edit() as game:
        game.remove(locked)
    assert panel.analyses[0].position is game.root.position and not panel.strips[0].lock.isVisible()


def test_deep_analysis_is_kept_on_closing_and_goes_on_after_a_restart(open_window, monkeypatch):
    installed("stockfish")
    app = open_window()
    app.context.settings.update({keys.DEEP_SECONDS: 0.02, keys.DEEP_POSITIONS: 1000})
    app.type("e4 e5")
    app.command("Deep analysis")
    app.press("Start here")
    job = app.panel("deep").runner.job
    app.keys("Home")
    app.wait(lambda: job.searched >= 3)
    assert len(app.panel("deep").lines.texts()) == 3 and app.movetext == "1. e4 e5 *"
    app.window.close()
    again = open_window()
    again.context.settings[keys.DEEP_POSITIONS] = 2
    panel, written = again.panel("deep"), again.movetext
    again.wait(lambda: panel.status.text() == f"Positions searched: {job.searched}")
    again.press("Go deeper")
    again.wait(lambda: panel.status.text() == f"Positions searched: {job.searched + 2}")
    assert panel.title.text() == "After 1… e5" and again.movetext != written
    again.command("Undo")
    assert again.movetext == written
    set_ban = again.context.engine_service.set_ban
    monkeypatch.setattr(again.context.engine_service, "set_ban", lambda reason: None)  # No game needs this ban.
    set_ban(Message("No help."))
    assert not panel.lines.texts() and not panel.start.isEnabled()


def test_labels_of_arrows_to_one_square_do_not_cover_each_other(qapp):
    geometry, font = Geometry.fitted(CHESS.grid, QRectF(0, 0, 480, 480), False), QFont()
    font.setPixelSize(11)
    arrows = [Shape((6, 0), (5, 2), colour, label="+0.31") for colour in "BY"]
    (top, one), (_, other) = label_areas(geometry, font, arrows)
    assert top.colour == "Y" and not one.intersects(other)
