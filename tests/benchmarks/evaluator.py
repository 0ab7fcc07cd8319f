"""Measures a review on two cores against one core's, and what a hint from a warm engine adds to its search."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from PyQt6.QtCore import QCoreApplication, QEventLoop

from frontend.config.engine_list import EngineList
from frontend.config.settings import Settings
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.steps import evaluate
from frontend.play.engine_factory import EngineFactory
from frontend.play.engine_service import EngineService
from frontend.protocols.messages import Limit, Request
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA, installed, position_after

# A Breyer Defence, with 60 plies.
MOVES = """e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 Nbd2 Bb7 Bc2 Re8 Nf1 Bf8 Ng3 g6
Bg5 h6 Bd2 Bg7 a4 c5 d5 c4 b4 Nh7 Be3 h5 Qd2 Rf8 Ra3 Ndf6 Rea1 Qd7 R1a2 Rfc8 Qc1 Bf8 Qa1 Qe8 Nf1 Be7 N1d2 Kg7 Nb1
Nxe4 Bxe4 f5"""
HINTS = 20
FRAME_MS = 16


def review_seconds(home, *flags):
    """Times the whole command, with its start and the engines'."""
    home.mkdir(exist_ok=True)
    (game := home / "game.pgn").write_text(f"{MOVES} *")
    command, began = [*POTEZA, "review", game, "--engine", "stockfish", *flags], time.perf_counter()
    subprocess.run(command, env=os.environ | {"POTEZA_HOME": str(home)}, capture_output=True, check=True)
    return time.perf_counter() - began


def hint_overheads():
    """Returns the milliseconds from asking to the answer, less the time from the engine's `go` to its `bestmove`."""
    evaluator, engine = Evaluator(EngineService(EngineFactory(Settings(), EngineList()))), installed("stockfish")
    loop, overheads = QEventLoop(), []

    def note(found):
        overheads.append((time.perf_counter() - began - found.seconds) * 1000)
        loop.quit()

    for plies in range(20, 21 + HINTS):
        request = Request(position_after(" ".join(MOVES.split()[:plies])), Limit(seconds=0.2), lines=1)
        began = time.perf_counter()
        evaluator.start(evaluate(request), "Hint", note, lambda problem: loop.quit(), engine=engine)
        loop.exec()
    evaluator.close()
    assert len(overheads) == HINTS + 1, "The engine failed."
    return overheads[1:]  # The first hint starts the engine.


application = QCoreApplication([])
with tempfile.TemporaryDirectory() as folder:
    one, two = (review_seconds(Path(folder, count), "--concurrency", count) for count in "12")
    report("A review on two cores against one", one / two, f"{two:.1f} s against {one:.1f} s", at_least=1.7)
    report("A second review, in seconds", review_seconds(Path(folder, "2")), "with the start of the command")
    os.environ["POTEZA_HOME"] = str(Path(folder, "hints"))
    added = hint_overheads()
    detail = f"the median of {HINTS}; the worst is {max(added):.1f}"
    report("What a warm hint adds to its search, in ms", statistics.median(added), detail, at_most=FRAME_MS)
finish()
