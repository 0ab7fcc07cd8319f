"""What can be done to the selected games of a list."""

from PyQt6.QtCore import QItemSelectionModel, QPoint
from PyQt6.QtGui import QContextMenuEvent
from PyQt6.QtWidgets import QApplication

from frontend.ui.library.game_menu import GameEntry

GAMES = [f'[Event "Open"]\n[White "{name}"]\n[Black "X"]\n\n1. {move} *\n\n' for name, move in
         zip("ABCD", ("e4", "d4", "c4", "Nf3"), strict=True)]  # fmt: skip


def listed_file(app, path, text=None):
    path.write_bytes(text or "".join(GAMES).encode())
    app.commands.files.open(path)
    app.wait_for_library()
    return app.games


def select(games, *rows):
    flags = QItemSelectionModel.SelectionFlag
    games.table.selectRow(rows[0])
    for row in rows[1:]:
        games.table.selectionModel().select(games.model.index(row, 0), flags.Select | flags.Rows)


def pick(app, text):
    games = app.games
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(5, 5), QPoint(5, 5))
    QApplication.sendEvent(games.table.viewport(), event)
    action = next(one for one in games.menu.actions() if one.text().split("\t")[0] == text)
    games.menu.hide()
    assert action.isEnabled()
    action.trigger()
    app.wait_for_library()


def test_several_games_open_at_once(app, tmp_path):
    select(listed_file(app, tmp_path / "a.pgn"), 1, 3)
    pick(app, "Open")
    assert [tab.model.game.tags["White"] for tab in app.tabs.all] == ["A", "B", "D"]


def test_a_feature_adds_an_entry_that_gets_the_selected_games(app, tmp_path):
    found = []
    app.commands.library.game_entries.append(GameEntry("Copy", lambda games: games.with_selected_file(found.append)))
    select(listed_file(app, tmp_path / "a.pgn"), 2)
    pick(app, "Copy")
    assert "1. c4" in found[0].read_text() and found[0].read_text().count("[Event ") == 1
