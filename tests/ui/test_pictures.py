"""A picture that is pasted, dropped or opened becomes a position."""

import base64
import importlib.util
from dataclasses import replace

import pytest
from PyQt6.QtCore import QMimeData, QPointF, Qt, QUrl
from PyQt6.QtGui import QDropEvent
from PyQt6.QtWidgets import QApplication, QDialog

from frontend.message import Message
from frontend.scan.pictures import as_png
from frontend.ui.pictures import offered
from frontend.ui.pictures.diagram_editor import DiagramEditor, Pictured
from tests.scan.drawn import ENDING, SPANISH, drawn, saved

PASTE = "Paste a position, a game or moves"


@pytest.fixture(autouse=True)
def _empty_clipboard(qapp):
    yield
    QApplication.clipboard().clear()


def mime(text=None, image=None, files=(), **formats):
    data = QMimeData()
    if text:
        data.setText(text)
    if image:
        data.setImageData(image)
    if files:
        data.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    for name, contents in formats.items():
        data.setData(name, contents)
    return data


def drop(app, data):
    copy, left = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton
    app.window.dropEvent(QDropEvent(QPointF(), copy, data, left, Qt.KeyboardModifier.NoModifier))


def read(app):
    """Waits for the reading, and returns the dialog that it has opened, if any."""
    app.wait(lambda: not app.commands.pictures.reader.jobs)
    return next((one for one in app.window.findChildren(DiagramEditor) if one.isVisible()), None)


def test_a_pasted_screenshot_gets_a_tab_beside_the_game_in_progress(app):
    app.drag("d2d4")
    game = app.tab
    QApplication.clipboard().setImage(drawn(SPANISH, flipped=True))
    app.command(PASTE)
    assert "Reading the picture" in app.notices
    editor = read(app)
    assert editor.board.flipped and not editor.choices.isVisible() and not app.notices
    app.press("White", editor.side)
    app.press("Use this position", editor)
    assert app.model.cursor.position.fen() == SPANISH and app.model.flipped
    assert app.tabs.all == [game, app.tab] and game.model.cursor.position.notation == "d4"

    app.window.resize(1000, 640)
    QApplication.clipboard().setImage(app.window.grab().toImage())
    app.command(PASTE)
    assert read(app).position.fen().split()[0] == SPANISH.split()[0]


def test_files_share_a_dialog_and_a_bad_one_costs_only_itself(open_window, tmp_path, problems):
    problems.expect("empty.png: No chess board was found", "phone.heic is in the format HEIC")
    (tmp_path / "phone.heic").write_bytes(b"\0\0\0\x18ftypheic")
    files = [saved(tmp_path / "šah 将棋.jpg", SPANISH, ENDING), saved(tmp_path / "empty.png"), tmp_path / "phone.heic"]
    app = open_window(files=files)
    editor = read(app)
    assert editor.choices.count() == 2 and "No chess board" in app.notices and "HEIC" in app.notices
    drop(app, mime(files=[saved(tmp_path / "more.webp", SPANISH)]))
    assert read(app) is editor and (editor.choices.count(), editor.choices.currentRow()) == (3, 2)
    editor.choices.setCurrentRow(1)
    editor.accept()
    assert app.model.cursor.position.fen() == ENDING and len(app.tabs.all) == 1


def test_the_position_editor_takes_a_picture_and_keeps_its_own_work_on_cancel(app, problems):
    problems.expect("each side needs a king")
    app.command("Set up a position…")
    plain = app.dialog
    app.press("Empty board", plain)
    QApplication.clipboard().setImage(drawn(ENDING))
    for closing in (QDialog.reject, DiagramEditor.accept):
        assert plain.isVisible() and not plain.board.scene.pieces
        app.qtbot.keyClick(plain.fen, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        closing(read(app))
    assert app.model.cursor.position.fen() == ENDING and not plain.isVisible()


def test_shogi_is_told_that_only_chess_is_read(open_window, problems):
    problems.expect("only chess diagrams")
    app = open_window(game="shogi")
    drop(app, mime(image=app.board.grab().toImage()))
    assert read(app) is None and "only chess diagrams" in app.notices


def test_a_browsers_picture_is_taken_from_its_data_and_never_from_its_address(app, problems):
    problems.expect("only the address of a picture")
    png, address = as_png(drawn()), "http://127.0.0.1:9/board.png?size=8"
    inline = "data:image/png;base64," + base64.b64encode(png).decode()
    for data in (mime(address, **{'application/octet-stream;name="board.png"': png}), mime(inline)):
        assert offered.picture_bytes(data, "") == png and not offered.has_own_text(data)
    drop(app, mime(address))
    assert "only the address" in app.notices and not app.commands.pictures.reader.jobs


def test_text_that_is_a_position_goes_before_a_picture_of_that_text(app):
    drop(app, mime(ENDING, drawn()))
    assert app.model.cursor.position.fen() == ENDING and not app.commands.pictures.reader.jobs
    drop(app, mime("Our puzzle of the week", drawn()))
    assert app.commands.pictures.reader.jobs
    app.press("Cancel")
    assert not app.commands.pictures.reader.jobs and not app.notices


def test_no_picture_is_read_while_help_is_banned(app, problems, monkeypatch):
    problems.expect("A rated game is on")
    drop(app, mime(image=drawn(ENDING)))
    set_ban = app.context.engine_service.set_ban
    monkeypatch.setattr(app.context.engine_service, "set_ban", lambda reason: None)  # No game needs this ban.
    set_ban(Message("A rated game is on."))
    assert not app.commands.pictures.reader.jobs
    drop(app, mime(image=drawn(ENDING)))
    assert not app.commands.pictures.reader.jobs and "A rated game is on" in app.notices


def test_a_missing_extra_is_named_before_a_file_is_asked_for(app, problems, monkeypatch):
    problems.expect("needs OpenCV")
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "cv2" else find(name))
    app.command("Position from a picture…")
    assert 'pip install ".[scan]"' in app.notices and not app.window.findChildren(QDialog)


def test_all_diagrams_of_a_picture_become_a_list_once_each_is_possible(open_window, tmp_path, problems):
    problems.expect("impossible")
    app = open_window(files=[saved(tmp_path / "page.png", SPANISH, ENDING)])
    editor = read(app)
    app.press("White", editor.side)
    editor.rights["K"].click()
    kingless = replace(editor.diagram, shown=editor.diagram.shown.replace("k", "."))
    editor.add([Pictured(kingless, editor.picture.image)])
    editor.choices.setCurrentRow(1)
    app.press("Use all diagrams", editor)
    assert editor.isVisible() and editor.choices.currentRow() == 2 and editor.problem.text()
    editor.fen.setText(ENDING)
    editor.fen.textEdited.emit(ENDING)
    app.press("Use all diagrams", editor)
    app.wait(lambda: app.listed(field="event") == ["Diagram 1", "Diagram 2", "Diagram 3"])
    assert app.model.cursor.position.fen() == SPANISH.replace(" KQ", " Q")
