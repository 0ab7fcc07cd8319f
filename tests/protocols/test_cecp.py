"""CECP engines, real ones."""

import os

import pytest

from frontend.config.engine_list import EngineSpec
from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.score import Score
from frontend.protocols.cecp import Cecp
from frontend.protocols.messages import Limit, Request
from tests.engines.test_engines import answer
from tests.helpers import CHESS, LONG, installed, position_after, program, unruly

DEBIAN = ["gnuchess --xboard", "fairymax", "phalanx", "hoichess", "sjaakii", "fairy-stockfish"]
QUIET = "a3 h6 h3 a6 Ra2 Rh7"


def ticks_until_greeted(protocol):
    return next((count for count in range(500) if protocol.handshake_tick()), None)


def test_an_engine_that_lost_the_greeting_is_asked_again_before_it_is_taken_to_have_no_features():
    protocol = Cecp()
    protocol.parse("A banner")
    assert ticks_until_greeted(protocol) and "protover 2" in protocol.replies()


def test_how_long_features_are_waited_for():
    silent, late, busy = Cecp(), Cecp(), Cecp()
    assert not any(late.handshake_tick() for _ in range(90))
    late.parse("A banner")
    busy.parse("feature done=0")
    assert [ticks_until_greeted(one) for one in (silent, late, busy)] == [100, 30, None]
    assert set(silent.replies()) == {"easy"}


@pytest.mark.parametrize("protocol", ["cecp", None])
def test_gnu_chess_starts_on_a_busy_machine(qtbot, protocol):
    """As a batch job on one core, a thread that is woken has to wait its turn, as it does under load."""
    busy = (program("chrt"), "--batch", "0", program("taskset"), "--cpu-list", str(min(os.sched_getaffinity(0))))
    spec = installed("gnuchess --xboard", protocol)
    engine = Engine(EngineSpec(spec.name, (*busy, *spec.command), spec.protocols))
    engine.start()
    qtbot.waitUntil(lambda: engine.is_settled, timeout=LONG)
    assert engine.failure is None and engine.protocol.features.get("setboard") == "1"


@pytest.mark.parametrize("command", DEBIAN)
def test_play_take_back_set_up_and_analyse(qtbot, command):
    engine = Engine(installed(command, "cecp"))
    first = answer(qtbot, engine, position_after(QUIET), Limit(depth=3))
    assert first.move and first.score and first.best[1].line and engine.protocol.name == "cecp"
    position = first.request.position.after(first.move)
    assert answer(qtbot, engine, position.after(position.gestures()[0].move), Limit(seconds=0.1)).move
    assert answer(qtbot, engine, position_after("a3 h6 h3 a6"), Limit(nodes=3000)).move
    mate = CHESS.read_position("r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1")
    pid, analysis = engine.pid, Search(Request(position_after(QUIET)))
    engine.search(analysis)
    qtbot.waitUntil(lambda: analysis.score is not None, timeout=LONG)
    assert answer(qtbot, engine, mate, Limit(seconds=1)).move == "a8a1"
    assert (engine.pid == pid) == engine.protocol.survives_analysis


@pytest.mark.parametrize(
    ("command", "protocol"),
    [("fairymax", "cecp"), ("phalanx", "cecp"), ("hoichess", "cecp"), ("gnuchess", "cecp"), ("toga2", "uci")],
)
def test_the_protocol_is_detected(qtbot, command, protocol):
    engine = Engine(installed(command, None))
    assert answer(qtbot, engine, position_after(QUIET), Limit(depth=2)).move and engine.protocol.name == protocol


def test_a_slow_uci_engine_is_not_taken_for_cecp(qtbot):
    spec = unruly("slow-start")
    assert answer(qtbot, Engine(type(spec)(spec.name, spec.command)), CHESS.start(), Limit(depth=2)).move == "a2a3"


@pytest.mark.parametrize(
    ("line", "score", "moves"),
    [
        ("  8  8  39  69521  1.  d4 Nf6 2. Nf3", Score(8), "d4 Nf6 Nf3"),
        ("4 37 0 555 4 138750 0\t d2d4 d7d5", Score(37), "d4 d5"),
        ("7 -29996 3 100 Pe2-e4 Ng8-f6 (book)", Score(-2, mate=True), "e4 Nf6"),
        ("3. 100002 0 9 e4", Score(2, mate=True), "e4"),
    ],
)
def test_thinking_lines(line, score, moves):
    [info] = Cecp().parse(line)
    assert info.score == score and " ".join(one.notation for one in CHESS.start().line(info.line)) == moves


def test_options():
    cecp = Cecp()
    cecp.parse('feature memory=1 option="Style -combo Calm /// *All In" option="Learn -check 1" option="N -spin 3 0 9"')
    assert [option.default for option in cecp.options.values()] == ["", "All In", "true", "3"]
    assert cecp.set_option(cecp.options["learn"], "false") + cecp.set_option(cecp.options["hash"], "8") == [
        "option Learn=0",
        "memory 8",
    ]
