"""Training in the window, by keyboard."""

import contextlib
import sys
from dataclasses import replace

import pytest
from PyQt6.QtWidgets import QApplication, QLabel

from frontend.config import settings as keys
from frontend.config.engine_list import EngineSpec
from frontend.config.paths import training_folder
from frontend.evaluation import forecaster
from frontend.evaluation.steps import forecast
from frontend.game.outcome import Side
from frontend.message import PotezaError
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.training import drill, estimator, ration
from frontend.training.cards import Grade
from frontend.training.deck import Deck
from frontend.training.estimating import Piece
from frontend.training.people import Decks
from frontend.training.puzzles import Puzzle, note_result
from frontend.ui import announcing
from tests import stores
from tests.helpers import CHESS, list_engines, program
from tests.library.helpers import SHOGI_KIF, command, pgn
from tests.training.helpers import cards, train
from tests.training.test_mistakes import MISSED
from tests.training.test_puzzles import ROW


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(drill, "QUICK_MS", 0)
    monkeypatch.setattr(drill, "REPLY_MS", 0)


def add_repertoire(tmp_path, text, side="first", name="white.pgn"):
    (file := tmp_path / name).write_text(text, encoding="utf-8")
    train("add", file, "--as", "repertoire", "--side", side)
    return file


def grades():
    return [grade for (grade,) in Deck().rows("SELECT grade FROM answers ORDER BY id")]


def start(app, text="Today's training"):
    app.command(text)
    app.wait_for_library()
    app.tabs.page.shown.start.click()


def answer(app, moves):
    for move in moves.split():
        app.wait(lambda: app.driver.can_move)
        app.type(move)


def pane(app):
    """Returns what the drill's pane says, followed by the notices."""
    labels = app.side.pane.findChildren(QLabel) if app.side.pane else []
    return "\n".join([*(one.text() for one in labels if one.isVisible()), app.notices])


def told(app, words):
    app.wait(lambda: words in pane(app))


@pytest.fixture
def announced():
    announcing.listeners.append((texts := []).append)
    yield texts
    announcing.listeners.remove(texts.append)


def test_a_new_line_is_shown_and_then_asked(app, tmp_path, home):
    program("stockfish")
    add_repertoire(tmp_path, "1. e4 {Best by test [%cal Gf1c4]} e5 2. Nf3 (2. Bc4) (2. Qh5? {Too early}) Nc6 3. Bb5 *")
    start(app)
    assert app.titles == ["Drill", "Training"] and app.driver.arrows == [("e2e4", "G")]
    answer(app, "d4 e4")
    assert "Best by test" in pane(app) and len(app.board.scene.shapes) == 1
    app.press("Continue")
    answer(app, "Nf3 Bb5")
    app.press("Continue")
    assert grades() == [] and app.movetext == "*"
    answer(app, "d4")
    told(app, "d4 is a sound move")
    answer(app, "e4 Qh5")
    told(app, "Too early")
    app.press("Try again")
    answer(app, "Bc4")
    app.press("Continue")
    app.wait(lambda: app.driver.can_move)
    app.command("Hint")
    assert app.board.scene.shapes[0].origin == (5, 0)
    answer(app, "Bb5")
    assert grades() == [3, 1, 2] and "with some help" in pane(app)
    while app.driver.exercise:
        app.press("Continue")
        while app.driver.exercise and not app.driver.is_done:
            app.wait(lambda: app.driver.can_move or app.driver.is_done)
            if app.driver.can_move:
                app.driver.submit_move(app.driver.exercise.steps[app.driver.head.ply].move)
    app.wait_for_disk()
    assert "all for today" in app.notices and cards("--due") == [] and not list(home.glob("games/*.pgn"))


def test_building_from_the_explorer_and_closing_a_gap(app, tmp_path, home):
    games = (pgn(line, White=at) for line in ("1. e4 c5", "1. d4 d5", "1. d4 Nf6") for at in range(4))
    (file := tmp_path / "games.pgn").write_text("".join(games), "utf-8")
    command("import", file)
    app.command("Flip the board")
    app.type("e4 c5")
    app.command("Add this line to my repertoire…")
    app.dialog.accept()
    app.wait_for_library()
    app.command("Repertoire and gaps")
    app.wait_for_library()
    gaps = app.tabs.page.shown.gaps.list
    app.wait(lambda: ("66.7 %", "1. d4") in [line.cells[:2] for line in gaps.lines])
    gaps.act([line.cells[1] for line in gaps.lines].index("1. d4"))
    assert app.moves == ["d4"] and app.model.flipped
    app.type("Nf6")
    app.save()
    app.command("New tab")
    app.type("e4 c5 Nf3 d6")
    app.command("Flip the board")
    app.command("Add this line to my repertoire…")
    app.dialog.accept()
    app.wait_for_library()
    assert "1. e4 ( 1. d4 Nf6 ) 1... c5 2. Nf3 d6" in (home / "repertoires/Black.pgn").read_text("utf-8")
    assert sorted(card["answers"][0] for card in cards()) == ["c7c5", "d7d6", "g8f6"]
    app.tabs.cycle(-1)
    app.command("Leave this move out of training")
    app.save()
    assert len(cards()) == 2


def test_practice_changes_nothing(open_window, tmp_path):
    app = open_window(file=add_repertoire(tmp_path, "1. e4 e6 2. d4 d5 *", "second"))
    app.command("Practise this line")
    answer(app, "e6")
    app.wait(lambda: app.driver.can_move)
    app.command("Show the answer")
    answer(app, "d5")
    app.press("Continue")
    assert "That was the line" in app.notices and grades() == [] and len(app.titles) == 2


def test_a_first_start_has_puzzles(app):
    start(app)
    assert "Engine-made" in pane(app)
    for step in app.driver.exercise.steps[1::2]:
        answer(app, step.move)
    assert int(app.side.pane.details.text().removeprefix("Your puzzle rating is ").rstrip(".")) > 1200
    assert cards() == []


def test_a_failed_puzzle_comes_back_and_can_be_suspended(app, tmp_path):
    (file := tmp_path / "one.csv").write_text(ROW, "utf-8")
    app.command("Today's training")
    app.tabs.page.shown.daily.click()
    app.commands.training.trainer.service.import_puzzles(file)
    start(app, "Puzzles")
    answer(app, "Ra2")
    told(app, "Ra2 mates too.")
    app.press("Try again")
    answer(app, "Rb8")
    assert app.driver.is_done and [card["kind"] for card in cards("--due")] == ["puzzle"]
    start(app)
    assert len(app.titles) == 2 and "you missed" in pane(app)
    app.command("Suspend the card")
    assert cards("--due") == []
    app.command("Today's training")
    app.tabs.page.shown.suspended.list.act(1)
    assert app.tabs.page.shown.headline.text() == "1 card today"


def test_a_card_that_is_suspended_after_its_answer_is_not_asked_again(app):
    deck = app.commands.training.trainer.service.deck
    ration.set_wanted(deck, False)
    note_result(deck, Puzzle("a", "chess", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "", "a1a8", rating=900), Grade.AGAIN)
    start(app)
    app.command("Show the answer")
    answer(app, "Ra8")
    QApplication.processEvents()
    assert app.driver.is_done and deck.next_card()
    app.command("Suspend the card")
    assert not app.driver.exercise and "That is all for today" in app.notices


def test_mistakes_are_found_refuted_and_lead_to_their_game(app, tmp_path):
    program("stockfish")
    (file := tmp_path / "games.pgn").write_text(MISSED, "utf-8")
    command("import", file)
    command("alias", "me", "Bor")
    app.context.settings[keys.TRAINED_PLAYER] = "bor"
    start(app, "Find my mistakes")
    app.wait(lambda: len(app.tabs.page.shown.found.list.lines) == 2 and not app.commands.training.trainer.service.miner)
    app.tabs.page.show_section("progress")
    assert 0 < app.tabs.page.shown.accuracy.points[0][1] < 90 and not app.tabs.page.grab().isNull()
    start(app)
    told(app, "3. d3 was played here")
    answer(app, "d3")
    told(app, "d3 is not it.")
    assert "Nxg5" not in pane(app)
    app.press("Answer")
    answer(app, "Nxg5")
    app.press("Open the game")
    assert app.moves[-1] == "d3" and app.model.game.tags["White"] == "Bor" and grades() == [1]


def test_a_review_offers_its_mistakes(app):
    program("stockfish")
    app.context.settings[keys.REVIEW_SECONDS] = 0.05
    app.commands.files.paste(MISSED)
    app.command("Review")
    app.press("Moves and graphs")
    app.wait(lambda: app.panel("review").runner.review is None)
    app.panel("review").train_buttons[Side.FIRST].click()
    told(app, "New cards: 1")


def test_a_played_game_is_held_against_the_repertoire(app, tmp_path):
    add_repertoire(tmp_path, "1. e4 *")
    app.tabs.new_game(CHESS.start(), Setup((Seat(), Seat("Pogon")), Limit(depth=1)))
    app.type("d4")
    app.command("Resign")
    app.press("Resign", app.side.notices)
    assert "You left your repertoire with 1. d4" in app.notices and grades() == [1]
    app.press("Open the repertoire")
    assert app.window.windowTitle().startswith("white.pgn")


def test_shogi_and_a_restart(open_window, tmp_path):
    pytest.importorskip("rsshogi")
    add_repertoire(tmp_path, SHOGI_KIF, "gote", "gote.kifu")
    start(app := open_window())
    answer(app, "3c3d 3a2b")
    app.press("Continue")
    answer(app, "3c3d")
    assert app.model.flipped and grades() == [3]
    app.window.close()
    assert open_window().moves == []


def test_a_marked_move_of_an_added_line_makes_no_card(app):
    app.commands.files.paste("1. e4 e5 2. Qh5?? Nc6 3. Qxe5+ *")
    app.command("Add this line to my repertoire…")
    app.dialog.accept()
    assert "From 2. Qh5 on it is not trained" in app.notices and [card["answers"] for card in cards()] == [["e2e4"]]
    app.command("Practise this line")
    answer(app, "e4")
    app.wait(lambda: app.driver.can_move)
    assert app.moves == ["e4", "e5", "Qh5", "Nc6"]


def test_suspending_while_a_comment_is_read(app, tmp_path):
    add_repertoire(tmp_path, "1. e4 {Best} e5 2. Nf3 *")
    start(app)
    answer(app, "e4")
    app.command("Suspend the card")
    assert [card["is_suspended"] for card in cards()] == [True, False]


def test_the_page_comes_back_on_its_section_and_person(open_window):
    with contextlib.closing(Decks()) as decks:
        stores.add_mistake(decks.of("Pupil, Ana"), "e4 e5", "game")
    app = open_window()
    app.shortcut("F2")
    page = app.tabs.page
    page.person.setCurrentIndex(1)
    page.person.activated.emit(1)
    app.press("My mistakes", page)
    app.window.close()
    again = open_window()
    page = again.tabs.page
    assert page.shown.headline.text() == page.person.currentText() == "Pupil, Ana"
    assert again.tabs.rail.buttons["training.today"].isChecked()
    again.context.settings[keys.LANGUAGE] = "sl"
    assert page.buttons["today"].text() == "Danes" and page.shown.found.list.lines[0].cells[1] == "Partija"


def test_a_drill_by_keyboard_is_told_in_its_pane_and_announced(app, announced):
    program("stockfish")
    app.commands.files.paste("1. e4 {Takes the centre} e5 2. Nf3 (2. Ba6? {Loses a piece}) Nc6 3. Bb5 {Spanish} *")
    app.keys("Home")
    app.command("Practise this line")
    shown = app.side.pane
    assert shown.question.text() in announced and shown.bar.value() == 0
    answer(app, "e4")
    app.wait(lambda: app.driver.can_move)
    assert shown.verdict.text() == "e4 is right." and announced.count("e4 is right.") == 1
    assert shown.bar.value() == 333 and shown.moves.text() == "1. e4 e5" and "centre" not in pane(app)
    answer(app, "Ba6")
    told(app, "Ba6 is not it.")
    assert {"Ba6 is not it.", "Loses a piece"} <= set(announced)
    app.keys("Return")
    assert app.moves == ["e4", "e5"] and app.board.hasFocus()
    answer(app, "Ba6")
    app.shortcut("F3")
    assert app.moves == ["e4", "e5"] and announced[-1] == "The answer is Nf3. Play it."
    answer(app, "Nf3 Bb5")
    assert shown.comment.text() == "Spanish" and shown.bar.value() == 1000
    app.keys("Return")
    assert app.side.pane is None and "Takes the centre" in app.movetext


def test_retry_asks_the_engine_for_an_answer_that_the_review_did_not_record(app):
    program("stockfish")
    app.commands.files.paste("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {[%review blunder]} 4. d3 {[%review blunder]} *")
    app.commands.training.retry(game := app.tab, Side.FIRST)
    app.wait(lambda: app.driver.can_move)
    assert app.moves[-1] == "Nf6" and "Mistake 1 of 1" in pane(app)
    app.press("Answer")
    assert "The answer is Qxf7#" in pane(app)
    answer(app, "Qxf7")
    app.press("Open the game")
    assert app.tab is game and app.moves[-1] == "d3" and not training_folder().exists()
    app.tabs.cycle(1)
    app.wait(app.side.pane.go_on.hasFocus)
    app.keys("Return")
    app.press("Back to the game")
    assert app.tabs.pages == [game]


def test_retry_does_not_call_a_move_wrong_when_the_engine_fails(open_window, home):
    list_engines(home, EngineSpec("crash", (sys.executable, "-c", ""), ("uci",)))
    app = open_window()
    app.context.settings[keys.OF_FAMILY["chess"].analysis_engine] = "crash"
    app.commands.files.paste("1. f3 {[%review mistake best=e2e4]} *")
    app.commands.training.retry(app.tab, Side.FIRST)
    answer(app, "d4")
    told(app, "could not be checked")
    app.press("Try again")
    answer(app, "e4")
    assert "Well done!" in pane(app)


def test_removing_a_player_ends_their_drill(app):
    with contextlib.closing(Decks()) as decks:
        stores.add_mistake(decks.of("Ana"), "e4 e5", "game")
    trainer = app.commands.training.trainer
    trainer.service.show_person("Ana")
    start(app)
    assert app.driver.exercise
    trainer.service.remove("Ana")
    assert app.driver.exercise is None


def test_without_a_library_the_model_ranks_the_gaps_and_says_so(app, tmp_path):
    add_repertoire(tmp_path, "1. e4 e5 *", "second")
    app.command("Repertoire and gaps")
    shown = app.tabs.page.shown
    app.wait(lambda: len(shown.gaps.list.lines) > 4)
    likeliest = [line.cells for line in shown.gaps.list.lines[1:5]]
    assert shown.gaps.estimated.isVisible() and all(cells[0].startswith("≈") for cells in likeliest)
    assert all(cells[1].startswith("2. ") for cells in likeliest)


def test_imported_puzzles_and_stored_mistakes_are_rated_in_the_background(app, tmp_path):
    with contextlib.closing(Decks()) as decks:
        stores.add_mistake(decks.own, "e4 e5", "game")
    (file := tmp_path / "one.epd").write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;", "utf-8")
    app.command("Find my mistakes")
    service, found = app.commands.training.trainer.service, app.tabs.page.shown.found.list
    app.wait(lambda: found.lines[1].cells[2].startswith("≈"))
    service.import_puzzles(file)
    app.wait(lambda: any(one.is_estimate for one in service.puzzles.imported()))
    start(app, "Puzzles")
    assert "Puzzle rated about" in pane(app)
    start(app)
    answer(app, "Nf3")
    assert "Of players rated 1000, about" in pane(app)


def test_an_estimate_waits_for_the_compiled_search_and_a_failing_one_holds_up_no_other(app, monkeypatch):
    real, rough, stored = forecaster.forecasts_from, [True, True], []

    def forecasts_from(question, answer):
        return real(question, replace(answer, is_provisional=bool(rough and rough.pop())))

    def estimate():
        stored.append((yield from forecast(CHESS.start(), 1500)))

    def fail():
        yield from ()
        raise PotezaError("The file is empty.")

    monkeypatch.setattr(forecaster, "forecasts_from", forecasts_from)
    monkeypatch.setattr(estimator, "PAUSE_MS", 0)
    job = estimator.Estimator(app.context.evaluator)
    job.add("", iter([Piece("bad", fail), Piece("bad", fail), Piece("good", estimate)]))
    app.wait(lambda: not job.is_running)
    assert [one.is_provisional for one in stored] == [False] and not rough and len(job.problems) == job.count == 1
