"""An engine that ends is explained by what it said of the cause, and an emptied option is sent as it understands."""

import sys

import pytest

from frontend.config.engine_list import EngineSpec
from frontend.engines.engine import Engine
from frontend.protocols.messages import Limit
from frontend.protocols.uci import Uci
from tests.engines.test_engines import answer
from tests.helpers import CHESS, installed

FRAMES = "\n\tat engine.Search.run(Search.java:12)" * 100
LAST_WORDS = """
import sys
for line in sys.stdin:
    if line.startswith("go"):
        sys.{stream}.write({words!r} + "\\n")
        sys.exit(1)
    print("uciok" if line == "uci\\n" else "readyok" if line == "isready\\n" else "", flush=True)
"""


def failure_of(qtbot, spec):
    engine = Engine(spec)
    answer(qtbot, engine, CHESS.start(), Limit(depth=1))
    return str(engine.failure.message)


def test_stockfish_without_its_network(qtbot):
    told = failure_of(qtbot, installed("stockfish").with_options({"EvalFile": "no-such.nnue"}))
    assert "no-such.nnue was not loaded" in told and "terminated" not in told


def test_fairy_max_without_its_rules(qtbot):
    assert "'no-such.ini' not found" in failure_of(qtbot, installed("fairymax 20 no-such.ini", "cecp"))


@pytest.mark.parametrize(
    ("stream", "words", "ending"),
    [
        (
            "stdout",
            f"info string CRITICAL ERROR: Command `position{' g1f3' * 200}` failed. Reason: Illegal move",
            "…` failed. Reason: Illegal move",
        ),
        (
            "stdout",
            "info string Failed to allocate 9000MB\ninfo string Goodbye",
            "It reports: Failed to allocate 9000MB",
        ),
        ("stderr", f"Exception in thread main java.lang.OutOfMemoryError: heap{FRAMES}", "OutOfMemoryError: heap"),
        ("stderr", "thread 'main' panicked at main.rs:3:\nno net\nnote: run with RUST_BACKTRACE=1", "rs:3: no net"),
        (
            "stderr",
            "Traceback:\n  File 'a.py'\n    raise KeyError(1)\nKeyError: 1\nShutting down",
            "reports: KeyError: 1",
        ),
        ("stderr", "a banner\nso long", "Its last words: a banner / so long"),
    ],
    ids=["newer Stockfish", "remark", "Java", "Rust", "Python", "no cause"],
)
def test_the_cause_is_picked_from_the_last_words(qtbot, stream, words, ending):
    script = LAST_WORDS.format(stream=stream, words=words)
    assert failure_of(qtbot, EngineSpec("ending", (sys.executable, "-c", script), ("uci",))).endswith(ending)


@pytest.mark.parametrize("value", ["", "<empty>"])
@pytest.mark.parametrize(
    ("defaults", "sent"),
    [(["", "<autodiscover>"], ["", ""]), (["", "<empty>", "nn.nnue"], ["", "<empty>", "<empty>"])],
    ids=["Lc0", "Stockfish"],
)
def test_only_an_engine_that_says_empty_is_told_it(defaults, sent, value):
    uci = Uci()
    options = [uci.parse(f"option name O{number} type string default {one}")[0] for number, one in enumerate(defaults)]
    assert [uci.set_option(option, value)[0].partition(" value ")[2] for option in options] == sent


def test_stockfish_makes_no_log_file_of_an_emptied_name(qtbot, tmp_path):
    spec, folder = installed("stockfish"), tmp_path / "engine"
    folder.mkdir()
    engine = Engine(EngineSpec(spec.name, spec.command, spec.protocols, {"Debug Log File": ""}, folder=str(folder)))
    assert answer(qtbot, engine, CHESS.start(), Limit(depth=1)).move and not list(folder.iterdir())
