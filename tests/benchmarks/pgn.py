"""A file of 100,000 games: the list beside `chess.pgn.read_headers`, and `convert` beside python-chess.

The arguments name the parts to run: `list` and `convert`. A number among them is that of the games to convert.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess.pgn
from PyQt6.QtCore import QEventLoop
from PyQt6.QtWidgets import QApplication

from frontend.config.settings import Settings
from frontend.engines.process import end_all
from frontend.library.compiled.loader import CACHE
from frontend.rules.files import open_source
from frontend.ui.context import AppContext
from frontend.ui.files.game_list import FileGames
from tests.benchmarks.report import finish, report
from tests.helpers import POTEZA

GAMES = 100_000
PEER = """
import chess.pgn, sys
file = open(sys.argv[1])
while game := chess.pgn.read_game(file):
    print(game, end="\\n\\n")
"""


def write_games(path, count):
    """200 random games of 40 to 120 plies, repeated under ever new names."""
    rng, bodies = random.Random(1), []
    for _ in range(200):
        board = chess.Board()
        for _ in range(rng.randint(40, 120)):
            if moves := list(board.legal_moves):
                board.push(rng.choice(moves))
        bodies.append(chess.pgn.Game.from_board(board).accept(chess.pgn.StringExporter(headers=False)))
    with path.open("w") as file:
        for number in range(count):
            body = bodies[number % len(bodies)]
            tags = {"Event": f"Open {number // 50}", "Site": "?", "Date": f"{1950 + number % 70}.05.01", "Round": "1"}
            tags |= {"White": f"White {number}", "Black": f"Black {number % 999}", "Result": body.split()[-1]}
            tags |= {"WhiteElo": "2400", "BlackElo": "2300", "ECO": f"B{number % 100:02}"}
            file.write("".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{body}\n\n")
    return path


def fill_list(path):
    """Seconds to the first rows, to a whole list whose last row shows its players, and to the end of the reading."""
    started, first = time.perf_counter(), None
    context = AppContext(Settings())
    games = FileGames(None, context, open_source(path), str)
    games.show()
    games.look_again()
    while not ((last := games.model.row_at(GAMES - 1)) and last.first == f"White {GAMES - 1}"):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        first = first or (games.model.rowCount() and time.perf_counter() - started)
    seconds = time.perf_counter() - started
    while games.is_loading:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    read = time.perf_counter() - started
    games.hide()
    context.library.close()
    return first, seconds, read


def read_headers(path):
    started = time.perf_counter()
    with path.open() as file:
        while chess.pgn.read_headers(file):
            pass
    return time.perf_counter() - started


def run(command):
    """CPU seconds and peak megabytes."""
    process, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
        peak = max([peak, *(int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM"))])
        time.sleep(0.02)  # the small run is over in a fraction of a second
    return ended[2].ru_utime + ended[2].ru_stime, peak


def compare_list(folder):
    CACHE.prepare()
    application = QApplication([])
    path = write_games(folder / "all.pgn", GAMES)
    rounds = [(*fill_list(path), read_headers(path)) for _ in range(3)]
    first, ours, read, peer = (sorted(column)[1] for column in zip(*rounds, strict=True))
    report("First rows, seconds", first, "from opening the file")
    report("List, times as fast", peer / ours, f"{ours:.2f} s against {peer:.2f} s", at_least=2)
    report("All tags and moves ready for filters, times as fast", peer / read, f"{read:.2f} s")
    application.quit()
    end_all()  # The application is destroyed on return, and no worker may still run then.


def compare_convert(folder, converted):
    _, small = run([*POTEZA, "convert", write_games(folder / "few.pgn", converted // 100)])
    path = write_games(folder / "some.pgn", converted)
    with ThreadPoolExecutor(2) as pool:  # side by side, so that both meet the same conditions
        (ours, large), (peer, _) = pool.map(run, ([*POTEZA, "convert", path], [sys.executable, "-c", PEER, path]))
    report(f"Convert {converted} games, times as fast", peer / ours, f"{ours:.1f} s against {peer:.1f} s", at_least=1)
    report(
        "Convert, memory against a hundredth of the games",
        large / small,
        f"{large:.0f} and {small:.0f} MB",
        at_most=1.2,
    )


def main():
    parts = [word for word in sys.argv[1:] if not word.isdigit()] or ["list", "convert"]
    with tempfile.TemporaryDirectory() as name:
        os.environ["POTEZA_HOME"] = name
        if "list" in parts:
            compare_list(Path(name))
        if "convert" in parts:
            compare_convert(Path(name), next((int(word) for word in sys.argv[1:] if word.isdigit()), GAMES))
    finish()


if __name__ == "__main__":
    main()
