"""A study board is no game in play, and one move refreshes each view once."""

import pytest
from PyQt6.QtCore import QDate
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QCalendarWidget, QToolButton

from frontend.config import settings as keys
from frontend.document import my_games
from frontend.game.clock import TimeControl
from frontend.library.records import Order
from frontend.play.driver import Actions, Driver
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.ui.controls import select
from frontend.ui.library.game_model import COLUMNS, GameModel
from frontend.ui.play.study_pane import StudyPane
from frontend.ui.tab_model import Pane
from tests.helpers import list_engines, unruly
from tests.study.test_verdict import games_in

REPEATED = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"
SENNICHITE = "2h3h 8b7b 3h2h 7b8b " * 3


def buttons(app):
    QApplication.processEvents()
    shown = [one for one in app.side.buttons.findChildren(QToolButton) if one.isVisible()]
    return {one.text(): one for one in sorted(shown, key=QToolButton.x)}


def tag(app, result=None, **fields):
    app.command("Tags…")
    dialog = app.dialog
    for name, text in fields.items():
        dialog.fields[name].setText(text)
    if result:
        select(dialog.winner, result)
    dialog.accept()
    return dialog


@pytest.mark.parametrize(
    ("game", "fen", "moves", "words", "next_move"),
    [
        ("chess", None, REPEATED, "repeated", "e4"),
        ("chess", "7k/8/8/8/8/8/R7/K7 w - - 99 80", "Rb2", "Fifty moves", "Kg8"),
        ("chess", "7k/8/8/8/8/8/r7/K6N w", "Kxa2", "Neither side", "Kg8"),
        ("shogi", None, SENNICHITE, "repeated", "7g7f"),
    ],
)
def test_a_draw_is_only_announced_and_the_game_goes_on_after_a_restart(open_window, game, fen, moves, words, next_move):
    app = open_window(fen=fen, game=game)
    app.type(moves)
    assert words in app.result and "Claim a draw" in buttons(app) and app.model.game.outcome is None
    app.window.close()
    again = open_window()
    assert "Claim a draw" in buttons(again) and games_in(again.saved())[0].outcome is None
    again.type(next_move)
    [saved] = games_in(again.saved())
    assert saved.end.ply == len(moves.split()) + 1 and saved.outcome is None


def test_a_claimed_draw_is_the_result_and_later_moves_are_analysis(app):
    app.type(REPEATED)
    app.press("Claim a draw")
    assert "Draw by repetition" in app.result
    app.type("e4")
    assert app.movetext.endswith("Ng8 ( 4... Ng8 5. e4 ) 1/2-1/2")


def test_two_players_is_a_real_game_also_after_a_restart(app, open_window):
    app.command("Two players")
    app.type("e4 e5")
    assert '[Event "Casual game"]' in app.saved() and "Resign" in buttons(app)
    app.window.close()
    again = open_window()
    again.type(REPEATED)
    assert "Draw by repetition" in again.result and not again.driver.can_move


@pytest.mark.parametrize(("game", "moves"), [("chess", "e4 e5 Nf3 Nc6"), ("shogi", "7g7f 3c3d 2g2f 8c8d")])
def test_a_scoresheet_goes_on_under_its_result(open_window, game, moves):
    app, moves = open_window(game=game), moves.split()
    tag(app, "0-1")
    app.type(" ".join(moves[:3]))
    app.command("Take back")
    app.type(moves[2])
    app.window.close()
    assert not my_games.unfinished_games()
    again = open_window()
    again.type(moves[3])
    [saved] = games_in(again.saved())
    assert (saved.end.ply, len(list(saved.root.descendants())), saved.tags["Result"]) == (4, 4, "0-1")


def test_a_corrected_scoresheet_goes_on_from_its_new_end(app):
    tag(app, "1-0")
    app.type("e4 e6")
    app.keys("Left")
    app.type("e5")
    with app.model.document.edit() as game:
        game.make_main_line(app.model.cursor)
    app.type("Nf3")
    assert app.movetext == "1. e4 e5 ( 1... e6 ) 2. Nf3 1-0" and app.side.header.result.isVisible()


def test_the_rail_leads_to_a_study_board_that_names_no_players_and_no_event(app, open_window):
    app.window.commands.run("play.study")
    app.window.close()
    app = open_window()
    assert isinstance(app.side.pane, StudyPane) and app.tab.section == "play.study"
    app.type("e4")
    assert "Human" not in app.saved() and "Casual" not in app.saved() and app.tab.section == "play.study"


@pytest.mark.parametrize(
    ("typed", "stored"), [("19 March 2024", "2024.03.19"), ("19. 3. 2024", "2024.03.19"), ("1997", "1997.??.??")]
)
def test_the_form_takes_ratings_and_dates_as_people_type_them(app, typed, stored):
    tag(app, Date=typed, White="Novak, Ana", WhiteElo=" 1850")
    assert app.model.game.tags == {"Result": "*", "Date": stored, "White": "Novak, Ana", "WhiteElo": "1850"}


def test_the_form_refuses_what_it_cannot_read_and_has_a_calendar(app, problems):
    problems.expect("two dates", "not a date", "not a rating")
    for name, text in (("Date", "03.04.2024"), ("Date", "2023.02.30"), ("Date", "soon"), ("BlackElo", "strong")):
        dialog = tag(app, **{name: text})
        assert dialog.isVisible() and text in dialog.problem.text()
        dialog.reject()
    app.command("Tags…")
    app.dialog.findChild(QCalendarWidget).clicked.emit(QDate(2024, 4, 3))
    app.dialog.accept()
    assert app.model.game.tags["Date"] == "2024.04.03"


def test_the_form_speaks_slovene_and_the_file_keeps_english(open_window, home):
    (home / "settings.yaml").write_text("language: sl")
    app = open_window(Setup(control=TimeControl(60)))
    before = dict(app.model.game.tags)
    app.command("Tags…")
    dialog = app.dialog
    assert (dialog.fields["Event"].text(), dialog.table.item(0, 0).text()) == ("Prijateljska partija", "Igralni čas")
    dialog.table.item(1, 0).setText("otvoritev")
    dialog.table.item(1, 1).setText("Sicilijanka")
    dialog.accept()
    assert app.model.game.tags == before | {"Opening": "Sicilijanka"}


def test_a_study_board_is_listed_as_a_draft_until_it_has_a_result_or_names(app):
    def first_cell():
        app.wait_for_disk()
        app.context.library.take_in_changes()
        app.wait_for_library()
        games.refresh()
        app.wait_for_library()
        return games.data(games.index(0, COLUMNS.index(Order.FIRST)))

    games = GameModel(app.window, app.context.library)
    app.type("e4")
    assert first_cell() == "Draft"
    tag(app, "1-0")
    assert first_cell() in ("", "?")
    tag(app, "*", White="Ana")
    assert first_cell() == "Ana"


def test_names_are_completed_from_the_library(app):
    tag(app, White="Novak, Ana")
    app.type("e4")
    app.wait_for_disk()
    app.command("Tags…")
    field = app.dialog.fields["Black"]
    app.wait_for_library()
    QTest.keyClicks(field, "nov")
    app.wait(lambda: field.names.stringList() == ["Novak, Ana"])


@pytest.mark.parametrize("kind", ["study board", "clocks", "file", "engine"])
def test_one_move_refreshes_each_view_once(open_window, home, tmp_path, kind):
    list_engines(home, unruly("plain"))
    (file := tmp_path / "game.pgn").write_text("1. d4 *")
    setups = {"clocks": Setup(control=TimeControl(600)), "engine": Setup((Seat(), Seat("plain")), Limit(depth=1))}
    app = open_window(file=file) if kind == "file" else open_window(setups.get(kind))
    app.type("e4" if kind == "engine" else "e4 e5")
    app.wait(lambda: app.model.cursor.ply == 2)
    app.wait_for_disk()
    views, commands = [], []
    app.model.changed.connect(lambda: views.append(app.model.cursor.ply))
    app.tabs.changed.connect(lambda: commands.append(app.model.cursor.ply))
    app.drag("g1f3")
    app.wait(lambda: app.model.cursor.ply == 3 + (kind == "engine"))
    app.wait_for_disk()
    assert views == commands == ([3, 4] if kind == "engine" else [3])


def test_a_drills_moves_refresh_each_view_once_too(app):
    app.type("e4 e5 Nf3")
    app.command("Practise this line")
    app.wait(lambda: app.driver.exercise and app.driver.can_move)
    start, views = app.model.cursor.ply, []
    app.model.changed.connect(lambda: views.append(app.model.cursor.ply - start))
    app.type(["e4", "e5"][start])
    app.wait(lambda: len(views) >= 2)
    assert views == [1, 2]


def test_a_new_driver_brings_its_own_command_buttons_and_pane(app):
    class Guessing(Driver):
        def actions(self):
            return Actions(("guess.skip",), handlers={"guess.skip": self.finished.emit})

    feature = app.commands.play
    feature.driver_command("guess.skip", "Skip")
    feature.pane(Pane(lambda model: isinstance(model.driver, Guessing), lambda model: QCalendarWidget()))
    app.tabs.load(app.model.document, Guessing(app.model.document), app.tab)
    assert list(buttons(app)) == ["Skip"] and app.side.pane.isVisible() and not app.side.notation.isVisible()
    app.press("Skip")
    assert not app.action("Skip").isEnabled() and not isinstance(app.side.pane, QCalendarWidget)


def test_an_error_goes_with_its_position(app, problems):
    problems.expect("Ke5")
    app.type("e4 e5 Ke5")
    assert "Ke5" in app.notices
    app.keys("Escape")
    app.type("Ke5")
    app.model.step(forward=False)
    assert not app.notices


@pytest.mark.parametrize("size", [(720, 450), (1366, 768)])
def test_analyse_stays_under_the_pointer(open_window, home, size):
    list_engines(home, unruly("plain"))
    app = open_window()
    app.context.settings[keys.OF_FAMILY["chess"].analysis_engine] = "plain"
    app.window.resize(*size)
    app.type("e4")
    button = buttons(app)["Analyse"]
    pointer = button.mapTo(app.window, button.rect().center())
    for act in (button.click, lambda: app.keys("Left"), lambda: app.keys("Right"), button.click):
        act()
        assert buttons(app)["Analyse"] is app.window.childAt(pointer)


def test_taken_back_moves_are_marked_and_their_score_goes(open_window, home):
    list_engines(home, unruly("sparse"))
    app = open_window(Setup((Seat(), Seat("sparse")), Limit(depth=3)))
    app.type("e4")
    app.wait_for_plies(2)
    played, lines = app.model.cursor.path(), app.side.engines.cards[0].lines
    app.wait(lambda: any(any(line) for line in lines.texts()))
    app.keys("Left")
    assert not any(map(app.model.is_taken_back, played))
    app.command("Take back")
    assert all(map(app.model.is_taken_back, played)) and not any(any(line) for line in lines.texts())
