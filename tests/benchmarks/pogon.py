"""Pogon's compiled search beside other engines. `python -m tests.benchmarks.pogon [PART...]`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import chess
import chess.engine

from frontend.pogon.bench import POSITIONS
from tests.benchmarks.report import finish, report
from tests.helpers import POGON, program, public


def open_engine(name, **options):
    engine = chess.engine.SimpleEngine.popen_uci(POGON.arguments() if name == "pogon" else program(name), timeout=120)
    engine.configure({"Threads": 1} | ({"OwnBook": False} if "OwnBook" in engine.options else {}) | options)
    engine.ping()
    return engine


def nodes_a_second(*entrants):
    """The engines take turns at each position, so that a slow spell of the machine slows them alike."""
    with ExitStack() as stack:
        engines = [stack.enter_context(open_engine(name, Threads=threads)) for name, threads in entrants]
        reports = [[] for _ in engines]
        for turn, position in enumerate(POSITIONS * 2):
            board = chess.Board(position[4:] if position.startswith("fen") else chess.STARTING_FEN)
            for move in position.partition("moves")[2].split():
                board.push_uci(move)
            for engine, own in zip(engines, reports, strict=True):
                own.append(engine.analyse(board, chess.engine.Limit(time=1), game=turn))
    return [sum(info["nodes"] for info in own) / sum(info["time"] for info in own) for own in reports]


def speed():
    peer, one, two = nodes_a_second(("glaurung", 1), ("pogon", 1), ("pogon", 2))
    report("Nodes a second against Glaurung", one / peer, f"{one / 1e6:.2f} M against {peer / 1e6:.2f} M", at_least=1)
    report("Two threads against one", two / one, f"{two / 1e6:.2f} M", at_least=1.8)


def timed(command, **options):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)
    return time.perf_counter() - started


def start():
    rounds = [
        (timed([sys.executable, "-c", "import numba"]), timed(POGON.arguments(), input=b"uci\nisready\n"))
        for _ in range(5)
    ]
    peer, warm = map(statistics.median, zip(*rounds, strict=True))
    cold = timed([*POGON.arguments(), "prepare", "chess"], env=os.environ | {"XDG_CACHE_HOME": tempfile.mkdtemp()})
    report("Warm start against import numba", warm / peer, f"{warm:.2f} s against {peer:.2f} s", at_most=3)
    report("Cold compilation against import numba", cold / peer, f"{cold:.1f} s", at_most=60)


def movetime():
    overruns = []
    with open_engine("pogon") as engine:
        for (board, _), seconds in zip(puzzles("wac.epd")[:120], (0.01, 0.05, 0.1, 0.3) * 30, strict=True):
            started = time.perf_counter()
            engine.play(board, chess.engine.Limit(time=seconds))
            overruns.append(1000 * (time.perf_counter() - started - seconds))
    report("The longest overrun of movetime, in ms", max(overruns), f"{len(overruns)} searches", at_most=50)


def puzzles(name):
    return [chess.Board.from_epd(line) for line in public(f"epd/{name}").read_text().splitlines() if line.strip()]


def mates():
    with open_engine("pogon") as engine:
        found = [
            engine.analyse(board, chess.engine.Limit(mate=facts["dm"], time=10))["score"].relative.mate() == facts["dm"]
            for board, facts in puzzles("mate_in_1to4.epd")
        ]
    report("Short mates solved", sum(found), f"of {len(found)}", at_least=105)


def solved_at_a_second(name):
    with open_engine(name) as engine:
        return sum(
            engine.play(board, chess.engine.Limit(time=1), game=facts["id"]).move in facts["bm"]
            for board, facts in puzzles("wac.epd")
        )


def wac():
    with ThreadPoolExecutor(2) as pool:
        ours, peer = pool.map(solved_at_a_second, ("pogon", "stockfish"))
    report("Win at Chess, behind Stockfish by", peer - ours, f"{ours} against {peer}", at_most=5)


if __name__ == "__main__":
    subprocess.run([*POGON.arguments(), "prepare"], check=True)
    for part in (speed, start, movetime, mates, wac):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
    finish()
