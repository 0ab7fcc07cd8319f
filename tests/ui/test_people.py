"""The People panel and the search for traps, with real engines and the real model."""

import pytest
from PyQt6.QtCore import QPoint
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.evaluation.forecast import Choice
from frontend.evaluation.steps import forecast
from frontend.game.outcome import Side
from frontend.game.score import Score
from frontend.message import Message
from frontend.study import popular_moves, traps
from frontend.ui import announcing
from tests.helpers import program
from tests.ui.test_fitting import REVIEWED
from tests.ui.user import LEFT

ENGLUND = "1. d4 e5 2. dxe5 Nc6 3. Nf3 Qe7 4. Bf4 Qb4+ 5. Bd2 Qxb2 6. Nc3 Bb4 1-0"
# The bait must be clearly the best move, or a timed search may call it unsound. In the Englund it is on the border.
PETROV = "1. e4 e5 2. Nf3 Nf6 3. Nxe5 Nxe4 4. Qe2 Qe7 *"
WRONG_AND_RIGHT = {"Qxb2": ("d2c3", "b1c3"), "Qe2": ("e4f6", "d8e7")}


@pytest.fixture
def tempted(monkeypatch):
    """Seven in ten go wrong in the two traps, whatever the model thinks."""

    def given(position, rating):
        found = yield from forecast(position, rating)
        replies = WRONG_AND_RIGHT.get(position.notation)
        if not replies or not all(map(position.legal_move, replies)):
            return found
        return found._replace(choices=(Choice(replies[0], 0.7, Score(0)), Choice(replies[1], 0.3, Score(0))))

    for module in (traps, popular_moves):
        monkeypatch.setattr(module, "forecast", given)


@pytest.fixture
def heard(monkeypatch):
    monkeypatch.setattr(announcing, "listeners", [(texts := []).append])
    return texts


def show(app, text=ENGLUND, ply=0):
    app.commands.files.paste(text)
    app.model.document.go_to(app.model.game.main_line[ply])
    app.command("What people play")
    return app.panel("people")


def rows(app):
    view = app.panel("people").moves.rows
    app.wait(lambda: view.rows and not view.is_stale)
    return view


@pytest.mark.parametrize("game", ["chess", "chess960", "shogi"])
def test_a_move_is_scored_shown_and_played(open_window, game):
    if game == "shogi":
        pytest.importorskip("rsshogi", reason="needs the shogi extra")
    app = open_window(game=game)
    app.window.commands.run("play.study")
    app.command("What people play")
    view = rows(app)
    app.wait(lambda: view.rows[0].score)
    (reached,), point = view.rows[0].line, QPoint(view.width() // 2, view.row_height // 2)
    QTest.mouseMove(app.board)
    QTest.mouseMove(view, point)
    assert view._preview.board.isVisible() and view._preview.board.scene.pieces == reached.pieces()
    QTest.mouseClick(view, LEFT, pos=point)
    QTest.mouseClick(view, LEFT, pos=point)  # The rows are still those of the position before.
    assert app.moves == [reached.notation] and not view._preview.board.isVisible()


def test_a_popular_mistake_is_marked_and_read_aloud(app, tempted, heard):
    program("stockfish")
    show(app, ply=10)
    view = rows(app)
    app.wait(lambda: view.rows[0].note)
    assert view.rows[0].note == "Falls into a trap" and "6… Bb4" in view.rows[0].tip
    view.setFocus()
    assert heard[-1].startswith("White bishop from d2 to c3. 70\xa0% play this. Falls into a trap.")
    app.keys("Down", "Return")
    assert app.moves[-1] == "Nc3"


def test_the_rating_is_the_users_until_another_is_chosen(app):
    app.context.settings[keys.OF_FAMILY["chess"].rating] = 1437
    panel = show(app)
    rows(app)
    assert (panel.moves.forecast.rating, panel.ratings.currentText()) == (1437, "1437 (mine)")
    assert panel.moves.source.text.text() == "Pogon estimates how many choose each move."
    assert panel.moves.source.offer.isVisible()
    panel.ratings.setCurrentText("2000")
    app.wait(lambda: panel.moves.forecast.rating == 2000)


def test_positions_that_flash_by_and_a_closed_panel_ask_nothing(app):
    panel = show(app)
    rows(app)
    for _ in range(8):
        app.command("Next move")
        assert not app.context.engine_service.has_loans
    assert rows(app).rows[0].line[0].parent is app.model.cursor.position
    app.command("What people play")
    app.command("Next move")
    assert not app.context.engine_service.has_loans and not panel.moves._settle.isActive()


def test_a_ban_and_a_drill_leave_nothing_on_show(app, monkeypatch):
    panel, service = show(app, REVIEWED), app.context.engine_service
    view = rows(app)
    app.command("Find traps")
    search = panel.traps.search
    set_ban = service.set_ban
    monkeypatch.setattr(service, "set_ban", lambda reason: None)  # The window would lift a ban that no game needs.
    set_ban(Message("No help."))
    assert not search.is_running and panel.traps.search is None and not app.action("Find traps").isEnabled()
    assert (view.rows, panel.moves.status.text()) == ([], "No help.")
    set_ban(None)
    rows(app)
    app.commands.training.retry(app.tab, Side.FIRST)
    app.wait(lambda: app.driver.exercise and app.driver.can_move)
    app.side.panels.open("people")
    assert app.panel("people").moves.rows.rows == [] and not app.panel("people").search_button.isEnabled()


def test_a_game_against_an_opponent_starts_without_the_panel(app):
    show(app, ply=4)
    app.command("Play on from here…")
    app.dialog.accept()
    assert app.model.is_contest and app.side.panels.current != "people"


def test_a_trap_is_found_played_through_and_added_as_one_step(app, tempted):
    program("stockfish")
    panel = show(app, PETROV, ply=6)
    before = app.movetext
    app.command("Find traps")
    app.wait(lambda: panel.traps.cards)
    if panel.traps.search.is_running:
        app.press("Cancel")
    card = panel.traps.cards[0]
    assert card.title.text() == "4. Qe2 catches 70\xa0%" and not app.context.engine_service.has_loans
    *fall, right = (row.line[0].notation for row in card.rows.rows)
    assert fall == ["Qe2", "Nf6", "Nc6+"] and right in ("Qe7", "d5")
    QTest.mouseClick(card.rows, LEFT, pos=card.rows.area_of(2, 0).center())
    assert app.moves[-3:] == fall and panel.traps.cards[0] is card
    app.command("Undo")
    card.add.click()
    assert app.moves[-1] == "Qe2" and "70 % of players rated 1000 go wrong" in app.model.cursor.notes.text
    replies = {one.position.notation: one for one in app.model.cursor.children}
    defence, wrong = replies[right], replies["Nf6"]
    assert (defence.notes.text, wrong.notes.glyphs) == ("The right defence.", (2,))
    assert app.model.game.is_main(replies["Qe7"]) and wrong.children[0].position.notation == "Nc6+"
    app.command("Undo")
    assert app.movetext == before


def test_a_search_that_finds_nothing_says_so_until_the_next_move(app, heard):
    panel = show(app, '[FEN "7k/8/8/8/8/8/6q1/7K w - - 0 1"]\n\n*')
    app.command("Find traps")
    app.wait(lambda: not panel.traps.search.is_running)
    assert heard[-1] == panel.traps.summary.text()
    assert heard[-1].startswith("No trap was found that White can set at the start for players rated 1000.")
    app.drag("h1g2")
    assert panel.moves.isVisible() and not panel.back.isVisible()
