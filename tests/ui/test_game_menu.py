"""What can be done to the selected games of a list."""

from PyQt6.QtCore import QItemSelectionModel, QPoint, Qt
from PyQt6.QtGui import QContextMenuEvent
from PyQt6.QtWidgets import QApplication

from frontend.config.paths import games_folder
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


def test_games_are_moved_deleted_and_sorted_in_their_file_and_all_is_undone(app, tmp_path):
    path, (a, b, c, d) = tmp_path / "a.pgn", GAMES
    games = listed_file(app, path)
    select(games, 0, 2)
    pick(app, "Move down")
    assert path.read_text() == b + a + c + d and games.selected_ranges() == [range(1, 3)]
    assert app.storage.origin.number == 2
    pick(app, "Delete")
    assert path.read_text() == b + d and (games_folder() / "deleted" / "a.pgn").read_text() == a + c
    games.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    app.wait_for_library()
    pick(app, "Put the file in this order")
    assert path.read_text() == d + b and app.listed(field="first") == ["D", "B"]
    app.window.activateWindow()
    games.table.setFocus()
    app.wait(games.table.hasFocus)
    for _ in range(3):
        app.shortcut("Ctrl+Z")
        app.wait_for_library()
    assert path.read_text() == a + b + c + d and app.listed(field="first") == list("ABCD")


def test_a_file_that_has_changed_since_it_was_listed_is_left_alone(app, tmp_path, problems):
    problems.expect("has changed meanwhile")
    select(listed_file(app, tmp_path / "a.pgn"), 1)
    (tmp_path / "a.pgn").write_text("".join(GAMES[1:]))
    pick(app, "Delete")
    assert (tmp_path / "a.pgn").read_text() == "".join(GAMES[1:]) and app.listed(field="first") == list("BCD")


def set_event(app, event):
    pick(app, "Tags…")
    app.dialog.fields["Event"].setText(event)
    app.dialog.accept()
    app.wait_for_library()


def test_tags_are_set_in_a_file_but_not_under_unsaved_changes(app, tmp_path, problems):
    problems.expect("Game 2 keeps its tags")
    games = listed_file(app, tmp_path / "a.pgn")
    first, page = app.tab, app.tabs.page
    select(games, 1)
    games.choose(in_new_tab=True)
    app.wait_for_library()
    app.type("e4")
    app.wait_for_disk()
    app.tabs.show_tab(page)
    app.wait_for_library()
    select(games, 0, 1, 3)
    set_event(app, "Cup")
    assert app.listed(field="event") == ["Cup", "Open", "Open", "Cup"] and first.model.game.tags["Event"] == "Cup"
    app.press("Undo")
    app.wait_for_library()
    assert (tmp_path / "a.pgn").read_text() == "".join(GAMES) and first.model.game.tags["Event"] == "Open"


def test_a_game_is_saved_into_a_collection_and_tagged_there(app):
    app.type("e4 e5")
    app.command("Save into a collection…")
    app.wait_for_library()
    app.dialog.collection.setEditText("Club")
    app.dialog.accept()
    app.wait_for_library()
    assert "Saved in Club" in app.notices
    app.type("Nf3")
    app.save()
    games = app.commands.library.show_list()
    assert app.listed(field="plies") == [3, 3]
    before = app.listed(field="event")
    games.table.selectAll()
    set_event(app, "Cup")
    assert app.listed(field="event") == ["Cup", "Cup"] and app.model.game.tags["Event"] == "Cup"
    app.press("Undo")
    assert app.listed(field="event") == before


def test_selected_games_of_a_file_are_saved_into_a_collection(app, tmp_path):
    select(listed_file(app, tmp_path / "a.pgn"), 1, 2)
    pick(app, "Save into a collection…")
    app.dialog.collection.setEditText("Club")
    app.dialog.accept()
    app.wait_for_library()
    assert app.listed(app.commands.library.show_list(), "first") == ["B", "C"]
