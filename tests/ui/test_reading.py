"""A PDF book is read beside a board."""

from dataclasses import replace

import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.config.i18n import say
from frontend.config.paths import games_folder
from frontend.game.outcome import Side
from frontend.message import Message
from frontend.scan.books.exercises import Omission
from frontend.scan.books.lines import Line
from frontend.scan.books.pdf import Pdf
from frontend.scan.books.records import Corrected, Spot
from frontend.scan.books.scanning import scan_page
from frontend.scan.books.store import BookStore
from frontend.training.cards import Grade, Kind
from frontend.training.puzzles import starter_set
from frontend.ui.pictures.diagram_editor import DiagramEditor
from tests.scan.books.pages import BACK_RANK, OPERA, bare_pdf, diagram_at, write_pdf
from tests.ui.user import LEFT

QUIET = "6k1/5ppp/8/8/8/8/5PPP/6K1"
PROMOTES = "8/P7/1k6/8/8/8/8/6K1"
"""A new rook would win too, which is no second solution."""
BLACK_MATES = "3r2k1/5pp1/7p/8/8/8/R4PPP/6K1"
PAGES = [
    (f"{OPERA}\nWhite to move\n\n\n\n13.Rxd7! Rxd7 (13...Nxd7 14.Bxe7)\n14.Rd1 Qe6 15.Nf3", OPERA, {}),
    (f"{BACK_RANK}\nWhite to move", BACK_RANK.replace("r4", "b4"), {"doubts": (48,)}),
    (BLACK_MATES, BLACK_MATES, {}),
    (QUIET, QUIET, {}),
    (QUIET, QUIET.replace("k", "q"), {}),
]


def corners_on_the_page(picture, placement, more):
    scale = picture.shape[0] / 595
    corners = tuple((x * scale, y * scale) for x, y in ((60, 70), (252, 70), (252, 262), (60, 262)))
    return [replace(diagram_at(0, 0, placement, **more), corners=corners)]


@pytest.fixture
def book(qapp, tmp_path):
    """The book has been scanned before, and two of its diagrams were misread."""
    pdf = Pdf(path := write_pdf(tmp_path / "Tactics.pdf", *(text for text, *_ in PAGES)))
    store = BookStore(pdf.key())
    for number, (_, placement, more) in enumerate(PAGES, 1):
        store.put(scan_page(pdf, number, lambda picture: corners_on_the_page(picture, placement, more)))  # noqa: B023
    store.close()
    pdf.close()
    return path


def opened(app):
    app.wait(lambda: app.tab.is_open and app.tab.book.is_read(app.tab.view.page))
    return app


def click(app, page, box):
    view = app.tab.view
    view.reveal(page, box)
    QTest.mouseClick(view.canvas, LEFT, pos=view.rect_of(page, box).center().toPoint())


def click_diagram(app, page):
    click(app, page, app.tab.view.box_of(Spot(page, 0)))
    app.wait(lambda: app.tab.view.chosen == (page, 0))


def click_move(app, place):
    click(app, 1, app.tab.book.moves_on(1)[place].box)


def fen(app):
    return app.model.cursor.position.fen()


def test_diagrams_are_found_and_moves_are_played(open_window, tmp_path, problems, home):
    path = write_pdf(tmp_path / "Opera.pdf", PAGES[0][0])
    app = opened(open_window(file=path))
    assert app.titles == ["Opera"] and app.context.settings[keys.RECENT] == [str(path)]
    click_diagram(app, 1)
    assert fen(app) == f"{OPERA} w k - 0 13" and not app.model.game.root.children
    click_move(app, 3)
    assert app.moves == ["Rxd7", "Nxd7", "Bxe7"]
    assert [
        isinstance(one.line, Line) and app.tab.book_board.shows(one.line) for one in app.tab.book.moves_on(1)
    ].count(True) == 1
    problems.expect("Nf3 is not legal")
    click_move(app, 6)
    assert app.moves == ["Rxd7", "Nxd7", "Bxe7"] and "Nf3 is not legal in this position." in app.notices
    app.wait_for_disk()
    assert not list(home.glob("games/*.pgn"))
    app.wait(lambda: app.tab.view.tiles.is_complete)
    view = app.tab.view
    square = view.rect_of(1, view.box_of(Spot(1, 0))).topLeft().toPoint() + QPoint(4, 4)
    assert view.canvas.grab().toImage().pixelColor(square).name() == app.model.look.light.colour.name()


def test_analysis_corrections_and_the_place_come_back(open_window, book, tmp_path, problems):
    problems.expect("Doubtful squares: a2")
    app = opened(open_window(file=book))
    click_diagram(app, 1)
    app.type("Kb1")
    app.shortcut("Alt+PgDown")
    app.wait(lambda: app.tab.view.chosen == (2, 0))
    assert "in My games" in app.notices and app.tab.diagram_bar.warning.text() == "Doubtful squares: a2."
    app.press("Correct…")
    app.wait(lambda: app.tab.findChild(DiagramEditor))
    editor = app.dialog
    editor.fen.setText(f"{BACK_RANK} w - - 0 1")
    editor.fen.textEdited.emit(editor.fen.text())
    editor.confirm.click()
    app.wait(lambda: fen(app).startswith(BACK_RANK))
    app.press("White to move")
    app.wait(lambda: app.model.cursor.position.side is Side.SECOND)
    app.shortcut("Ctrl++")
    place = app.tab.view.bookmark
    app.window.close()

    app = opened(open_window())
    assert (app.titles, app.tab.view.chosen, fen(app)) == (["Tactics"], (2, 0), f"{BACK_RANK} b - - 0 1")
    assert app.tab.view.bookmark == place and place.zoom > 1
    app.command("Close the tab")
    app.once_let_go(lambda: book.rename(tmp_path / "Moved.pdf"))
    app.commands.files.open(tmp_path / "Moved.pdf")
    assert opened(app).tab.view.bookmark == place and not app.tab.book.figures[2][0].diagram.doubts
    click_diagram(app, 1)
    assert app.movetext == "13. Kb1 *"
    click_diagram(app, 3)
    app.press("Turn it round")
    app.wait(lambda: app.model.flipped and fen(app).startswith(BLACK_MATES[::-1]))


def test_all_diagrams_become_exercises_once_or_a_file(open_window, book, tmp_path, problems):
    problems.expect("Doubtful squares: a2")
    app = opened(open_window(file=book))
    tab, deck = app.tab, app.commands.training.trainer.service.deck
    app.commands.reading.export(tab, tmp_path / "all.pgn")
    app.wait(lambda: "Left out: 1" in app.notices)
    text = (tmp_path / "all.pgn").read_text("utf-8")
    assert text.count("[Page ") == 4 and "13. Rxd7 $1 Rxd7 ( 13... Nxd7 14. Bxe7 )" in text
    tab.book.correct(Spot(1, 0), _corrected(tab, 1, PROMOTES))

    app.command("Add all diagrams to my training")
    app.wait(lambda: "New exercises: 2. Already in your training: 0. Left out: 3." in app.notices)
    app.press("Which were left out?")
    groups = [app.dialog.tree.topLevelItem(at) for at in range(3)]
    assert [(one.text(0), one.child(0).text(0)) for one in groups] == [
        (f"{reason.value} (1)", f"Page {page}, diagram 1")
        for reason, page in ((Omission.DOUBTFUL, 2), (Omission.IMPOSSIBLE, 5), (Omission.NO_SOLUTION, 4))
    ]
    app.dialog.confirm.click()
    app.wait(lambda: tab.view.chosen == (2, 0))
    app.command("Diagrams that were left out…")
    app.dialog.reject()

    tab.book.correct(Spot(1, 0), _corrected(tab, 1, QUIET))
    app.command("Add all diagrams to my training")
    app.wait(lambda: "New exercises: 0. Already in your training: 1." in app.notices)
    assert deck.count(Kind.PUZZLE) == deck.counts().new == 1
    other = starter_set()[0].card()
    deck.put([(other, deck.now() + 1)])
    assert deck.next_card().key == other.key
    tab.book.unreadable[4] = Message("It is damaged.")
    problems.expect("could not be scanned: 4.")
    problems.expect("It is damaged.")
    app.command("Add all diagrams to my training")
    app.wait(lambda: "could not be scanned: 4." in app.notices)
    left = deck.new_left()
    app.press("Train", within=tab)
    assert say(app.driver.exercise.title) == "Tactics, page 3"
    app.wait(lambda: app.driver.can_move)
    app.type("Rd1")
    assert deck.rows("SELECT grade FROM answers") == [(Grade.GOOD,)] and deck.new_left() == left - 1


def test_a_second_window_takes_in_the_first_ones_work_and_never_replaces_it(open_window, book, problems):
    first, second = opened(open_window(file=book)), opened(open_window(file=book))
    for app in (first, second):
        click_diagram(app, 4)
    first.tab.book.correct(Spot(4, 0), _corrected(first.tab, 4, PROMOTES))
    problems.expect("corrected in another window")
    second.command("Give the diagram's move to the other side")
    second.wait(lambda: fen(second).startswith(f"{PROMOTES} w"))
    assert first.tab.book.store.corrections() == {4: 1}

    for app in (first, second):
        click_diagram(app, 1)
    for app, move in ((first, "Kb1"), (second, "a3")):
        app.type(move)
        app.model.document.storage.flush()
    assert "Another window has analysed" in second.notices
    click_diagram(second, 3)
    click_diagram(second, 1)
    assert second.model.game.root.child("c1b1") and len(list(games_folder().glob("*.pgn"))) == 2


def _corrected(tab, page, placement):
    old = tab.book.figures[page][0].diagram
    return Corrected(**vars(old) | {"shown": diagram_at(0, 0, placement).shown})


def test_pages_turn_by_keys_number_and_outline_and_a_change_is_noticed(open_window, tmp_path, problems):
    marks = ["<< /First 51 0 R /Last 51 0 R >>", "<< /Title (<b>Pins</b>) /Dest [9 0 R /Fit] >>"]
    pages = [("/MediaBox [0 0 595 842]", "")] * 6
    app = open_window(file=(path := bare_pdf(tmp_path / "a.pdf", *pages, catalogue="/Outlines 50 0 R", more=marks)))
    app.wait(lambda: app.tab.is_open)
    view, pane = app.tab.view, app.tab.pane
    app.keys("PageDown", "PageDown")
    assert view.page == pane.number.value() > 1
    app.keys("End")
    assert view.page == 6
    app.shortcut("Ctrl+J")
    app.keys("2", "Return")
    assert view.page == 2 and view.hasFocus()
    app.shortcut("Ctrl+-")
    assert view.page_rect(2).width() < 0.9 * view.canvas.width()
    app.shortcut("Ctrl+0")
    assert view.page_rect(2).width() > 0.95 * view.canvas.width()
    app.command("Contents")
    QTest.mouseClick(pane.outline.viewport(), LEFT, Qt.KeyboardModifier.NoModifier, QPoint(20, 8))
    assert view.page == 4 and pane.outline.currentItem().text(0) == "<b>Pins</b>"

    bare_pdf(path, *pages[:5])
    app.command("Zoom in")
    app.wait(lambda: "has been changed by another program" in pane.note.advice.text())
    problems.expect("has changed since you last read it")
    app.press("Open it again")
    app.wait(lambda: app.tab.book.pages == 5)
    assert view.page == 4 and "has changed since you last read it" in app.notices
    app.window.close()
    app.once_let_go(path.unlink)
    problems.expect("no such file")
    assert "The tab “a” was set aside" in open_window().notices


def test_a_damaged_book_says_so_and_keeps_its_tab_from_other_games(open_window, tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(b"%PDF-1.4 and no more")
    app = open_window(file=path)
    app.wait(lambda: "is damaged" in app.tab.pane.note.advice.text())
    assert not app.action("Next diagram").isEnabled()
    app.commands.files.paste(f"{OPERA} w")
    assert len(app.titles) == 2 and not app.action("Next diagram").isVisible()
