"""The guided review, with the mouse alone."""

import pytest
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.game.outcome import Side
from frontend.message import Message
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.training import lesson, ration
from frontend.training.deck import has_deck
from frontend.training.retrying import cards_of
from frontend.ui.training import service
from tests.helpers import program
from tests.ui.user import LEFT

REVIEWED = """[White "Ana"] [Black "Bor"] [Result "1-0"]

{[%eval 0.2]} 1. e4 {[%judged 0.2]} e5 {[%judged 0.2]} 2. Qh5 {[%judged -0.4] [%review inaccuracy best=g1f3]}
Nc6 {[%judged -0.3]} 3. Bc4 {[%judged -0.3]} Nf6 {[%judged #1] [%review blunder best=g7g6 mate=h5f7,1]}
4. Qxf7# {[%review chance]} 1-0
"""
SHOGI = """手合割：平手
先手：Human
後手：Bor
*[%judged 0.3]
1 ７六歩(77)
*[%judged 0.3]
2 ３四歩(33)
*[%judged 0.3]
3 ６八銀(79)
*[%judged -20] [%review blunder best=2g2f hanging=2b8h+,8h]
4 ８八角成(22)
*[%judged -20]
5 投了
"""


@pytest.fixture(autouse=True)
def _quick_steps(monkeypatch):
    monkeypatch.setattr(lesson, "STEP_MS", 20)


@pytest.fixture
def app(open_window):
    app = open_window()
    app.window.resize(1024, 700)
    app.commands.files.paste(REVIEWED)
    return app


def shapes(app):
    name = app.grid.name
    return [
        one.sign + name(one.target) if one.sign else one.colour + name(one.origin) + name(one.target)
        for one in app.board.scene.shapes
    ]


def moments(app):
    return [one.text() for one in app.side.pane.rows if one.isVisible()]


def fits(app):
    app.window.grab()
    return app.side.pane.area.verticalScrollBar().maximum() == 0


def test_from_the_end_of_a_lost_game_to_its_card(open_window, monkeypatch):
    program("stockfish")
    monkeypatch.setattr(service, "USUAL_LIMIT", Limit(depth=4))
    app = open_window(Setup((Seat(name="Ana"), Seat(name="Human"))))
    app.window.resize(1024, 700)
    app.context.settings[keys.REVIEW_SECONDS] = 0.03
    app.drag("e2e4 e7e5 f1c4 g8f6 d1h5 b8c6 h5f7")
    game, tab = app.model.game, app.tab
    app.press("Review", app.side.buttons)
    story = app.side.pane
    assert story.headline.text() == "Reviewing the game…" and not story.go_on.isEnabled()
    app.wait(story.go_on.isEnabled)
    assert (story.headline.text(), story.summary.text()) == ("You lost", "You were in the game until 3… Nc6.")
    assert moments(app)[-1] == "3… Nc6, Mate" and app.model.cursor is game.end and app.board.flipped and fits(app)
    assert story.cells["opening"][0].isHidden()
    written, place = app.movetext, story.go_on.mapTo(app.window, story.go_on.rect().center())
    app.model.notices.inform(Message("Paused"))
    assert fits(app) and story.go_on.mapTo(app.window, story.go_on.rect().center()) == place

    story.rows[len(moments(app)) - 1].click()
    app.wait(lambda: app.driver.can_move)
    pane = app.side.pane
    assert shapes(app) == ["Rb8c6", "??c6"] and "Qxf7" not in pane.text.text() and not app.model.may_help
    app.drag("a7a6")
    app.wait(pane.again.isVisible)
    assert pane.verdict.text() == "a6 is not it." and "Qxf7#" in pane.text.text() and "Rh5f7" in shapes(app)
    app.press("Try again")
    app.press("Hint", pane)
    app.wait(lambda: "next hint shows the piece" in pane.text.text())
    app.drag("f6h5")
    app.wait(lambda: app.driver.is_explaining)
    assert pane.verdict.text() == "Nxh5 is right." and pane.text.text().startswith("The game had 3… Nc6. Blunder.")
    assert {"Rh5f7", "??c6"} <= set(shapes(app)) and fits(app)
    assert pane.go_on.mapTo(app.window, pane.go_on.rect().center()) == place
    app.command("Why not another move?")
    assert app.side.pane is not pane and app.side.banner.isHidden()
    app.press("Back to the game", app.side.pane)

    app.press("Next")
    ending = app.side.pane
    assert app.tabs.pages == [tab] and app.movetext == written and app.moves[-1] == "Nc6"
    assert ending.headline.text() == "Mate" and "every check" in ending.habit.text()
    app.wait(ending.go_on.isEnabled)
    [card] = cards_of(app.commands.training.trainer.service.deck, game, Side.SECOND)
    assert ending.cards.text() == "1 card from this game is in the queue." and fits(app)
    assert ending.puzzles.isVisible() and ration.is_wanted(app.commands.training.trainer.service.deck)
    app.press("Start training")
    assert app.driver.exercise.card.key == card.key


def test_a_stored_review_has_its_story_without_an_engine(app):
    app.press("Guided review")
    story = app.side.pane
    assert moments(app) == ["3… Nf6, Mate", "4. Qxf7#, The chance is taken"]
    assert story.summary.text() == "The game turned with 3… Nf6." and story.cells["endgame"][0].isHidden()
    app.press("Ana", story)
    assert moments(app) == ["2. Qh5, Inaccuracy", "4. Qxf7#, The chance is taken"]
    story.rows[1].click()
    app.wait(lambda: app.driver.can_move)
    assert app.side.pane.headline.text() == "Move 4" and not shapes(app)
    app.press("Previous moment")
    app.press("Show the answer")
    assert app.moves[-1] == "Qh5" and shapes(app) == ["Gg1f3", "?!h5"]
    for text in ("Next", "Show the answer", "Next"):
        app.press(text)
    assert app.side.pane.title.text() == "One thing to work on: Ana"
    assert app.side.pane.go_on.text() == "Add them to the training" and not app.commands.training.trainer.service.miner
    app.press("Moves and graphs")
    assert app.side.notation.isVisible() and app.panel("review").graph.isVisible()
    assert not app.context.evaluator.has_searched


def test_a_proof_is_played_from_the_notation_and_leaves_the_game_alone(app):
    written, view = app.movetext, app.side.notation
    for _ in range(2):
        app.press("Next mistake")
    assert shapes(app) == ["Gg7g6", "Rh5f7", "??f6"]
    row, top = next(
        one for one in view._rows_in_view() if one[0].nodes == (app.model.cursor,) and one[0].kind.name == "COMMENT"
    )
    QTest.mouseClick(view.viewport(), LEFT, pos=view.typesetter.boxes(row)[-1].area.translated(0, top).center())
    assert app.titles[-1] == "Review" and app.moves[-1] == "Qxf7#" and not app.board.flipped
    punishment, better = app.side.pane.cards
    better.play.click()
    assert app.moves[-1] == "Bc4" and shapes(app) == ["Gg7g6"] and better.play.text() == "Stop"
    app.wait(lambda: app.moves[-1] == "g6")
    punishment.moves.linkActivated.emit("0")
    app.keys("Left")
    assert app.moves[-1] == "Nf6" and "??f6" in shapes(app)
    app.side.pane.go_on.click()
    assert len(app.titles) == 1 and app.moves[-1] == "Nf6" and app.movetext == written and not has_deck()


def test_the_story_gives_way_to_a_variation_and_to_a_panel(app):
    app.command("Guided review")
    app.drag("d2d4")
    assert app.side.pane is None and app.side.buttons.isVisible()
    app.command("Guided review")
    assert app.moves == [] and app.side.pane
    app.press("Comment")
    assert app.side.pane is None


def test_the_lessons_outlive_their_game(app):
    game = app.tab
    app.command("Guided review")
    app.press("Next")
    app.tabs.close_tab(game)
    for text in ("Show the answer", "Next") * 2:
        app.press(text)
    assert app.model.is_blank and len(app.titles) == 1


def test_a_game_of_shogi(open_window, tmp_path):
    (file := tmp_path / "game.kifu").write_text(SHOGI, "utf-8")
    app = open_window(file=file)
    app.command("Guided review")
    assert app.side.pane.headline.text() == "You lost" and moments(app)[0].endswith("Hanging piece")
    app.press("Next")
    app.wait(lambda: app.driver.can_move)
    app.drag("2g2f")
    app.wait(lambda: app.driver.is_explaining)
    assert shapes(app) == ["G2g2f", "R2b8h", "??6h"] and "bishop on 8h" in app.side.pane.text.text()
