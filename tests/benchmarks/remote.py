"""From a move in one window to the frame that shows it in another, between two processes on loopback."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication

from frontend.cli.main import main as poteza
from tests.benchmarks.report import finish, report

PLIES = 120
TWO_FRAMES_MS = 33.3
_THINKING_MS = 350  # The last move's animation is over by then.


def play(arguments):
    """Runs the real command, makes random moves on its board, and prints when each was made and first painted."""
    made, painted, rng, run_loop = {}, {}, random.Random(1), QApplication.exec

    def move(tab):
        position = tab.model.driver.position
        gesture = rng.choice([one for one in position.gestures() if not position.after(one.move).outcome()])
        made[tab.model.cursor.ply + 1] = time.perf_counter()
        tab.board.gestured.emit(gesture)

    def on_frame(tab, ply):
        painted[ply] = time.perf_counter()
        if ply == PLIES:
            QTimer.singleShot(_THINKING_MS, QApplication.exit)
        elif tab.model.driver.can_move:
            QTimer.singleShot(_THINKING_MS, lambda: move(tab))

    def on_paint(tab):
        ply, remote = tab.model.cursor.ply, getattr(tab.model.driver, "remote", None)
        if remote and remote.has_begun and ply not in painted:
            painted[ply] = None
            QTimer.singleShot(0, lambda: on_frame(tab, ply))  # The frame has gone to the screen by then.

    def watch():
        window = next(one for one in QApplication.topLevelWidgets() if hasattr(one, "menus"))
        while not window.is_open:
            QApplication.processEvents()
        tab = window.tabs.current
        tab.board.painted.connect(lambda: on_paint(tab))
        tab.model.changed.connect(lambda: painted or tab.board.update())
        tab.board.update()
        run_loop()
        window.close()
        print(json.dumps([made, painted]), flush=True)
        return 0

    QApplication.exec = lambda *_: watch()
    poteza(arguments)


def measure(game):
    with tempfile.TemporaryDirectory() as folder:

        def start(home, *arguments):
            command = [sys.executable, "-m", __spec__.name, *arguments]
            return subprocess.Popen(
                command, env=os.environ | {"POTEZA_HOME": f"{folder}/{home}"}, stdout=subprocess.PIPE
            )

        host = start("host", "host", "--bind", "127.0.0.1", "--game", game, "--tc", "600+5")
        guest = start("guest", "join", host.stdout.readline().decode())
        sides = [json.loads(one.communicate()[0]) for one in (host, guest)]
    for name, (made, own), (_, other) in (("host to guest", *sides), ("guest to host", *sides[::-1])):
        there, here = (sorted((frames[ply] - at) * 1000 for ply, at in made.items()) for frames in (other, own))
        median, peer = statistics.median(there), statistics.median(here)
        detail = f"ms; 95% within {there[len(there) * 95 // 100]:.1f}; {median / peer:.2f}× the mover's own frame"
        report(f"{game}, {name}", median, detail, at_most=TWO_FRAMES_MS)


if __name__ == "__main__":
    if sys.argv[1:]:
        play(sys.argv[1:])
    else:
        measure("chess")
        measure("shogi")
        finish()
