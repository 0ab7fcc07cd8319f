"""How long the window's event loop is held up while the library works. It needs a display.

The arguments name the parts to run: `library`, `million`, `mine` and `kif`.
"""

import os
import sys
import tempfile
import time
from itertools import cycle, pairwise
from pathlib import Path

import psutil
from PyQt6.QtCore import QEventLoop, Qt, QTimer
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from frontend.config.settings import Settings
from frontend.engines.process import end_all
from frontend.library.compiled.loader import CACHE
from frontend.ui.context import AppContext
from frontend.ui.window import Launch, Window
from tests.benchmarks.library import write_games
from tests.benchmarks.report import finish, report
from tests.helpers import CHESS
from tests.library.helpers import SHOGI_KIF, pgn

FRAME_MS = 16.7
TICK_MS = 2
KEY_REPEAT_MS = 33
TYPING_MS = 80


def watch(name, begin, is_done, key=None, at_most=None, key_ms=KEY_REPEAT_MS):
    """A timer should fire every 2 ms, and each delay is how much later it did. `key` is a held key."""
    loop, ticks, memory = QEventLoop(), [time.perf_counter()], psutil.Process().memory_info().rss

    def tick():
        ticks.append(time.perf_counter())
        if is_done():
            loop.quit()

    ticker, keys = QTimer(timerType=Qt.TimerType.PreciseTimer, timeout=tick), QTimer(timeout=key or int)
    ticker.start(TICK_MS)
    keys.start(key_ms)
    begin()
    loop.exec()
    ticker.stop()
    keys.stop()
    delays = sorted(1000 * (later - earlier) - TICK_MS for earlier, later in pairwise(ticks))
    grown = (psutil.Process().memory_info().rss - memory) / 2**20
    detail = f"worst {delays[-1]:.0f} ms, over {ticks[-1] - ticks[0]:.1f} s; the window grew by {grown:.0f} MB"
    if name:
        report(f"{name}, 99th-percentile delay in ms", delays[int(len(delays) * 0.99)], detail, at_most=at_most)


def after(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def library(window, games_file):
    service, games = window.context.library, window.frame.features["library"].show_list()
    watch("", int, lambda: service.is_idle)
    games.ask_to_import([games_file])
    watch("Importing", QApplication.activeModalWidget().accept, lambda: service.is_idle, at_most=FRAME_MS)
    games.notices.clear(*games.notices.current)
    down = lambda: QTest.keyClick(games.table, Qt.Key.Key_Down)  # noqa: E731
    watch("Down held in the list", int, after(8), down, FRAME_MS)
    games.table.selectRow(1)
    watch("", games.choose, lambda: service.is_idle)
    tab, presses = window.tabs.current, iter(range(10**6))
    watch("", lambda: tab.side.panels.open("explorer"), after(2))

    def step():
        window.commands.action(
            "navigation.previous_move" if next(presses) // 60 % 2 else "navigation.next_move"
        ).trigger()

    watch("Right and Left held with the explorer open", int, after(12), step, FRAME_MS)


def large_file(window, path):
    service, files = window.context.library, window.frame.features["files"]
    watch("Listing a file of a million games", lambda: files.open(path), lambda: service.is_idle)
    games = window.tabs.page.games
    field, keys = (
        games.filters.player,
        cycle("".join(name + "\b" * len(name) for name in ("carlsen", "tal", "copy1 anand"))),
    )
    window.activateWindow()
    field.setFocus()
    watch("Typing in its filter", int, after(8), lambda: QTest.keyClick(field, next(keys)), FRAME_MS, TYPING_MS)
    field.completer().popup().hide()
    field.clear()
    watch("", int, lambda: service.is_idle)
    games.table.selectRow(games.model.rowCount() - 1)
    watch("", int, lambda: service.is_idle)
    watch("", games.choose, lambda: service.is_idle)
    document = window.tabs.current.model.document
    window.tabs.current.model.driver.submit_move("h2h3")
    save("Saving one of its games", document.storage, path)


def save(name, storage, path):
    saved = []
    storage.saved.connect(saved.append)
    watch(name, lambda: storage.save_to(path), lambda: saved)


def my_games(window, home):
    service = window.context.library
    for number in range(10_000):
        (home / "games" / f"{number}.pgn").write_text(pgn(Round=number))
    watch(
        "Listing 10,000 new files of My games", window.frame.features["library"].show_my_games, lambda: service.is_idle
    )
    games = window.frame.features["library"].games
    games.table.selectAll()
    watch("Deleting them", games.delete.click, lambda: service.is_idle)
    assert len(list((home / "games/deleted").glob("*.pgn"))) >= 10_000
    games.left.emit()


def main():
    CACHE.prepare()
    with tempfile.TemporaryDirectory() as name:
        home, os.environ["POTEZA_HOME"] = Path(name), name
        (home / "games").mkdir()
        application = QApplication([])
        window = Window(AppContext(Settings()), Launch(CHESS.start()))
        window.show()
        window.complete()
        parts = sys.argv[1:] or ["library", "million", "mine", "kif"]
        if "library" in parts:
            write_games(home / "masters.pgn", 1)
            library(window, home / "masters.pgn")
        if "million" in parts:
            write_games(home / "million.pgn", 3)
            large_file(window, home / "million.pgn")
        if "mine" in parts:
            my_games(window, home)
        if "kif" in parts:
            (home / "many.kifu").write_text(SHOGI_KIF * 3000)
            window.frame.features["files"].paste(SHOGI_KIF)
            save("Save as into a KIF of 3,000 games", window.tabs.current.model.document.storage, home / "many.kifu")
        window.close()
        application.quit()
        end_all()  # The application is destroyed on return, and no worker may still run then.
    finish()


if __name__ == "__main__":
    main()
