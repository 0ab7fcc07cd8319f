"""The engine wrapper, against real processes."""

import subprocess
import sys
import time

import psutil
import pytest

from frontend.config.engine_list import EngineSpec
from frontend.engines.engine import Deadlines, Engine, State
from frontend.engines.search import Search
from frontend.game.outcome import Ending
from frontend.game.score import Bound, Score
from frontend.protocols.messages import Limit, Request
from frontend.protocols.uci import Uci
from tests.helpers import (
    CHESS,
    LONG,
    POTEZA,
    installed,
    is_running,
    list_engines,
    logged_pids,
    only_on,
    position_after,
    poteza,
    unruly,
)
from tests.unruly import HABITS, ODD_INFO, ODD_OPTIONS

DEBIAN = ["stockfish", "fairy-stockfish", "ethereal-chess", "toga2", "glaurung", "gnuchessu"]
FAULTS = {"silent": Ending.STALL, "crash": Ending.CRASH, "illegal": Ending.ILLEGAL_MOVE, "hang": Ending.STALL}


def answer(qtbot, engine, position, limit):
    search = Search(Request(position, limit))
    engine.search(search)
    qtbot.waitUntil(lambda: search.done or engine.failure is not None, timeout=LONG)
    return search


@pytest.mark.parametrize("habit", sorted(set(HABITS) - set(FAULTS)))
def test_harmless_habits(qtbot, habit):
    engine = Engine(unruly(habit), Deadlines(stop=20))
    moves = [answer(qtbot, engine, position_after(line), Limit(seconds=0.1)).move for line in ("", "e4")]
    assert moves == ["a2a3", "a7a5"]
    assert sum(map(len, engine.log)) < 2_100_000


@pytest.mark.parametrize("habit", FAULTS)
def test_faults_are_named_and_the_process_is_ended(qtbot, habit, tmp_path):
    engine = Engine(
        unruly(habit, tmp_path / "log"), Deadlines(handshake=2 if habit == "silent" else 30, stop=1, silence=1)
    )
    answer(qtbot, engine, CHESS.start(), Limit(depth=5))
    if not engine.failure:
        answer(qtbot, engine, CHESS.start(), Limit(depth=5))
    assert engine.failure.ending is FAULTS[habit] and habit in str(engine.failure.message)
    qtbot.waitUntil(lambda: not any(map(is_running, logged_pids(tmp_path / "log"))), timeout=LONG)


def test_a_late_answer_is_not_taken_for_the_next_search(qtbot):
    engine = Engine(unruly("late"))
    first = Search(Request(CHESS.start()))
    with qtbot.waitSignal(engine.informed, timeout=LONG):
        engine.search(first)
    assert answer(qtbot, engine, position_after("e4"), Limit(seconds=0.01)).move == "a7a5"
    assert not first.done


def test_a_depth_limit_is_enforced(qtbot, tmp_path):
    sent = tmp_path / "log"
    engine = Engine(unruly("flood", sent))
    assert answer(qtbot, engine, CHESS.start(), Limit(depth=2)).done
    assert any("stop" in line for line in sent.read_text("utf-8").splitlines())


@pytest.mark.parametrize("name", DEBIAN)
def test_debian_engines(qtbot, name):
    engine = Engine(installed(name))
    position = position_after("e4 -- d4 -- Nf3 h6 a3")
    for limit in (Limit(depth=3), Limit(seconds=0.1), Limit(nodes=2000)):
        assert answer(qtbot, engine, position, limit).move
    pid = engine.pid
    for moves in ("a3", "a4", "h3", "h4"):  # Each search cancels the last, so a stop follows right behind its go.
        with qtbot.waitSignal(engine.began, timeout=LONG):
            engine.search(Search(Request(position_after(moves), lines=2)))
    assert answer(qtbot, engine, position_after("f3 e5 g4"), Limit(depth=8)).move == "d8h4"
    assert engine.pid == pid
    engine.close()
    qtbot.waitUntil(lambda: not is_running(pid), timeout=LONG)
    assert engine.state is State.OFF


@only_on(sys.platform != "win32", "only Unix can freeze a process")
def test_an_idle_engine_is_frozen_and_wakes(qtbot):
    engine = Engine(unruly("plain"))
    answer(qtbot, engine, CHESS.start(), Limit(depth=2))
    qtbot.waitUntil(lambda: psutil.Process(engine.pid).status() == psutil.STATUS_STOPPED, timeout=LONG)
    assert answer(qtbot, engine, position_after("e4"), Limit(depth=2)).move == "a7a5"


def test_an_option_value_cannot_carry_a_command(qtbot, tmp_path):
    spec = unruly("odd-options", tmp_path / "log")
    engine = Engine(spec.with_options({"book file": "x\nquit", "Contempt": "900", "Nope": "1", "play style": "all in"}))
    answer(qtbot, engine, CHESS.start(), Limit(depth=2))
    sent = (tmp_path / "log").read_text("utf-8").splitlines()
    assert {"setoption name Book File value x quit", "setoption name Play Style value All In"} <= set(sent)
    assert ["Contempt" in str(engine.option_problems[0]), "Nope" in str(engine.option_problems[1])] == [True, True]


def test_odd_lines_are_parsed_field_by_field():
    uci = Uci()
    options = {one.name: one for line in ODD_OPTIONS for one in uci.parse(f"option name {line}")}
    assert options["Play Style"].choices == ("Very Solid", "Normal", "All In")
    assert (options["Book File"].default, options["Data Path"].default) == ("", "C:\\My Engines\\data")
    assert (options["Upside Down"].low, options["Own Book"].default) == (1, "true")
    events = [uci.parse("info " + line.format(move="e2e4"))[0] for line in ODD_INFO]
    assert events[0].score == Score(31, bound=Bound.LOWER) and events[1].score is None
    assert events[3].text.startswith("depth 99")
    assert (events[4].fields["ebf"], events[4].fields["wdl"]) == ("1.9", "20 900 80")
    assert [position.move for position in CHESS.start().line(events[4].line)] == ["e2e4"]
    assert (events[5].line, events[5].score) == (("e2e4",), Score(7))


def test_no_engine_outlives_a_killed_window(qtbot, home, tmp_path):
    log, script = tmp_path / "log", tmp_path / "wrapper.py"
    command = unruly("hang", log).command
    script.write_text(f"import subprocess, time\nsubprocess.run({command!r})\ntime.sleep(600)\n", "utf-8")
    list_engines(home, EngineSpec("wrapped", (str(script),), ("uci",)))
    window = subprocess.Popen([*POTEZA, "--white", "wrapped", "--black", "pogon", "--depth", "1"])
    qtbot.waitUntil(lambda: log.exists() and log.read_text("utf-8").count("go ") == 2, timeout=LONG)
    children = [child.pid for child in psutil.Process(window.pid).children(recursive=True)]
    window.kill()
    window.wait()
    assert len(children) >= (3 if sys.platform == "win32" else 4)  # On Unix there is the guard too.
    qtbot.waitUntil(lambda: not any(map(is_running, children)), timeout=LONG)
    assert "PotezaPlay" in next((home / "games").glob("*.pgn")).read_text("utf-8")


def test_engines_command(home):
    list_engines(home, EngineSpec("Broken", (sys.executable, "-c", "raise SystemExit('no network file')")))
    assert "Pogon" in poteza("engines").stdout
    good, bad = poteza("engines", "check", "POGON"), poteza("engines", "check", "broken")
    assert good.returncode == 0 and "Tables File" in good.stdout and "Best move" in good.stdout
    assert bad.returncode == 1 and "no network file" in bad.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--depth", "deep"], 2, "deep"),
        (["--tc", "5 minutes"], 2, "time control"),
        (["--white", "nobody"], 1, "nobody"),
        (["--fen", "8/8/8/8/8/8/8/8"], 1, "king"),
        (["--language", "tlh"], 2, "tlh"),
    ],
)
def test_bad_arguments(arguments, status, words):
    done = poteza(*arguments)
    assert done.returncode == status and words in done.stderr


@only_on(sys.platform == "linux", "only there can a display be missing")
def test_a_missing_display_is_explained():
    done = poteza(env={"QT_QPA_PLATFORM": None, "DISPLAY": None, "WAYLAND_DISPLAY": None})
    assert done.returncode == 1 and ("no display" in done.stderr or "libraries" in done.stderr)


def test_a_stop_does_not_leave_with_its_go_when_the_window_was_busy(qtbot):
    engine = Engine(installed("ethereal-chess"))
    answer(qtbot, engine, CHESS.start(), Limit(depth=1))
    pid = engine.pid
    engine.search(Search(Request(CHESS.start())))
    time.sleep(0.5)  # This stands for a busy window, in which nothing is written until the event loop runs.
    assert answer(qtbot, engine, position_after("e4"), Limit(depth=1)).move and engine.pid == pid
