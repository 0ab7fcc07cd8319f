"""Searching the library by pattern, pawns and comment in the window."""

import json

import pytest
from PyQt6.QtTest import QTest

from frontend.library.filters import Filter
from frontend.library.requests import Listed
from frontend.ui.library.filter_record import filter_record, recorded_filter
from tests.library.helpers import command, pgn
from tests.library.test_patterns import CARLSBAD, REVERSED
from tests.ui.test_library import browse
from tests.ui.user import LEFT

GAMES = pgn(f"{CARLSBAD} {{A minority attack follows.}} Nf6 6. Bd3", "1-0") + pgn(REVERSED, "0-1") + pgn()


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "masters.pgn").write_text(GAMES, "utf-8")
    command("import", file, "--into", "Masters")
    return file


def choose(box, text):
    box.setCurrentIndex(index := box.findText(text))
    box.activated.emit(index)


def test_a_structure_is_found_shown_excluded_and_recorded(file, app):
    games = browse(app)
    filters = games.filters
    filters.more.click()
    choose(filters.pawns, "Carlsbad")
    assert app.listed(games) == [1] and games.preview.moves.moves.ply == 9
    choose(filters.pawns, "Set up on a board…")
    assert app.dialog.text == "8/pp3ppp/2p5/3p4/3P4/4P3/PP3PPP/8"
    app.dialog.reject()
    filters.either_colour.click()
    filters.outcome.setCurrentIndex(filters.outcome.findData("0-1"))
    assert app.listed(games) == [2]
    filters.exclusions.link.click()
    filters.exclusions.menu.actions()[0].trigger()
    filters.exclusions.menu.hide()
    assert app.listed(games) == [1] and filters.outcome.currentIndex() == 0
    assert recorded_filter(json.loads(json.dumps(filter_record(games.model.wanted)))) == games.model.wanted
    filters.exclusions.buttons[0].click()
    assert app.listed(games) == [1, 2]
    games.choose()
    app.wait_for_library()
    assert app.model.cursor.ply == 9
    app.command("Games like this…")
    assert app.listed(games) == [1, 2] and filters.pawns.currentText().startswith("Pawns: a2 b2 d4 e3")


def test_a_pattern_is_set_up_on_a_board(file, app, problems):
    problems.expect("not a placement")
    games = browse(app)
    games.filters.more.click()
    choose(games.filters.pattern, "Set up on a board…")
    dialog = app.dialog
    assert not dialog.confirm.isEnabled()
    QTest.keyClicks(dialog.placement, "x")
    assert "not a placement" in dialog.problem.text()
    dialog.board.brush = "wb"
    QTest.mouseClick(dialog.board, LEFT, pos=dialog.board.board.rect((3, 2)).center().toPoint())
    app.press("Search", dialog)
    assert app.listed(games) == [1] and games.model.wanted.pattern == "8/8/8/8/8/3B4/8/8"


def test_a_long_search_shows_its_first_games_goes_on_and_stops(file, app, monkeypatch):
    games, ask = browse(app), app.context.library.ask
    asked, shares = [], iter([0.25, 0.5])

    def ask_as_if_slow(owner, request, answered, *rest):
        def answer(found):
            if isinstance(found, Listed):
                asked.append(request)
                found = found._replace(share=next(shares))
            answered(found)
            if isinstance(found, Listed) and found.share == 0.5:
                assert "Found so far: 1" in games.status.text()
                app.press("Stop", games)

        ask(owner, request, answer, *rest)

    monkeypatch.setattr(app.context.library, "ask", ask_as_if_slow)
    games.show_filter(Filter(text="minority"))
    assert app.listed(games) == [1] and [one.continues for one in asked] == [0, asked[0].listing]
    assert "Stopped after 50%" in games.status.text() and not games.stop.isVisible()


def test_the_comments_of_a_plain_file_are_searched(file, open_window):
    app = open_window(file=file)
    games = app.games
    games.filters.comment.setText("minority")
    assert games.kind == "file" and app.listed(games) == [1]
