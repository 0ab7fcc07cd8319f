"""Games in the window."""

from pathlib import Path

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.play.local_driver import as_contest
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.ui.controls import select
from tests.helpers import list_engines, program, unruly

QUICK = Limit(seconds=0.05)


def against(open_window, home, habit, **options):
    list_engines(home, unruly(habit))
    return open_window(Setup((Seat(), Seat(habit)), QUICK, **options))


@pytest.mark.parametrize(
    ("fen", "moves", "words"),
    [
        (None, "f3 e5 g4 Qh4", "Checkmate. Black wins."),
        ("7k/8/5K2/6Q1/8/8/8/8 w", "Qg6", "Stalemate"),
        (None, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "repetition"),
        ("7k/8/8/8/8/8/R7/K7 w - - 99 80", "Rb2", "fifty-move"),
        ("7k/8/8/8/8/8/r7/K6N w", "Kxa2", "insufficient material"),
    ],
)
def test_endings_are_named_and_final(open_window, fen, moves, words, problems):
    problems.expect("The game is over.")
    app = open_window(as_contest(Setup()), fen)
    app.type(moves)
    assert words in app.result
    assert not app.board.scene.gestures
    app.type("Kg8 e4")
    assert len(app.moves) == len(moves.split())


@pytest.mark.parametrize(
    ("fen", "words"), [("7k/7r/8/8/8/8/R7/K7 b", "Black wins on time"), ("7k/8/8/8/8/8/R7/K7 b", "too little")]
)
def test_clocks_start_with_the_first_move_and_a_flag_falls(open_window, fen, words):
    app = open_window(Setup(control=TimeControl(0.05)), fen)
    assert not app.driver.is_clock_running
    app.type("Kg8")
    app.wait(lambda: words in app.result)


def test_the_first_game_offered_is_friendly_and_choices_are_remembered(app, open_window):
    app.command("New game…")
    dialog = app.dialog
    assert dialog.setup() == Setup((Seat(), Seat("Pogon", elo=1000)), Limit(seconds=1))
    select(dialog.side, "second")
    select(dialog.game, "chess960")
    dialog.depth_limit.setValue(1)
    dialog.accept()
    app.wait_for_plies(1)
    assert app.board.flipped and app.side.header.near.name == "You"
    assert app.model.game.rules.name == "chess960"
    app.window.resize(777, 555)
    app.window.close()
    again = open_window()
    again.command("New game…")
    assert again.dialog.setup() == Setup((Seat("Pogon", elo=1000), Seat()), Limit(1, 1))
    assert (again.window.width(), again.window.height()) == (777, 555)


def test_without_stockfish_the_dialog_offers_to_install_it(home, open_window):
    (home / "engines.yaml").write_text("engines: [{name: Stockfish, command: /nowhere/stockfish}]")
    (home / "settings.yaml").write_text("new_game: {opponent: Stockfish}")
    app = open_window()
    app.command("New game…")
    assert app.dialog.offers.install.isVisible() and "Stockfish" in app.dialog.offers.pitch.text()
    assert app.dialog.opponent.seat().engine == "Pogon"


@pytest.mark.parametrize("engine", ["Pogon", "Stockfish"])
@pytest.mark.parametrize("side", list(Side))
def test_a_whole_game_against_an_engine(open_window, engine, side):
    if engine == "Stockfish":
        program("stockfish")
    app = open_window(Setup(limit=Limit(depth=3)).with_seat(side.other, Seat(engine)))
    while app.driver.is_live:
        app.wait(lambda: app.driver.can_move or not app.driver.is_live)
        if app.driver.is_live:
            app.type(max(gesture.move for gesture in app.board.scene.gestures))
    assert app.model.game.outcome.winner is side.other and "Checkmate" in app.result


def test_take_back_keeps_the_moves_as_a_variation(open_window, home):
    app = against(open_window, home, "plain")
    app.type("e4")
    app.wait_for_plies(2)
    app.command("Take back")
    assert app.moves == []
    app.type("d4")
    app.wait_for_plies(2)
    assert "1. d4 ( 1. e4 a5 ) 1... a5" in app.saved()


def test_engines_play_each_other_and_pause(open_window, home):
    list_engines(home, unruly("late"))
    app = open_window(Setup((Seat("Pogon", elo=800), Seat("late")), Limit(seconds=600)))
    app.wait(lambda: "thinking" in app.side.engines.cards[1].status.text())
    app.command("Move now")
    app.wait_for_plies(3)
    app.command("Pause")
    app.wait(lambda: not app.side.engines.cards[1].status.text())
    assert app.result == "Paused" and len(app.moves) == 3


def test_hint_resign_and_draw(open_window):
    app = open_window(fen="6k1/5ppp/8/8/8/8/8/R3K3 w")
    app.command("Hint")
    app.wait(lambda: "mate on the back rank" in app.notices)
    assert not app.board.scene.shapes
    app.press("Show the piece")
    assert app.notices == "Move the piece on a1." and app.board.scene.shapes[0][:2] == ((0, 0), (0, 0))
    app.command("Hint")
    assert "Ra8#" in app.notices and app.board.scene.shapes[0].target == (0, 7)
    app.command("Offer draw")
    app.press("Decline")
    app.command("Resign")
    app.press("Resign")
    assert app.result == "0–1   White resigned. Black wins."


@pytest.mark.parametrize(("fen", "accepts"), [("7k/8/8/8/8/8/R7/K7 w", True), ("7k/7r/8/8/8/8/P7/K7 w", False)])
def test_an_engine_accepts_a_draw_by_its_score(open_window, fen, accepts):
    app = open_window(Setup((Seat(), Seat("Pogon")), Limit(depth=2)), fen)
    app.type("Kb1")
    app.wait_for_plies(2)
    app.command("Offer draw")
    assert ("agreement" in app.result, "declines" in app.notices) == (accepts, not accepts)


@pytest.mark.parametrize(
    ("habit", "words"),
    [("crash", "status 3. It reports: out of hash"), ("illegal", "a1h7"), ("hang", "hangs")],
)
def test_a_failed_engine_pauses_the_game_and_can_be_restarted(open_window, home, habit, words, problems):
    problems.expect(words)
    app = against(open_window, home, habit)
    app.type("e4")
    app.wait_for_plies(2)
    app.type("d4")
    app.wait(lambda: words in app.notices)
    assert habit in app.notices and app.result == "Paused" and app.moves == ["e4", "a5", "d4"]
    app.press("Restart")
    app.wait_for_plies(4)


def test_an_engine_that_will_not_start_can_be_replaced(open_window, problems):
    problems.expect("fish cannot start")
    app = open_window(Setup((Seat("/nowhere/fish"), Seat()), QUICK))
    app.wait(lambda: f"{Path('/nowhere/fish').absolute()} was not found" in app.notices)
    app.press("Another engine…")
    app.dialog.accept()
    app.wait_for_plies(1)
    assert app.model.game.tags["White"].startswith("Pogon")


def test_an_unfinished_game_is_taken_up_with_its_clocks(open_window, home):
    app = against(open_window, home, "plain", control=TimeControl(600, 5))
    app.type("e4")
    app.wait_for_plies(2)
    app.driver.referee.clock.set(Side.FIRST, 123)
    app.window.close()
    again = open_window()
    again.press("Resume")
    assert again.moves == ["e4", "a5"]
    assert 60 < again.driver.referee.clock.left(Side.FIRST) <= 123
    again.type("d4")
    again.wait_for_plies(4)
    again.wait_for_disk()
    assert len(list((home / "games").iterdir())) == 1


def test_a_strangers_file_cannot_name_a_program_to_run(open_window, tmp_path):
    file = tmp_path / "gift.pgn"
    file.write_text('[PotezaPlay "version=1&first=%2Fbin%2Fls&ply=0"]\n\n1. e4 *\n')
    assert open_window(file=file).driver.seats.setup is None


def test_play_goes_on_when_nothing_can_be_saved(open_window, home, tmp_path, problems):
    problems.expect("Cannot save", "This game could not be saved.")
    (home / "games").write_text("in the way")
    app = open_window()
    app.type("e4 e5")
    app.wait_for_disk()
    assert "Cannot save" in app.notices and app.moves == ["e4", "e5"]
    assert not app.window.close()
    app.save(tmp_path / "kept.pgn")
    assert "1. e4 e5" in (tmp_path / "kept.pgn").read_text("utf-8")


def test_the_table_grows_columns_and_has_no_empty_rows(open_window, home):
    app = against(open_window, home, "sparse")
    app.type("e4")
    card = app.side.engines.cards[0]
    table = card.table
    model = table.search
    app.wait(lambda: "tbhits" in model.columns)
    assert model.columns == ["depth", "seldepth", "score", "time", "nodes", "nps", "hashfull", "tbhits", "pv"]
    rows = [[model.text(row, name) for name in ("depth", "score", "pv")] for row in range(model.rowCount())]
    assert rows == [["3", "−0.45", "1… a5"], ["2", "−0.06", "1… a5"]]
    assert card.lines.texts() == [("−0.45", "3", "1… a5")] and not table.isVisible()
    app.press("Table")
    assert table.isVisible() and Settings()[keys.FULL_TABLE]
    app.command("Show lines and scores")
    assert not table.isVisible() and not app.context.settings[keys.SHOW_LINES]
    app.command("Engine log")
    assert "< bestmove a7a5" in app.panel("log").text.toPlainText()


def test_markup_from_an_engine_stays_text(open_window, home):
    app = against(open_window, home, "markup")
    app.type("e4")
    app.wait_for_plies(2)
    marked = [label for label in app.window.findChildren(QLabel) if "<" in label.text()]
    assert marked and all(label.textFormat() is Qt.TextFormat.PlainText for label in marked)


def test_pondering(open_window, home):
    (home / "settings.yaml").write_text("engines: {ponder: true}")
    app = open_window(Setup((Seat("Pogon"), Seat()), Limit(depth=3)))
    engine = app.driver.engines[0]
    app.wait(lambda: any("go ponder" in line for line in engine.log))
    app.type([line for line in engine.log if "> position" in line][-1].split()[-1])
    app.wait_for_plies(3)
    assert "> ponderhit" in engine.log


def test_the_engine_manager_adds_tests_and_configures(app, home):
    app.command("Manage engines…")
    manager = app.dialog
    manager.add(Path(program("stockfish")))
    app.wait(lambda: manager.form)
    manager.form.fields["UCI_Elo"].setValue(1500)
    manager.test()
    app.wait(lambda: "works" in manager.status.text())
    added = app.context.engines.all()[-1]
    assert added.options == {"UCI_Elo": "1500", "UCI_LimitStrength": "true"}
    assert "UCI_Elo" in (home / "engines.yaml").read_text("utf-8")
    manager.add(home / "engines.yaml")
    app.wait(lambda: "cannot start" in manager.status.text())
    assert app.context.engines.all()[-1] == added
