"""Exporting and printing handouts in the window."""

import pytest
from PyQt6.QtCore import QEvent
from PyQt6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo
from PyQt6.QtWidgets import QApplication, QDialog, QLineEdit

from frontend.ui.files.handouts import Handouts
from tests.helpers import IS_WINDOWS, OTHER_PLATFORM, missing, only_on
from tests.study.test_handout import pdf_pages

THE_GAME, THE_FILE = "The game as PDF or web page…", "The whole file as PDF or web page…"
WORKING = "Making the handout…"
qt_print_dialog = only_on(not IS_WINDOWS, "Windows has a print dialog of its own")


@pytest.fixture
def open_games(open_window, tmp_path):
    """A window on the first game of a file, at its last move."""

    def open_(count, last=""):
        path = tmp_path / "games.pgn"
        path.write_text("".join(f'[Event "Lesson {n}"]\n\n1. e4 e5 *\n\n' for n in range(1, count + 1)) + last, "utf-8")
        app = open_window(file=path)
        app.tabs.show_tab(app.tab)
        app.keys("End")
        return app

    return open_


def export(app, command, path):
    app.command(command)
    app.dialog.findChild(QLineEdit).setText(str(path))
    app.dialog.accept()


def print_to_file(app, command, path):
    app.command(command)
    dialog = app.dialog
    assert isinstance(dialog, QPrintDialog)
    printer = dialog.printer()
    printer.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
    printer.setOutputFileName(str(path))
    dialog.done(QDialog.DialogCode.Accepted)
    return printer


def handouts_left(app):
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return app.window.findChildren(Handouts)


@pytest.mark.parametrize(
    ("make", "command"), [(export, THE_GAME), pytest.param(print_to_file, "The game…", marks=qt_print_dialog)]
)
def test_the_game_as_it_was_when_asked_for(open_games, tmp_path, make, command):
    app, path = open_games(2), tmp_path / "out.pdf"
    app.type("Nf3")
    app.command("Diagram in handouts")
    make(app, command, path)
    app.type("Nc6")
    app.wait(lambda: f"Saved as {path}." in app.notices)
    assert pdf_pages(path) == ["Lesson 1 1. e4 e5 2. Nf3 After 2. Nf3. Black to move. 1"]
    assert WORKING not in app.notices and not handouts_left(app)


@pytest.mark.parametrize(
    ("make", "command"), [(export, THE_FILE), pytest.param(print_to_file, "The whole file…", marks=qt_print_dialog)]
)
def test_the_whole_file_with_unsaved_changes_and_damage(open_games, tmp_path, make, command, problems):
    problems.expect("Ke3 is not legal")
    app, path = open_games(2, '[Event "Damaged"]\n\n1. d4 Ke3 *'), tmp_path / "out.pdf"
    app.type("Nf3")
    make(app, command, path)
    app.wait(lambda: "Saved as" in app.notices)
    assert pdf_pages(path) == ["Lesson 1 1. e4 e5 2. Nf3 Lesson 2 1. e4 e5 Damaged 1. d4 1"]
    assert "Ke3" in app.notices


def test_a_web_page_of_a_new_shogi_game(open_window, tmp_path):
    app, path = open_window(game="shogi"), tmp_path / "out.html"
    assert not app.action(THE_FILE).isEnabled()
    app.type("P-7f")
    export(app, THE_GAME, path)
    app.wait(lambda: "Saved as" in app.notices)
    assert "<b>1. P-7f</b>" in path.read_text("utf-8")


@qt_print_dialog
def test_cancelling_a_print_leaves_the_old_file(open_games, tmp_path):
    app, path = open_games(3000), tmp_path / "out.pdf"
    path.write_text("old")
    printer = print_to_file(app, "The whole file…", path)
    app.wait(printer.paintingActive)
    app.press("Cancel")
    assert not printer.paintingActive() and not handouts_left(app) and WORKING not in app.notices
    assert path.read_text("utf-8") == "old"


def test_of_two_exports_one_can_be_cancelled(open_games, tmp_path):
    app = open_games(3000)
    export(app, THE_FILE, tmp_path / "all.pdf")
    export(app, THE_GAME, tmp_path / "one.pdf")
    app.wait(lambda: "one.pdf" in app.notices)
    assert app.notices.count(WORKING) == 1
    app.press("Cancel")
    assert not handouts_left(app) and [path.name for path in tmp_path.glob("*.pdf")] == ["one.pdf"]


@qt_print_dialog
def test_a_dismissed_dialog_leaves_nothing_behind(app):
    for command in (THE_GAME, "The game…"):
        app.command(command)
        app.dialog.reject()
    assert not handouts_left(app) and WORKING not in app.notices


def test_a_missing_printer_is_named(app):
    if not IS_WINDOWS or QPrinterInfo.availablePrinterNames():
        missing(f"{OTHER_PLATFORM}: it needs a Windows without printers")
    app.command("The game…")
    assert "No printer is installed" in app.notices and not handouts_left(app)


@qt_print_dialog
def test_the_file_of_games_is_never_overwritten(open_games, tmp_path, problems):
    problems.expect("Give the handout another name.")
    app, path = open_games(1), tmp_path / "games.pgn"
    print_to_file(app, "The game…", path)
    assert "holds the games" in app.notices and path.read_text("utf-8").startswith("[Event")


def test_a_name_of_neither_kind_is_refused(app, tmp_path, problems):
    problems.expect("must end in .pdf or .html")
    export(app, THE_GAME, tmp_path / "out.doc")
    app.wait(lambda: "must end in .pdf or .html" in app.notices)
    assert WORKING not in app.notices and not (tmp_path / "out.doc").exists()
