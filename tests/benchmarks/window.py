"""The window beside an empty PyQt6 window: start-up, memory, rest, and an engine that floods it."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.report import finish, report
from tests.helpers import TESTS, list_engines, unruly

# Runs in the measured process. It takes over the event loop's start, so the real command is what is measured.
PROBE = """
import json, sys, time
from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtWidgets import QApplication
def megabytes():
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmRSS")) / 1024
def spin(seconds):
    timer = QTimer(singleShot=True, timeout=lambda: QApplication.exit())
    timer.start(int(seconds * 1000))
    run_loop()
class Timers(QObject):
    count = 0
    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Timer
        return False
def measure(*_):
    window = next(one for one in QApplication.topLevelWidgets() if one.isVisible())
    while not window.windowHandle().isExposed():
        QApplication.processEvents()
    figures = {"shown": time.time()}
    while not getattr(window, "is_open", not hasattr(window, "menus")):
        QApplication.processEvents()
    QApplication.processEvents()
    figures["ready"] = time.time()
    spin(0.5)
    figures["memory"] = megabytes()
    if MODE == "rest":
        timers = Timers()
        QApplication.instance().installEventFilter(timers)
        spin(3)
        active = sum(timer.isActive() for timer in window.findChildren(QTimer))
        figures["timers"] = timers.count - 1 + active  # the one that ends the spin
    if MODE == "flood":
        spin(6)  # past the first move, which loads the sound library
        ticks, figures["before"] = [], megabytes()
        ticker = QTimer(timerType=Qt.TimerType.PreciseTimer, timeout=lambda: ticks.append(time.perf_counter()))
        ticker.start(2)
        spin(12)
        delays = sorted(later - earlier - 0.002 for earlier, later in zip(ticks, ticks[1:]))
        figures |= {"delay": delays[int(len(delays) * 0.99)] * 1000, "worst": delays[-1] * 1000, "after": megabytes()}
        figures["plies"] = window.tabs.current.model.game.head.ply
    print(json.dumps(figures))
    return 0
run_loop, QApplication.exec = QApplication.exec, measure
"""
EMPTY = """
import chess, yaml
from PyQt6.QtWidgets import QMainWindow
application = QApplication([])
window = QMainWindow()
window.resize(1024, 700)
window.show()
application.exec()
"""
POTEZA = "from frontend.cli.main import main; main(sys.argv[1:])"


def run(program, mode="start", *arguments):
    started = time.time()
    output = subprocess.check_output([sys.executable, "-c", f"MODE = {mode!r}\n{PROBE}\n{program}", *arguments])
    figures = json.loads(output)
    return figures | {"seconds": figures["shown"] - started, "ready": figures["ready"] - started}


def main():
    compileall.compile_dir(TESTS.parent / "frontend", quiet=1)  # as pip has done for the peer's libraries
    home = os.environ["POTEZA_HOME"] = tempfile.mkdtemp()
    rounds = [(run(EMPTY), run(POTEZA)) for _ in range(32)][1:]
    figures = (
        ("Start-up", "seconds", "s", 1.5),
        ("Ready for input", "ready", "s", None),
        ("Memory", "memory", "MB", 1.5),
    )
    for name, key, unit, target in figures:
        empty, ours = (statistics.median(pair[side][key] for pair in rounds) for side in (0, 1))
        report(name, ours / empty, f"{ours:.3g} {unit} against {empty:.3g} {unit}", at_most=target)
    report("Timers at rest", run(POTEZA, "rest")["timers"], "fired in 3 s, or active", at_most=0)
    list_engines(Path(home), unruly("flood"))
    flood = run(POTEZA, "flood", "--white", "flood", "--black", "flood", "--movetime", "5")
    report(
        "Flood, 99th-percentile delay in ms",
        flood["delay"],
        f"worst {flood['worst']:.0f}, {flood['plies']} plies",
        at_most=16.7,
    )
    report(
        "Flood, memory",
        flood["after"] / flood["before"],
        f"{flood['before']:.1f} to {flood['after']:.1f} MB",
        at_most=1.1,
    )
    finish()


if __name__ == "__main__":
    main()
