"""What is in view at each size of the window."""

import pytest
from PyQt6.QtCore import QPoint, QSize
from PyQt6.QtWidgets import QApplication

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.rules import rules_for
from frontend.ui.context import AppContext
from frontend.ui.window import Launch, Window
from tests.helpers import list_engines, unruly


def studying(open_window, home, width, height):
    list_engines(home, unruly("plain"))
    (home / "settings.yaml").write_text("language: sl\nengines: {analysis: plain}")
    app = open_window()
    app.window.resize(width, height)
    app.type("e4 e5")
    app.command("Analyse")
    app.command("Write a comment")
    app.wait(lambda: app.side.engines.analysis.cards[0].lines.texts())
    return app


def is_whole(widget):
    """Whether it is shown, and no widget around it cuts it off."""
    outer = widget
    while not outer.isWindow():
        outer = outer.parentWidget()
        if not outer.rect().contains(widget.rect().translated(widget.mapTo(outer, QPoint()))):
            return False
    return widget.isVisible() and widget.height() >= widget.fontMetrics().height()


@pytest.mark.parametrize("size", [(720, 420), (1024, 700), (1920, 1080)])
def test_board_lines_notation_and_comment_are_in_view_together(open_window, home, size):
    app = studying(open_window, home, *size)
    notation, lines = app.side.notation, app.side.engines.analysis.cards[0].lines
    assert app.window.size() == QSize(*size) and app.board.board.area.height() >= 0.8 * size[1]
    assert all(map(is_whole, (lines, app.panel("comment").text, app.side.entry)))
    assert notation.viewport().rect().contains(notation.rect_of(app.model.cursor))


@pytest.mark.parametrize("command", ["New game…", "Set up a position…", "Tags…"])
def test_a_dialogs_buttons_are_on_a_small_screen(open_window, home, monkeypatch, command):
    room = QSize(716, 420)
    monkeypatch.setattr("frontend.ui.dialog.room_for", lambda _: room)
    app = studying(open_window, home, 720, 420)
    app.command(command)
    QApplication.processEvents()
    assert app.dialog.size().boundedTo(room) == app.dialog.size() and is_whole(app.dialog.buttons)


def test_each_player_stands_on_their_own_side_of_the_board_where_there_is_room(app):
    def area(widget):
        return widget.rect().translated(widget.mapTo(app.window, QPoint()))

    far, near = app.side.header.far, app.side.header.near
    for size, is_at_board in (((1366, 768), True), ((800, 450), False), ((720, 700), True)):
        app.window.resize(*size)
        QApplication.processEvents()
        board = area(app.board)
        assert is_whole(far) and is_whole(near)
        if is_at_board:
            assert area(far).bottom() < board.top() < board.bottom() < area(near).top()
            assert area(far).left() == area(near).left() == board.left()
        else:
            assert min(area(far).left(), area(near).left()) > board.right()
    app.command("Flip the board")
    assert (far.name, near.name) == ("White", "Black")


def test_a_panels_size_is_remembered(open_window, home):
    app = studying(open_window, home, 1024, 700)
    splitter, before = app.side.panels.parent(), app.side.panels.height()
    splitter.moveSplitter(splitter.sizes()[0] - 60, 1)
    app.window.close()
    assert Settings()[keys.PANEL_SHARE] > keys.PANEL_SHARE.default
    again = open_window()
    again.window.resize(1024, 700)
    again.wait(lambda: again.side.panels.height() > before + 50)


@pytest.mark.parametrize("game", ["chess", "shogi"])
def test_the_board_stays_where_the_first_frame_drew_it(qtbot, game):
    window = Window(AppContext(Settings()), Launch(rules_for(game).start()))
    qtbot.addWidget(window)
    window.show()
    QApplication.processEvents()
    first = window.first_frame.board
    drawn = first.mapTo(window, QPoint()), first.size()
    window.complete()
    QApplication.processEvents()
    board = window.tabs.current.board
    assert (board.mapTo(window, QPoint()), board.size()) == drawn
