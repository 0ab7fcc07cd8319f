"""What Lc0, Maia, YaneuraOu and XBoard engines rely on, checked with stand-ins."""

import random
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from frontend.config.engine_list import BUILT_IN, EngineSpec
from frontend.engines.engine import Deadlines, Engine, State
from frontend.engines.search import Search
from frontend.game.clock import ClockReading, TimeControl
from frontend.game.outcome import Ending
from frontend.protocols.messages import Limit, Request
from frontend.protocols.uci import Uci
from frontend.rules import rules_for
from tests.engines.test_engines import DEBIAN, answer
from tests.helpers import (
    CHESS,
    LONG,
    installed,
    is_running,
    list_engines,
    logged_pids,
    position_after,
    poteza,
    stand_in,
    unruly,
)
from tests.match.test_match import games_in

SHOGI = rules_for("shogi")
ONE_PLY = Limit(depth=1)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


def received(log, command):
    return [line for line in log.read_text("utf-8").splitlines() if line.startswith(command)]


def test_lc0_gets_the_whole_game_and_maia_one_node(home, log, tmp_path):
    list_engines(home, stand_in("lc0", log))
    arguments = ("--games", 1, "--nodes", "1:1", "--depth", "2:1", "--max-moves", 25)
    (opening := tmp_path / "opening.pgn").write_text(
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7"
        " 11. c4 c6 12. cxb5 axb5 13. Nc3 Bb7 14. Bg5 b4 15. Nb1 h6 16. Bh4 c5 *"
    )
    done = poteza("match", "lc0", "pogon", *arguments, "--openings", opening, "--out", tmp_path / "m.pgn")
    assert done.returncode == 0 and set(received(log, "go")) == {"go nodes 1"}
    assert set(done.stderr.splitlines()) <= {"Pogon is still loading…"}  # A slow machine says so.
    [game], positions = games_in(tmp_path / "m.pgn"), received(log, "position")
    moves = [move.uci() for move in game.mainline_moves()]
    wanted = [f"position startpos moves {' '.join(moves[:plies])}" for plies in range(32, len(moves), 2)]
    assert positions == wanted and len(wanted) > 1 and len(received(log, "ucinewgame")) == 1


def long_game(plies):
    rng, position = random.Random(1), CHESS.start()
    while position.number * 2 <= plies:
        later = [position.after(one.move) for one in position.gestures() if not one.captures]
        quiet = [one for one in later if not one.checked() and any(one.board.legal_moves)]
        wants_a_pawn_move = position.board.halfmove_clock > 80
        position = rng.choice([one for one in quiet if (not one.board.halfmove_clock) == wants_a_pawn_move] or later)
    return position


def test_an_endless_game_is_cut_rarely_and_to_a_length_that_all_engines_take(qtbot):
    positions = [long_game(1200)]
    while positions[-1].parent:
        positions.append(positions[-1].parent)
    sent = [Uci().search(Request(position, ONE_PLY))[0] for position in reversed(positions)]
    assert sum(not later.startswith(earlier) for earlier, later in pairwise(sent)) == 2
    longest = positions[-1 - sent.index(max(sent, key=len))]
    for name in DEBIAN:
        assert answer(qtbot, Engine(installed(name)), longest, ONE_PLY).move, name


@pytest.mark.parametrize(("habit", "words"), [("no-network", "weights file not found"), ("no-memory", "out of memory")])
def test_an_error_line_is_the_cause_and_not_a_hang(qtbot, log, habit, words):
    engine = Engine(stand_in("lc0", log, habit), Deadlines(error=0.1))
    answer(qtbot, engine, CHESS.start(), ONE_PLY)
    assert "lc0 reports an error" in str(engine.failure.message) and str(engine.failure.message).count(words) == 1
    assert engine.failure.ending is Ending.CRASH and not engine.option_problems


def test_an_error_that_the_engine_survives_is_only_reported(qtbot, log):
    engine = Engine(stand_in("lc0", log).with_options({"WeightsFile": "x.pb"}))
    assert answer(qtbot, engine, CHESS.start(), ONE_PLY).move == "a2a3"
    assert [str(problem) for problem in engine.option_problems] == ["lc0: error Invalid value: x.pb"]


def test_an_error_before_an_exit_is_quoted(qtbot):
    script = "input(); print('Error! : failed to read nn.bin', flush=True); input()"
    engine = Engine(EngineSpec("broken", (sys.executable, "-c", script), ("usi",)), Deadlines(handshake=2))
    answer(qtbot, engine, SHOGI.start(), ONE_PLY)
    assert "failed to read nn.bin" in str(engine.failure.message)


def wait_until_slow(qtbot, spec, **deadlines):
    """The deadlines pass before the engine counts as slow, unless something extends them."""
    engine = Engine(spec, Deadlines(handshake=2, ready=2, slow=3, **deadlines))
    search = Search(Request((SHOGI if "usi" in spec.protocols else CHESS).start(), ONE_PLY))
    engine.search(search)
    qtbot.waitUntil(lambda: engine.is_slow_to_load or engine.failure is not None, timeout=LONG)
    return engine, search


@pytest.mark.parametrize("kind", ["lc0", "yaneuraou", "xboard"])
def test_an_engine_that_loads_is_waited_for(qtbot, log, kind):
    """Lc0 is silent, YaneuraOu sends empty lines, and the XBoard engine has asked for time."""
    engine, search = wait_until_slow(qtbot, stand_in(kind, log, "waits"))
    assert engine.failure is None
    Path(f"{log}.loaded").touch()
    qtbot.waitUntil(lambda: search.done, timeout=LONG)
    assert search.move and not engine.is_slow_to_load


def test_loading_can_be_cancelled(qtbot, log):
    engine, _ = wait_until_slow(qtbot, stand_in("yaneuraou", log, "waits"))
    engine.cancel_loading()
    assert engine.state is State.FAILED and "cancelled" in str(engine.failure.message) and not engine.is_slow_to_load
    qtbot.waitUntil(lambda: not is_running(*logged_pids(log)), timeout=LONG)


def test_loading_has_an_end_which_the_entry_can_set(qtbot, log):
    engine, _ = wait_until_slow(qtbot, stand_in("yaneuraou", log, "waits"), loading=2)
    qtbot.waitUntil(lambda: engine.failure is not None, timeout=LONG)
    assert "not ready after" in str(engine.failure.message)
    engine = Engine(replace(stand_in("xboard", log, "waits"), start_seconds=1))
    answer(qtbot, engine, CHESS.start(), ONE_PLY)
    assert "did not answer the handshake" in str(engine.failure.message)
    engine, _ = wait_until_slow(qtbot, replace(unruly("silent"), start_seconds=600))
    assert engine.failure is None


def test_endless_output_is_no_sign_of_loading(qtbot):
    chatter = EngineSpec("chatter", (sys.executable, "-c", "while True: print('x' * 999)"), ("uci",))
    engine = Engine(chatter, Deadlines(handshake=1))
    answer(qtbot, engine, CHESS.start(), ONE_PLY)
    assert "did not answer the handshake" in str(engine.failure.message)


@pytest.mark.parametrize(("habits", "processes"), [((), 1), (("single-use",), 3)])
def test_reuse_0_gets_a_new_process_for_each_game(qtbot, log, habits, processes):
    engine = Engine(stand_in("xboard", log, *habits))
    assert [answer(qtbot, engine, position_after(line), ONE_PLY).move for line in ("", "a3 e5")] == ["a2a3", "a1a2"]
    assert len(logged_pids(log)) == 1
    assert answer(qtbot, engine, position_after("d4"), ONE_PLY).move == "a7a5"
    engine.new_game()
    assert answer(qtbot, engine, position_after("d4 a5 c4"), ONE_PLY).move == "a5a4"
    assert len(logged_pids(log)) == processes


def timed(qtbot, engine, position, left, control):
    clocks = ClockReading((left, left), (control.increment,) * 2, None, control)
    engine.search(search := Search(Request(position, clocks=clocks)))
    qtbot.waitUntil(lambda: search.done, timeout=LONG)
    return search


@pytest.mark.parametrize(("control", "left"), [("6+3", 6), ("6+3", 3), ("6+3", 1.5), ("0+10", 10), ("60b10", 25)])
def test_yaneuraou_may_spend_just_what_is_on_its_clock(qtbot, log, control, left):
    engine = Engine(stand_in("yaneuraou", log))
    for position in (SHOGI.start(), SHOGI.start().after("2h3h")):
        assert timed(qtbot, engine, position, left, TimeControl.parse(control)).best[1].number("time") == left * 1000


def test_fairy_stockfish_does_not_add_the_increment_and_is_told_all_its_time(qtbot):
    engine = Engine(installed("fairy-stockfish", "usi"))
    timed(qtbot, engine, SHOGI.start(), 2, TimeControl.parse("0+2"))
    assert "> go btime 2000 wtime 2000 binc 2000 winc 2000" in engine.log


def test_pogon_spends_the_increment_in_usi(qtbot):
    engine = Engine(BUILT_IN, family="shogi")
    search = timed(qtbot, engine, SHOGI.start().after("1i1h").after("9a9b"), 3, TimeControl.parse("0+3"))
    assert "> go btime 0 wtime 0 binc 3000 winc 3000" in engine.log and search.depth >= 3


SCRIPT = """
import sys, time
for line in sys.stdin:
    for word in {answers}.get(line.split()[0], []):
        time.sleep(word) if isinstance(word, float) else print(word, flush=True)
"""


def scripted(protocol, answers):
    return EngineSpec("scripted", (sys.executable, "-c", SCRIPT.format(answers=answers)), (protocol,))


def test_an_engine_that_goes_on_loading_after_an_error_is_waited_for(qtbot):
    answers = {"uci": ["error no tablebase", 1.0, "", 3.0, "uciok"], "isready": ["readyok"], "go": ["bestmove e2e4"]}
    assert answer(qtbot, Engine(scripted("uci", answers)), CHESS.start(), ONE_PLY).move == "e2e4"


@pytest.mark.parametrize(
    ("protocol", "answers"),
    [
        ("uci", {"uci": ["uciok"], "isready": ["ERROR: no hash file"]}),
        ("cecp", {"protover": ["feature done=1"], "go": ["tellusererror no hash file"]}),
    ],
)
def test_other_error_lines_explain_a_hang(qtbot, protocol, answers):
    engine = Engine(scripted(protocol, answers), Deadlines(ready=2, silence=1, stop=1))
    answer(qtbot, engine, CHESS.start(), ONE_PLY)
    assert "reports an error" in str(engine.failure.message) and "no hash file" in str(engine.failure.message)
