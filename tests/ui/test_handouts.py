"""Exporting and printing handouts in the window."""

import pytest
from PyQt6.QtCore import QEvent
from PyQt6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo
from PyQt6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from frontend.config import settings as keys
from frontend.ui.controls import select
from frontend.ui.printing.dialog import PrintDialog
from frontend.ui.printing.job import HandoutJob
from tests.helpers import IS_WINDOWS, OTHER_PLATFORM, missing, only_on
from tests.study.test_handout import pdf_pages, pdf_text
from tests.training.test_worksheets import EXERCISES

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
    app.dialog.confirm.click()
    dialog = app.window.findChild(QPrintDialog)
    printer = dialog.printer()
    printer.setOutputFormat(QPrinter.OutputFormat.PdfFormat)
    printer.setOutputFileName(str(path))
    dialog.done(QDialog.DialogCode.Accepted)
    return printer


def previewed(app):
    """Returns the print dialog once its preview has ended or paused."""
    app.wait(lambda: app.window.findChild(PrintDialog))
    preview = (dialog := app.window.findChild(PrintDialog)).preview
    app.wait(lambda: preview.is_complete)
    return dialog


def save(app, dialog, path):
    dialog.save.click()
    chooser = app.window.findChild(QFileDialog)
    chooser.findChild(QLineEdit).setText(str(path))
    chooser.accept()
    app.wait(lambda: f"Saved as {path}." in app.notices)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return pdf_pages(path)


def handouts_left(app):
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return app.window.findChildren(HandoutJob)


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
    app.dialog.confirm.click()
    assert "No printer is installed" in app.dialog.status.text() and not handouts_left(app)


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


def test_the_preview_and_the_file_follow_the_choices(open_games, tmp_path):
    app = open_games(0, EXERCISES)
    app.command("Worksheet…")
    dialog = previewed(app)
    assert dialog.status.text() == "2 pages" and dialog.bottom.currentData() == "mover"
    dialog.parts["solutions"].setChecked(False)
    dialog.title.setText("Club <b>night")
    select(dialog.paper, "a5")
    select(dialog.orientation, True)
    (page,) = previewed(app).preview.pages
    assert page.pixmap().width() > page.pixmap().height()
    (text,) = save(app, dialog, tmp_path / "out.pdf")
    assert text.startswith("Club <b>night") and "6. " in text and "Solutions" not in text
    assert 'page width="595.0' in pdf_text(tmp_path / "out.pdf", "-bbox")
    assert app.tabs.context.settings[keys.PAPER] == "a5" and not app.window.findChild(PrintDialog)


def test_a_long_preview_waits_until_it_is_scrolled(open_games):
    app = open_games(3000)
    app.command("The whole file…")
    preview = app.dialog.preview
    app.wait(lambda: preview.pages and not preview.task.is_running)
    assert app.dialog.status.text() == "Pages so far: 6"
    app.wait(lambda: preview.verticalScrollBar().maximum() > 4 * preview.pages[0].pixmap().height())
    preview.verticalScrollBar().setValue(preview.verticalScrollBar().maximum())
    app.wait(lambda: len(preview.pages) > 6)
    app.dialog.reject()
    assert not preview.task.is_running


def test_games_without_exercises_say_so_and_can_still_be_printed(open_games):
    app = open_games(2)
    app.command("Worksheet…")
    dialog = previewed(app)
    assert "no exercise here" in dialog.preview.note.text() and not dialog.confirm.isEnabled()
    select(dialog.kind, False)
    assert len(previewed(app).preview.pages) == 1 and dialog.confirm.isEnabled() and dialog.preview.note.isHidden()


def test_a_worksheet_of_a_selection(open_games, tmp_path):
    app = open_games(0, EXERCISES)
    app.command("Games in this file…")
    games = app.tabs.page.games
    app.wait(lambda: games.model.rowCount() == 6)
    games.table.selectRow(2)
    next(entry for entry in games.entries if entry.text == "Worksheet…").run(games)
    sheet, solutions = save(app, previewed(app), tmp_path / "out.pdf")
    assert "1. White to move." in sheet and "2." not in sheet and "b8=N+" in solutions


def test_a_worksheet_of_puzzles_by_theme_and_rating(app, tmp_path):
    app.command("Worksheet of puzzles…")
    dialog = previewed(app)
    dialog.theme.setCurrentIndex(dialog.theme.findData("tsume"))
    dialog.highest.setValue(1)
    app.wait(lambda: dialog.preview.has_failed and "Widen the range" in dialog.preview.note.text())
    dialog.highest.setValue(4000)
    app.wait(lambda: dialog.order.material.problems)
    sheet, solutions = save(app, previewed(app), tmp_path / "out.pdf")
    assert sheet.startswith("Worksheet: Tsume") and sheet.count("to move.") == 6 and "Exercise 6" in solutions
