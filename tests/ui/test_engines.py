"""Engines in the window: their options for each use, their loading, and the manager."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.config.commands import as_line
from frontend.config.engine_list import EngineList
from frontend.play.setup import Seat, Setup
from frontend.protocols.messages import Limit
from frontend.rules.formats import book_builder
from tests.helpers import CHESS, TESTS, installed, is_running, list_engines, logged_pids, poteza, stand_in
from tests.rules.chess.test_pgn import DATA, read

WEAK = {"UCI_LimitStrength": "true", "UCI_Elo": "1400", "Skill Level": "2", "MultiPV": "4", "Hash": "32"}


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


def options_sent(engine):
    return [line.removeprefix("> setoption name ") for line in engine.log if line.startswith("> setoption")]


def searches(engine):
    return sum(line.startswith("> go") for line in engine.log)


def open_manager(app, name=None):
    app.command("Manage engines…")
    manager = app.dialog
    if name:
        manager.names.setCurrentItem(manager.names.findItems(name, Qt.MatchFlag.MatchExactly)[0])
        app.wait(lambda: manager.form)
    return manager


def enter(field, text):
    field.setText(text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def test_a_weakened_entry_plays_weakly_with_one_line_and_advises_at_full_strength(open_window, home):
    list_engines(home, replace(installed("stockfish"), options=WEAK))
    app = open_window(Setup((Seat(), Seat("stockfish")), Limit(depth=2)))
    player, service = app.driver.engines[0], app.context.engine_service
    app.wait(lambda: "UCI_Elo value 1400" in options_sent(player))
    assert not any("MultiPV" in line for line in options_sent(player))
    app.command("Hint")
    app.wait(lambda: "Hint" in service.purposes.values())
    helper = next(engine for engine, purpose in service.purposes.items() if purpose == "Hint")
    app.wait(lambda: searches(helper))
    names = {line.partition(" value")[0] for line in options_sent(helper)}
    assert "Hash" in names and not names & {"UCI_LimitStrength", "UCI_Elo", "Skill Level", "MultiPV"}


def test_a_review_from_the_command_line_is_at_full_strength(home):
    reviews = []
    for options in ({"Hash": "32"}, WEAK):
        list_engines(home, replace(installed("stockfish"), options=options))
        reviews.append(poteza("review", DATA / "clean.pgn", "--depth", 6).stdout)
    assert "%eval" in reviews[0] and reviews[0] == reviews[1]


def test_an_option_and_a_button_reach_the_running_analysis(app):
    installed("stockfish")
    app.command("Analyse")
    [engine] = [engine for engine, purpose in app.context.engine_service.purposes.items() if purpose == "Analysis"]
    app.wait(lambda: searches(engine) == 1)
    pid, manager = engine.pid, open_manager(app, "Stockfish")
    manager.form.fields["Hash"].setValue(48)
    app.wait(lambda: searches(engine) == 2)
    manager.form.fields["UCI_Elo"].setValue(1500)
    manager.form.fields["Clear Hash"].click()
    app.wait(lambda: searches(engine) == 3)
    manager.form.fields["Hash"].setValue(16)
    app.wait(lambda: searches(engine) == 4)
    assert options_sent(engine)[-3:] == ["Hash value 48", "Clear Hash", "Hash value 16"] and engine.pid == pid


def test_pondering_that_is_switched_on_in_a_game_sets_the_option(open_window, home, log):
    list_engines(home, stand_in("lc0", log))
    app = open_window(Setup((Seat("lc0"), Seat()), Limit(depth=1)), fen="4k3/7p/8/8/8/8/P7/4K3 w - - 0 1")
    app.wait_for_plies(1)
    app.context.settings.update({keys.PONDER: True})
    app.type("h6")
    [engine] = app.driver.engines
    app.wait(lambda: "go ponder" in log.read_text("utf-8"))
    app.type([line for line in engine.log if "> position" in line][-1].split()[-1])
    app.wait_for_plies(5)
    assert "> ponderhit" in engine.log and not any("error" in line for line in engine.log)


def test_an_engine_that_begins_the_game_uses_the_book(open_window, home):
    installed("stockfish")
    builder = book_builder(CHESS)
    builder.add(read("1. h4 a5 1-0")[0][0])
    (home / "book.bin").write_bytes(builder.contents())
    (home / "settings.yaml").write_text("study: {book: book.bin, engines_use_book: true}")
    app = open_window(Setup((Seat("stockfish"), Seat()), Limit(depth=1)))
    app.wait_for_plies(1)
    assert app.moves == ["h4"] and searches(app.driver.engines[0]) == 0


def test_loading_is_shown_and_can_be_cancelled(open_window, home, log, problems):
    problems.expect("The loading of xboard was cancelled.")
    list_engines(home, stand_in("xboard", log, "waits"))
    app = open_window(Setup((Seat(), Seat("xboard")), Limit(depth=1)), fen=CHESS.start().fen())
    app.wait(lambda: "xboard is still loading" in app.notices)
    app.press("Cancel")
    app.wait(lambda: not is_running(*logged_pids(log)))
    assert "still loading" not in app.notices and "was cancelled" in str(app.driver.prompt.message)
    manager = open_manager(app)
    manager.names.setCurrentRow(manager.names.count() - 1)
    app.wait(manager.cancel.isVisible)
    Path(f"{log}.loaded").touch()
    app.wait(lambda: manager.form)
    assert not manager.cancel.isVisible()


def test_a_script_with_arguments_is_added_and_given_a_folder(app, home, log, tmp_path):
    manager = open_manager(app)
    app.press("Add a command", manager)
    command = (sys.executable, str(TESTS / "engines/stand_ins.py"), "lc0", str(log))
    enter(manager.command, as_line(command))
    app.wait(lambda: manager.form)
    assert manager.isVisible() and EngineList().named("Lc0 v0.32.1").command == command
    assert log.read_text("utf-8").splitlines()[0].endswith(str(TESTS / "engines"))
    enter(manager.folder, str(tmp_path / "nowhere"))
    app.wait(lambda: "there is no folder" in manager.status.text())
    enter(manager.folder, str(home))
    app.wait(lambda: manager.form)
    manager.start_seconds.setValue(90)
    added = EngineList().named("Lc0 v0.32.1")
    assert (added.folder, added.start_seconds) == (str(home), 90) and f" {home}\n" in log.read_text("utf-8")


def test_the_manager_edits_the_options_of_each_protocol(open_window, app, home):
    installed("fairy-stockfish")
    manager = open_manager(app, "Fairy-Stockfish")
    manager.form.fields["Threads"].setValue(2)
    manager.protocol.setCurrentIndex(1)
    manager.protocol.activated.emit(1)
    app.wait(lambda: manager.form)
    assert manager.form.fields["Threads"].value() == 2
    manager.form.fields["Threads"].setValue(1)
    manager.form.fields["Hash"].setValue(24)
    [entry] = yaml.safe_load((home / "engines.yaml").read_text("utf-8"))["engines"]
    assert entry["options"] == {"Threads": "2"} and entry["options_for"] == {"usi": {"Threads": "1", "Hash": "24"}}
    manager.close()
    shogi = open_window(Setup((Seat(), Seat("Fairy-Stockfish")), Limit(depth=1)), game="shogi")
    shogi.wait(lambda: {"Threads value 1", "Hash value 24"} <= set(options_sent(shogi.driver.engines[0])))
