"""What stands beside an empty board."""

import pytest

from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.play.setup import Seat, Setup
from frontend.ui.start.first_screen import FirstScreen
from frontend.ui.start.last_game import last_game
from tests.ui.test_training import add_repertoire


def terms(app):
    return app.side.pane.terms.text().replace("\N{NO-BREAK SPACE}", " ")


def test_the_terms_on_show_are_those_of_the_game_and_can_be_changed(app):
    assert terms(app) == "Pogon 1000 · White · No clocks"
    app.press("Change")
    for text in ("Black", "5 min + 3 s", "Play"):
        app.press(text, app.dialog)
    assert not isinstance(app.side.pane, FirstScreen)
    app.tabs.new_tab()
    assert terms(app) == "Pogon 1000 · Black · 5 min + 3 s"
    app.press("Play the computer")
    assert app.driver.user_sides == [Side.SECOND] and app.driver.seats.setup.control == TimeControl(300, 3)


def test_another_game_is_one_click_away_and_shogi_names_a_rank(app):
    app.press("Shogi")
    assert terms(app) == "Pogon 1000, about 8 kyu · Sente · No clocks" and len(app.titles) == 1
    app.press("Chess")
    app.press("Two players")
    assert app.model.rules.name == "chess" and app.model.is_contest


def test_a_set_up_position_is_played_from_the_side_to_move(open_window):
    app = open_window(fen="4k3/8/8/8/8/8/P7/4K3 b - - 0 1")
    assert terms(app) == "Pogon 1000 · Black · No clocks"
    app.press("Change")
    app.press("Play", app.dialog)
    assert app.driver.user_sides == [Side.SECOND] and len(app.driver.position.pieces()) == 3


@pytest.mark.parametrize(
    ("moves", "said"),
    [("f3 e5 g4 Qh4", "You lost your last game."), ("e4 f6 d4 g5 Qh5", "You won your last game.")],
)
def test_the_last_game_leads_to_its_review(open_window, moves, said):
    app = open_window(Setup((Seat(), Seat(name="Bor"))))
    app.type(moves)
    app.wait_for_disk()
    app.tabs.new_tab()
    reminder = app.side.pane.last_game
    app.wait(reminder.isVisible)
    assert reminder.text.text() == said
    app.press("Review", reminder)
    assert app.moves[:2] == moves.split()[:2] and app.side.pane.headline.text() == "Reviewing the game…"


def test_the_last_game_may_be_one_of_shogi(open_window):
    app = open_window(Setup((Seat(name="Human"), Seat(name="Bor"))), game="shogi")
    app.type("P-7f P-3d")
    app.command("Resign")
    app.press("Resign", app.side.notices)
    app.wait_for_disk()
    assert last_game(app.context.settings).text == "You lost your last game."


def test_a_newcomer_has_no_reminders_and_a_damaged_game_makes_none(open_window, home):
    (home / "games").mkdir(exist_ok=True)
    (home / "games/broken.pgn").write_bytes(b"\0\xff" * 50)
    app = open_window()
    screen = app.side.pane
    app.wait(lambda: not screen.reading.isActive())
    assert not screen.today.isVisible() and not screen.last_game.isVisible()


def test_what_is_due_leads_to_the_training(open_window, tmp_path):
    add_repertoire(tmp_path, "1. e4 e5 2. Nf3 *")
    app = open_window()
    today = app.side.pane.today
    app.wait(today.isVisible)
    assert today.text.text() == "2 cards are due today."
    app.press("Train", today)
    assert app.tabs.page.section == "training.today"
