"""Correcting a diagram beside its picture."""

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QColor, QImage
from PyQt6.QtTest import QTest

from frontend.game.outcome import Side
from frontend.scan.diagram import Clue, Diagram
from frontend.ui.pictures.diagram_editor import DiagramEditor, Pictured

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def diagram(rows, **more):
    shown = "".join("." * int(char) if char.isdigit() else char for char in rows.replace("/", ""))
    return Diagram(((0, 0), (8, 0), (8, 8), (0, 8)), shown, **more)


@pytest.fixture
def edit(app):
    def open_(*diagrams):
        paper = QImage(80, 80, QImage.Format.Format_RGB32)
        paper.fill(QColor("white"))
        editor = DiagramEditor(app.window, app.context, [Pictured(one, paper) for one in diagrams])
        editor.open()
        editor.grab()
        app.other_board = editor.board
        return editor

    return open_


def marked(app, widget):
    """Returns the names of the squares that are drawn with an orange frame."""
    image, board = widget.grab().toImage(), widget.board
    edges = {square: board.rect(square).adjusted(0, 1, 0, 0) for square in app.grid.places()}
    colours = {square: image.pixelColor(int(edge.center().x()), int(edge.top())) for square, edge in edges.items()}
    return sorted(app.grid.name(square) for square, colour in colours.items() if colour.name() == "#e8590c")


def test_a_doubt_is_marked_on_both_boards_until_it_is_edited_or_confirmed(app, edit):
    editor = edit(diagram("4k3/8/8/8/4P3/8/8/R3K3", doubts=(4, 36, 56)))
    assert marked(app, editor.board) == marked(app, editor.picture) == ["a1", "e4", "e8"]
    assert editor.picture.board.side == editor.board.board.side and "a1, e4, e8" in editor.doubts.text()
    app.drag("e4e4", RIGHT)
    QTest.mouseClick(editor.picture, LEFT, pos=editor.picture.board.rect(app.grid.square("a1")).center().toPoint())
    assert marked(app, editor.board) == marked(app, editor.picture) == ["e8"]
    app.press("They are right", editor)
    assert marked(app, editor.picture) == [] and editor.position.fen() == "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"


def test_turning_reads_the_picture_the_other_way_and_keeps_corrections(app, edit):
    editor = edit(diagram("3K3R/8/8/8/4P3/8/8/3k4", doubts=(0,), orientation_clue=Clue.POSITION))
    assert editor.bottom_source.text() == "Judged from the position." and "guess" in editor.side_source.text()
    app.drag("e4e5")
    editor.bottom.buttons[Side.SECOND].click()
    assert editor.position.fen() == "4k3/8/8/8/3P4/8/8/R3K3 b Q - 0 1" and marked(app, editor.board) == ["h1"]
    editor.side.buttons[Side.FIRST].click()
    assert editor.side_source.text() == editor.bottom_source.text() == "Your choice."
    app.press("White may castle long", editor)
    app.drag("d4d5")
    editor.accept()
    assert editor.position.fen() == "4k3/8/8/3P4/8/8/8/R3K3 w - - 0 1"
    assert (editor.diagram.is_flipped, editor.diagram.side_clue, editor.diagram.doubts) == (True, Clue.USER, ())


def test_an_illegal_position_says_why_and_can_be_corrected(app, edit, problems):
    problems.expect("each side needs a king")
    editor = edit(diagram("4k3/8/8/8/8/8/8/4Q2R"))
    assert "each side needs a king" in editor.problem.text() and not editor.confirm.isEnabled()
    app.click("e1")
    assert editor.confirm.isEnabled() and editor.position.fen() == "4k3/8/8/8/8/8/8/4K2R w K - 0 1"


def test_each_of_several_diagrams_keeps_its_own_corrections(app, edit):
    editor = edit(diagram("4k3/8/8/8/8/8/P7/4K3"), diagram("k7/8/8/8/8/8/8/7K", side=Side.SECOND, side_clue=Clue.MARK))
    app.drag("a2b2")
    editor.choices.setCurrentRow(1)
    assert editor.position.fen() == "k7/8/8/8/8/8/8/7K b - - 0 1" and "mark" in editor.side_source.text()
    editor.choices.setCurrentRow(0)
    assert editor.choices.isVisible() and editor.position.fen() == "4k3/8/8/8/8/8/1P6/4K3 w - - 0 1"
