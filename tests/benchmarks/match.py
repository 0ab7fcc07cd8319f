"""Stockfish against itself at 200 nodes a move: `poteza match` beside a plain `chess.engine` loop."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import chess.engine
import psutil

from frontend.rules.suite import Suite
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS, POTEZA, program

NODES = 200
GAMES = 120
LONG_GAMES = 2000


def plain_loop():
    """Returns the plies a second. The time includes starting the engines, as ours does."""
    started, plies, suite = time.perf_counter(), 0, Suite(CHESS, None, 1)
    engines = [chess.engine.SimpleEngine.popen_uci(program("stockfish")) for _ in range(2)]
    for game in range(GAMES):
        board = chess.Board()
        for move in suite[game // 2][1]:
            board.push_uci(move)
        while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
            board.push(engines[(game + board.turn) % 2].play(board, chess.engine.Limit(nodes=NODES), game=game).move)
            plies += 1
    for engine in engines:
        engine.quit()
    return plies / (time.perf_counter() - started)


def start(games, concurrency):
    out = Path(tempfile.mkdtemp()) / "match.pgn"
    options = f"--games {games} --nodes {NODES} --seed 1 --concurrency {concurrency} --out {out}".split()
    return subprocess.Popen([*POTEZA, "match", "stockfish", "stockfish", *options], stdout=subprocess.DEVNULL), out


def ours(concurrency):
    started = time.perf_counter()
    process, out = start(GAMES * concurrency, concurrency)
    assert process.wait() == 0
    return out.read_text().count("%emt") / (time.perf_counter() - started)


def memory():
    """Returns the megabytes of the coordinator and its workers, after a tenth of the games and at the end."""
    (process, out), samples = start(LONG_GAMES, 2), []
    coordinator = psutil.Process(process.pid)
    while process.poll() is None:
        time.sleep(2)
        played = len(re.findall(r"\[Event", out.read_text())) if out.exists() else 0
        if LONG_GAMES / 10 <= played < LONG_GAMES - 10:
            samples.append(sum(one.memory_info().rss for one in (coordinator, *coordinator.children())) / 2**20)
    return samples[0], samples[-1]


def main():
    os.environ["POTEZA_HOME"] = tempfile.mkdtemp()
    rounds = [(plain_loop(), ours(1), ours(2)) for _ in range(3)]
    peer, one, two = map(statistics.median, zip(*rounds, strict=True))
    report("One game at a time", one / peer, f"{one:.0f} against {peer:.0f} plies/s", at_least=1)
    report("Two at a time", two / peer, f"{two:.0f} plies/s", at_least=1.7)
    early, late = memory()
    report(f"Memory over {LONG_GAMES} games", late / early, f"{early:.1f} to {late:.1f} MB", at_most=1.1)
    finish()


if __name__ == "__main__":
    main()
